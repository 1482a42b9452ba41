use bt_core::prelude::*;

behavior_tree! {
    struct Guard { target: u64, name: String }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            bb_has("target"),
            bb_flag("name"),
        }
    }
}

fn main() {}
