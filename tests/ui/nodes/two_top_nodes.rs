use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        wait(1.0),
        rest
    }

    fn rest() {}
}

fn main() {}
