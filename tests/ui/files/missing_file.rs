use bt_core::prelude::*;

include_tree!("AI/Gaurd.tbt");

fn main() {
    let mut guard = Gaurd::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
