#![deny(warnings)]

use bt_core::prelude::*;

include_tree!("AI/Untidy.tbt");

fn main() {}
