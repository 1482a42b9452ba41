use bt_core::prelude::*;

struct Reload;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        task(Reload)
    }
}

fn main() {}
