//! Serde for the struct and its state. bt-core knows the format; this supplies the types.

mod fields;
mod state;

use bt_compiler::fingerprint::{Fingerprint, fingerprint};
use bt_compiler::model::Tree;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::blackboard::ForSerde;
use super::headers::Headers;
use super::names::Names;
use super::spans::Spans;
use crate::input::{Blackboard, Derive, Input};

pub fn on_struct(blackboard: &Blackboard) -> ForSerde {
    let loads = blackboard.derives.when(&[Derive::Deserialize]);
    let Some(loads) = loads.filter(|_| !blackboard.implicit) else {
        return ForSerde::default();
    };
    let on_field = |field| fields::attribute(blackboard, field, &loads);
    ForSerde {
        on_fields: blackboard.fields.iter().map(on_field).collect(),
        on_added_keys: Some(loads.attribute(&quote!(serde(default)))),
        ..ForSerde::default()
    }
}

/// The derives of a struct that the macro has made up. They are on a twin in a scope of its own,
/// since serde's code goes by whatever `str` or `usize` means where it stands.
fn derived(name: &Ident, tree: &Tree) -> TokenStream {
    let (text, expecting) = (name.to_string(), format!("struct {name}"));
    let keys = tree
        .keys()
        .iter()
        .map(|key| Ident::new(&key.field, Span::call_site()));
    quote! {
        type __Tree = #name;

        const _: () = {
            use __bt::{bool, serde as __serde, str, u8, u64, usize};

            #[derive(__serde::Serialize, __serde::Deserialize)]
            #[serde(crate = "__serde", remote = "__Tree", rename = #text, expecting = #expecting)]
            struct __Twin { __bt: __State, #(#[serde(default)] #keys: __bt::Value),* }

            impl __serde::Serialize for __Tree {
                fn serialize<__S: __serde::Serializer>(&self, __to: __S) -> __bt::Result<__S::Ok, __S::Error> {
                    __Twin::serialize(self, __to)
                }
            }

            impl<'de> __serde::Deserialize<'de> for __Tree {
                fn deserialize<__D: __serde::Deserializer<'de>>(__from: __D) -> __bt::Result<Self, __D::Error> {
                    __Twin::deserialize(__from)
                }
            }
        };
    }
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
    let derived = (blackboard.implicit && save.is_some()).then(|| derived(&blackboard.name, tree));
    quote!(#save #load #derived)
}
