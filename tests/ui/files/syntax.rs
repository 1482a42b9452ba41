use bt_core::prelude::*;

include_tree!("AI/Syntax.tbt");

fn main() {}
