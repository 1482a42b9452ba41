//! Holds the expansion of the benchmark's guard, so that a change to the generator shows in review.
//! `INSTA_UPDATE=always cargo test -p bt-macros` records a new one.

use quote::quote;

use crate::compile::compile;
use crate::input::Macro;

fn expansion() -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/workloads/guard.rs");
    let file = syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
    let input = file.items.iter().find_map(|item| match item {
        syn::Item::Macro(call) if call.mac.path.is_ident("behavior_tree") => Some(&call.mac.tokens),
        _ => None,
    });
    let output = compile(Macro::BehaviorTree, quote!(bt_core [] #input));
    prettyplease::unparse(&syn::parse2(output).unwrap())
}

#[test]
fn guard() {
    insta::assert_snapshot!(expansion());
}

#[test]
fn the_guards_tick_is_short_enough_to_read() {
    let text = expansion();
    let tick = text
        .lines()
        .skip_while(|line| !line.contains("pub fn tick"));
    let lines = tick.take_while(|line| *line != "        }").count() + 1;
    assert!((100..=200).contains(&lines), "{lines} lines");
}

#[test]
fn expansion_is_deterministic() {
    assert_eq!(expansion(), expansion());
}
