use bt_core::prelude::*;

include_tree!("AI/Gunner.tbt");

fn main() {}
