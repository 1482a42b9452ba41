//! What lets bt-live run a new version of a file with the game's compiled Rust.

mod bindings;
mod builds;
mod source;

use bt_compiler::files::Search;
use bt_compiler::model::Tree;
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
use crate::input::{Input, Source};
use builds::Build;

/// A tree with neither files nor mods, or with a mistake, can be wrapped, and is never interpreted.
pub fn items(
    input: &Input,
    tree: &Tree,
    sources: &Sources,
    search: Option<&Search>,
    headers: &Headers<'_>,
    spans: &Spans<'_>,
) -> TokenStream {
    let takes_mods = input.blackboard.options.mods.map(|_| {
        let header = headers.of_impl(&quote!(__bt::TakesMods for));
        quote!(#header {})
    });
    let reloads = input.features.reload && !sources.files().is_empty();
    let Some(search) = search.filter(|_| reloads || takes_mods.is_some()) else {
        let header = headers.of_impl(&quote!(__bt::Reloadable for));
        let bindings = headers.context_impl(&quote!(Bindings), |_| quote!());
        return quote!(#header { type Body = __bt::NoBody; } #bindings #takes_mods);
    };
    let mut kinds = builds::kinds(input.game(), tree, search);
    let paths = reloads.then(|| {
        let tops = match &input.source {
            Source::File(..) => vec![sources.files()[0].path.clone()],
            Source::Inline(top) => {
                let (shell, paths) = builds::shell(top, input.game(), tree, search);
                kinds.push(shell);
                paths
            }
        };
        source::Paths {
            tops,
            sources,
            search,
        }
    });
    let builds = kinds.iter().flat_map(|kind| &kind.builds).enumerate();
    let (bodies, completes): (Vec<_>, Vec<_>) = builds
        .map(|(index, it)| body(it, index, input, headers))
        .unzip();
    let methods = input.methods(tree);
    let added = added_keys(&input.blackboard, tree.keys(), spans);
    let parts = [
        source::source(&kinds, &input.locals, methods.keys(), paths.as_ref()),
        bindings::body_type(bodies.len(), &input.blackboard.derives),
        bindings::reloadable(&completes, &input.blackboard, &added, headers),
        bindings::bindings(bodies.len(), &methods, spans.node(0), headers),
        #[cfg(any(feature = "serde", test))]
        if saves_kinds(input) {
            bindings::body_saves(bodies.len(), &input.blackboard.derives)
        } else {
            quote!()
        },
    ];
    quote!(#(#parts)* #(#bodies)* #takes_mods)
}

/// Only a mod's run is saved, so only then must the tasks of every kind be serializable.
#[cfg(any(feature = "serde", test))]
fn saves_kinds(input: &Input) -> bool {
    input.features.serde && input.blackboard.options.mods.is_some()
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
        state::items(
            &names,
            tree,
            &input.locals,
            &input.blackboard.derives,
            state::Extras::default(),
        ),
        table::nodes(&plan, files.sources(), &input.fragments, true),
        table::dependencies(files.sources()),
        functions::methods(&plan, speller, headers, &quote!()),
        headers.inherent_impl(&quote!(#complete)),
        #[cfg(any(feature = "serde", test))]
        if saves_kinds(input) {
            super::saves::of_state(input, tree, &names, &spans, &quote!())
        } else {
            quote!()
        },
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
