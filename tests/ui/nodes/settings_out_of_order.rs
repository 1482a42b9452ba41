use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            bb_set(value = true, "alert"),
            wait(1.0, seconds = 2.0),
        }
    }
}

fn main() {}
