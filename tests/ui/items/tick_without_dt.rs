use bt_core::prelude::*;

behavior_tree! {
    struct Guard { ammo: u32 }

    fn tick(&mut self, cx: &mut ()) {
        self.ammo > 0
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
    assert_eq!(guard.ammo, 0);
}
