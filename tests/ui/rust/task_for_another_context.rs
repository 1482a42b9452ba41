use bt_core::prelude::*;

struct Npc;
struct Door;
struct Reload;

impl Task<Npc> for Reload {
    fn tick(&mut self, _: &mut Npc, _: f32) -> Status {
        Status::Success
    }
}

behavior_tree! {
    struct Gate;

    fn tick(&mut self, door: &mut Door, dt: f32) {
        task(Reload)
    }
}

behavior_tree! {
    struct Hatch { gate: Gate }

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        slot(self.gate)
    }
}

struct Tiring;

impl Decorator<Npc> for Tiring {}

behavior_tree! {
    struct Trap;

    fn tick(&mut self, door: &mut Door, dt: f32) {
        decorate(Tiring) { true }
    }
}

fn main() {}
