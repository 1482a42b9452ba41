use bt_core::prelude::*;

include_tree!("AI/Outer.tbt");

fn main() {
    let mut guard = Outer::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
