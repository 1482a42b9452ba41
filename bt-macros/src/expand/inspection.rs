//! What `explain` and its like see of nested trees and of the game's values.

use std::collections::BTreeMap;

use bt_compiler::model::{NodeId, Operation, Tree};
use bt_compiler::plan::Type;
use bt_compiler::syntax::{self, Local};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::names::{Names, number};
use super::slots;
use crate::input::{Field, Input};

/// Methods of `State`.
pub fn of_state(tree: &Tree, locals: &[Local], names: &Names<'_>) -> TokenStream {
    let is_task = |id: NodeId| matches!(tree[id].operation, Operation::Task { .. });
    let tasks = (0..tree.nodes().len()).any(is_task).then(|| {
        let lanes = names.in_lanes(
            &quote!(&),
            is_task,
            &quote!(__bt::Probe(__state).nested_tree()),
        );
        quote! {
            fn tree_in_lane(&self, __lane: __bt::u16) -> __bt::Option<&dyn __bt::DynTree> {
                #lanes
            }
        }
    });
    let is_built = |id| matches!(names.layout[id].state, Some(Type::Rust(_)));
    let shown = (0..tree.nodes().len()).any(is_built).then(|| {
        let lanes = names.in_lanes(
            &quote!(&),
            is_built,
            &quote!(__bt::Probe(__state).shown_value()),
        );
        quote! {
            fn shown_in_lane(&self, __lane: __bt::u16) -> __bt::Option<&dyn ::core::fmt::Debug> {
                #lanes
            }
        }
    });
    let arms: TokenStream = (0..tree.nodes().len())
        .flat_map(|id| {
            [
                bindings(tree, id, names),
                arguments(tree, id, locals, names),
            ]
        })
        .collect();
    let bindings = (!arms.is_empty()).then(|| {
        quote! {
            fn bindings(&self, __node: __bt::u16, __visit: __bt::ShowBinding<'_>) -> __bt::bool {
                #arms
                true
            }
        }
    });
    let task_types = tree
        .nodes()
        .iter()
        .filter_map(|node| match &node.operation {
            Operation::Task { value, .. } => Some(&value.ty),
            _ => None,
        });
    let known = types_know(&quote!(task_types_know), task_types, names);
    quote!(#tasks #shown #bindings #known)
}

/// Shows the arguments that a call has stored.
fn arguments(tree: &Tree, id: NodeId, locals: &[Local], names: &Names<'_>) -> TokenStream {
    let (
        Operation::Local {
            local, evaluated, ..
        },
        Some(cell),
    ) = (&tree[id].operation, names.layout[id].member())
    else {
        return TokenStream::new();
    };
    let texts = evaluated
        .iter()
        .map(|argument| &locals[*local].parameters[argument.parameter].name);
    let values: Vec<_> = (0..evaluated.len())
        .map(|index| quote::format_ident!("__value{index}"))
        .collect();
    let (node, cell, variant) = (number(id), names.field(cell), names.cell_variant(id));
    quote! {
        if let (#node, #variant(#(#values),*)) = (__node, &self.#cell) {
            #(__visit(#texts, __bt::Probe(#values).shown_value());)*
        }
    }
}

/// Shows the names that a node binds for each of its children.
fn bindings(tree: &Tree, id: NodeId, names: &Names<'_>) -> TokenStream {
    let patterns = tree[id]
        .control()
        .into_iter()
        .flat_map(|control| &control.patterns);
    let binding = patterns
        .zip(&tree[id].children)
        .filter(|(pattern, _)| !pattern.names.is_empty());
    let arms = binding.map(|(pattern, &child)| {
        let cell = names.layout[id].member().map(|member| names.field(member));
        let (child, variant, whole) = (
            number(child),
            names.cell_variant(id),
            names.rust(&pattern.rust),
        );
        let texts = pattern.names.iter().map(|name| &name.text);
        let values = pattern.names.iter().map(|name| names.rust(name));
        quote! {
            if __node == #child {
                match &self.#cell {
                    #variant(#whole, ..) => { #(__visit(#texts, __bt::Probe(#values).shown_value());)* }
                    _ => return false,
                }
            }
        }
    });
    arms.collect()
}

/// A function that asks each of these types whether it knows a part.
fn types_know<'a>(
    function: &TokenStream,
    types: impl Iterator<Item = &'a syntax::Type>,
    names: &Names<'_>,
) -> Option<TokenStream> {
    let distinct: BTreeMap<_, _> = types.map(|ty| (&ty.text, ty)).collect();
    let types: Vec<_> = distinct
        .into_values()
        .map(|ty| names.ty(&Type::Rust(ty.clone())))
        .collect();
    (!types.is_empty()).then(|| {
        quote! {
            #[allow(deprecated)]
            fn #function(__search: __bt::PartSearch<'_>) -> __bt::bool {
                #(if __bt::Probe(__bt::LeafType::<#types>).knows_part(__search) { return true; })*
                false
            }
        }
    })
}

/// Methods of `Compiled`.
pub fn of_struct(input: &Input, tree: &Tree, names: &Names<'_>) -> TokenStream {
    let this = input.tick.this;
    let running = slots::running_tree(tree, names, &quote!(#this.__bt)).map(|body| {
        quote! {
            #[allow(deprecated)]
            fn tree_in_slot(&#this, __node: __bt::u16) -> __bt::Option<&dyn __bt::DynTree> { #body }
        }
    });
    let (in_slots, game) = (tree.slot_fields(), input.game());
    let is_in_a_slot = |field: &&syntax::Field| in_slots.keys().any(|slot| slot.path == field.name);
    let slot_types = game
        .fields
        .iter()
        .filter(is_in_a_slot)
        .map(|field| &field.ty);
    let known = types_know(&quote!(slot_types_know), slot_types, names);
    let (slots, fields) = (slots::of_compiled(input, &in_slots), fields(input, tree));
    let mapped = mapped_fields(input, tree, &in_slots);
    quote!(#running #slots #known #fields #mapped)
}

fn is_key(field: &Field, tree: &Tree) -> bool {
    field.is_key || (tree.keys().iter()).any(|key| field.name.unraw() == key.field)
}

/// Keys and the trees in slots are left out, since they would be mapped twice.
fn mapped_fields(
    input: &Input,
    tree: &Tree,
    in_slots: &slots::SlotFields<'_>,
) -> Option<TokenStream> {
    let is_slot = |field: &Field| in_slots.keys().any(|slot| field.name.unraw() == slot.path);
    let marked = (input.blackboard.fields.iter())
        .filter(|field| field.holds_entities && !is_key(field, tree) && !is_slot(field));
    let calls = marked.map(|field| {
        let (cfg, name) = (field.cfg(), &field.name);
        quote!(#cfg __bt::MapsField::map_field(__map, &mut self.#name);)
    });
    let calls: TokenStream = calls.collect();
    (!calls.is_empty()).then(|| {
        quote! {
            #[allow(deprecated, clippy::used_underscore_binding)]
            fn map_fields(&mut self, __map: __bt::ObjectMap<'_>) { #calls }
        }
    })
}

fn fields(input: &Input, tree: &Tree) -> Option<TokenStream> {
    let shown = input
        .blackboard
        .fields
        .iter()
        .filter(|field| !is_key(field, tree))
        .map(|field| {
            let (cfg, name, text) = (field.cfg(), &field.name, field.name.unraw().to_string());
            // Reading it would disappoint an `#[expect(dead_code)]`.
            let mut attributes = field.attributes.iter().chain(&input.blackboard.attributes);
            if attributes.any(|attribute| {
                ["expect", "dead_code"]
                    .iter()
                    .all(|word| crate::tokens::mention(attribute, word))
            }) {
                return quote!(#cfg __visit(#text, __bt::None););
            }
            quote!(#cfg __visit(#text, __bt::Probe(&self.#name).shown_value());)
        });
    let shown: TokenStream = shown.collect();
    (!shown.is_empty()).then(|| {
        quote! {
            #[allow(deprecated, clippy::used_underscore_binding)]
            fn show_fields(&self, __visit: __bt::ShowBinding<'_>) {
                #shown
            }
        }
    })
}
