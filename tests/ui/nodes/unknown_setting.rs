use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            wait(1.0, upto = 2.0),
            cooldown(time = 2.0) { true },
            timeout(1.0, 2.0) { true },
        }
    }
}

fn main() {}
