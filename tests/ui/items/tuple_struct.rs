use bt_core::prelude::*;

behavior_tree! {
    struct Guard(u32);

    fn tick(&mut self, cx: &mut (), dt: f32) {
        self.0 > 0
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
