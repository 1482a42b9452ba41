use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            selector {},
            invert,
            timeout(1.0) { true, false },
            wait(1.0) { true },
        }
    }
}

fn main() {}
