use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, log: &mut (), dt: f32) {
        rest(1.0, true)
    }

    fn rest(timeout: f32, dt: bool) { true }
}

fn main() {}
