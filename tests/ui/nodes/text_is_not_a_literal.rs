use bt_core::prelude::*;

behavior_tree! {
    struct Guard { key: &'static str }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            bb_set(self.key),
            log(format!("{dt}")),
        }
    }
}

fn main() {}
