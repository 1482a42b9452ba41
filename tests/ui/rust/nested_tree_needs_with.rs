use bt_core::prelude::*;

struct Npc;

struct Idle;

impl Task<Npc> for Idle {
    fn tick(&mut self, _: &mut Npc, _: f32) -> Status {
        Status::Running
    }
}

behavior_tree! {
    struct Haul;

    fn tick(&mut self, npc: &mut Npc, bag: &mut u32, dt: f32) { *bag > 0 }
}

behavior_tree! {
    struct Worker { bag: u32 }

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        sequence { task(Haul::new()), task(Idle, events = true) }
    }
}

fn main() {}
