#![deny(warnings)]

use bt_core::prelude::*;

behavior_tree! {
    #[tree(allow(short_timeout))]
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        selector { timeout(1.0) { wait(2.0) }, wait(1.0), true }
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
