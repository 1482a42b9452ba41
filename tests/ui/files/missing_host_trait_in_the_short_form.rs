use bt_core::prelude::*;

struct Npc;

include_tree!("AI/Guard.tbt");

fn main() {
    Guard::new().tick(&mut Npc, 0.1);
}
