use bt_core::prelude::*;

struct Npc;

behavior_tree! {
    struct Haul;

    fn tick(&mut self, npc: &mut Npc, bag: &mut u32, dt: f32) { *bag > 0 }
}

behavior_tree! {
    struct Worker { bag: u32 }

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        task(Haul::new())
    }
}

fn main() {}
