use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        nav_wonder(radius = 4.0)
    }
}

fn main() {}
