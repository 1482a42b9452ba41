//! The user's struct, its constructors, and its keys by name.

use bt_compiler::catalog::Rule;
use bt_compiler::model::Key;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

use super::Generator;
use crate::escapes::located_at;
use crate::input::{Field, peeled};
use crate::tokens;

impl Generator<'_> {
    /// The keys that the struct does not declare, or declares only under a `cfg`, each with the
    /// `cfg` for its field.
    pub(super) fn added_keys(&self) -> (Vec<TokenStream>, Vec<Ident>) {
        let added = self.tree.keys.iter().filter_map(|key| {
            let fields = self.input.blackboard.fields.iter();
            let cfg = unless_any(fields.filter(|field| field.name.unraw() == key.field))?;
            Some((cfg, Ident::new(&key.field, self.spans[key.first_use])))
        });
        added.unzip()
    }

    pub(super) fn blackboard(&self) -> TokenStream {
        let (blackboard, krate) = (&self.input.blackboard, &self.input.krate);
        let (attributes, visibility, name) = (
            &blackboard.attributes,
            &blackboard.visibility,
            &blackboard.name,
        );
        let (generics, (_, arguments, bounds)) =
            (&blackboard.generics, blackboard.generics.split_for_impl());
        let fields = blackboard.fields.iter().map(|field| {
            let (
                Field {
                    attributes,
                    visibility,
                    name,
                    ty,
                    ..
                },
                default,
            ) = (field, self.default_on_load(Some(field)));
            quote!(#(#attributes)* #default #visibility #name: #ty)
        });
        let ((cfgs, keys), default) = (self.added_keys(), self.default_on_load(None));
        let serde = self.serde_on_struct();
        let (before, on_struct, on_state) = (serde.before, serde.on_struct, serde.on_state);
        quote! {
            #before
            #(#attributes)*
            #on_struct
            #visibility struct #name #generics #bounds {
                // First, so that a positional save is checked before any field is read.
                #on_state
                __bt: <#name #arguments as #krate::__private::Compiled>::State,
                #(#fields,)*
                #(
                    /// A key that the tree's built-in nodes use.
                    #cfgs
                    #default
                    pub #keys: #krate::Value,
                )*
            }
        }
    }

    /// `new`, and the `Default` impl if the tree has one.
    pub(super) fn constructors(&self) -> (TokenStream, TokenStream) {
        let (arguments, others): (Vec<_>, Vec<_>) = self
            .input
            .blackboard
            .fields
            .iter()
            .partition(|field| field.is_arg);
        let parameters = arguments.iter().map(|field| {
            let (cfg, name, ty) = (field.cfg(), &field.name, &field.ty);
            quote!(#cfg #name: #ty)
        });
        // The arguments go last, so that a start value can read them.
        let values = others.iter().chain(&arguments).map(|field| {
            let (cfg, name) = (field.cfg(), &field.name);
            match &field.start {
                _ if field.is_arg => quote!(#cfg #name),
                Some(start) => quote!(#cfg #name: #start),
                None => quote_spanned!(located_at(tokens::ends(&field.ty).0)=> #cfg #name: ::core::default::Default::default()),
            }
        });
        let ((cfgs, keys), start_values) = (self.added_keys(), self.start_value_functions());
        let many = (!arguments.is_empty()).then(|| quote!(#[allow(clippy::too_many_arguments)]));
        let new = quote! {
            /// A tree that is not running, with each field at its start value.
            #[inline]
            #[must_use]
            #many
            pub fn new(#(#parameters),*) -> Self {
                Self { __bt: ::core::default::Default::default(), #(#values,)* #(#cfgs #keys: __bt::Value::Empty,)* }
            }

            #start_values
        };
        let default = unless_any(arguments).map(|cfg| {
            let header = self.impl_header(&quote!(::core::default::Default for));
            quote!(#cfg #header { #[inline] fn default() -> Self { Self::new() } })
        });
        (new, default.unwrap_or_default())
    }

    pub(super) fn compiled(&self) -> TokenStream {
        let header = self.impl_header(&quote!(__bt::Compiled for));
        let name = self.input.blackboard.name.unraw().to_string();
        let (keys, complete) = (self.keys_by_name(), self.complete());
        quote! {
            #header {
                type State = __State;

                const NAME: &'static str = #name;

                #[inline]
                fn state(&self) -> &__State {
                    &self.__bt
                }

                #[inline]
                fn state_mut(&mut self) -> &mut __State {
                    &mut self.__bt
                }

                #keys
                #complete
            }
        }
    }

    fn keys_by_name(&self) -> TokenStream {
        let blackboard = &self.input.blackboard;
        let of_nodes = self.tree.keys.iter().map(|Key { name, field, .. }| {
            (
                TokenStream::new(),
                name.clone(),
                Ident::new(field, Span::call_site()),
            )
        });
        let in_a_node = |field: &Field| {
            self.tree
                .keys
                .iter()
                .any(|key| field.name.unraw() == key.field)
        };
        let marked: Vec<_> = blackboard
            .fields
            .iter()
            .filter(|field| field.is_key && !in_a_node(field))
            .collect();
        let all: Vec<_> = of_nodes
            .chain(marked.iter().map(|field| {
                (
                    field.cfg(),
                    field.name.unraw().to_string(),
                    field.name.clone(),
                )
            }))
            .collect();
        if all.is_empty() {
            return TokenStream::new();
        }
        let checks = marked.iter().map(|field| {
            let (cfg, ty) = (field.cfg(), &field.ty);
            quote!(#cfg __bt::must_be_key::<#ty>();)
        });
        let names = all.iter().map(|(cfg, name, _)| quote!(#cfg #name));
        let reads = all
            .iter()
            .map(|(cfg, name, field)| quote!(#cfg #name => __bt::Probe(&self.#field).read_key()));
        let writes = all.iter().map(|(cfg, name, field)| quote!(#cfg #name => __bt::Probe(&mut self.#field).write_key(value)));
        quote! {
            const KEYS: &'static [&'static str] = &[#(#names),*];

            fn get(&self, key: &str) -> __bt::Option<__bt::Value> {
                use __bt::Otherwise as _;
                #(#checks)*
                match key { #(#reads,)* _ => __bt::None }
            }

            fn set(&mut self, key: &str, value: __bt::Value) -> __bt::Result<(), __bt::KeyError> {
                use __bt::Otherwise as _;
                match key { #(#writes,)* _ => __bt::Err(__bt::KeyError::Unknown) }
            }
        }
    }

    /// Offers a ticket to each running `latent`, and to each task that may be a tree.
    pub(super) fn offers(&self) -> Vec<TokenStream> {
        let this = self.input.tick.this;
        let in_lanes = self.lanes.indices().filter_map(|lane| {
            let groups = self.alike(self.lanes.nodes(lane), |id| {
                matches!(self.tree[id].rule(), Rule::Task | Rule::Latent)
            });
            let arms = groups.iter().map(|group| {
                let patterns = group.iter().map(|&id| self.pattern(id, quote!(state)));
                match self.tree[group[0]].rule() {
                    Rule::Latent => quote!(#(#patterns)|* => state.complete(ticket, success)),
                    _ => quote!(#(#patterns)|* => __bt::Probe(state).hand_on(ticket, success)),
                }
            });
            let lane = self.lane(lane);
            (!groups.is_empty()).then(|| quote!(match &mut #lane { #(#arms,)* _ => false }))
        });
        // The place of a slot that is not running, such as `self.list[0]`, may not exist.
        let in_slots = (0..self.tree.nodes.len()).filter_map(|id| {
            let (field, runs) = (self.slot_field(id)?, self.rests_at(id));
            Some(quote!(#runs && __bt::Probe(&mut #this #field).hand_on(ticket, success)))
        });
        in_lanes.chain(in_slots).collect()
    }

    fn complete(&self) -> TokenStream {
        let (this, offers) = (self.input.tick.this, self.offers());
        if offers.is_empty() {
            return TokenStream::new();
        }
        quote! {
            fn complete(&mut #this, ticket: __bt::Ticket, success: bool) -> bool {
                use __bt::Otherwise as _;
                #(if #offers { return true; })*
                false
            }
        }
    }

    /// The `.a.b[0]` of `slot(self.a.b[0])`, if it needs nothing but `self`.
    fn slot_field(&self, id: usize) -> Option<TokenStream> {
        let field = self.code(id, "field")?;
        let mut tokens = peeled(self.rust(field)).to_token_stream().into_iter();
        let (first, rest): (_, TokenStream) = (tokens.next()?, tokens.collect());
        let tick = &self.input.tick;
        let needs_more = [&tick.cx, &tick.dt]
            .iter()
            .any(|name| tokens::mention(&rest, &name.unraw().to_string()))
            || self.mentions_parameters(field);
        (first.to_string() == "self" && !needs_more).then_some(rest)
    }
}

/// The `cfg` for an item that exists while none of these fields does, or `None` if one always does.
fn unless_any<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Option<TokenStream> {
    let predicates = fields.into_iter().map(Field::cfg_predicate);
    let predicates: Vec<_> = predicates.collect::<Option<_>>()?;
    let cfg = (!predicates.is_empty()).then(|| quote!(#[cfg(not(any(#(#predicates),*)))]));
    Some(cfg.unwrap_or_default())
}
