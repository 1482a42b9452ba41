use bt_core::prelude::*;

struct Npc;

impl Npc {
    fn has_ammo(&self) {}
    fn open_fire(&self) {}
}

include_tree! {
    "AI/Gunner.tbt",
    fn tick(&mut self, npc: &mut Npc, dt: f32) { true }
}

fn main() {}
