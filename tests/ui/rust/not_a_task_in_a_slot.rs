use bt_core::prelude::*;

behavior_tree! {
    struct Guard { ammo: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        slot(self.ammo)
    }
}

fn main() {}
