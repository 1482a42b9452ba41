use bt_core::prelude::*;

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Guard { ammo: u32 = 3 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        selctor {
            sequence { self.amo > 0, wait(1.0, upto = 2.0) },
            invert { bb_set("alert"), 7 },
        }
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
    println!("{:?} {} {}", guard.clone(), guard.ammo, guard.alert);
}
