use bt_core::prelude::*;

behavior_tree! {
    struct Guard { pause: Option<f32> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        @while dt > 0.0 && let Some(pause) = self.pause { wait(pause) }
    }
}

fn main() {}
