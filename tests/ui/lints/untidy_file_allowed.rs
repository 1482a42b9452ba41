#![deny(warnings)]

use bt_core::prelude::*;

include_tree! {
    "AI/Untidy.tbt",
    #[tree(allow(stray_text, extra_settings, detached_node))]
    pub struct Untidy;
}

fn main() {}
