//! Each lane is an enum, with a variant for every node that it can rest at.

use std::collections::HashMap;

use bt_compiler::catalog::Rule;
use bt_compiler::model::NodeId;
use bt_compiler::names::upper_camel_case;
use bt_compiler::plan::{Places, Plan, Rest, Spot};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Generator, number};
use crate::tokens;

/// rustc's time for one `match` grows with the enum, so a longer lane is an enum of enums.
const MOST_VARIANTS: usize = 320;
const CHUNK: usize = 128;

#[derive(Clone)]
pub struct Lanes {
    /// The nodes that each lane can rest at.
    nodes: Vec<Vec<NodeId>>,
    /// The inner enum of each node in a long lane.
    chunks: HashMap<NodeId, usize>,
}

impl Lanes {
    pub fn new(plan: &Plan<'_>) -> Self {
        let mut nodes = vec![Vec::new(); plan.layout.extent.lanes];
        for (id, seat) in plan
            .layout
            .seats
            .iter()
            .enumerate()
            .filter(|(_, seat)| seat.rest.is_some())
        {
            nodes[seat.lane].push(id);
        }
        let long = nodes.iter().filter(|lane| lane.len() > MOST_VARIANTS);
        let chunks = long
            .flat_map(|lane| {
                lane.iter()
                    .enumerate()
                    .map(|(index, &id)| (id, index / CHUNK))
            })
            .collect();
        Self { nodes, chunks }
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.nodes.len()
    }

    pub fn nodes(&self, lane: usize) -> &[NodeId] {
        &self.nodes[lane]
    }

    /// The nodes of each inner enum. A short lane has none.
    pub fn chunks(&self, lane: usize) -> Vec<&[NodeId]> {
        let nodes = &self.nodes[lane];
        if nodes.len() > MOST_VARIANTS {
            nodes.chunks(CHUNK).collect()
        } else {
            Vec::new()
        }
    }
}

pub fn lane_field(lane: usize) -> Ident {
    format_ident!("lane{lane}")
}

pub fn lane_type(lane: usize) -> Ident {
    format_ident!("__Lane{lane}")
}

pub fn chunk_type(lane: usize, chunk: usize) -> Ident {
    format_ident!("__Lane{lane}Chunk{chunk}")
}

pub fn chunk_variant(chunk: usize) -> Ident {
    format_ident!("Chunk{chunk}")
}

impl Generator<'_> {
    pub(super) fn lane(&self, lane: usize) -> TokenStream {
        let (state, field) = (self.own_state(), lane_field(lane));
        quote!(#state.#field)
    }

    pub(super) fn lane_of(&self, id: NodeId) -> TokenStream {
        self.lane(self.seat(id).lane)
    }

    /// The statement that moves a lane to a place without state.
    pub(super) fn move_lane(&self, lane: usize, spot: Spot) -> TokenStream {
        let (place, value) = (self.lane(lane), self.spot(lane, spot));
        quote!(#place = #value;)
    }

    pub(super) fn spot(&self, lane: usize, spot: Spot) -> TokenStream {
        let ty = lane_type(lane);
        match spot {
            Spot::Idle => quote!(#ty::Idle),
            Spot::Succeeded => quote!(#ty::Succeeded),
            Spot::Failed => quote!(#ty::Failed),
            Spot::Node(id) => self.variant(id, &[]),
        }
    }

    /// The name of a node's variant, and of its labels in snake case.
    pub(super) fn short_name(&self, id: NodeId) -> String {
        match self.tree[id].rule() {
            Rule::Expression => "leaf".to_owned(),
            _ => self.tree[id].kind.name(),
        }
    }

    /// A node's variant in the enum that declares it.
    pub(super) fn inner_variant(&self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        let lane = self.seat(id).lane;
        let ty = self
            .lanes
            .chunks
            .get(&id)
            .map_or_else(|| lane_type(lane), |&chunk| chunk_type(lane, chunk));
        let variant = self.declared_variant(id, fields);
        quote!(#ty::#variant)
    }

    fn declared_variant(&self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        let name = format_ident!(
            "{}{id}",
            upper_camel_case(&self.short_name(id)).unwrap_or_default()
        );
        if fields.is_empty() {
            name.into_token_stream()
        } else {
            quote!(#name(#(#fields),*))
        }
    }

    /// A value or a pattern of a node's lane.
    pub(super) fn variant(&self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        let inner = self.inner_variant(id, fields);
        let Some(&chunk) = self.lanes.chunks.get(&id) else {
            return inner;
        };
        let (ty, chunk) = (lane_type(self.seat(id).lane), chunk_variant(chunk));
        quote!(#ty::#chunk(#inner))
    }

    /// The fields of a pattern that binds a node's own state, if it has any, to `state`.
    pub(super) fn binding(&self, id: NodeId, state: TokenStream) -> Vec<TokenStream> {
        let own = (self.seat(id).rest == Some(Rest::Stateful)).then_some(state);
        own.into_iter()
            .chain((!self.captured(id).is_empty()).then(|| quote!(..)))
            .collect()
    }

    pub(super) fn pattern(&self, id: NodeId, state: TokenStream) -> TokenStream {
        self.variant(id, &self.binding(id, state))
    }

    /// Whether a node's lane rests at it.
    pub(super) fn rests_at(&self, id: NodeId) -> TokenStream {
        let (lane, pattern) = (self.lane_of(id), self.pattern(id, quote!(_)));
        quote!(::core::matches!(#lane, #pattern))
    }

    pub(super) fn any_of(&self, nodes: &[NodeId]) -> TokenStream {
        let patterns = nodes.iter().map(|&id| self.pattern(id, quote!(_)));
        quote!(#(#patterns)|*)
    }

    pub(super) fn rests_among(&self, places: &Places) -> TokenStream {
        let lane = self.lane(places.lane);
        if let Some(nodes) = &places.few {
            let pattern = self.any_of(nodes);
            quote!(::core::matches!(#lane, #pattern))
        } else {
            let range = range_pattern(places);
            quote!(::core::matches!(#lane.place(), #range))
        }
    }

    /// The type of the state that a node keeps in its lane.
    pub(super) fn state_type(&self, id: NodeId) -> Option<TokenStream> {
        (self.seat(id).rest == Some(Rest::Stateful)).then(|| match self.tree[id].rule() {
            Rule::Wait => quote!(f32),
            Rule::Latent => quote!(__bt::Latent),
            Rule::Builtin(..) => quote!(__bt::Move),
            _ => self.details[id].value_type.to_token_stream(),
        })
    }

    /// Those of `nodes` that pass a test, in groups that one `match` arm can serve.
    pub(super) fn alike(
        &self,
        nodes: &[NodeId],
        test: impl Fn(NodeId) -> bool,
    ) -> Vec<Vec<NodeId>> {
        let mut groups: Vec<Vec<NodeId>> = Vec::new();
        let mut by_type = HashMap::new();
        for &id in nodes.iter().filter(|&&id| test(id)) {
            let key = (
                tokens::squeezed(&self.state_type(id)),
                self.lanes.chunks.get(&id),
            );
            let index = *by_type.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(id);
        }
        groups
    }

    pub(super) fn lane_types(&self) -> TokenStream {
        self.lanes
            .indices()
            .map(|lane| self.lane_enum(lane))
            .collect()
    }

    fn lane_enum(&self, lane: usize) -> TokenStream {
        let chunks = self.lanes.chunks(lane);
        let inner = chunks.iter().enumerate().map(|(chunk, nodes)| {
            let (variants, places) = self.variants_and_places(nodes);
            self.enum_with_places(&chunk_type(lane, chunk), &variants, &places)
        });
        let (mut variants, mut places) = if lane == 0 {
            (
                vec![quote!(Idle, Restarted)],
                vec![quote!(Self::Idle => __bt::IDLE, Self::Restarted => __bt::RESTARTED)],
            )
        } else {
            let places = quote!(Self::Idle => __bt::IDLE, Self::Succeeded => __bt::SUCCEEDED, Self::Failed => __bt::FAILED);
            (vec![quote!(Idle, Succeeded, Failed)], vec![places])
        };
        if lane == 0 && self.input.features.reload {
            variants.push(quote!(Retired));
            places.push(quote!(Self::Retired => __bt::RETIRED));
        }
        if chunks.is_empty() {
            let (own_variants, own_places) = self.variants_and_places(self.lanes.nodes(lane));
            variants.extend(own_variants);
            places.extend(own_places);
        }
        for chunk in 0..chunks.len() {
            let (variant, ty) = (chunk_variant(chunk), chunk_type(lane, chunk));
            variants.push(quote!(#variant(#ty)));
            places.push(quote!(Self::#variant(ref inner) => inner.place()));
        }
        let outer = self.enum_with_places(&lane_type(lane), &variants, &places);
        quote!(#outer #(#inner)*)
    }

    fn variants_and_places(&self, nodes: &[NodeId]) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let both = nodes.iter().map(|&id| {
            let captured = self
                .captured(id)
                .into_iter()
                .map(|argument| self.argument_type(argument).to_token_stream());
            let fields: Vec<_> = self.state_type(id).into_iter().chain(captured).collect();
            let (pattern, place) = (
                self.declared_variant(id, &self.binding(id, quote!(_))),
                number(id),
            );
            (
                self.declared_variant(id, &fields),
                quote!(Self::#pattern => #place),
            )
        });
        both.unzip()
    }

    fn enum_with_places(
        &self,
        name: &Ident,
        variants: &[TokenStream],
        places: &[TokenStream],
    ) -> TokenStream {
        let derives = self.state_derives(true);
        quote! {
            #derives
            enum #name { #(#variants),* }

            impl #name {
                #[inline]
                fn place(&self) -> u16 {
                    match *self { #(#places),* }
                }
            }
        }
    }
}

pub fn range_pattern(places: &Places) -> TokenStream {
    let (start, end) = (number(places.range.start), number(places.range.end));
    quote!(#start..#end)
}
