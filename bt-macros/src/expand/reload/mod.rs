//! What lets bt-live run a new version of a file with the game's compiled Rust.

mod bindings;
mod builds;
mod source;

use std::collections::BTreeSet;

use bt_compiler::files::Search;
use bt_compiler::model::{Behavior, Tree};
use bt_compiler::plan::{Plan, Purpose, Routine};
use bt_compiler::source::Sources;
use proc_macro2::TokenStream;
use quote::quote;

use super::blackboard::added_keys;
use super::headers::Headers;
use super::names::{Names, number};
use super::spans::Spans;
use super::steps::Speller;
use super::{functions, state, table};
use crate::input::Input;
use builds::Build;

/// A tree without a `search` is not a file, or has a mistake. It can be wrapped, and never reloads.
pub fn items(
    input: &Input,
    tree: &Tree,
    sources: &Sources,
    search: Option<&Search>,
    headers: &Headers<'_>,
    spans: &Spans<'_>,
) -> TokenStream {
    let Some(search) = search else {
        let header = headers.of_impl(&quote!(__bt::Reloadable for));
        let bindings = headers.context_impl(&quote!(Bindings), |_| quote!());
        return quote!(#header { type Body = __bt::NoBody; } #bindings);
    };
    let kinds = builds::kinds(input.game(), tree, search);
    let builds = kinds.iter().flat_map(|kind| &kind.builds).enumerate();
    let (bodies, completes): (Vec<_>, Vec<_>) = builds
        .map(|(index, it)| body(it, index, input, headers))
        .unzip();
    let methods = tree.nodes().iter().filter_map(|node| match &node.behavior {
        Behavior::Call { method } => Some(method.name.as_str()),
        _ => None,
    });
    let methods: BTreeSet<_> = methods.collect();
    let added = added_keys(&input.blackboard, tree.keys(), spans);
    let parts = [
        source::source(&kinds, &input.locals, &methods, sources, search),
        bindings::body_type(bodies.len(), &input.blackboard.derives),
        bindings::reloadable(&completes, &input.blackboard, &added, headers),
        bindings::bindings(bodies.len(), &methods, spans.node(0), headers),
    ];
    quote!(#(#parts)* #(#bodies)*)
}

/// One build of a kind, as more methods of the struct that take their state as an argument, and
/// whether it takes messages.
fn body(
    Build { tree, files, .. }: &Build,
    index: usize,
    input: &Input,
    headers: &Headers<'_>,
) -> (TokenStream, bool) {
    let plan = Plan::new(tree, Purpose::Kind);
    let (names, spans) = (Names::new(&plan, &input.fragments), Spans::new(input, tree));
    let speller = Speller {
        edition: bindings::edition(index),
        ..Speller::new(input, &names, &spans)
    };
    let complete = speller.edition.name(Routine::Offer);
    let complete = functions::offer(&plan, speller, &quote!(fn #complete));
    let parts = [
        state::items(&names, tree, &input.blackboard.derives, false),
        table::nodes(&plan, files.sources(), &input.fragments, true),
        table::dependencies(files.sources()),
        functions::methods(&plan, speller, headers, &quote!()),
        headers.inherent_impl(&quote!(#complete)),
    ];
    let index = number(index);
    let items = quote! {
        const _: () = {
            #(#parts)*
            impl __bt::NthBuild<#index> for __Builds { type State = __State; }
        };
    };
    (items, complete.is_some())
}
