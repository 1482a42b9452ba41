//! Serde for the struct and its state. bt-core knows the format; this supplies the types.

mod fields;
mod state;

use bt_compiler::fingerprint::labels;
use bt_compiler::identity::Reading;
use bt_compiler::model::{Operation, Tree};
use bt_compiler::source::Sources;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::blackboard::{ForSerde, serde_of_key};
use super::headers::Headers;
use super::names::number;
use super::patch::{Places, numbers};
use super::spans::Spans;
use crate::input::{Blackboard, Derive, Input};

pub fn on_struct(blackboard: &Blackboard) -> ForSerde {
    if blackboard.implicit {
        return ForSerde::default();
    }
    let on_field = |field| Some(fields::attributes(blackboard, field));
    ForSerde {
        on_fields: blackboard.fields.iter().map(on_field).collect(),
        marks_keys: true,
        ..ForSerde::default()
    }
}

/// The derives of a struct that the macro has made up. They are on a twin in a scope of its own,
/// since serde's code goes by whatever `str` or `usize` means where it stands.
fn derived(name: &Ident, tree: &Tree) -> TokenStream {
    let (text, expecting) = (name.to_string(), format!("struct {name}"));
    let keys = tree.keys().iter().map(|key| {
        let field = Ident::new(&key.field, Span::call_site());
        let settings = serde_of_key(key, &quote!(__Tree));
        quote!(#[#settings] #field)
    });
    quote! {
        type __Tree = #name;

        const _: () = {
            use __bt::{bool, serde as __serde, str, u8, u64, usize};

            #[derive(__serde::Serialize, __serde::Deserialize)]
            #[serde(crate = "__serde", remote = "__Tree", rename = #text, expecting = #expecting)]
            struct __Twin { __bt: __State, #(#keys: __bt::Value),* }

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
    places: Places<'_>,
    sources: &Sources,
    spans: &Spans<'_>,
    headers: &Headers<'_>,
) -> TokenStream {
    let (blackboard, tree) = (&input.blackboard, places.tree);
    let [save, load] = [Derive::Serialize, Derive::Deserialize]
        .map(|derive| blackboard.derives.when(&[derive]).map(|when| when.cfg()));
    let derived = blackboard.implicit.then(|| derived(&blackboard.name, tree));
    let save = save.map(|cfg| quote! {
        #cfg
        impl __bt::serde::Serialize for __State {
            fn serialize<__S: __bt::serde::Serializer>(&self, __to: __S) -> __bt::Result<__S::Ok, __S::Error> {
                __bt::save(self, __FIELDS, __to)
            }
        }
    });
    let load = load.map(|cfg| quote! {
        #cfg
        impl<'de> __bt::serde::Deserialize<'de> for __State {
            fn deserialize<__D: __bt::serde::Deserializer<'de>>(__from: __D) -> __bt::Result<Self, __D::Error> {
                __bt::load(__FIELDS, __from)
            }
        }
    });
    let state = of_state(input, places, spans, &label_table(tree, sources));
    let (hashes, functions) = (
        fields::hashes(blackboard, tree.keys()),
        headers.inherent_impl(&fields::functions(blackboard, tree.keys())),
    );
    quote! {
        #[allow(dead_code, clippy::unreadable_literal)]
        const __FIELDS: &[__bt::u32] = &[#hashes];
        #save #load #state #functions #derived
    }
}

/// What a save of version 3 knows the nodes by that have memory or a value.
fn label_table(tree: &Tree, sources: &Sources) -> TokenStream {
    let is_wanted = |&(_, id): &(_, usize)| {
        let reading = Reading::of(tree, id);
        reading.has_memory()
            || reading.value_type != 0
            || matches!(tree[id].operation, Operation::CooldownOn { .. })
    };
    let mut labels: Vec<_> = labels(tree, sources)
        .into_iter()
        .zip(0..)
        .filter(is_wanted)
        .collect();
    labels.sort_unstable();
    let rows = labels.into_iter().map(|(hashes, id)| {
        let (hashes, id) = (numbers(&hashes), number(id));
        quote!((#hashes, #id),)
    });
    rows.collect()
}

/// The traits for the values in a state, under each derive's `cfg`.
pub fn of_state(
    input: &Input,
    places: Places<'_>,
    spans: &Spans<'_>,
    labels: &TokenStream,
) -> TokenStream {
    let (saves, derives) = (state::Saves { places, spans }, &input.blackboard.derives);
    let save = derives
        .when(&[Derive::Serialize])
        .map(|when| [when.cfg(), saves.savable()]);
    let load = derives
        .when(&[Derive::Deserialize])
        .map(|when| [when.cfg(), saves.loadable(&input.locals, labels)]);
    let impls = save.into_iter().chain(load).flatten();
    quote! {
        #[allow(unused_imports)]
        use __bt::NoTree as _;
        #(#impls)*
    }
}
