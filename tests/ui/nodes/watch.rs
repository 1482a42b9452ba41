use bt_core::prelude::*;

behavior_tree! {
    struct Guard { alert: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            when(self.alert, watch = [self.alert]) { true },
            when(self.alert, aborts = own_branch, restart = true) { true },
            when(self.alert, aborts = own_branch, watch = self.alert) { true },
            when(self.alert, aborts = own_branch, watch = [self.alret, cx.alarm]) { true },
        }
    }
}

fn main() {}
