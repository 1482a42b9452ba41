//! Moves values out of a state and into one, for a reload. Unlike a save, this needs no traits of them.

use bt_compiler::plan::Storage;
use proc_macro2::TokenStream;
use quote::quote;

use super::places::{Held, Places, values};
use crate::expand::names::cell_type;

pub fn movable(places: Places<'_>) -> TokenStream {
    let names = places.names;
    let gives = places.arms(|id, held| {
        let (taken, pattern, value) = match (held, names.layout[id].storage) {
            (Held::InLane(_), _) => (
                places.emptied_lane(id, &quote!(self)),
                names.place(id, &[quote!(__state, ..)]),
                quote!(__state),
            ),
            (Held::InCell(types), Storage::Cell { index, .. }) => {
                let (cell, ty, values) = (places.field(id), cell_type(index), values(types));
                (
                    quote!(__bt::replace(&mut self.#cell, #ty::Empty)),
                    places.in_cell(id, &values),
                    quote!((#(#values,)*)),
                )
            }
            _ => return None,
        };
        Some(quote!(if let #pattern = #taken { __to(&mut __bt::Some(#value)); }))
    });
    let takes = places.arms(|id, held| {
        let (pattern, value) = match held {
            Held::InLane(_) => (quote!(__state), places.place(id, Some(quote!(__state)), &quote!())),
            Held::InCell(types) => {
                let values = values(types);
                (quote!((#(#values,)*)), places.in_cell(id, &values))
            }
            Held::Packed(_) | Held::Order => return None,
        };
        let field = places.field(id);
        Some(quote!(if let __bt::Some(#pattern) = __bt::taken_from(__from) { self.#field = #value; }))
    });
    let shows = places.arms(|id, held| {
        let Held::InCell(types) = held else { return None };
        let (cell, values) = (places.field(id), values(types));
        let pattern = places.in_cell(id, &values);
        Some(quote!(if let #pattern = &self.#cell { #(__bt::Probe(#values).read_key().map(&mut *__visit);)* }))
    });
    quote! {
        #[allow(unreachable_code, unused_must_use)]
        impl __bt::Movable for __State {
            fn give_value(&mut self, __node: __bt::u16, __to: &mut dyn ::core::ops::FnMut(&mut dyn __bt::Any)) {
                match __node { #gives _ => {} }
            }

            fn take_value(&mut self, __node: __bt::u16, __from: &mut dyn __bt::Any) {
                match __node { #takes _ => {} }
            }

            fn cell_values(&self, __node: __bt::u16, __visit: &mut dyn ::core::ops::FnMut(__bt::Value)) {
                match __node { #shows _ => {} }
            }
        }
    }
}
