use bt_core::prelude::*;

include_tree! {
    "AI/Keys.tbt",
    struct Keys { count: u32, alert: u64 }
}

fn main() {
    let mut guard = Keys::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
