use bt_core::prelude::*;

include_tree!("AI/Torn.tbt");

fn main() {}
