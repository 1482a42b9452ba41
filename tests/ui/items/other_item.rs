use bt_core::prelude::*;

behavior_tree! {
    use std::mem;

    struct Guard;

    impl Guard {}

    fn tick(&mut self, cx: &mut (), dt: f32) { true }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
