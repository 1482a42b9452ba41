use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            wait("2"),
            wait(1e60),
            repeat(2.5) { true },
            bb_set("alert", 1),
            nav_position([1.0, 2.0]),
            bb_compare("count", "=", 3),
        }
    }
}

fn main() {}
