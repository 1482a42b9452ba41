//! Serde for the struct and its state. bt-core knows the format; this supplies the types.

mod fields;
mod state;

use bt_compiler::fingerprint::{Fingerprint, fingerprint};
use bt_compiler::model::Tree;
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::blackboard::ForSerde;
use super::headers::Headers;
use super::names::Names;
use super::spans::Spans;
use crate::input::{Blackboard, Derive, Input};

pub fn on_struct(blackboard: &Blackboard, krate: &TokenTree) -> ForSerde {
    let mut serde = ForSerde::default();
    if let Some(loads) = blackboard.derives.when(&[Derive::Deserialize]) {
        let on_field = |field| fields::attribute(blackboard, field, &loads);
        serde.on_fields = blackboard.fields.iter().map(on_field).collect();
        serde.on_added_keys = Some(loads.attribute(&quote!(serde(default))));
        if blackboard.implicit {
            // The game may have no serde of its own, and `$crate` cannot stand in a string.
            let name = format_ident!("__serde_of_{}", blackboard.name);
            let path = name.to_string();
            serde.before = quote!(use #krate::__private::serde as #name;);
            serde.on_struct =
                quote!(#[derive(#name::Serialize, #name::Deserialize)] #[serde(crate = #path)]);
        }
    }
    serde
}

pub fn items(
    input: &Input,
    tree: &Tree,
    names: &Names<'_>,
    spans: &Spans<'_>,
    headers: &Headers<'_>,
) -> TokenStream {
    let blackboard = &input.blackboard;
    let fingerprint = || {
        let Fingerprint { hashes, marks } = fingerprint(tree, &input.locals);
        quote!(const FINGERPRINT: __bt::Fingerprint = __bt::Fingerprint { hashes: [#(#hashes),*], marks: #marks };)
    };
    let saves = state::Saves { tree, names, spans };
    let [save, load] =
        [Derive::Serialize, Derive::Deserialize].map(|it| blackboard.derives.when(&[it]));
    let save = save.map(|when| saves.serialize(&when.cfg(), &fingerprint()));
    let load = load.map(|when| {
        let loaders = headers.inherent_impl(&fields::loaders(blackboard, &when));
        let state = saves.deserialize(&when.cfg(), &fingerprint());
        quote!(#loaders #state)
    });
    quote!(#save #load)
}
