use bt_core::prelude::*;

struct Reload;

behavior_tree! {
    struct Guard { ammo: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            self.ammo,
            Reload,
        }
    }
}

fn main() {}
