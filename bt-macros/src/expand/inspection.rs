//! What `explain` and its like see of nested trees and of bound names.

use std::collections::BTreeMap;

use bt_compiler::model::{Behavior, NodeId, Tree};
use bt_compiler::plan::{Member, Type};
use proc_macro2::TokenStream;
use quote::quote;

use super::names::{Names, number};
use crate::input::Input;

/// Methods of `State`.
pub fn of_state(tree: &Tree, names: &Names<'_>) -> TokenStream {
    let is_task = |id: NodeId| matches!(tree[id].behavior, Behavior::Task { .. });
    let tasks = (0..tree.nodes().len()).any(is_task).then(|| {
        let lanes = names.in_lanes(
            &quote!(&),
            is_task,
            &quote!(__bt::Probe(__state).nested_tree()),
        );
        quote! {
            fn tree_in_lane(&self, __lane: __bt::u16) -> __bt::Option<&dyn __bt::Reflect> {
                use __bt::Otherwise as _;
                #lanes
            }
        }
    });
    let arms: TokenStream = (0..tree.nodes().len())
        .map(|id| bindings(tree, id, names))
        .collect();
    let bindings = (!arms.is_empty()).then(|| {
        quote! {
            fn bindings(&self, __node: __bt::u16, __visit: __bt::ShowBinding<'_>) -> __bt::bool {
                use __bt::Otherwise as _;
                match __node { #arms _ => {} }
                true
            }
        }
    });
    quote!(#tasks #bindings)
}

/// An arm for each child of a node that has names bound for it.
fn bindings(tree: &Tree, id: NodeId, names: &Names<'_>) -> TokenStream {
    let patterns = tree[id].control().into_iter().flat_map(|it| &it.patterns);
    let binding = patterns
        .zip(&tree[id].children)
        .filter(|(it, _)| !it.names.is_empty());
    let arms = binding.map(|(pattern, &child)| {
        let cell = names.layout[id].member().map(|it| names.field(it));
        let (child, variant, whole) = (
            number(child),
            names.cell_variant(id),
            names.rust(&pattern.rust),
        );
        let texts = pattern.names.iter().map(|it| &it.text);
        let values = pattern.names.iter().map(|it| names.rust(it));
        quote! {
            #child => match &self.#cell {
                #variant(#whole, ..) => { #(__visit(#texts, __bt::Probe(#values).shown_value());)* }
                _ => return false,
            },
        }
    });
    arms.collect()
}

/// Methods of `Compiled`.
pub fn of_struct(input: &Input, tree: &Tree, names: &Names<'_>) -> TokenStream {
    let (this, mut slots, mut types) = (input.tick.this, Vec::new(), BTreeMap::new());
    for (id, node) in tree.nodes().iter().enumerate() {
        match &node.behavior {
            Behavior::Task { value, .. } => _ = types.insert(&value.ty.text, &value.ty),
            Behavior::Slot { field, .. } if field.is_readable_field() => {
                let (lane, place) = (
                    names.field(Member::Lane(names.layout[id].lane)),
                    names.place(id, &[]),
                );
                let runs = (!field.is_plain_field())
                    .then(|| quote!(if __bt::matches!(#this.__bt.#lane, #place)));
                let (id, field) = (number(id), names.rust(&field.rust));
                slots.push(quote!(#id #runs => __bt::Probe(&#field).nested_tree(),));
            }
            _ => {}
        }
    }
    let slots = (!slots.is_empty()).then(|| {
        quote! {
            #[allow(deprecated, unused_imports)]
            fn tree_in_slot(&#this, __node: __bt::u16) -> __bt::Option<&dyn __bt::Reflect> {
                use __bt::Otherwise as _;
                match __node { #(#slots)* _ => __bt::None }
            }
        }
    });
    let in_slot = |field: &&bt_compiler::syntax::Field| {
        let place = format!("self.{}", field.name);
        let mut nodes = tree.nodes().iter();
        nodes.any(
            |it| matches!(&it.behavior, Behavior::Slot { field, .. } if field.rust.text == place),
        )
    };
    types.extend(
        input
            .game()
            .fields
            .iter()
            .filter(in_slot)
            .map(|it| (&it.ty.text, &it.ty)),
    );
    let types: Vec<_> = types
        .into_values()
        .map(|ty| names.ty(&Type::Rust(ty.clone())))
        .collect();
    let known = (!types.is_empty()).then(|| {
        quote! {
            #[allow(deprecated, unused_imports)]
            fn nested_types_know(__name: &__bt::str) -> __bt::bool {
                use __bt::Otherwise as _;
                #(if __bt::Probe(__bt::LeafType::<#types>).knows_part(__name) { return true; })*
                false
            }
        }
    });
    quote!(#slots #known)
}
