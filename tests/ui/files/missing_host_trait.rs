use bt_core::prelude::*;

struct Npc;

include_tree! {
    "AI/Guard.tbt",
    fn tick(&mut self, npc: &mut Npc, dt: f32);
}

fn main() {
    Guard::new().tick(&mut Npc, 0.1);
}
