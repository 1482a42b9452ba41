use bt_core::prelude::*;

behavior_tree! {
    struct Guard { alert: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        reactive_selector {
            when(self.alert, aborts = lower_priority) { true },
            when(self.alert, aborts = own_brunch) { true },
        }
    }
}

fn main() {}
