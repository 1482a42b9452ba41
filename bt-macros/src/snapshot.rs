//! Holds the expansion of the benchmark's guard, so that a change to the generator shows in review.
//! `INSTA_UPDATE=always cargo test -p bt-macros` records a new one.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::compile::compile;
use crate::input::Macro;

/// Finds the first `tick` in the benchmark's source, where it stands in a `macro_rules!` that makes
/// several structs of it.
fn first_tick(tokens: TokenStream) -> Option<TokenStream> {
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Ident(word) if word == "fn" => return Some(quote!(fn #(#tokens)*)),
            TokenTree::Group(group) if group.to_string().contains("fn tick") => {
                return first_tick(group.stream());
            }
            _ => {}
        }
    }
    None
}

fn expansion() -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/workloads/guard.rs");
    let source = std::fs::read_to_string(path).unwrap();
    let tick = first_tick(source.parse().unwrap()).unwrap();
    let output = compile(
        Macro::BehaviorTree,
        &quote!(bt_core [] pub struct Guard; #tick),
    );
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
    assert!((100..=320).contains(&lines), "{lines} lines");
}

#[test]
fn expansion_is_deterministic() {
    assert_eq!(expansion(), expansion());
}
