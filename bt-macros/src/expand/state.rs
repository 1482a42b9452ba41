//! The type of the hidden field.

use bt_compiler::catalog::Rule;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::cells::{cell_field, cell_type};
use super::lanes::{lane_field, lane_type};
use super::{Generator, number};
use crate::input::Derive;

/// How many fields bt-core's `Memory` has.
const KNOWN_FIELDS: usize = 9;

/// A field that bt-core sees through `Memory`.
struct Known {
    name: Ident,
    ty: TokenStream,
    /// Its length, if it is an array.
    len: Option<usize>,
}

impl Generator<'_> {
    fn known_fields(&self) -> Vec<Known> {
        let layout = &self.plan.layout;
        let singles = [
            ("clock", quote!(__bt::Moment), layout.clock),
            ("home", quote!(__bt::Home), layout.first_wanderer.is_some()),
        ];
        let arrays = [
            ("events", quote!(__bt::Mailbox), self.tree.events.len()),
            ("timers", quote!(f32), layout.extent.timers),
            ("counts", quote!(u32), layout.extent.counts),
            ("cooldowns", quote!(__bt::Moment), layout.cooldowns),
            ("onces", quote!(__bt::Once), layout.onces),
            ("patrols", quote!(__bt::Patrol), layout.patrols),
            ("ears", quote!(__bt::Ear), layout.ears),
        ];
        let singles = singles
            .into_iter()
            .filter(|(.., used)| *used)
            .map(|(name, ty, _)| (name, ty, None));
        let arrays = arrays
            .into_iter()
            .filter(|(.., len)| *len > 0)
            .map(|(name, ty, len)| (name, ty, Some(len)));
        singles
            .chain(arrays)
            .map(|(name, ty, len)| Known {
                name: format_ident!("{name}"),
                ty,
                len,
            })
            .collect()
    }

    /// The struct's derives, for a part of its state.
    pub(super) fn state_derives(&self, with_partial_eq: bool) -> TokenStream {
        let derives = [
            (Derive::Clone, quote!(::core::clone::Clone)),
            (Derive::Copy, quote!(::core::marker::Copy)),
            (Derive::Debug, quote!(::core::fmt::Debug)),
            (Derive::PartialEq, quote!(::core::cmp::PartialEq)),
        ];
        let wanted = derives
            .into_iter()
            .filter(|(derive, _)| with_partial_eq || *derive != Derive::PartialEq);
        wanted
            .filter_map(|(derive, path)| {
                Some(
                    self.input
                        .blackboard
                        .derives
                        .when(&[derive])?
                        .attribute(&quote!(derive(#path))),
                )
            })
            .collect()
    }

    pub(super) fn state(&self) -> TokenStream {
        let lanes = self
            .lanes
            .indices()
            .map(|lane| (lane_field(lane), lane_type(lane)));
        let lanes = lanes.map(|(name, ty)| (quote!(#name: #ty), quote!(#name: #ty::Idle)));
        let cells = self
            .cells
            .indices()
            .map(|cell| (cell_field(cell), cell_type(cell)));
        let cells = cells.map(|(name, ty)| (quote!(#name: #ty), quote!(#name: #ty::Empty)));
        let known = self
            .known_fields()
            .into_iter()
            .map(|Known { name, ty, len }| {
                let blank = quote!(::core::default::Default::default());
                match len.map(number) {
                    Some(len) => (quote!(#name: [#ty; #len]), quote!(#name: [#blank; #len])),
                    None => (quote!(#name: #ty), quote!(#name: #blank)),
                }
            });
        let (fields, blanks): (Vec<_>, Vec<_>) = lanes.chain(cells).chain(known).unzip();
        let (derives, partial_eq, reflection) = (
            self.state_derives(false),
            self.partial_eq(),
            self.reflection(),
        );
        quote! {
            #derives
            pub struct __State { #(#fields),* }

            impl ::core::default::Default for __State {
                #[inline]
                fn default() -> Self {
                    Self { #(#blanks),* }
                }
            }

            #partial_eq
            #reflection
        }
    }

    fn partial_eq(&self) -> Option<TokenStream> {
        let cfg = self
            .input
            .blackboard
            .derives
            .when(&[Derive::PartialEq])?
            .cfg();
        let shared = |name: &Ident| name == "timers" || name == "counts";
        let known = self
            .known_fields()
            .into_iter()
            .map(|field| field.name)
            .filter(|name| !shared(name));
        let whole = self.lanes.indices().map(lane_field).chain(known);
        let (indices, cells) = (
            self.cells.indices().map(number),
            self.cells.indices().map(cell_field),
        );
        Some(quote! {
            #cfg
            impl ::core::cmp::PartialEq for __State {
                fn eq(&self, other: &Self) -> bool {
                    #(if self.#whole != other.#whole { return false; })*
                    __bt::same_where_in_use(self, other, |cell| match cell {
                        #(#indices => self.#cells == other.#cells,)*
                        _ => true,
                    })
                }
            }
        })
    }

    fn reflection(&self) -> TokenStream {
        let events = &self.tree.events;
        let events = (!events.is_empty())
            .then(|| quote!(const EVENTS: &'static [&'static str] = &[#(#events),*];));
        let (indices, lanes) = (
            self.lanes.indices().map(number),
            self.lanes.indices().map(lane_field),
        );
        let (wait_left, memory) = (self.wait_left(), self.memory());
        quote! {
            impl __bt::State for __State {
                const NODES: &'static [__bt::NodeInfo] = &__NODES;
                #events

                #[inline]
                fn place(&self, lane: u16) -> u16 {
                    match lane { #(#indices => self.#lanes.place(),)* _ => __bt::IDLE }
                }

                #wait_left
                #memory
            }
        }
    }

    fn wait_left(&self) -> Option<TokenStream> {
        let lanes = self.lanes.indices().filter_map(|lane| {
            let groups = self.alike(self.lanes.nodes(lane), |id| {
                self.tree[id].rule() == Rule::Wait
            });
            let arms = groups.iter().map(|waits| {
                let patterns = waits.iter().map(|&id| self.pattern(id, quote!(left)));
                quote!(#(#patterns)|* => __bt::Some(left))
            });
            let (index, field) = (number(lane), lane_field(lane));
            (!groups.is_empty())
                .then(|| quote!(#index => match self.#field { #(#arms,)* _ => __bt::None }))
        });
        let lanes: Vec<_> = lanes.collect();
        (!lanes.is_empty()).then(|| {
            quote! {
                fn wait_left(&self, lane: u16) -> __bt::Option<f32> {
                    match lane { #(#lanes,)* _ => __bt::None }
                }
            }
        })
    }

    fn memory(&self) -> Option<TokenStream> {
        let known = self.known_fields();
        let lend = |borrow: TokenStream| {
            let fields = known.iter().map(|Known { name, len, .. }| match len {
                Some(_) => quote!(#name: #borrow self.#name),
                None => quote!(#name: __bt::Some(#borrow self.#name)),
            });
            let others =
                (known.len() < KNOWN_FIELDS).then(|| quote!(..::core::default::Default::default()));
            quote!({ #(#fields,)* #others })
        };
        let (shared, exclusive) = (lend(quote!(&)), lend(quote!(&mut)));
        (!known.is_empty()).then(|| {
            quote! {
                fn memory(&self) -> __bt::Memory<'_> {
                    __bt::Memory #shared
                }

                fn memory_mut(&mut self) -> __bt::MemoryMut<'_> {
                    __bt::MemoryMut #exclusive
                }
            }
        })
    }
}
