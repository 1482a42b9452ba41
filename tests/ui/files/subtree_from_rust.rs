use bt_core::prelude::*;

struct Npc;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        sequence {
            subtree("AI/Guard.tbt"),
            subtree("AI/Nowhere.tbt"),
        }
    }
}

fn main() {}
