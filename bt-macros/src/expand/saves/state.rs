//! Saves and loads what lanes, cells and arrays hold.

use bt_compiler::model::{NodeId, Operation, Stored, Tree};
use bt_compiler::plan::{Blame, Member, Storage, Type};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use crate::expand::names::{Names, cell_type, lane_type, number, with_fields};
use crate::expand::spans::Spans;
use crate::expand::state::node_states;

pub struct Saves<'a> {
    pub tree: &'a Tree,
    pub names: &'a Names<'a>,
    pub spans: &'a Spans<'a>,
}

impl Saves<'_> {
    pub fn serialize(&self, cfg: &TokenStream, fingerprint: &TokenStream) -> TokenStream {
        let (nodes, (arrays, fields)) = (self.arms(Self::save), self.names.arrays());
        let result = quote!(__bt::Result<__S::Ok, __S::Error>);
        quote! {
            #cfg
            impl __bt::serde::Serialize for __State {
                fn serialize<__S: __bt::serde::Serializer>(&self, __to: __S) -> #result {
                    __bt::save(self, __to)
                }
            }

            #cfg
            impl __bt::Savable for __State {
                #fingerprint

                fn save_node<__S: __bt::serde::Serializer>(&self, __node: __bt::u16, __to: __S) -> #result {
                    match __node { #nodes _ => {} }
                    // An observer that has not been evaluated.
                    __bt::serde::Serializer::serialize_none(__to)
                }

                fn save_element<__S: __bt::serde::Serializer>(&self, __array: __bt::u8, __at: __bt::usize, __to: __S) -> #result {
                    match __array {
                        #(#arrays => __bt::serde::Serialize::serialize(&self.#fields[__at], __to),)*
                        _ => __bt::serde::Serializer::serialize_none(__to),
                    }
                }
            }
        }
    }

    pub fn deserialize(&self, cfg: &TokenStream, fingerprint: &TokenStream) -> TokenStream {
        let (nodes, (arrays, fields)) = (self.arms(Self::load), self.names.arrays());
        let lanes = (0..self.names.layout.lanes.len()).map(|lane| self.rests(lane));
        let node_states = node_states(self.names, true);
        let generics = quote!(<'de, __D: __bt::serde::Deserializer<'de>>);
        let result = quote!(__bt::Result<(), __D::Error>);
        quote! {
            #cfg
            impl<'de> __bt::serde::Deserialize<'de> for __State {
                fn deserialize<__D: __bt::serde::Deserializer<'de>>(__from: __D) -> __bt::Result<Self, __D::Error> {
                    __bt::load(__from)
                }
            }

            #cfg
            #[allow(unreachable_code)]
            impl __bt::Loadable for __State {
                #fingerprint

                #node_states

                fn rest(&mut self, __lane: __bt::u16, __place: __bt::u16) {
                    match __lane { #(#lanes)* _ => {} }
                }

                fn load_node #generics (&mut self, __node: __bt::u16, __may_be_empty: __bt::bool, __from: __D) -> #result {
                    match __node { #nodes _ => return __bt::lacks_state(__node) }
                    __bt::Ok(())
                }

                fn load_element #generics (&mut self, __array: __bt::u8, __at: __bt::usize, __from: __D) -> #result {
                    match __array { #(#arrays => self.#fields[__at] = __bt::serde::Deserialize::deserialize(__from)?,)* _ => {} }
                    __bt::Ok(())
                }
            }
        }
    }

    /// An arm for each node that has state in its lane or in a cell.
    fn arms(&self, write: fn(&Self, NodeId, Held<'_>) -> TokenStream) -> TokenStream {
        let layout = self.names.layout;
        let arm = |id| {
            let held = match (&layout[id].state, layout.cell_types(id)) {
                (Some(ty), _) => Held::InLane(ty),
                (None, []) => return None,
                (None, [Type::Order(_)]) => Held::Order,
                (None, types) => Held::InCell(types),
            };
            let (node, steps) = (number(id), write(self, id, held));
            Some(quote!(#node => { #steps }))
        };
        (0..layout.shares.len()).filter_map(arm).collect()
    }

    fn save(&self, id: NodeId, held: Held<'_>) -> TokenStream {
        let saved =
            |(ty, value): (&Type, &TokenStream)| if_f32(ty, quote!(__bt::Bits(*#value)), value);
        let (state, field) = (quote!(__state), self.field(id));
        let (pattern, value) = match held {
            Held::InLane(ty) => (
                self.names.place(id, &[quote!(#state, ..)]),
                saved((ty, &state)),
            ),
            Held::Order => (self.in_cell(id, &[quote!(#state)]), state),
            Held::InCell(types) => {
                let names = values(types);
                let values = types.iter().zip(&names).map(saved);
                (self.in_cell(id, &names), quote!(__bt::Some((#(#values,)*))))
            }
        };
        quote_spanned! {self.span(id)=>
            if let #pattern = &self.#field { return __bt::serde::Serialize::serialize(&#value, __to); }
        }
    }

    fn load(&self, id: NodeId, held: Held<'_>) -> TokenStream {
        let read = |ty| quote_spanned!(self.span(id)=> __bt::load_state::<#ty, _>(__from)?);
        let saved = |ty: &Type| if_f32(ty, quote!(__bt::Bits), &self.names.ty(ty));
        let kept = |(ty, value): (&Type, &TokenStream)| if_f32(ty, quote!(#value.0), value);
        let field = self.field(id);
        match held {
            Held::InLane(ty) => {
                let state = kept((ty, &read(saved(ty))));
                let place = self.place(id, Some(state), &quote!(__bt::lacks_state(__node)));
                quote!(self.#field = #place;)
            }
            Held::Order => {
                let order = self.in_cell(id, &[quote!(__bt::load_order(self, __node, __from)?)]);
                quote!(self.#field = #order;)
            }
            Held::InCell(types) => {
                let (names, saved) = (values(types), types.iter().map(saved));
                let saved = read(quote!(__bt::Option<(#(#saved,)*)>));
                let value =
                    self.in_cell(id, &types.iter().zip(&names).map(kept).collect::<Vec<_>>());
                let needs_arguments = self.enclosing_call(id).map(|(call, index)| {
                    let (outer, ty, call) = (self.field(call), cell_type(index), number(call));
                    quote!(__bt::Some(_) if __bt::matches!(self.#outer, #ty::Empty) => return __bt::lacks_state(#call),)
                });
                quote! {
                    match #saved {
                        #needs_arguments
                        __bt::Some((#(#names,)*)) => self.#field = #value,
                        __bt::None if __may_be_empty => {}
                        __bt::None => return __bt::lacks_state(__node),
                    }
                }
            }
        }
    }

    /// The arm that moves a lane to any place without state.
    fn rests(&self, lane: usize) -> TokenStream {
        let layout = self.names.layout;
        let index = number(lane);
        let field = self.names.field(Member::Lane(lane));
        let ty = lane_type(lane, None);
        let others = match lane {
            0 => quote!(__bt::RESTARTED => #ty::Restarted,),
            _ => quote!(__bt::SUCCEEDED => #ty::Succeeded, __bt::FAILED => #ty::Failed,),
        };
        let bare = layout.lanes[lane]
            .iter()
            .filter(|&&id| layout[id].state.is_none());
        let (ids, places): (Vec<_>, Vec<_>) = bare
            .map(|&id| (number(id), self.place(id, None, &quote!())))
            .unzip();
        quote!(#index => self.#field = match __place { #others #(#ids => #places,)* _ => #ty::Idle },)
    }

    /// A lane's value at a node, with the arguments that it captures read from their cells.
    fn place(
        &self,
        id: NodeId,
        state: Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let captured = self.names.layout[id]
            .captured
            .iter()
            .map(|&(Stored { call, index }, _)| {
                let before = std::iter::repeat_n(quote!(_), index);
                let pattern = self.in_cell(call, &[quote!(#(#before,)* __argument, ..)]);
                let cell = self.field(call);
                quote!(match &self.#cell { #pattern => __bt::Clone::clone(__argument), _ => return #otherwise })
            });
        self.names
            .place(id, &state.into_iter().chain(captured).collect::<Vec<_>>())
    }

    fn in_cell(&self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        with_fields(self.names.cell_variant(id), fields)
    }

    /// Returns the field of a node's lane if it keeps state there, or else that of its cell.
    fn field(&self, id: NodeId) -> Ident {
        let share = &self.names.layout[id];
        let cell = share.member().filter(|_| share.state.is_none());
        self.names.field(cell.unwrap_or(Member::Lane(share.lane)))
    }

    /// The nearest call with stored arguments that leads straight to a node, and its cell.
    fn enclosing_call(&self, id: NodeId) -> Option<(NodeId, usize)> {
        let is_call =
            |&above: &NodeId| matches!(self.tree[above].operation, Operation::Local { .. });
        self.tree
            .ancestors(id)
            .take_while(is_call)
            .find_map(|call| match self.names.layout[call].storage {
                Storage::Cell { index, .. } => Some((call, index)),
                _ => None,
            })
    }

    /// Where a type that cannot be saved is reported.
    fn span(&self, id: NodeId) -> Span {
        match &self.tree[id].operation {
            Operation::Task { value, .. } | Operation::Decorate { value, .. } => {
                self.spans.of(Blame::Node(id, value.expression.origin))
            }
            _ => self.spans.node(id),
        }
    }
}

#[derive(Clone, Copy)]
enum Held<'a> {
    InLane(&'a Type),
    Order,
    InCell(&'a [Type]),
}

fn values(types: &[Type]) -> Vec<TokenStream> {
    (0..types.len())
        .map(|index| format_ident!("__value{index}").into_token_stream())
        .collect()
}

/// These are saved as their bits, since JSON has no infinity.
fn if_f32(ty: &Type, then: TokenStream, otherwise: &TokenStream) -> TokenStream {
    match ty {
        Type::Rust(ty) if ty.text == "f32" => then,
        _ => otherwise.clone(),
    }
}
