//! What lets a run pass from one version of a tree to another, in a save or a reload.

#[cfg(any(feature = "reload", test))]
mod moving;
mod places;

use bt_compiler::identity::{Identity, Reading, holders};
use bt_compiler::model::Tree;
use bt_compiler::plan::{Member, Type};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::names::{lane_type, mirrored, number};
use super::state::node_states;
#[cfg_attr(
    not(feature = "serde"),
    allow(unused_imports, reason = "only saves use some")
)]
pub use places::{Held, Places, values};

/// The body of a game's kind `has_keys` only as a part of the tree that it is in.
pub fn patchable(places: Places<'_>, has_keys: bool) -> TokenStream {
    let (names, layout) = (places.names, places.names.layout);
    let ids = || 0..layout.shares.len();
    let (identity, node_states) = (identity(places.tree, has_keys), node_states(names, true));
    let lanes = (0..layout.lanes.len()).map(|lane| rests(places, lane));
    let starts = ids().filter(|&id| layout[id].may_start).map(|id| {
        let (node, lane, place) = (
            number(id),
            names.field(Member::Lane(layout[id].lane)),
            names.start_place(id),
        );
        quote!(#node => self.#lane = #place,)
    });
    let ordered = ids().filter(|&id| matches!(layout.cell_types(id), [Type::Order(_)]));
    let (shows, pushes): (Vec<_>, Vec<_>) = ordered
        .map(|id| {
            let (node, cell, variant) = (number(id), places.field(id), names.cell_variant(id));
            let show = quote!(#node => if let #variant(__order) = &self.#cell { __order.each(__visit) },);
            let push = quote!(#node => {
                let mut __order = match self.#cell { #variant(__order) => __order, _ => __bt::Order::EMPTY };
                __order.push(__position);
                self.#cell = #variant(__order);
            });
            (show, push)
        })
        .unzip();
    let enders = (layout.lost > 0).then(|| {
        let (ids, variants) = (
            layout.enders.iter().copied().map(number),
            layout.enders.iter().map(|&id| names.variant(id)),
        );
        quote! {
            fn ender_of_lost(&self, __index: __bt::usize) -> __bt::Option<__bt::u16> {
                __bt::Some(match self.lost.get(__index)? { #(__Lost::#variants { .. } => #ids),* })
            }
        }
    });
    quote! {
        #[allow(unreachable_code, clippy::unreadable_literal)]
        impl __bt::Patchable for __State {
            const IDENTITY: __bt::Identity<'static> = #identity;
            #node_states
            #enders

            fn rest(&mut self, __lane: __bt::u16, __place: __bt::u16) {
                match __lane { #(#lanes)* _ => {} }
            }

            fn start_at(&mut self, __node: __bt::u16) {
                match __node { #(#starts)* _ => {} }
            }

            fn order_of(&self, __node: __bt::u16, __visit: &mut dyn ::core::ops::FnMut(__bt::u16)) {
                match __node { #(#shows)* _ => {} }
            }

            fn push_turn(&mut self, __node: __bt::u16, __position: __bt::u16) {
                match __node { #(#pushes)* _ => {} }
            }
        }
    }
}

#[cfg(any(feature = "reload", test))]
pub use moving::movable;

pub fn numbers(all: &[u64]) -> TokenStream {
    let all = all.iter().copied().map(Literal::u64_unsuffixed);
    quote!([#(#all),*])
}

fn identity(tree: &Tree, has_keys: bool) -> TokenStream {
    let (identity, readings) = Identity::of(tree);
    let traits = readings.iter().zip(&identity.positions).map(|(reading, &position)| {
        let Reading { shape, is_guard, value_type, .. } = *reading;
        let (shape, position, has_memory) = (mirrored(shape), number(position), reading.has_memory());
        quote!(__bt::traits(__bt::Shape::#shape, #position, #is_guard, #has_memory, #value_type))
    });
    let holders = holders(tree).into_iter().map(|(node, ty)| {
        let (node, hash, name, ends) = (number(node), ty.hash, ty.name, ty.ends);
        quote!(__bt::Holder { value_type: #hash, node: #node, name: #name, ends: #ends })
    });
    let [keys, index, known] = [&identity.keys, &identity.index, &identity.known]
        .map(|table| numbers(if has_keys { table } else { &[] }));
    let hashes = numbers(&identity.hashes);
    quote! {
        __bt::Identity {
            hashes: #hashes,
            traits: &[#(#traits),*],
            keys: &#keys,
            index: &#index,
            known: &#known,
            holders: &[#(#holders),*],
        }
    }
}

/// The arm that moves a lane to any place without a value. A timer there is blank.
fn rests(places: Places<'_>, lane: usize) -> TokenStream {
    let (layout, index, ty) = (places.names.layout, number(lane), lane_type(lane, None));
    let field = places.names.field(Member::Lane(lane));
    let results =
        (lane > 0).then(|| quote!(__bt::SUCCEEDED => #ty::Succeeded, __bt::FAILED => #ty::Failed,));
    let arms = layout.lanes[lane]
        .iter()
        .filter(|&&id| layout[id].has_place())
        .filter_map(|&id| {
            let state = match places.held(id) {
                _ if places.is_packed(id) => Some(quote!(__bt::blank())),
                Some(Held::InLane(_)) => return None,
                _ => None,
            };
            let (node, place) = (number(id), places.place(id, state, &quote!()));
            Some(quote!(#node => #place,))
        });
    quote!(#index => self.#field = match __place { __bt::STARTING => #ty::Starting, #results #(#arms)* _ => #ty::Idle },)
}
