use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        reactive.selector { nav.wander(radius = 4.0) }
    }
}

fn main() {}
