use bt_core::prelude::*;

behavior_tree! {
    fn tick(&mut self, cx: &mut (), dt: f32) { true }
}

fn main() {}
