use bt_core::prelude::*;

behavior_tree! {
    struct Guard { alert: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            if self.alert { sequence { wait(1.0), log("Halt") } },
            match self.alert {
                true => repeat(2) { wait(1.0) },
                false => idle,
            },
            if self.alert { race { idle, idle } },
        }
    }
}

fn main() {}
