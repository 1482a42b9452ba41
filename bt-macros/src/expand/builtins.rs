//! Calls of bt-core's built-in leaves, as the catalog describes them.

use bt_compiler::catalog::{Access, Memory, Pace, Rule, SettingType};
use bt_compiler::model::{NodeId, Value};
use bt_compiler::plan::{Spot, Storage};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::flow::Arms;
use super::{Generator, number};

impl Generator<'_> {
    pub(super) fn builtin(&self, id: NodeId) -> TokenStream {
        let (node, state) = (&self.tree[id], self.own_state());
        let Rule::Builtin(pace, memory) = node.rule() else {
            unreachable!("only a built-in leaf has a function")
        };
        let mut arguments = Vec::new();
        if self.takes_context(id, pace) {
            arguments.push(self.cx_at(id).into_token_stream());
        }
        if pace == Pace::Gradual {
            arguments.push(self.input.tick.dt.to_token_stream());
        }
        arguments.extend(memory.map(|memory| match memory {
            Memory::Home => quote!(&mut #state.home),
            Memory::Patrol | Memory::Ear => {
                let own = self.storage(id);
                quote!(&mut #own)
            }
        }));
        // The user's code comes first, since it may borrow what the call does.
        let mut evaluated = Vec::new();
        let settings = node.kind.settings.iter().zip(&node.settings);
        for (setting, value) in settings.filter(|(setting, _)| setting.name != "follow") {
            arguments.push(if let Value::Code(_) = value {
                let (name, value) = (
                    format_ident!("{}", setting.name),
                    self.value(value, setting.ty),
                );
                evaluated.push(quote!(let #name = #value;));
                name.into_token_stream()
            } else {
                self.constant(value, setting.ty)
            });
        }
        // rustc blames the function too for a key's type.
        let span = node
            .key_uses()
            .first()
            .map_or(self.spans[id], |&(key, _)| self.key_span(key));
        let function = Ident::new(&node.kind.name(), span);
        let call = quote_spanned!(span=> __bt::#function(#(#arguments),*));
        if evaluated.is_empty() {
            call
        } else {
            quote!({ #(#evaluated)* #call })
        }
    }

    fn takes_context(&self, id: NodeId, pace: Pace) -> bool {
        // A move's function leaves the navigating to `Move`.
        let navigates = usize::from(matches!(pace, Pace::Move { .. }));
        let node = &self.tree[id];
        node.kind.needs.len() > navigates
            || node.key_uses().iter().any(|(_, access)| access.locates())
    }

    /// The arguments for a setting that is not code.
    fn constant(&self, value: &Value, ty: SettingType) -> TokenStream {
        match (value, ty) {
            (Value::Key(key), SettingType::Key(access)) => self.key_argument(*key, access),
            (
                Value::Finding(Some((key, detail))),
                SettingType::Finding(access, _, detail_access),
            ) => {
                let both = [
                    self.key_argument(*key, access),
                    self.key_argument(*detail, detail_access),
                ];
                quote!(#(#both),*)
            }
            (Value::Finding(None), _) => quote!(&mut __bt::Value::Empty, &mut __bt::Value::Empty),
            (Value::Event(event), _) => {
                let (state, event) = (self.own_state(), number(*event));
                quote!(&mut #state.events[#event], #state.clock)
            }
            (Value::Choice(test), _) => match *test {
                "<" => quote!(__bt::Test::Less),
                "<=" => quote!(__bt::Test::LessOrEqual),
                ">" => quote!(__bt::Test::Greater),
                ">=" => quote!(__bt::Test::GreaterOrEqual),
                "==" => quote!(__bt::Test::Equal),
                _ => quote!(__bt::Test::NotEqual),
            },
            _ => self.value(value, ty),
        }
    }

    pub(super) fn key_argument(&self, key: usize, access: Access) -> TokenStream {
        let span = self.key_span(key);
        let this = Ident::new("self", self.input.tick.this.span.located_at(span));
        let field = Ident::new(&self.tree.keys[key].field, span);
        if access.writes() {
            quote_spanned!(span=> &mut #this.#field)
        } else {
            quote_spanned!(span=> #this.#field)
        }
    }

    /// A node's own element of one of the state's arrays.
    pub(super) fn storage(&self, id: NodeId) -> TokenStream {
        let (array, index) = match self.seat(id).storage {
            Storage::Timer(index) => ("timers", index),
            Storage::Count(index) => ("counts", index),
            Storage::Cooldown(index) => ("cooldowns", index),
            Storage::Once(index) => ("onces", index),
            Storage::Patrol(index) => ("patrols", index),
            Storage::Ear(index) => ("ears", index),
            Storage::None | Storage::Cell { .. } => {
                unreachable!("the plan asks only nodes that have one")
            }
        };
        let (state, array, index) = (self.own_state(), format_ident!("{array}"), number(index));
        quote!(#state.#array[#index])
    }

    /// A move.
    pub(super) fn walk(
        &self,
        id: NodeId,
        follows: bool,
        displaces: bool,
        arms: &Arms,
    ) -> TokenStream {
        let (cx, span, lane) = (self.cx_at(id), self.spans[id], self.lane_of(id));
        let follows = match self.tree[id].setting("follow") {
            Value::Absent => follows.into_token_stream(),
            _ => self.setting(id, "follow"),
        };
        let (walking, destination) = (self.pattern(id, quote!(asked)), self.builtin(id));
        let ask = quote_spanned!(span=> __bt::Move::ask(#cx, asked, destination));
        let leave = self.move_lane(self.seat(id).lane, Spot::Idle);
        let leave = quote!(if asked.is_some() { #leave });
        let next_leg = matches!(self.seat(id).storage, Storage::Patrol(_)).then(|| {
            let patrol = self.storage(id);
            quote!(#patrol.finish_leg();)
        });
        let abort_rival = displaces.then(|| {
            let abort = self.abort_lane(self.seat(id).lane, id);
            quote!(if asked.is_none() { #abort })
        });
        let park = self.park(id, false, Some(quote!(latest)));
        let status = quote_spanned!(span=> __bt::Move::status(#cx));
        let (switch, failure) = (
            arms.after(&quote!(#leave #next_leg), &quote!(#abort_rival #park))
                .switch(&status),
            &arms.failure,
        );
        quote!({
            let asked = if let #walking = #lane { __bt::Some(asked) } else { __bt::None };
            let latest = if asked.is_none() || #follows {
                let destination = #destination;
                #ask
            } else {
                asked
            };
            if let __bt::Some(latest) = latest { #switch } else { #leave #failure }
        })
    }
}
