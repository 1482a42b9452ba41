use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        rest(1.0)
    }

    #[inline]
    fn rest(&mut self, mut seconds: f32) -> Status { wait(seconds) }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
