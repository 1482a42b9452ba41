//! Where each node's value is in the state, and how to put one there.

use bt_compiler::model::{NodeId, Operation, Stored, Tree};
use bt_compiler::plan::{Member, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::expand::names::{Names, number, with_fields};

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub tree: &'a Tree,
    pub names: &'a Names<'a>,
}

/// What a node has in its lane or in a cell.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "serde"),
    allow(dead_code, reason = "only saves read some")
)]
pub enum Held<'a> {
    /// bt-core handles these two itself. Only old saves have them as values.
    Packed(&'a Type),
    Order,
    InLane(&'a Type),
    InCell(&'a [Type]),
}

impl<'a> Places<'a> {
    pub fn held(self, id: NodeId) -> Option<Held<'a>> {
        let layout = self.names.layout;
        Some(match (&layout[id].state, layout.cell_types(id)) {
            (Some(ty), []) if self.is_packed(id) => Held::Packed(ty),
            (Some(ty), []) => Held::InLane(ty),
            (None, []) => return None,
            (_, [Type::Order(_)]) => Held::Order,
            (_, types) => Held::InCell(types),
        })
    }

    /// Whether what a node has in its lane is carried as the numbers of a `NodeState`.
    pub fn is_packed(self, id: NodeId) -> bool {
        matches!(
            self.tree[id].operation,
            Operation::Wait { .. } | Operation::PauseWhile { .. }
        )
    }

    /// An arm for each node that holds something, and for which there are steps.
    pub fn arms(self, steps: impl Fn(NodeId, Held<'a>) -> Option<TokenStream>) -> TokenStream {
        let arm = |id| {
            let (node, steps) = (number(id), steps(id, self.held(id)?)?);
            Some(quote!(#node => { #steps }))
        };
        (0..self.names.layout.shares.len())
            .filter_map(arm)
            .collect()
    }

    /// A lane's value at a node, with the arguments that it captures read from their cells.
    pub fn place(
        self,
        id: NodeId,
        state: Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let captured = self.names.layout[id].captured.iter().map(|&(Stored { call, index }, _)| {
            let before = std::iter::repeat_n(quote!(_), index);
            let pattern = self.in_cell(call, &[quote!(#(#before,)* __argument, ..)]);
            let cell = self.field(call);
            quote!(match &self.#cell { #pattern => __bt::Clone::clone(__argument), _ => return #otherwise })
        });
        self.names
            .place(id, &state.into_iter().chain(captured).collect::<Vec<_>>())
    }

    pub fn in_cell(self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        with_fields(self.names.cell_variant(id), fields)
    }

    /// Returns the field of a node's cell, or else that of its lane.
    pub fn field(self, id: NodeId) -> Ident {
        let share = &self.names.layout[id];
        let cell = (share.member()).filter(|member| matches!(member, Member::Cell(_)));
        self.names.field(cell.unwrap_or(Member::Lane(share.lane)))
    }

    /// Empties a node's lane in the state `from`, and gives what that held.
    pub fn emptied_lane(self, id: NodeId, from: &TokenStream) -> TokenStream {
        let lane = self.names.field(Member::Lane(self.names.layout[id].lane));
        quote!(__bt::replace(&mut #from.#lane, __bt::Lane::IDLE))
    }
}

/// A variable for each value in a cell.
pub fn values(types: &[Type]) -> Vec<TokenStream> {
    (0..types.len())
        .map(|index| format_ident!("__value{index}").into_token_stream())
        .collect()
}
