//! Serde for the struct and its state. bt-core knows the format; this supplies the types.

use bt_compiler::catalog::Rule;
use bt_compiler::fingerprint::{Description, Fingerprint, fingerprint};
use bt_compiler::model::{NodeId, Value};
use bt_compiler::plan::{Rest, Storage};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::lanes::{lane_field, lane_type};
use super::{Generator, number};
use crate::input::{Condition, Derive};
use crate::tokens;

/// What the struct needs for serde, by where it goes.
#[derive(Default)]
pub struct ForSerde {
    pub before: TokenStream,
    pub on_struct: TokenStream,
    pub on_state: TokenStream,
}

impl Generator<'_> {
    pub(super) fn derives(&self, derive: Derive) -> Option<Condition> {
        self.input
            .blackboard
            .derives
            .when(&[derive])
            .filter(|_| self.input.features.serde)
    }

    pub(super) fn serde_on_struct(&self) -> ForSerde {
        let (blackboard, krate) = (&self.input.blackboard, &self.input.krate);
        let Some(condition) = blackboard
            .derives
            .when(&[Derive::Serialize, Derive::Deserialize])
        else {
            return ForSerde::default();
        };
        if !self.input.features.serde {
            let (outer, cfg) = (blackboard.cfg(), condition.cfg());
            let message = "saving a tree needs bt-core's `serde` feature: add `features = [\"serde\"]` to it in Cargo.toml";
            let before =
                quote_spanned!(blackboard.name.span()=> #outer #cfg compile_error!(#message););
            return ForSerde {
                before,
                on_state: condition.attribute(&quote!(serde(skip))),
                ..ForSerde::default()
            };
        }
        if !blackboard.implicit {
            return ForSerde::default();
        }
        // The game may have no serde of its own, and `$crate` cannot stand in a string.
        let serde = format_ident!("__serde_of_{}", blackboard.name);
        let path = serde.to_string();
        ForSerde {
            before: quote!(use #krate::__private::serde as #serde;),
            on_struct: quote!(#[derive(#serde::Serialize, #serde::Deserialize)] #[serde(crate = #path)]),
            ..ForSerde::default()
        }
    }

    pub(super) fn saving(&self) -> TokenStream {
        let (save, load) = (
            self.derives(Derive::Serialize),
            self.derives(Derive::Deserialize),
        );
        if save.is_none() && load.is_none() {
            return TokenStream::new();
        }
        let Fingerprint { hashes, marks } = fingerprint(self.tree, |id| self.describe(id));
        let fingerprint = quote! {
            const FINGERPRINT: __bt::Fingerprint = __bt::Fingerprint { hashes: [#(#hashes),*], marks: #marks };
        };
        let save = save.map(|condition| self.serialize(&condition.cfg(), &fingerprint));
        let load = load.map(|condition| self.deserialize(&condition.cfg(), &fingerprint));
        quote!(#save #load)
    }

    fn describe(&self, id: NodeId) -> Description {
        let node = &self.tree[id];
        let stored = node
            .settings
            .iter()
            .enumerate()
            .filter(|(_, value)| matches!(value, Value::Code(_)));
        let types = match node.rule() {
            Rule::Task | Rule::Decorate => tokens::squeezed(&self.details[id].value_type),
            Rule::Slot => tokens::squeezed(&self.code(id, "field").map(|field| self.rust(field))),
            Rule::When => self.details[id]
                .watched
                .iter()
                // A key has the same type whether or not the struct declares it as a `Value`.
                .map(|(name, ty)| tokens::squeezed(&quote!(#name: #ty,)).replace("__bt::", ""))
                .collect(),
            Rule::Local => {
                let is_a_kind = matches!(node.origin, bt_compiler::source::Origin::File(_));
                let key = is_a_kind.then(|| node.written.head.to_lowercase());
                let types = stored.map(|(index, _)| {
                    format!(
                        ",{index}:{}",
                        tokens::squeezed(self.argument_type((id, index)))
                    )
                });
                key.into_iter().chain(types).collect()
            }
            _ => String::new(),
        };
        Description {
            types,
            wording: tokens::squeeze(&self.label(id)),
        }
    }

    fn serialize(&self, cfg: &TokenStream, fingerprint: &TokenStream) -> TokenStream {
        let arms = (0..self.tree.nodes.len()).filter_map(|id| {
            let (node, saved) = (number(id), self.saved(id)?);
            Some(quote!(#node => { #saved }))
        });
        quote! {
            #cfg
            impl __bt::serde::Serialize for __State {
                fn serialize<__S: __bt::serde::Serializer>(&self, serializer: __S) -> __bt::Result<__S::Ok, __S::Error> {
                    __bt::save(self, serializer)
                }
            }

            #cfg
            impl __bt::Savable for __State {
                #fingerprint

                fn save_node<__S: __bt::serde::Serializer>(&self, node: u16, serializer: __S) -> __bt::Result<__S::Ok, __S::Error> {
                    match node { #(#arms)* _ => {} }
                    // An observer that has not been evaluated.
                    __bt::serde::Serializer::serialize_none(serializer)
                }
            }
        }
    }

    fn saved(&self, id: NodeId) -> Option<TokenStream> {
        let span = self.setting_span(id, 0);
        let write = |value: TokenStream| quote_spanned!(span=> return __bt::serde::Serialize::serialize(&#value, serializer););
        if let Some(ty) = self.state_type(id) {
            let (lane, pattern) = (
                lane_field(self.seat(id).lane),
                self.pattern(id, quote!(state)),
            );
            let write = write(if is_f32(&ty) {
                quote!(__bt::Bits(*state))
            } else {
                quote!(*state)
            });
            return Some(quote!(if let #pattern = &self.#lane { #write }));
        }
        let Storage::Cell { .. } = self.seat(id).storage else {
            return None;
        };
        let (types, names) = (self.cells.types(id), self.cell_names(id));
        let values = types.iter().zip(&names).map(|(ty, name)| {
            if is_f32(ty) {
                quote!(__bt::Bits(*#name))
            } else {
                quote!(#name)
            }
        });
        let write = write(if self.keeps_an_order(id) {
            quote!(#(#values)*)
        } else {
            quote!(__bt::Some((#(#values,)*)))
        });
        let (cell, pattern) = (
            self.cell_in(&quote!(self), id),
            self.cell_variant(id, &names),
        );
        Some(quote!(if let #pattern = &#cell { #write }))
    }

    fn deserialize(&self, cfg: &TokenStream, fingerprint: &TokenStream) -> TokenStream {
        let rests = self.lanes.indices().map(|lane| self.rests(lane));
        let arms = (0..self.tree.nodes.len()).filter_map(|id| {
            let (node, loaded) = (number(id), self.loaded(id)?);
            Some(quote!(#node => { #loaded __bt::Ok(()) }))
        });
        quote! {
            #cfg
            impl<'de> __bt::serde::Deserialize<'de> for __State {
                fn deserialize<__D: __bt::serde::Deserializer<'de>>(deserializer: __D) -> __bt::Result<Self, __D::Error> {
                    __bt::load(deserializer)
                }
            }

            #cfg
            impl __bt::Loadable for __State {
                #fingerprint

                fn rest(&mut self, lane: u16, place: u16) {
                    match lane { #(#rests)* _ => {} }
                }

                fn load_node<'de, __D: __bt::serde::Deserializer<'de>>(&mut self, node: u16, may_be_empty: bool, deserializer: __D) -> __bt::Result<(), __D::Error> {
                    match node { #(#arms)* _ => __bt::lacks_state(node) }
                }
            }
        }
    }

    /// A lane's value at a node, with the arguments that it captures read from their cells.
    fn loaded_variant(
        &self,
        id: NodeId,
        state: Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let captured = self
            .captured(id)
            .into_iter()
            .map(|argument| self.read_argument(&quote!(self), argument, otherwise));
        self.variant(id, &state.into_iter().chain(captured).collect::<Vec<_>>())
    }

    fn rests(&self, lane: usize) -> TokenStream {
        let (index, field, ty) = (number(lane), lane_field(lane), lane_type(lane));
        let special = match lane {
            0 => quote!(__bt::RESTARTED => #ty::Restarted,),
            _ => quote!(__bt::SUCCEEDED => #ty::Succeeded, __bt::FAILED => #ty::Failed,),
        };
        let bare = self
            .lanes
            .nodes(lane)
            .iter()
            .filter(|&&id| self.seat(id).rest == Some(Rest::Bare));
        let (places, variants): (Vec<_>, Vec<_>) = bare
            .map(|&id| (number(id), self.loaded_variant(id, None, &quote!())))
            .unzip();
        quote!(#index => self.#field = match place { #special #(#places => #variants,)* _ => #ty::Idle },)
    }

    fn loaded(&self, id: NodeId) -> Option<TokenStream> {
        let node = number(id);
        let read = |ty: TokenStream| quote_spanned!(self.setting_span(id, 0)=> <#ty as __bt::serde::Deserialize>::deserialize(deserializer)?);
        let as_saved = |ty: &TokenStream| {
            if is_f32(ty) {
                quote!(__bt::Bits)
            } else {
                ty.clone()
            }
        };
        let as_kept = |ty: &TokenStream, value: TokenStream| {
            if is_f32(ty) { quote!(#value.0) } else { value }
        };
        if let Some(ty) = self.state_type(id) {
            let state = as_kept(&ty, read(as_saved(&ty)));
            let (lane, variant) = (
                lane_field(self.seat(id).lane),
                self.loaded_variant(id, Some(state), &quote!(__bt::lacks_state(node))),
            );
            return Some(quote!(self.#lane = #variant;));
        }
        let Storage::Cell { .. } = self.seat(id).storage else {
            return None;
        };
        let cell = self.cell_in(&quote!(self), id);
        if self.keeps_an_order(id) {
            let value =
                self.cell_variant(id, [quote!(__bt::load_turns(self, #node, deserializer)?)]);
            return Some(quote!(#cell = #value;));
        }
        let (types, names) = (self.cells.types(id), self.cell_names(id));
        let saved = types.iter().map(as_saved);
        let saved = read(quote!(__bt::Option<(#(#saved,)*)>));
        let value = self.cell_variant(
            id,
            types
                .iter()
                .zip(&names)
                .map(|(ty, name)| as_kept(ty, name.to_token_stream())),
        );
        let needs_arguments = self.enclosing_call(id).map(|outer| {
            let (cell, empty) = (self.cell_in(&quote!(self), outer), self.empty_cell(outer));
            let outer = number(outer);
            quote!(__bt::Some(_) if ::core::matches!(#cell, #empty) => return __bt::lacks_state(#outer),)
        });
        Some(quote! {
            match #saved {
                #needs_arguments
                __bt::Some((#(#names,)*)) => #cell = #value,
                __bt::None if may_be_empty => {}
                __bt::None => return __bt::lacks_state(node),
            }
        })
    }

    /// The nearest call with stored arguments that leads straight to a node.
    fn enclosing_call(&self, id: NodeId) -> Option<NodeId> {
        self.tree
            .ancestors(id)
            .take_while(|&above| self.tree[above].rule() == Rule::Local)
            .find(|&call| self.seat(call).storage != Storage::None)
    }

    fn keeps_an_order(&self, id: NodeId) -> bool {
        !matches!(self.tree[id].rule(), Rule::When | Rule::Local)
    }

    fn cell_names(&self, id: NodeId) -> Vec<Ident> {
        (0..self.cells.types(id).len())
            .map(|index| format_ident!("value{index}"))
            .collect()
    }
}

/// These are saved as their bits, since JSON has no infinity.
fn is_f32(ty: &TokenStream) -> bool {
    ty.to_string() == "f32"
}
