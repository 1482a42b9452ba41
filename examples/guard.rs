//! A guard from a `.tbt` file.

use bt_core::prelude::*;

include_tree!("AI/Guard.tbt");

fn main() {
    println!("{}", Guard::new().explain());
}
