//! Serde for the struct and its state. bt-core knows the format; this supplies the types.

mod fields;
mod state;

use bt_compiler::fingerprint::{Fingerprint, Identities, fingerprint, identities};
use bt_compiler::model::Tree;
use bt_compiler::source::Sources;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::blackboard::ForSerde;
use super::headers::Headers;
use super::names::{Names, number};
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
    sources: &Sources,
    names: &Names<'_>,
    spans: &Spans<'_>,
    headers: &Headers<'_>,
) -> TokenStream {
    let blackboard = &input.blackboard;
    let [save, load] =
        [Derive::Serialize, Derive::Deserialize].map(|derive| blackboard.derives.when(&[derive]));
    let loaders = load.map(|when| headers.inherent_impl(&fields::loaders(blackboard, &when)));
    let derived = (blackboard.implicit && save.is_some()).then(|| derived(&blackboard.name, tree));
    let table = blackboard
        .options
        .resumes_after_edits
        .then(|| identity_table(tree, sources));
    let known = table.as_ref().map(|_| {
        quote!(
            const IDENTITIES: __bt::Option<&'static __bt::Identities> = __bt::Some(&__IDENTITIES);
        )
    });
    let state = of_state(input, tree, names, spans, &quote!(#known));
    quote!(#state #table #loaders #derived)
}

fn identity_table(tree: &Tree, sources: &Sources) -> TokenStream {
    let Identities { whole, by_id } = identities(tree, sources);
    let mut sorted: Vec<_> = (0..by_id.len()).collect();
    sorted.sort_by_key(|&id| by_id[id]);
    let (sorted, by_id) = (
        sorted.into_iter().map(number),
        by_id.iter().map(|hashes| quote!([#(#hashes),*])),
    );
    quote! {
        #[allow(dead_code)]
        static __IDENTITIES: __bt::Identities = __bt::Identities { whole: #whole, by_id: &[#(#by_id),*], sorted: &[#(#sorted),*] };
    }
}

/// Serde for the running state, under each derive's `cfg`.
pub fn of_state(
    input: &Input,
    tree: &Tree,
    names: &Names<'_>,
    spans: &Spans<'_>,
    identities: &TokenStream,
) -> TokenStream {
    let fingerprint = || {
        let Fingerprint { hashes, marks } = fingerprint(tree, &input.locals);
        quote!(const FINGERPRINT: __bt::Fingerprint = __bt::Fingerprint { hashes: [#(#hashes),*], marks: #marks }; #identities)
    };
    let saves = state::Saves { tree, names, spans };
    let [save, load] = [Derive::Serialize, Derive::Deserialize]
        .map(|derive| input.blackboard.derives.when(&[derive]));
    let save = save.map(|when| saves.serialize(&when.cfg(), &fingerprint()));
    let load = load.map(|when| saves.deserialize(&when.cfg(), &fingerprint()));
    quote!(#save #load)
}
