use bt_core::prelude::*;

behavior_tree! {
    struct Guard { ammo: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            wait(self.ammo),
            when(self.ammo) { true },
            rest(self.ammo),
            rest(true),
        }
    }

    fn rest(seconds: f32) { wait(seconds) }
}

fn main() {}
