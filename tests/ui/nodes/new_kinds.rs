use bt_core::prelude::*;

behavior_tree! {
    struct Guard { loud: bool, others: Vec<Guard> }

    fn tick(&mut self, cx: &mut usize, dt: f32) {
        sequence {
            quorum(0) { wait(1.0), wait(2.0) },
            quorum(3) { wait(1.0), wait(2.0) },
            branch { self.loud, wait(1.0) },
            cooldown_on(fialure, 5.0) { wait(1.0) },
            slot(self.others[*cx], events = true),
        }
    }
}

fn main() {}
