use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        utility_selector { 1.0 => { if dt > 1.0 { break } } }
    }
}

fn main() {}
