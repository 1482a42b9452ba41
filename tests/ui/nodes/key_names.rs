use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            bb_set("lastSeen"),
            bb_set("last_seen"),
            bb_set("?"),
        }
    }
}

fn main() {}
