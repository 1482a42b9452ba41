use bt_core::prelude::*;

behavior_tree! {
    struct Guard {
        #[arg]
        ammo: u32 = 3,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        true
    }
}

fn main() {}
