use bt_core::prelude::*;

behavior_tree! {
    #[tree(asset = "AI")]
    #[tree]
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        true
    }
}

fn main() {}
