//! The procedural macros behind `bt-core`'s `behavior_tree!` and `include_tree!`. Use them through
//! that crate: its wrappers pass arguments that these need.
//!
//! `input` parses the tokens, `bt-compiler` resolves and plans the tree, and `expand` spells the plan.

mod compile;
mod expand;
#[cfg(test)]
mod hygiene;
mod input;
mod kind_set;
mod manifest;
#[cfg(test)]
mod plans;
mod report;
#[cfg(test)]
mod robustness;
#[cfg(test)]
mod snapshot;
mod tokens;

use proc_macro::TokenStream;

use input::Macro;

/// See `bt_core::behavior_tree!`.
#[doc(hidden)]
#[proc_macro]
pub fn behavior_tree(input: TokenStream) -> TokenStream {
    compile::compile(Macro::BehaviorTree, &input.into()).into()
}

/// See `bt_core::include_tree!`.
#[doc(hidden)]
#[proc_macro]
pub fn include_tree(input: TokenStream) -> TokenStream {
    compile::compile(Macro::IncludeTree, &input.into()).into()
}

/// See `bt_core::kind_set!`.
#[doc(hidden)]
#[proc_macro]
pub fn kind_set(input: TokenStream) -> TokenStream {
    kind_set::define(input.into()).into()
}
