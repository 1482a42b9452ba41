use bt_core::prelude::*;

struct Tiring;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        decorate(Tiring) { true }
    }
}

fn main() {}
