use bt_core::prelude::*;

behavior_tree! {
    struct Guard;
    struct Other;

    fn tick(&mut self, cx: &mut (), dt: f32) { true }
    fn tick(&mut self, cx: &mut (), dt: f32) { false }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
