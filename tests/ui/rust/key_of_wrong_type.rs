use bt_core::prelude::*;

behavior_tree! {
    struct Guard { count: u32, alert: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            bb_number("count"),
            bb_number("count", add = true),
            bb_clear("alert"),
        }
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
