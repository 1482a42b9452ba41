use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            utility_selector { 1.0 => true, false },
            selector { 1.0 => true },
            utility_selector { "high" => true },
        }
    }
}

fn main() {}
