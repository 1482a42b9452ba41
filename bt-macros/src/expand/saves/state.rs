//! Saves and loads the values in lanes and cells.

use bt_compiler::fingerprint::{Fingerprint, fingerprint};
use bt_compiler::identity::value_type;
use bt_compiler::model::{NodeId, Operation};
use bt_compiler::plan::{Blame, Storage, Type};
use bt_compiler::syntax::Local;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::expand::names::{cell_type, number};
use crate::expand::patch::{Held, Places, values};
use crate::expand::spans::Spans;

pub struct Saves<'a> {
    pub places: Places<'a>,
    pub spans: &'a Spans<'a>,
}

impl Saves<'_> {
    pub fn savable(&self) -> TokenStream {
        let (names, nodes) = (
            self.places.names,
            self.places.arms(|id, held| self.save(id, held)),
        );
        let (generics, result) = (
            quote!(<__S: __bt::serde::Serializer>),
            quote!(__bt::Result<__S::Ok, __S::Error>),
        );
        let lost = names.layout.enders.iter().filter_map(|&id| {
            let (value, pattern) = ( saved(names.layout[id].state.as_ref()?, &quote!(__state)), names.lost(id, &[quote!(__state)]));
            Some(quote_spanned!(self.span(id)=> __bt::Some(#pattern) => __bt::probe_of(#value).save_value(#value, __to),))
        });
        let lost = (names.layout.lost > 0).then(|| {
            quote! {
                fn save_lost_task #generics (&self, __index: __bt::usize, __to: __S) -> #result {
                    match self.lost.get(__index) { #(#lost)* _ => __bt::save_exactly(&(), __to) }
                }
            }
        });
        quote! {
            impl __bt::Savable for __State {
                fn save_node #generics (&self, __node: __bt::u16, __to: __S) -> #result {
                    match __node { #nodes _ => {} }
                    // An observer that has not been evaluated.
                    __bt::save_exactly(&__bt::None::<()>, __to)
                }

                #lost
            }
        }
    }

    pub fn loadable(&self, locals: &[Local], labels: &TokenStream) -> TokenStream {
        let nodes = self.places.arms(|id, held| Some(self.load(id, held)));
        let ((arrays, fields), keep_lost) = (self.places.names.arrays(), self.keep_lost());
        let Fingerprint {
            hashes,
            marks,
            marked,
            marks_with_events,
        } = fingerprint(self.places.tree, locals);
        let marked = marked.into_iter().map(number);
        let generics = quote!(<'de, __D: __bt::serde::Deserializer<'de>>);
        let result = quote!(__bt::Result<(), __D::Error>);
        quote! {
            #[allow(unreachable_code, clippy::unreadable_literal)]
            impl __bt::Loadable for __State {
                const FINGERPRINT: __bt::Fingerprint = __bt::Fingerprint { hashes: [#(#hashes),*], marks: #marks, marks_with_events: #marks_with_events, marked: &[#(#marked),*] };
                const LABELS: &'static [__bt::Label] = &[#labels];

                fn load_node #generics (&mut self, __node: __bt::u16, __expected: __bt::Expected, __from: __D) -> #result {
                    match __node { #nodes _ => return __bt::lacks_state(__node) }
                    __bt::Ok(())
                }

                fn load_element #generics (&mut self, __array: __bt::u8, __at: __bt::usize, __from: __D) -> #result {
                    match __array { #(#arrays => self.#fields[__at] = __bt::serde::Deserialize::deserialize(__from)?,)* _ => {} }
                    __bt::Ok(())
                }

                #keep_lost
            }
        }
    }

    fn save(&self, id: NodeId, held: Held<'_>) -> Option<TokenStream> {
        let (places, state) = (self.places, quote!(__state));
        let (pattern, value) = match held {
            Held::InLane(ty) => (
                places.names.place(id, &[quote!(#state, ..)]),
                saved(ty, &state),
            ),
            Held::InCell(types) => {
                let names = values(types);
                let values = types.iter().zip(&names).map(|(ty, name)| saved(ty, name));
                (
                    places.in_cell(id, &names),
                    quote!(&__bt::Some((#(#values,)*))),
                )
            }
            Held::Packed(_) | Held::Order => return None,
        };
        let field = places.field(id);
        Some(quote_spanned! {self.span(id)=>
            if let #pattern = &self.#field { return __bt::probe_of(#value).save_value(#value, __to); }
        })
    }

    fn load(&self, id: NodeId, held: Held<'_>) -> TokenStream {
        let (places, field) = (self.places, self.places.field(id));
        let read = |ty| {
            let read = quote_spanned!(self.span(id)=> __bt::Probe(__bt::LeafType::<#ty>).load_value(__from)?);
            quote! {
                let __read = #read;
                __bt::check_layout::<__D::Error>(__node, __bt::Probe(&__read).has_layout(__expected.layout))?;
            }
        };
        let saved = |ty: &Type| if_f32(ty, quote!(__bt::Bits), &places.names.ty(ty));
        let kept = |(ty, value): (&Type, &TokenStream)| if_f32(ty, quote!(#value.0), value);
        match held {
            Held::InLane(ty) | Held::Packed(ty) => {
                let (read, state) = (read(saved(ty)), kept((ty, &quote!(__read))));
                let place = places.place(id, Some(state), &quote!(__bt::lacks_state(__node)));
                quote!(#read self.#field = #place;)
            }
            Held::Order => {
                let order = places.in_cell(id, &[quote!(__bt::load_order(self, __node, __from)?)]);
                quote!(self.#field = #order;)
            }
            Held::InCell(types) => {
                let (names, saved) = (values(types), types.iter().map(saved));
                let read = read(quote!(__bt::Option<(#(#saved,)*)>));
                let value =
                    places.in_cell(id, &types.iter().zip(&names).map(kept).collect::<Vec<_>>());
                let needs_arguments = self.enclosing_call(id).map(|(call, index)| {
                    let (outer, ty, call) = (places.field(call), cell_type(index), number(call));
                    quote!(__bt::Some(_) if __bt::matches!(self.#outer, #ty::Empty) => return __bt::lacks_state(#call),)
                });
                quote! {
                    #read
                    match __read {
                        #needs_arguments
                        __bt::Some((#(#names,)*)) => self.#field = #value,
                        __bt::None if __expected.may_be_empty => {}
                        __bt::None => return __bt::lacks_state(__node),
                    }
                }
            }
        }
    }

    fn keep_lost(&self) -> Option<TokenStream> {
        let Places { tree, names } = self.places;
        let hash = |id: NodeId| value_type(&tree[id]).map(|ty| ty.hash);
        let enders: Vec<_> = names
            .layout
            .enders
            .iter()
            .map(|&id| (hash(id), id))
            .collect();
        let arms = tree.span(0).filter_map(|id| {
            let own = hash(id)?;
            let alike = enders
                .iter()
                .filter(|(hash, _)| hash.is_some_and(|hash| hash >> 24 == own >> 24));
            let &(_, ender) = alike.min_by_key(|(hash, _)| *hash != Some(own))?;
            let state = Vec::from_iter(names.layout[id].state.as_ref().map(|_| quote!(__state)));
            let more = (!names.layout[id].captured.is_empty()).then(|| quote!(..));
            let pattern = names.place(id, &state.iter().cloned().chain(more).collect::<Vec<_>>());
            let (node, taken, lost) = (
                number(id),
                self.places.emptied_lane(id, &quote!(__from)),
                names.lost(ender, &state),
            );
            Some(quote!(#node => match #taken { #pattern => #lost, _ => return false },))
        });
        (names.layout.lost > 0).then(|| quote! {
            fn keep_lost(&mut self, __from: &mut Self, __node: __bt::u16, __index: __bt::usize) -> __bt::bool {
                self.lost.insert(__index, match __node { #(#arms)* _ => return false })
            }
        })
    }

    /// The nearest call with stored arguments that leads straight to a node, and its cell.
    fn enclosing_call(&self, id: NodeId) -> Option<(NodeId, usize)> {
        let Places { tree, names } = self.places;
        let is_call = |&above: &NodeId| matches!(tree[above].operation, Operation::Local { .. });
        tree.ancestors(id)
            .take_while(is_call)
            .find_map(|call| match names.layout[call].storage {
                Storage::Cell { index, .. } => Some((call, index)),
                _ => None,
            })
    }

    /// Where a type that cannot be saved is reported.
    fn span(&self, id: NodeId) -> Span {
        match &self.places.tree[id].operation {
            Operation::Task { value, .. } | Operation::Decorate { value, .. } => {
                self.spans.of(Blame::Node(id, value.expression.origin))
            }
            _ => self.spans.node(id),
        }
    }
}

/// What is saved of a reference to a value.
fn saved(ty: &Type, value: &TokenStream) -> TokenStream {
    if_f32(ty, quote!(&__bt::Bits(*#value)), value)
}

/// These are saved as their bits, as they have been since version 1.
fn if_f32(ty: &Type, then: TokenStream, otherwise: &TokenStream) -> TokenStream {
    match ty {
        Type::Rust(ty) if ty.text == "f32" => then,
        _ => otherwise.clone(),
    }
}
