//! Tells serde how to save a field so that it loads as it was, and what to do if a save lacks it.

use bt_compiler::identity::hash_of_field;
use bt_compiler::model::Key;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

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

pub fn attributes(blackboard: &Blackboard, field: &Field) -> TokenStream {
    let (name, (_, arguments, _)) = (&blackboard.name, blackboard.generics.split_for_impl());
    let arguments = arguments.as_turbofish();
    let path = |function: Ident| quote!(#name #arguments::#function).to_string();
    // serde infers no bound for a field with a function. Ours needs serde under that name, so ask
    // that of as few games as possible.
    let is_generic = is_generic(blackboard, field);
    let is_adapted = !OWN_WAYS.into_iter().any(|setting| has_own(field, setting))
        && (!is_generic || tokens::mention(&field.ty, "Option"));
    let bound = |bound: &str| format!("{}: serde::{bound}", field.ty.to_token_stream());
    let (mut saving, mut loading) = (Vec::new(), Vec::new());
    if is_adapted {
        let [save, load] = [format_ident!("__save"), format_ident!("__load")].map(path);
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
        let start = path(start_name(field));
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
pub fn functions(blackboard: &Blackboard) -> TokenStream {
    let starts =
        blackboard.derives.when(&[Derive::Deserialize]).map(|when| {
            let derived = when.cfg();
            let falling_back = blackboard
                .fields
                .iter()
                .filter(|field| falls_back(blackboard, field));
            let functions = falling_back.map(|field| {
            let (cfg, name, ty) = (field.cfg(), start_name(field), &field.ty);
            let default = || quote!(::core::default::Default::default());
            let value = field.start.as_ref().map_or_else(default, ToTokens::to_token_stream);
            quote!(#derived #cfg #[allow(clippy::unnecessary_wraps)] fn #name() -> #ty { #value })
        });
            quote!(#(#functions)*)
        });
    let adapters = (!blackboard.fields.is_empty()).then(|| quote! {
        fn __save<__S: __bt::serde::Serializer, __T: __bt::serde::Serialize>(__value: &__T, __to: __S) -> __bt::Result<__S::Ok, __S::Error> {
            __bt::save_exactly(__value, __to)
        }

        fn __load<'__de, __D: __bt::serde::Deserializer<'__de>, __T: __bt::serde::Deserialize<'__de>>(__from: __D) -> __bt::Result<__T, __D::Error> {
            __bt::load_exactly(__from)
        }
    });
    quote!(#adapters #starts)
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

fn start_name(field: &Field) -> Ident {
    format_ident!("__start_{}", field.name)
}
