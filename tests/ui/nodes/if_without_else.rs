use bt_core::prelude::*;

behavior_tree! {
    struct Guard { alert: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        @round_robin {
            @if self.alert { wait(1.0) },
            repeat { @if self.alert { wait(1.0) } else if dt > 1.0 { wait(2.0) } },
        }
    }
}

fn main() {}
