use bt_core::prelude::*;

struct Npc;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        sequence {
            wait(1.0, up_to = 2.0),
            event_send("Alarm"),
            bb_has("target"),
            nav_target("noise"),
            nav_wander,
        }
    }
}

fn main() {}
