use bt_core::prelude::*;

include_tree!("AI/Ammo.tbt");

fn main() {}
