use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), ammo: u32, dt: f32) { ammo > 0 }
}

fn main() {}
