use bt_core::prelude::*;

include_tree!(concat!("AI/", "Guard.tbt"));

fn main() {}
