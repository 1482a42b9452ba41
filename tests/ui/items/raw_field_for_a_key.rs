use bt_core::prelude::*;

behavior_tree! {
    struct Guard { r#move: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        bb_set("move")
    }
}

fn main() {}
