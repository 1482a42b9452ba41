use bt_core::prelude::*;

behavior_tree! {
    struct Guard { target: Option<bt_core::ObjectId> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            bb_has("target"),
            bb_has("target"),
        }
    }
}

fn main() {}
