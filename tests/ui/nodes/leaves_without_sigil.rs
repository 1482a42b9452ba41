use bt_core::prelude::*;

fn log(_: &str) {}

behavior_tree! {
    struct Guard { alert: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            if self.alert { wait(1.0) } else { wait(2.0) },
            if self.alert { flee },
            // This is the game's function, and no mistake.
            if self.alert { log("Halt") },
            flee,
        }
    }

    fn flee() { wait(3.0) }
}

fn main() {}
