use bt_core::prelude::*;

behavior_tree! {
    struct Guard { pause: Option<f32> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        wait(self.pause?)
    }
}

fn main() {}
