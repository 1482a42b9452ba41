use bt_core::prelude::*;

struct Npc<'a>(&'a str);

behavior_tree! {
    struct Guard;

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        true
    }
}

fn main() {}
