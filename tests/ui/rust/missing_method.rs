use bt_core::prelude::*;

struct Npc;

impl Npc {
    fn ammo(&self) -> u32 {
        3
    }
}

behavior_tree! {
    struct Guard;

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        sequence {
            call("OpenFire"),
            call("Ammo"),
        }
    }
}

fn main() {}
