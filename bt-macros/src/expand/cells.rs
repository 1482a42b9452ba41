//! Each cell is an enum, with a variant for every type that a node keeps in it. The lane tells
//! which node that is, so nodes with the same types share a variant.

use std::collections::HashMap;

use bt_compiler::catalog::Rule;
use bt_compiler::model::{NodeId, Value};
use bt_compiler::plan::{Plan, Storage};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Generator, number};
use crate::details::Details;
use crate::input::Input;

#[derive(Clone)]
pub struct Cells {
    /// The types in each variant of each cell.
    variants: Vec<Vec<Vec<TokenStream>>>,
    /// Each node's cell and variant.
    of_node: HashMap<NodeId, (usize, usize)>,
}

impl Cells {
    pub fn new(input: &Input, plan: &Plan<'_>, details: &[Details]) -> Self {
        let mut cells = Self {
            variants: vec![Vec::new(); plan.layout.extent.cells],
            of_node: HashMap::new(),
        };
        let mut known = HashMap::new();
        for (id, node) in plan.tree.nodes.iter().enumerate() {
            let Storage::Cell { index, .. } = plan.layout.seats[id].storage else {
                continue;
            };
            let types: Vec<_> = match (node.rule(), node.local) {
                (Rule::When, _) => {
                    let watched = details[id]
                        .watched
                        .iter()
                        .map(|(_, ty)| ty.to_token_stream());
                    std::iter::once(quote!(bool)).chain(watched).collect()
                }
                (_, Some(local)) => {
                    let arguments = input.signatures[local]
                        .parameters
                        .iter()
                        .zip(&node.settings);
                    let stored = arguments.filter(|(_, value)| matches!(value, Value::Code(_)));
                    stored.map(|((_, ty), _)| ty.to_token_stream()).collect()
                }
                _ => {
                    let children = number(node.children.len());
                    vec![quote!(__bt::Turns<#children>)]
                }
            };
            let variant = *known
                .entry((index, quote!(#(#types),*).to_string()))
                .or_insert_with(|| {
                    cells.variants[index].push(types);
                    cells.variants[index].len() - 1
                });
            cells.of_node.insert(id, (index, variant));
        }
        cells
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.variants.len()
    }

    /// The types that a node keeps in its cell. Most have none.
    pub fn types(&self, id: NodeId) -> &[TokenStream] {
        self.of_node
            .get(&id)
            .map_or(&[], |&(cell, variant)| &self.variants[cell][variant])
    }
}

pub fn cell_field(cell: usize) -> Ident {
    format_ident!("cell{cell}")
}

pub fn cell_type(cell: usize) -> Ident {
    format_ident!("__Cell{cell}")
}

impl Generator<'_> {
    /// A node's cell, as a field of `state`.
    pub(super) fn cell_in(&self, state: &TokenStream, id: NodeId) -> TokenStream {
        let field = cell_field(self.cells.of_node[&id].0);
        quote!(#state.#field)
    }

    pub(super) fn cell_of(&self, id: NodeId) -> TokenStream {
        self.cell_in(&self.own_state(), id)
    }

    /// A value or a pattern of a node's cell.
    pub(super) fn cell_variant(
        &self,
        id: NodeId,
        fields: impl IntoIterator<Item: ToTokens>,
    ) -> TokenStream {
        let (cell, variant) = self.cells.of_node[&id];
        let (ty, variant, fields) = (
            cell_type(cell),
            format_ident!("Holds{variant}"),
            fields.into_iter(),
        );
        quote!(#ty::#variant(#(#fields),*))
    }

    pub(super) fn empty_cell(&self, id: NodeId) -> TokenStream {
        let ty = cell_type(self.cells.of_node[&id].0);
        quote!(#ty::Empty)
    }

    pub(super) fn cell_types(&self) -> TokenStream {
        let derives = self.state_derives(true);
        let types = self
            .cells
            .variants
            .iter()
            .enumerate()
            .map(|(cell, variants)| {
                let ty = cell_type(cell);
                let variants = variants.iter().enumerate().map(|(variant, types)| {
                    let variant = format_ident!("Holds{variant}");
                    quote!(#variant(#(#types),*))
                });
                quote!(#derives enum #ty { Empty, #(#variants),* })
            });
        types.collect()
    }
}
