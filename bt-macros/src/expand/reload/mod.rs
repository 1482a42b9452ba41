//! What lets bt-live run a new version of a file with the game's compiled Rust.

mod bindings;

mod source;

use bt_compiler::builds::{self, Build};
use bt_compiler::files::Search;
use bt_compiler::model::Tree;
use bt_compiler::plan::{Plan, Purpose, Routine};
use bt_compiler::resolve::Hole;
use bt_compiler::source::Sources;
use proc_macro2::TokenStream;
use quote::quote;

use super::blackboard::added_keys;
use super::headers::Headers;
use super::names::{Names, number};
use super::patch::{self, Places};
use super::spans::Spans;
use super::steps::Emitter;
use super::{functions, slots, state, table};
use crate::input::{Input, Source};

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
            Source::File(..) => vec![Hole {
                path: sources.files()[0].path.clone(),
                ..Hole::default()
            }],
            Source::Inline(top) => {
                let (shell, holes) = builds::shell(top, input.game(), tree, search);
                kinds.push(shell);
                holes
            }
        };
        source::Paths {
            tops,
            sources,
            search,
        }
    });
    let mut numbered: Vec<_> = kinds.iter().flat_map(|kind| &kind.builds).collect();
    numbered.sort_by_key(|build| build.is_numbered_last);
    let builds = numbered.iter().copied().enumerate();
    let slot_fields = builds
        .clone()
        .flat_map(|(_, build)| build.tree.slot_fields())
        .collect();
    let in_slots = slots::of_reloadable(input, &slot_fields);
    let (bodies, routines): (Vec<_>, Vec<_>) = builds
        .map(|(index, build)| body(build, index, input, headers))
        .unzip();
    let methods = input.methods(tree);
    let added = added_keys(&input.blackboard, tree.keys(), spans).added;
    let parts = [
        source::source(
            (&kinds, &numbered),
            input,
            methods.keys(),
            tree.keys(),
            paths.as_ref(),
        ),
        bindings::body_type(bodies.len(), &input.blackboard.derives),
        bindings::reloadable(
            &routines,
            &quote!(#in_slots),
            &input.blackboard,
            &added,
            headers,
        ),
        bindings::bindings(bodies.len(), &methods, spans.node(0), headers),
        #[cfg(any(feature = "serde", test))]
        if input.features.serde {
            bindings::body_saves(bodies.len(), &input.blackboard.derives)
        } else {
            quote!()
        },
    ];
    quote!(#(#parts)* #(#bodies)* #takes_mods)
}

/// One build of a kind, as more methods of the struct that take their state as an argument, and
/// which of the optional ones it has.
fn body(
    Build { tree, files, .. }: &Build,
    index: usize,
    input: &Input,
    headers: &Headers<'_>,
) -> (TokenStream, bindings::Optional) {
    let plan = Plan::new(tree, Purpose::Kind, input.is_saved());
    let (names, spans) = (Names::new(&plan, &input.fragments), Spans::new(input, tree));
    let emitter = Emitter {
        flavor: bindings::flavor(index),
        ..Emitter::new(input, &names, &spans)
    };
    let complete = emitter.flavor.name(Routine::Offer);
    let complete = functions::offer(&plan, emitter, &quote!(fn #complete));
    let (mut routines, queries): (Vec<_>, TokenStream) = functions::queries_of_kind(&plan, emitter)
        .into_iter()
        .unzip();
    routines.extend(complete.is_some().then_some(Routine::Offer));
    let (this, finder) = (input.tick.this, bindings::slot_finder(index));
    let finder = slots::running_tree(tree, &names, &quote!(__state)).map(|body| {
        quote!(#[allow(deprecated)] fn #finder(&#this, __state: &__State, __node: __bt::u16) -> __bt::Option<&dyn __bt::DynTree> { #body })
    });
    let places = Places {
        tree,
        names: &names,
    };
    let parts = [
        patch::patchable(places, false),
        patch::movable(places),
        state::items(
            &names,
            tree,
            &input.locals,
            &input.blackboard.derives,
            state::Extras::default(),
        ),
        table::nodes(&plan, files.sources(), &input.fragments, true),
        table::dependencies(files.sources()),
        functions::methods(&plan, emitter, headers, &quote!()),
        headers.inherent_impl(&quote!(#complete #queries #finder)),
        #[cfg(any(feature = "serde", test))]
        if input.features.serde {
            super::saves::of_state(input, places, &spans, &quote!())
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
    (
        items,
        bindings::Optional {
            routines,
            finds_slots: finder.is_some(),
        },
    )
}
