use bt_core::prelude::*;

include_tree!("AI/Rootless.tbt");

fn main() {}
