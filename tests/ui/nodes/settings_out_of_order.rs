use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            wait(up_to = 2.0, 1.0),
            wait(1.0, seconds = 2.0),
        }
    }
}

fn main() {}
