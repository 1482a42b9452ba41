//! The type of the hidden field, and the enums in it.

use bt_compiler::model::{NodeId, Tree};
use bt_compiler::plan::{Member, Type};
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
    quote!(#whole #inspection #partial_eq #(#lanes)* #(#cells)*)
}

struct State<'a> {
    names: &'a Names<'a>,
    events: &'a [String],
    groups: &'a [String],
    derives: &'a Derives,
    extras: Extras,
}

impl State<'_> {
    /// The members that belong to no one node, with their types and, for an array, its length.
    fn common(&self) -> impl Iterator<Item = (Member, &'static str, Option<usize>)> {
        let (layout, events) = (self.names.layout, self.events.len());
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
        let fields = enums
            .chain(others)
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
            0 if retires => &["Idle", "Restarted", "Retired"],
            0 => &["Idle", "Restarted"],
            _ => &["Idle", "Succeeded", "Failed"],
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
            let (variants, places): (Vec<_>, Vec<_>) =
                nodes.iter().map(|&id| self.variant(id)).unzip();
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
            let nodes = self.names.layout.lanes[lane].iter();
            own.extend(nodes.map(|&id| self.variant(id)));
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

    /// A node's variant, and the arm that gives its id.
    fn variant(&self, id: NodeId) -> (TokenStream, TokenStream) {
        let (share, name, place) = (&self.names.layout[id], self.names.variant(id), number(id));
        let types: Vec<_> = share.fields().map(|ty| self.names.ty(ty)).collect();
        let variant = with_fields(quote!(#name), &types);
        (variant, quote!(Self::#name { .. } => #place))
    }

    fn partial_eq(&self) -> Option<TokenStream> {
        let cfg = self.derives.when(&[Derive::PartialEq])?.cfg();
        let layout = self.names.layout;
        let whole = (0..layout.lanes.len())
            .map(Member::Lane)
            .chain(self.common().map(|(member, ..)| member));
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
        let (layout, events) = (self.names.layout, self.events);
        let (lanes, lane_fields) = self.names.numbered(layout.lanes.len(), Member::Lane);
        let node_states = node_states(self.names, false);
        let lend = |borrow: TokenStream| {
            let fields =
                self.common()
                    .map(|(member, _, len)| match (self.names.field(member), len) {
                        (field, Some(_)) => quote!(#field: #borrow self.#field),
                        (field, None) => quote!(#field: __bt::Some(#borrow self.#field)),
                    });
            quote!({ #(#fields,)* ..__bt::blank() })
        };
        let groups = (!self.groups.is_empty())
            .then_some(self.groups)
            .map(|names| {
                quote! {
                    fn groups(&mut self) -> __bt::Groups<'_> { (&[#(#names),*], &mut self.groups) }
                }
            });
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
        let (shared, exclusive) = (lend(quote!(&)), lend(quote!(&mut)));
        quote! {
            #[allow(clippy::needless_update)]
            impl __bt::State for __State {
                const NODES: &'static [__bt::NodeInfo] = &__NODES;
                const EVENTS: &'static [__bt::Text] = &[#(#events),*];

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
