use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&self, cx: &(), dt: f64) -> bool {
        true
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
