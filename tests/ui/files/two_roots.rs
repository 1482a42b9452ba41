use bt_core::prelude::*;

include_tree!("AI/Roots.tbt");

fn main() {}
