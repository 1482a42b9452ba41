use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            wiat(1.0),
            nav_wonder(radius = 4.0),
            nav.wander(4.0),
        }
    }
}

fn main() {}
