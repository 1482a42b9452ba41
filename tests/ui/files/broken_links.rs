use bt_core::prelude::*;

include_tree!("AI/Links.tbt");

fn main() {}
