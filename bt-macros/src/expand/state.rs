//! The type of the hidden field, and the enums in it.

use std::collections::BTreeMap;

use bt_compiler::inboxes::Inbox;
use bt_compiler::model::{Node, NodeId, Operation, Tree};
use bt_compiler::plan::{Member, Share, Type};
use bt_compiler::syntax::Local;
use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::names::{
    Names, cell_type, cell_variant, chunk_variant, core, lane_type, number, with_fields,
};
use crate::input::{Derive, Derives};

/// What only some trees' states have.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// An interpreter can take its run over.
    pub retires: bool,
    /// This is true if the state keeps count of what loading has lost.
    pub counts_losses: bool,
}

pub fn items(
    names: &Names<'_>,
    tree: &Tree,
    locals: &[Local],
    derives: &Derives,
    extras: Extras,
) -> TokenStream {
    let state = State {
        names,
        nodes: tree.nodes(),
        events: tree.events(),
        groups: tree.groups(),
        derives,
        extras,
    };
    let lanes = (0..names.layout.lanes.len()).map(|lane| state.lane(lane, extras.retires));
    let cells = names
        .layout
        .cells
        .iter()
        .enumerate()
        .map(|(cell, variants)| {
            let variants = variants.iter().enumerate().map(|(variant, types)| {
                let (variant, types) = (cell_variant(variant), types.iter().map(|ty| names.ty(ty)));
                quote!(#variant(#(#types),*))
            });
            let (derives, ty) = (derives.for_state(true), cell_type(cell));
            quote!(#derives enum #ty { Empty, #(#variants),* })
        });
    let (whole, inspection, partial_eq) = (
        state.whole(),
        state.inspection(&super::inspection::of_state(tree, locals, names)),
        state.partial_eq(),
    );
    let lost = state.lost();
    quote!(#whole #inspection #partial_eq #(#lanes)* #(#cells)* #lost)
}

struct State<'a> {
    names: &'a Names<'a>,
    nodes: &'a [Node],
    events: &'a [String],
    groups: &'a [String],
    derives: &'a Derives,
    extras: Extras,
}

impl State<'_> {
    /// The members that belong to no one node, with their types and, for an array, its length.
    fn common(&self) -> impl Iterator<Item = (Member, &'static str, Option<usize>)> {
        let layout = self.names.layout;
        let events = layout.inboxes.last().map_or(0, |inbox| inbox.mailboxes.end);
        let all = [
            layout.has_clock.then_some((Member::Clock, "Moment", None)),
            layout.first_wanderer.map(|_| (Member::Home, "Home", None)),
            (events > 0).then_some((Member::Events, "Mailbox", Some(events))),
        ];
        all.into_iter().flatten()
    }

    fn whole(&self) -> TokenStream {
        let layout = self.names.layout;
        let lanes = (0..layout.lanes.len())
            .map(|lane| (Member::Lane(lane), lane_type(lane, None), quote!(Idle)));
        let spares = layout.spares.iter();
        let spares = spares.map(|&lane| (Member::Spare(lane), lane_type(lane, None), quote!(Idle)));
        let cells = (0..layout.cells.len())
            .map(|cell| (Member::Cell(cell), cell_type(cell), quote!(Empty)));
        let enums = lanes
            .chain(spares)
            .chain(cells)
            .map(|(member, ty, blank)| (member, quote!(#ty), quote!(#ty::#blank)));
        let arrays = layout.arrays.iter().enumerate();
        let arrays =
            arrays.map(|(array, layout)| (Member::Element(array, 0), layout.ty, Some(layout.len)));
        let pacing = layout
            .has_pacing
            .then_some((Member::Pacing, "Pacing", None));
        let others = self
            .common()
            .chain(pacing)
            .chain(arrays)
            .map(|(member, ty, len)| {
                let ty = core(ty, Span::call_site());
                match len.map(number) {
                    Some(len) => (member, quote!([#ty; #len]), quote!([__bt::blank(); #len])),
                    None => (member, ty, quote!(__bt::blank())),
                }
            });
        let room = number(layout.lost);
        let lost = (layout.lost > 0).then(|| {
            (
                Member::Lost,
                quote!(__bt::Lost<__Lost, #room>),
                quote!(__bt::blank()),
            )
        });
        let fields = enums
            .chain(others)
            .chain(self.tickets())
            .chain(lost)
            .map(|(member, ty, blank)| (self.names.field(member), (ty, blank)));
        let (fields, (types, blanks)): (Vec<_>, (Vec<_>, Vec<_>)) = fields.unzip();
        let derives = self.derives.for_state(false);
        let losses = Vec::from_iter(self.extras.counts_losses.then(|| quote!(losses)));
        quote! {
            #derives
            pub struct __State { #(#fields: #types,)* #(#losses: __bt::Losses)* }

            impl ::core::default::Default for __State {
                #[inline]
                fn default() -> Self {
                    Self { #(#fields: #blanks,)* #(#losses: __bt::blank())* }
                }
            }
        }
    }

    fn lane(&self, lane: usize, retires: bool) -> TokenStream {
        let (ty, derives) = (lane_type(lane, None), self.derives.for_state(true));
        let others: &[_] = match lane {
            0 if retires => &["Idle", "Starting", "Retired"],
            0 => &["Idle", "Starting"],
            _ => &["Idle", "Starting", "Succeeded", "Failed"],
        };
        let others = others.iter().map(|&name| {
            let variant = quote::format_ident!("{name}");
            let place = core(&name.to_uppercase(), Span::call_site());
            (quote!(#variant), quote!(Self::#variant => #place))
        });
        let mut own: (Vec<_>, Vec<_>) = others.unzip();
        let (chunks, mut inner) = (self.names.layout.chunks(lane), TokenStream::new());
        for (chunk, nodes) in chunks.iter().enumerate() {
            let (variant, ty) = (chunk_variant(chunk), lane_type(lane, Some(chunk)));
            own.0.push(quote!(#variant(#ty)));
            own.1
                .push(quote!(Self::#variant(ref __chunk) => __chunk.place()));
            let (variants, places): (Vec<_>, Vec<_>) = self.variants(nodes).unzip();
            inner.extend(quote! {
                #derives
                enum #ty { #(#variants),* }

                impl #ty {
                    #[inline]
                    fn place(&self) -> __bt::u16 { match *self { #(#places),* } }
                }
            });
        }
        if chunks.is_empty() {
            own.extend(self.variants(&self.names.layout.lanes[lane]));
        }
        let (variants, places) = own;
        quote! {
            #derives
            enum #ty { #(#variants),* }

            impl __bt::Lane for #ty {
                const IDLE: Self = Self::Idle;

                #[inline]
                fn place(&self) -> __bt::u16 { match *self { #(#places),* } }
            }

            #inner
        }
    }

    /// The variants of some nodes, each with the arm that gives its id.
    fn variants(&self, nodes: &[NodeId]) -> impl Iterator<Item = (TokenStream, TokenStream)> {
        let (names, (own, starts)) = (self.names, self.names.layout.places(nodes));
        let own = own.into_iter().map(|id| {
            let (name, place) = (names.variant(id), number(id));
            let types: Vec<_> = names.layout[id].fields().map(|ty| names.ty(ty)).collect();
            (
                with_fields(quote!(#name), &types),
                quote!(Self::#name { .. } => #place),
            )
        });
        own.chain(starts.into_iter().map(|id| {
            let (name, place) = (names.start_variant(id), number(id));
            (quote!(#name), quote!(Self::#name => #place))
        }))
    }

    /// The count of tickets takes room only if some node could issue one. Only rustc knows whether
    /// a task is a tree.
    fn tickets(&self) -> Option<(Member, TokenStream, TokenStream)> {
        let needs = |(node, share): (&Node, &Share)| match (&node.operation, &share.state) {
            (Operation::Latent { .. } | Operation::Slot { .. }, _) => Some((None, quote!(true))),
            (Operation::Task { value, .. }, Some(ty)) => {
                let ty = self.names.ty(ty);
                Some((
                    Some(value.ty.text.clone()),
                    quote!(<__bt::Probe<#ty>>::IS_TREE),
                ))
            }
            _ => None,
        };
        let layout = self.names.layout;
        let needs: BTreeMap<_, _> = self
            .nodes
            .iter()
            .zip(&layout.shares)
            .filter_map(needs)
            .collect();
        let needs = needs.values();
        let len = quote!(#(#needs)|*);
        layout.has_tickets.then(|| {
            (
                Member::Tickets,
                quote!([__bt::Tickets; (#len) as __bt::usize]),
                quote!(__bt::blank()),
            )
        })
    }

    /// The type of a task that a patch has left without a node.
    fn lost(&self) -> Option<TokenStream> {
        let (layout, derives) = (self.names.layout, self.derives.for_state(true));
        let variants = layout.enders.iter().map(|&id| {
            let (name, ty) = (self.names.variant(id), layout[id].state.as_ref());
            with_fields(
                quote!(#name),
                &Vec::from_iter(ty.map(|ty| self.names.ty(ty))),
            )
        });
        (layout.lost > 0).then(|| quote!(#derives enum __Lost { #(#variants),* }))
    }

    /// Tells whether a lane is at the place from which a node starts.
    fn is_starting(&self) -> Option<TokenStream> {
        let layout = self.names.layout;
        let arms = layout.lanes.iter().enumerate().filter_map(|(lane, nodes)| {
            let starting = nodes.iter().filter(|&&id| layout[id].may_start);
            let places: Vec<_> = starting.map(|&id| self.names.start_place(id)).collect();
            let (field, lane) = (self.names.field(Member::Lane(lane)), number(lane));
            (!places.is_empty())
                .then(|| quote!(#lane => __bt::matches!(self.#field, #(#places)|*),))
        });
        let arms: TokenStream = arms.collect();
        (!arms.is_empty()).then(|| quote! {
            fn is_starting(&self, __lane: __bt::u16) -> __bt::bool { match __lane { #arms _ => false } }
        })
    }

    fn partial_eq(&self) -> Option<TokenStream> {
        let cfg = self.derives.when(&[Derive::PartialEq])?.cfg();
        let layout = self.names.layout;
        let whole = (0..layout.lanes.len())
            .map(Member::Lane)
            .chain(self.common().map(|(member, ..)| member))
            .chain((layout.lost > 0).then_some(Member::Lost));
        let whole = whole.map(|member| self.names.field(member));
        let (arrays, array_fields) = self.names.arrays();
        let (cells, cell_fields) = self.names.numbered(layout.cells.len(), Member::Cell);
        Some(quote! {
            #cfg
            impl ::core::cmp::PartialEq for __State {
                fn eq(&self, __other: &Self) -> __bt::bool {
                    #(if self.#whole != __other.#whole { return false; })*
                    __bt::same_where_in_use(
                        self,
                        |__array, __at| match __array { #(#arrays => self.#array_fields[__at] == __other.#array_fields[__at],)* _ => true },
                        |__cell| match __cell { #(#cells => self.#cell_fields == __other.#cell_fields,)* _ => true },
                    )
                }
            }
        })
    }

    fn inspection(&self, within: &TokenStream) -> TokenStream {
        let layout = self.names.layout;
        let events = self.events.iter().zip(&layout.inboxes).map(|(name, inbox)| {
            let Inbox { lifetime, is_taken, is_received, .. } = inbox;
            let [first, len] = [inbox.mailboxes.start, inbox.mailboxes.len()].map(number);
            quote!(__bt::Inbox { name: #name, first: #first, len: #len, lifetime: #lifetime, is_taken: #is_taken, is_received: #is_received })
        });
        let (lanes, lane_fields) = self.names.numbered(layout.lanes.len(), Member::Lane);
        let node_states = node_states(self.names, false);
        let lend = |borrow: TokenStream, first: TokenStream| {
            let fields =
                self.common()
                    .map(|(member, _, len)| match (self.names.field(member), len) {
                        (field, Some(_)) => quote!(#field: #borrow self.#field),
                        (field, None) => quote!(#field: __bt::Some(#borrow self.#field)),
                    });
            let groups = (!self.groups.is_empty()).then(|| quote!(groups: #borrow self.groups,));

            let tickets = layout
                .has_tickets
                .then(|| quote!(tickets: self.tickets.#first(),));
            quote!({ #(#fields,)* #tickets #groups ..__bt::blank() })
        };
        let (groups, is_starting) = (self.groups, self.is_starting());
        let groups = (!groups.is_empty())
            .then(|| quote!(const GROUPS: &'static [__bt::Text] = &[#(#groups),*];));
        let losses = self.extras.counts_losses.then(|| {
            quote! {
                fn losses(&self) -> __bt::Losses { self.losses }
                fn set_losses(&mut self, __losses: __bt::Losses) { self.losses = __losses; }
            }
        });
        let pacing = layout.has_pacing.then(|| {
            quote! {
                #[inline(always)]
                fn pacing(&mut self) -> __bt::Option<&mut __bt::Pacing> { __bt::Some(&mut self.pacing) }
            }
        });
        let (shared, exclusive) = (
            lend(quote!(&), quote!(first)),
            lend(quote!(&mut), quote!(first_mut)),
        );
        quote! {
            #[allow(clippy::needless_update, clippy::unreadable_literal)]
            impl __bt::State for __State {
                const NODES: &'static [__bt::NodeInfo] = &__NODES;
                const EVENTS: &'static [__bt::Inbox] = &[#(#events),*];

                #[inline]
                fn place(&self, __lane: __bt::u16) -> __bt::u16 {
                    match __lane { #(#lanes => __bt::Lane::place(&self.#lane_fields),)* _ => __bt::IDLE }
                }

                #node_states

                fn common(&self) -> __bt::Common<'_> {
                    __bt::Common #shared
                }

                #[inline(always)]
                fn common_mut(&mut self) -> __bt::CommonMut<'_> {
                    __bt::CommonMut #exclusive
                }

                #pacing
                #groups
            #is_starting
            #losses
                #within
            }
        }
    }
}

/// The two methods that lend the state of a built-in node.
pub fn node_states(names: &Names<'_>, is_mutable: bool) -> TokenStream {
    let (layout, suffix) = (names.layout, if is_mutable { "_mut" } else { "" });
    let [in_lane, in_array] =
        ["in_lane", "in_array"].map(|prefix| quote::format_ident!("{prefix}{suffix}"));
    let borrow = if is_mutable { quote!(&mut) } else { quote!(&) };
    let (arrays, fields) = names.arrays();
    let is_core = |id: NodeId| matches!(layout[id].state, Some(Type::Core(_)));
    let lanes = names.in_lanes(&borrow, is_core, &quote!(__bt::Some(__state)));
    let lent = quote!(__bt::Option<#borrow dyn __bt::NodeState>);
    quote! {
        fn #in_lane(#borrow self, __lane: __bt::u16) -> #lent {
            #lanes
        }

        fn #in_array(#borrow self, __array: __bt::u8, __at: __bt::usize) -> #lent {
            match __array { #(#arrays => __bt::Some(#borrow self.#fields[__at]),)* _ => __bt::None }
        }
    }
}
