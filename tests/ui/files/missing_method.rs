use bt_core::prelude::*;

struct Npc;

impl Npc {
    fn has_ammo(&self) -> bool {
        true
    }
}

include_tree! {
    "AI/Gunner.tbt",
    fn tick(&mut self, npc: &mut Npc, dt: f32);
}

fn main() {}
