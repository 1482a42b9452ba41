//! Writes a planned tree as Rust, with a small writer for each output.
//!
//! Everything but the struct goes into one anonymous constant. All that it names begins with `__`,
//! since it shares a scope with the user's items and leaves.

mod analyzer;
mod blackboard;
mod checks;
mod flavor;
mod functions;
mod headers;
mod inspection;
mod names;
mod out;
#[cfg(any(feature = "reload", feature = "serde", test))]
mod patch;
#[cfg(any(feature = "reload", test))]
mod reload;
mod rust;
#[cfg(any(feature = "serde", test))]
mod saves;
mod sets;
mod slots;
mod spans;
mod state;
mod steps;
mod table;
mod words;

use bt_compiler::files::Search;
use bt_compiler::model::Tree;
use bt_compiler::plan::{Mode, Plan, Purpose};
use bt_compiler::source::Sources;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::input::{Derive, Input};
pub use analyzer::outline;
use blackboard::ForSerde;
use checks::Checker;
use headers::Headers;
use names::Names;
use spans::Spans;
use steps::Emitter;

/// A tree with a `search` is sound, so an interpreter may take its place.
pub fn items(
    input: &Input,
    tree: &Tree,
    sources: &Sources,
    search: Option<&Search>,
) -> TokenStream {
    let (blackboard, features, krate) = (&input.blackboard, input.features, &input.krate);
    let takes_mods = features.mods && blackboard.options.mods.is_some();
    let is_interpreted =
        search.is_some() && (takes_mods || features.reload && !sources.files().is_empty());
    let is_loaded = input.has_serde(&[Derive::Deserialize]);
    let purpose = if is_loaded {
        Purpose::Loadable
    } else {
        Purpose::Tree
    };
    let plan = Plan::new(tree, purpose, input.is_saved());
    let (names, spans) = (Names::new(&plan, &input.fragments), Spans::new(input, tree));
    let emitter = Emitter::new(input, &names, &spans);
    let headers = Headers::new(blackboard, &input.tick, tree);
    let checks = Checker {
        tree,
        sources,
        emitter,
    }
    .checks();
    let added = blackboard::added_keys(blackboard, tree.keys(), &spans);
    let offer = functions::offer(&plan, emitter, &quote!(fn offer));
    let within = inspection::of_struct(input, tree, &names);

    let mut items = vec![
        state::items(
            &names,
            tree,
            &input.locals,
            &blackboard.derives,
            state::Extras {
                retires: is_interpreted,
                counts_losses: is_loaded,
            },
        ),
        blackboard::constructors(&blackboard.fields, &added, &headers),
        functions::methods(&plan, emitter, &headers, &checks.statement),
        functions::task_impl(&headers),
        functions::sealed_impl(&plan, emitter, &headers),
        blackboard::compiled(blackboard, tree.keys(), &quote!(#offer #within), &headers),
        table::nodes(&plan, sources, &input.fragments, features.trace),
        table::dependencies(sources),
    ];
    #[cfg(any(feature = "reload", feature = "serde", test))]
    if is_interpreted || input.is_saved() {
        let places = patch::Places {
            tree,
            names: &names,
        };
        items.push(patch::patchable(places, true));
        #[cfg(any(feature = "reload", test))]
        items.extend(is_interpreted.then(|| patch::movable(places)));
        #[cfg(any(feature = "serde", test))]
        items.extend(
            input
                .is_saved()
                .then(|| saves::items(input, places, sources, &spans, &headers)),
        );
    }
    if features.trace {
        let mut traced = emitter;
        traced.flavor.mode = Mode::Traced;
        items.push(functions::methods(
            &plan,
            traced,
            &headers,
            &checks.statement,
        ));
        items.push(functions::trace_impl(&headers, traced.flavor));
    }
    #[cfg(any(feature = "reload", test))]
    if features.mods {
        items.push(reload::items(
            input, tree, sources, search, &headers, &spans,
        ));
    }
    items.extend([checks.items, sets::items(input, &headers)]);
    items.extend(
        input
            .kinds_like_calls
            .iter()
            .map(checks::no_function_is_named),
    );

    items.extend(words::items(blackboard, &headers));
    items.extend(input.suspects.iter().map(checks::suggest_sigil));

    let declaration = blackboard::declaration(input, &added, &for_serde(input));
    let cfg = blackboard.cfg();
    quote! {
        #declaration

        #cfg
        // The places in a long lane's inner enums are listed one by one.
        #[allow(clippy::unnested_or_patterns)]
        const _: () = {
            use #krate::__private as __bt;
            #[allow(unused_imports)]
            use __bt::Otherwise as _;

            #(#items)*
        };
    }
}

fn for_serde(input: &Input) -> ForSerde {
    let blackboard = &input.blackboard;
    #[cfg(any(feature = "serde", test))]
    if input.features.serde {
        return saves::on_struct(blackboard);
    }
    let Some(condition) = blackboard
        .derives
        .when(&[Derive::Serialize, Derive::Deserialize])
    else {
        return ForSerde::default();
    };
    let (outer, cfg) = (blackboard.cfg(), condition.cfg());
    let message = "saving a tree needs bt-core's `serde` feature: add `features = [\"serde\"]` to it in Cargo.toml";
    ForSerde {
        before: quote_spanned!(blackboard.name.span()=> #outer #cfg compile_error!(#message);),
        on_state: condition.attribute(&quote!(serde(skip))),
        ..ForSerde::default()
    }
}
