use bt_core::prelude::*;

behavior_tree! {
    struct Guard {
        #[key]
        name: String,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        true
    }
}

fn main() {}
