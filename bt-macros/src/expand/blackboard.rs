//! The user's struct, its constructors, and its keys by name.

use bt_compiler::model::{Key, Owner};
use bt_compiler::syntax::Literal;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::headers::Headers;
use super::spans::Spans;
use super::words::methods_of;
use crate::input::{Blackboard, Derive, Field, Input, Words};
use crate::tokens::{self, located_at};

/// A field for a key that the struct does not declare, or declares only under a `cfg`.
pub struct AddedKey {
    pub cfg: TokenStream,
    pub name: Ident,
    key: Key,
}

/// What a tree's keys add to its struct.
pub struct KeyFields<'a> {
    pub added: Vec<AddedKey>,
    keys: &'a [Key],
}

pub fn added_keys<'a>(
    blackboard: &Blackboard,
    keys: &'a [Key],
    spans: &Spans<'_>,
) -> KeyFields<'a> {
    let added = keys.iter().filter_map(|key| {
        let fields = blackboard.fields.iter();
        let cfg = unless_any(fields.filter(|field| field.name.unraw() == key.field))?;
        Some(AddedKey {
            cfg,
            name: Ident::new(&key.field, spans.node(key.first_use)),
            key: key.clone(),
        })
    });
    KeyFields {
        added: added.collect(),
        keys,
    }
}

/// The `Value` that a file gives a key in a new agent.
pub fn start_of_key(key: &Key) -> Option<TokenStream> {
    Some(match *key.start()? {
        #[expect(clippy::cast_possible_truncation, reason = "the reader has checked it")]
        Literal::Float(number) => {
            let bits = (number as f32).to_bits();
            quote!(__bt::Value::Number(__bt::f32::from_bits(#bits)))
        }
        Literal::Flag(flag) => quote!(__bt::Value::Flag(#flag)),
        Literal::Position(position) => {
            let bits = position.map(f32::to_bits);
            quote!(__bt::Value::Position([#(__bt::f32::from_bits(#bits)),*]))
        }
        Literal::Text(ref word) => quote!(__bt::Value::Word(__bt::Word::new(#word))),
        _ => return None,
    })
}

/// A field's start value: its own, or else the one that a file gives its key, or else the default.
pub fn start_of_field(field: &Field, keys: &[Key]) -> TokenStream {
    if let Some(start) = &field.start {
        return quote!(#start);
    }
    let ty = &field.ty;
    let default =
        quote_spanned!(located_at(tokens::ends(ty).0)=> ::core::default::Default::default());
    let key = keys.iter().find(|key| field.name.unraw() == key.field);
    let Some(start) = key.and_then(start_of_key) else {
        return default;
    };
    if let Some(parser) = field.words.as_ref().map(Words::parser) {
        return quote!(match __bt::convert(#start, #parser) {
            __bt::Some(__variant) => __variant,
            __bt::None => ::core::unreachable!(),
        });
    }
    quote!({
        let mut __field: #ty = #default;
        let _ = __bt::Probe(&mut __field).write_key(#start);
        __field
    })
}

/// The serde settings for the field of a key in the struct `tree`, so that a save may lack it.
pub fn serde_of_key(key: &Key, tree: &TokenStream) -> TokenStream {
    let start = start_function(&key.field);
    let path = quote!(#tree::#start).to_string();
    match (key.owner(), key.start()) {
        (Owner::Constant, _) => quote!(serde(skip, default = #path)),
        (_, Some(_)) => quote!(serde(default = #path)),
        (_, None) => quote!(serde(default)),
    }
}

fn start_function(field: &str) -> Ident {
    format_ident!("__start_of_key_{field}")
}

/// What serde needs of the struct, by where it goes.
#[derive(Default)]
pub struct ForSerde {
    pub before: TokenStream,
    pub on_state: TokenStream,
    /// There is one entry for each declared field, or none at all.
    pub on_fields: Vec<Option<TokenStream>>,
    /// Whether the fields of keys need attributes too.
    pub marks_keys: bool,
}

pub fn declaration(input: &Input, keys: &KeyFields<'_>, serde: &ForSerde) -> TokenStream {
    let (blackboard, krate) = (&input.blackboard, &input.krate);
    // Without the feature, a `Reflect` is not known to be Bevy's.
    let reflects = (blackboard.derives.when(&[Derive::Reflect])).filter(|_| input.features.reflect);
    let unreflected = reflects.map(|when| when.attribute(&quote!(reflect(ignore))));
    let (attributes, visibility) = (&blackboard.attributes, &blackboard.visibility);
    let (name, generics) = (&blackboard.name, &blackboard.generics);
    let (before, on_state) = (&serde.before, &serde.on_state);
    let (_, arguments, bounds) = generics.split_for_impl();
    let fields = blackboard.fields.iter().enumerate().map(|(index, field)| {
        let (attributes, serde) = (&field.attributes, serde.on_fields.get(index));
        let (visibility, name, ty) = (&field.visibility, &field.name, &field.ty);
        quote!(#(#attributes)* #serde #visibility #name: #ty)
    });
    let derives = blackboard
        .derives
        .when(&[Derive::Serialize, Derive::Deserialize]);
    let (derives, turbofish) = (
        derives.filter(|_| serde.marks_keys),
        arguments.as_turbofish(),
    );
    let added = keys.added.iter().map(
        |AddedKey {
             cfg,
             name: field,
             key,
         }| {
            let settings = serde_of_key(key, &quote!(#name #turbofish));
            let serde = derives.as_ref().map(|when| when.attribute(&settings));
            let visibility = (key.owner() == Owner::Agent).then(|| quote!(pub));
            quote! {
                /// A key that the tree's built-in nodes use.
                #cfg
                #serde
                #visibility #field: #krate::Value
            }
        },
    );
    quote! {
        #before
        #(#attributes)*
        #visibility struct #name #generics #bounds {
            // First, so that a positional save is checked before any field is read.
            #on_state
            #unreflected
            __bt: <#name #arguments as #krate::__private::Compiled>::State,
            #(#fields,)*
            #(#added,)*
        }
    }
}

/// `new`, and the `Default` impl if the tree has one.
pub fn constructors(fields: &[Field], keys: &KeyFields<'_>, headers: &Headers<'_>) -> TokenStream {
    let (arguments, others): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.is_arg);
    let parameters = arguments.iter().map(|field| {
        let (cfg, name, ty) = (field.cfg(), &field.name, &field.ty);
        quote!(#cfg #name: #ty)
    });
    // The arguments go last, so that a start value can read them.
    let values = others.iter().chain(&arguments).map(|field| {
        let (cfg, name) = (field.cfg(), &field.name);
        let start = (!field.is_arg).then(|| start_of_field(field, keys.keys));
        start.map_or_else(|| quote!(#cfg #name), |start| quote!(#cfg #name: #start))
    });
    let added = keys.added.iter().map(|AddedKey { cfg, name, key }| {
        let start = start_of_key(key).unwrap_or_else(|| quote!(__bt::Value::Empty));
        quote!(#cfg #name: #start)
    });
    let for_serde = keys.added.iter().filter_map(|AddedKey { key, .. }| {
        let (function, start) = (start_function(&key.field), start_of_key(key)?);
        Some(quote!(#[allow(dead_code)] fn #function() -> __bt::Value { #start }))
    });
    let many = (!arguments.is_empty()).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    let new = headers.inherent_impl(&quote! {
        /// A tree that is not running, with each field at its start value.
        #[inline]
        #[must_use]
        #many
        pub fn new(#(#parameters),*) -> Self {
            Self { __bt: __bt::blank(), #(#values,)* #(#added,)* }
        }

        #(#for_serde)*
    });
    let default = unless_any(arguments).map(|cfg| {
        let header = headers.of_impl(&quote!(::core::default::Default for));
        quote!(#cfg #header { #[inline] fn default() -> Self { Self::new() } })
    });
    quote!(#new #default)
}

pub fn compiled(
    blackboard: &Blackboard,
    keys: &[Key],
    methods: &TokenStream,
    headers: &Headers<'_>,
) -> TokenStream {
    let header = headers.of_impl(&quote!(__bt::Compiled for));
    let name = blackboard.name.unraw().to_string();
    let keys = keys_by_name(&blackboard.fields, keys);
    quote! {
        #header {
            type State = __State;

            const NAME: __bt::Text = #name;

            #[inline]
            fn state(&self) -> &__State {
                &self.__bt
            }

            #[inline]
            fn state_mut(&mut self) -> &mut __State {
                &mut self.__bt
            }

            #keys
            #methods
        }
    }
}

fn keys_by_name(fields: &[Field], keys: &[Key]) -> Option<TokenStream> {
    let in_a_node = |field: &Field| keys.iter().any(|key| field.name.unraw() == key.field);
    let marked = fields
        .iter()
        .filter(|field| field.is_key && !in_a_node(field));
    let plain = marked.clone().filter(|field| field.words.is_none());
    let checks = plain.map(|field| {
        let (cfg, ty) = (field.cfg(), &field.ty);
        quote!(#cfg __bt::must_be_key::<#ty>();)
    });
    let field = |key: &Key| Ident::new(&key.field, Span::call_site());
    let of_nodes = keys
        .iter()
        .filter(|key| key.owner() != Owner::Constant)
        .map(|key| (quote!(), key.name.clone(), field(key)));
    let marked = marked.map(|field| {
        (
            field.cfg(),
            field.name.unraw().to_string(),
            field.name.clone(),
        )
    });
    let all: Vec<_> = of_nodes.chain(marked).collect();
    let names = all.iter().map(|(cfg, name, _)| quote!(#cfg #name));
    let accessors = accessors(&quote!(get), &quote!(set), &all, fields, &checks.collect());
    (!all.is_empty())
        .then(|| quote!(const KEYS: &'static [__bt::Text] = &[#(#names),*]; #accessors))
}

/// Two methods that read and write fields by name. Each is a `cfg`, that name, and the field.
pub fn accessors(
    get: &TokenStream,
    set: &TokenStream,
    all: &[(TokenStream, String, Ident)],
    fields: &[Field],
    checks: &TokenStream,
) -> TokenStream {
    let arms = all.iter().map(|(cfg, name, field)| {
        let has_words =
            |other: &Field| other.words.is_some() && other.name.unraw() == field.unraw();
        if fields.iter().any(has_words) {
            let [read, write] = methods_of(field);
            return (
                quote!(#cfg #name => __bt::Some(__bt::Key::value(self.#read()))),
                quote!(#cfg #name => self.#write(__value)),
            );
        }
        (
            quote!(#cfg #name => __bt::Probe(&self.#field).read_key()),
            quote!(#cfg #name => __bt::Probe(&mut self.#field).write_key(__value)),
        )
    });
    let (reads, writes): (Vec<_>, Vec<_>) = arms.unzip();
    quote! {
        #[allow(deprecated)]
        fn #get(&self, __name: &__bt::str) -> __bt::Option<__bt::Value> {
            #checks
            match __name { #(#reads,)* _ => __bt::None }
        }

        #[allow(deprecated)]
        fn #set(&mut self, __name: &__bt::str, __value: __bt::Value) -> __bt::Result<(), __bt::KeyError> {
            match __name { #(#writes,)* _ => __bt::Err(__bt::KeyError::Unknown) }
        }
    }
}

/// The `cfg` for an item that exists while none of these fields does, or `None` if one always does.
fn unless_any<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Option<TokenStream> {
    let predicates = fields.into_iter().map(Field::cfg_predicate);
    let predicates: Vec<_> = predicates.collect::<Option<_>>()?;
    let cfg = (!predicates.is_empty()).then(|| quote!(#[cfg(not(any(#(#predicates),*)))]));
    Some(cfg.unwrap_or_default())
}
