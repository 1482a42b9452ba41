//! Tells serde how to save a field so that it loads as it was, and what to do if a save lacks it.

use bt_compiler::identity::hash_of_field;
use bt_compiler::model::Key;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use crate::expand::blackboard::start_of_field;
use crate::input::{Blackboard, Derive, Field};
use crate::tokens;

/// With one of these serde attributes, a field says for itself how it is saved and loaded.
const OWN_WAYS: [&str; 11] = [
    "borrow",
    "bound",
    "deserialize_with",
    "flatten",
    "getter",
    "serialize_with",
    "skip",
    "skip_deserializing",
    "skip_serializing",
    "skip_serializing_if",
    "with",
];

fn has_own(field: &Field, setting: &str) -> bool {
    let mut attributes = field.attributes.iter();
    attributes
        .any(|attribute| tokens::mention(attribute, "serde") && tokens::mention(attribute, setting))
}

/// Whether loading can give the field its start value. If not, a save that lacks it is an error.
fn falls_back(blackboard: &Blackboard, field: &Field) -> bool {
    let mut arguments = blackboard.fields.iter().filter(|field| field.is_arg);
    let needs_an_argument =
        arguments.any(|argument| tokens::mention(&field.start, &argument.name.unraw().to_string()));
    !field.is_arg && !needs_an_argument && !has_own(field, "default")
}

fn is_generic(blackboard: &Blackboard, field: &Field) -> bool {
    let mut parameters = blackboard.generics.type_params();
    parameters.any(|parameter| tokens::mention(&field.ty, &parameter.ident.to_string()))
}

/// serde infers no bound for a field with a function. Ours needs serde under that name, so that is
/// asked of as few games as possible. Adapters around the tree's own type would nest many times over.
fn is_adapted(blackboard: &Blackboard, field: &Field) -> bool {
    let is_recursive = ["Self", &blackboard.name.to_string()]
        .into_iter()
        .any(|name| tokens::mention(&field.ty, name));
    !is_recursive
        && !OWN_WAYS.into_iter().any(|setting| has_own(field, setting))
        && (!is_generic(blackboard, field) || tokens::mention(&field.ty, "Option"))
}

pub fn attributes(blackboard: &Blackboard, field: &Field) -> TokenStream {
    let (name, (_, arguments, _)) = (&blackboard.name, blackboard.generics.split_for_impl());
    let arguments = arguments.as_turbofish();
    let path = |function: Ident| quote!(#name #arguments::#function).to_string();

    let (is_generic, is_adapted) = (is_generic(blackboard, field), is_adapted(blackboard, field));
    let bound = |bound: &str| format!("{}: serde::{bound}", field.ty.to_token_stream());
    let (mut saving, mut loading) = (Vec::new(), Vec::new());
    if is_adapted {
        let [save, load] = ["save", "load"].map(|verb| path(function(verb, field)));
        saving.push(quote!(serialize_with = #save));
        loading.push(quote!(deserialize_with = #load));
    }
    let [save, load] = ["Serialize", "Deserialize<'de>"].map(bound);
    let derives =
        [Derive::Serialize, Derive::Deserialize].map(|derive| blackboard.derives.when(&[derive]));
    // serde takes one `bound`, whichever derive reads it.
    let bounds = (blackboard
        .derives
        .when(&[Derive::Serialize, Derive::Deserialize]))
    .filter(|_| is_adapted && is_generic)
    .map(|when| when.attribute(&quote!(serde(bound(serialize = #save, deserialize = #load)))));
    if falls_back(blackboard, field) {
        let start = path(function("start", field));
        loading.push(quote!(default = #start));
    }
    let each = derives
        .into_iter()
        .zip([saving, loading])
        .filter(|(_, settings)| !settings.is_empty());
    let each =
        each.filter_map(|(when, settings)| Some(when?.attribute(&quote!(serde(#(#settings),*)))));
    each.chain(bounds).collect()
}

/// The functions that [`attributes`] names.
pub fn functions(blackboard: &Blackboard, keys: &[Key]) -> TokenStream {
    let [saves, loads] = [Derive::Serialize, Derive::Deserialize]
        .map(|derive| blackboard.derives.when(&[derive]).map(|when| when.cfg()));
    let mut functions = TokenStream::new();
    for field in &blackboard.fields {
        let (cfg, ty, is_adapted) = (field.cfg(), &field.ty, is_adapted(blackboard, field));
        let [save, load, start] = ["save", "load", "start"].map(|verb| function(verb, field));
        let value = start_of_field(field, keys);
        // A bound that is never met would be an error here as well as in the derive.
        let (serializable, deserializable) = (
            quote!(for<'__any> #ty: __bt::serde::Serialize),
            quote!(#ty: __bt::serde::Deserialize<'__de>),
        );
        functions.extend(saves.as_ref().filter(|_| is_adapted).map(|derived| quote! {
            #derived #cfg
            #[allow(clippy::all, clippy::pedantic)]
            fn #save<__S: __bt::serde::Serializer>(__value: &#ty, __to: __S) -> __bt::Result<__S::Ok, __S::Error> where #serializable {
                __bt::probe_of(__value).save_value(__value, __to)
            }
        }));
        functions.extend(loads.as_ref().filter(|_| is_adapted).map(|derived| quote! {
            #derived #cfg
            #[allow(clippy::all, clippy::pedantic)]
            fn #load<'__de, __D: __bt::serde::Deserializer<'__de>>(__from: __D) -> __bt::Result<#ty, __D::Error> where #deserializable {
                __bt::Probe(__bt::LeafType::<#ty>).load_value(__from)
            }
        }));
        functions.extend(loads.as_ref().filter(|_| falls_back(blackboard, field)).map(|derived| {
            quote!(#derived #cfg #[allow(clippy::unnecessary_wraps)] fn #start() -> #ty { #value })
        }));
    }
    functions
}

/// A hash of the name and the type of each field that is saved, and of each key that gets one.
pub fn hashes(blackboard: &Blackboard, keys: &[Key]) -> TokenStream {
    let saved = blackboard
        .fields
        .iter()
        .filter(|field| !has_own(field, "skip"));
    let declared = saved.map(|field| {
        (
            field.cfg(),
            hash_of_field(
                &field.name.unraw().to_string(),
                &tokens::as_written(&field.ty),
            ),
        )
    });
    let is_added = |key: &&Key| {
        blackboard
            .fields
            .iter()
            .all(|field| field.name.unraw() != key.field)
    };
    let added = keys
        .iter()
        .filter(is_added)
        .map(|key| (quote!(), hash_of_field(&key.field, "Value")));
    declared
        .chain(added)
        .map(|(cfg, hash)| quote!(#cfg #hash,))
        .collect()
}

fn function(verb: &str, field: &Field) -> Ident {
    format_ident!("__{verb}_{}", field.name)
}
