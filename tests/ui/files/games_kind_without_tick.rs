use bt_core::prelude::*;

include_tree! {
    "AI/Ammo.tbt",
    #[node("game.ammo")]
    #[node("game.aim")]
    fn has_ammo(count: &str = "") { cx.ammo > 0 }
}

fn main() {}
