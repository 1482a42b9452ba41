use bt_core::prelude::*;

include_tree!("AI/Ping.tbt");

fn main() {}
