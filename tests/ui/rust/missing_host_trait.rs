use bt_core::prelude::*;

struct Npc;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        sequence {
            nav_position([4, 0, -2]),
            nav_position([0, 0, 0]),
            nav_stop,
        }
    }
}

fn main() {
    Guard::new().tick(&mut Npc, 0.1);
}
