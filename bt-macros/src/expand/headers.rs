//! The headers of `impl`s and functions, with the generics of the struct and of `tick`.

use std::collections::BTreeSet;

use bt_compiler::catalog::Host;
use bt_compiler::model::{Node, Tree};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

use super::names::mirrored;
use crate::input::{Blackboard, Derive, Tick};

pub struct Headers<'a> {
    blackboard: &'a Blackboard,
    tick: &'a Tick,
    /// These are the generics of `tick`. Without a signature, they ask for what the nodes need.
    generics: Generics,
}

impl<'a> Headers<'a> {
    pub fn new(blackboard: &'a Blackboard, tick: &'a Tick, tree: &Tree) -> Self {
        let generics = if tick.is_implicit() {
            needed(blackboard, tick, tree)
        } else {
            tick.generics.clone()
        };
        Self {
            blackboard,
            tick,
            generics,
        }
    }

    /// `impl<..> Trait for Struct<..> where ..`, where `of` is `Trait for` or nothing.
    pub fn of_impl(&self, of: &TokenStream) -> TokenStream {
        let name = &self.blackboard.name;
        let (parameters, arguments, bounds) = self.blackboard.generics.split_for_impl();
        quote!(impl #parameters #of #name #arguments #bounds)
    }

    /// An `impl` for functions that hold the user's Rust.
    pub fn inherent_impl(&self, functions: &TokenStream) -> TokenStream {
        let header = self.of_impl(&quote!());
        quote! {
            // A leaf may be `todo!()` or `{ one_call() }`.
            #[allow(unreachable_code, unused_braces, unused_parens)]
            // A pattern is matched again for each use of one of its names.
            #[allow(clippy::match_wildcard_for_single_variants)]
            // `_dt` is ours to use, and every function takes the context as `tick` does.
            #[allow(clippy::used_underscore_binding, clippy::no_effect_underscore_binding, clippy::ptr_arg, clippy::too_many_arguments, clippy::trivially_copy_pass_by_ref)]
            #header { #functions }
        }
    }

    /// Implements a trait whose parameter is the context.
    pub fn context_impl(
        &self,
        name: &TokenStream,
        methods: impl FnOnce(&syn::Type) -> TokenStream,
    ) -> TokenStream {
        let ((context, added), own) = (self.tick.spelled_out(), self.generics.clone());
        let mut generics = self.blackboard.generics.clone();
        generics.params.extend(own.params.into_iter().chain(added));
        let predicates = own
            .where_clause
            .into_iter()
            .flat_map(|clause| clause.predicates);
        generics.make_where_clause().predicates.extend(predicates);
        let (parameters, _, bounds) = generics.split_for_impl();
        let (_, arguments, _) = self.blackboard.generics.split_for_impl();
        let (tree, methods) = (&self.blackboard.name, methods(&context));
        quote!(impl #parameters __bt::#name<#context> for #tree #arguments #bounds { #methods })
    }

    /// What such an `impl` passes to a method for its `__cx`.
    pub fn lent(&self) -> TokenStream {
        let indices = (0..=self.tick.further.len()).map(syn::Index::from);
        if self.takes_a_tuple() {
            quote!(#(__cx.#indices),*)
        } else {
            quote!(__cx)
        }
    }

    pub fn derives_serialize(&self) -> bool {
        self.blackboard.derives.when(&[Derive::Serialize]).is_some()
    }

    pub fn takes_a_tuple(&self) -> bool {
        !self.tick.further.is_empty()
    }

    /// A method that takes the context and then `parameters`. `head` ends with its name.
    pub fn of_method(
        &self,
        head: &TokenStream,
        parameters: &TokenStream,
        returns: &TokenStream,
    ) -> TokenStream {
        let (lint_levels, this) = (&self.tick.lint_levels, self.tick.this);
        let (names, types): (Vec<_>, Vec<_>) = self.tick.lent().unzip();
        let (generics, bounds) = (&self.generics, &self.generics.where_clause);
        quote! {
            #(#lint_levels)*
            #head #generics (&mut #this, #(#[allow(unused_variables)] #names: #types,)* #parameters) #returns #bounds
        }
    }
}

fn needed(blackboard: &Blackboard, tick: &Tick, tree: &Tree) -> Generics {
    let mut hosts: BTreeSet<_> = tree.nodes().iter().flat_map(Node::needs).collect();
    let uses = tree.nodes().iter().flat_map(Node::key_uses);
    let located: BTreeSet<_> = uses
        .filter(|used| used.access.locates())
        .map(|used| used.key)
        .collect();
    let (context, mut generics) = (&tick.cx_type.elem, Generics::default());
    let bounds = &mut generics.make_where_clause().predicates;
    for key in located {
        let Some(field) = blackboard.field(&tree.keys()[key].field) else {
            hosts.insert(Host::Locate);
            continue;
        };
        // Unlike `Key::Objects`, this is no further error for a type that is no key.
        let ty = &field.ty;
        let maybe = quote!({ <__bt::Probe<#ty>>::HOLDS_OBJECTS });
        bounds.push(parse_quote!(__bt::Objects<#maybe>: __bt::FoundBy<#context>));
    }
    let hosts = hosts.into_iter().map(mirrored);
    generics.params = parse_quote!(#context: #(__bt::#hosts +)* ?::core::marker::Sized);
    generics
}
