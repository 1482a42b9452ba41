use bt_core::prelude::*;

behavior_tree! {
    #[tree(allow(short_timout, dead_code))]
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        true
    }
}

fn main() {}
