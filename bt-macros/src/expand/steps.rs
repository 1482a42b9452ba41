//! The actions, tests and answers of composites and decorators as Rust.

use bt_compiler::catalog::{Rule, SettingType};
use bt_compiler::model::{NodeId, Value};
use bt_compiler::plan::{Action, Answer, Claims, Spot, Status, Storage, Test};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::cells::{cell_field, cell_type};
use super::code::Arguments;
use super::flow::status;
use super::lanes::lane_type;
use super::{Generator, number};

impl Generator<'_> {
    /// The variables that a node keeps during one tick. Jumps land in the middle of a node, so they
    /// are declared at the top of its function.
    pub(super) fn variables(&self, id: NodeId) -> TokenStream {
        let mut variables = TokenStream::new();
        if !self.seat(id).contested.is_empty() {
            let aside = aside(id);
            variables.extend(quote!(let mut #aside = __bt::None;));
        }
        if self.tree[id].rule() == Rule::Decorate {
            let (decorator, noted) = (decorator(id), noted(id));
            variables.extend(quote!(let mut #decorator; let mut #noted = __bt::Running;));
        }
        variables
    }

    pub(super) fn action(&self, action: &Action) -> TokenStream {
        match *action {
            Action::Move(lane, spot) => self.move_lane(lane, spot),
            Action::Park(id, displaces) => {
                let state = (self.tree[id].rule() == Rule::Decorate)
                    .then(|| decorator(id).into_token_stream());
                self.park(id, displaces, state)
            }
            Action::Leave(id) => {
                let (there, leave) = (
                    self.rests_at(id),
                    self.move_lane(self.seat(id).lane, Spot::Idle),
                );
                quote!(if #there { #leave })
            }
            Action::Abort(lane, cause) => self.abort_lane(lane, cause),
            Action::AbortAmong(ref places, cause) => {
                let (there, abort) = (
                    self.rests_among(places),
                    self.abort_lane(places.lane, cause),
                );
                quote!(if #there { #abort })
            }
            Action::SetAside(id) => self.set_aside(id),
            Action::PutBack(id) => self.put_back(id),
            Action::AbortAside(id) => self.abort_aside(id),
            Action::Reset(id) => self.reset(id),
            Action::CoolDown(id) => {
                let (seconds, deadline, state) = (
                    self.setting(id, "seconds"),
                    self.storage(id),
                    self.own_state(),
                );
                quote!(#deadline = #state.clock.plus(#seconds);)
            }
            Action::Remember(id, result) => {
                let (once, result) = (self.storage(id), status(result));
                quote!(#once.0 = #result;)
            }
            Action::Serve(id) => self.serve(id),
            Action::Order(id) => self.order(id),
            Action::Note(id, answer) => {
                let (noted, answer) = (noted(id), status(answer));
                quote!(#noted = #answer;)
            }
            Action::Review(id) => {
                let noted = noted(id);
                let after = self.hook(
                    id,
                    "after",
                    &decorator(id).into_token_stream(),
                    &quote!(#noted),
                    Arguments::Cells,
                );
                quote!(#noted = #after;)
            }
            Action::End(id) => {
                let (decorator, end) = (
                    decorator(id),
                    self.hook(id, "end", &quote!(ended), &quote!(false), Arguments::Cells),
                );
                quote!({ let mut ended = #decorator; #end; })
            }
            Action::Report(id, event) => {
                let (id, event) = (
                    number(id),
                    match event {
                        Status::Running => quote!(Started),
                        Status::Success => quote!(Succeeded),
                        Status::Failure => quote!(Failed),
                    },
                );
                quote!(listener(&__NODES[#id], __bt::TraceEvent::#event);)
            }
        }
    }

    pub(super) fn test(&self, test: &Test) -> TokenStream {
        let dt = &self.input.tick.dt;
        match *test {
            Test::Leaf(id) => self.builtin(id),
            Test::At(ref places) => self.rests_among(places),
            Test::Finished(lane) => {
                let (lane, ty) = (self.lane(lane), lane_type(lane));
                quote!(::core::matches!(#lane, #ty::Succeeded | #ty::Failed))
            }
            Test::CoolingDown(id) => {
                let (state, deadline) = (self.own_state(), self.storage(id));
                quote!(#state.clock.is_before(#deadline))
            }
            Test::TimesOut(id) => {
                let (seconds, elapsed) = (self.setting(id, "seconds"), self.storage(id));
                quote!(__bt::times_out(#seconds, &mut #elapsed, #dt))
            }
            Test::CountsLast(id) => {
                let (times, count) = (self.setting(id, "times"), self.storage(id));
                quote!(__bt::count_run(#times, &mut #count))
            }
            Test::Binds(id) => self.binds(id),
            Test::Holds(id) => self.holds(id),
            Test::Changed(id) => self.changed(id),
            Test::Flag(id, name) => self.setting(id, name),
            Test::Is(lane, spot) => {
                let (place, spot) = (self.lane(lane), self.spot(lane, spot));
                quote!(::core::matches!(#place, #spot))
            }
            Test::Turns(id) => {
                let (cell, seen) = (
                    self.cell_of(id),
                    self.cell_variant(id, [quote!(held), quote!(..)]),
                );
                let (holds, restart) = (self.holds(id), self.setting(id, "restart"));
                quote!(match #cell { #seen => (#holds) && (!held || #restart), _ => false })
            }
            Test::Overrules(id) => {
                let before = self.hook(
                    id,
                    "before",
                    &decorator(id).into_token_stream(),
                    &quote!(#dt),
                    Arguments::Cells,
                );
                let noted = noted(id);
                quote!(match { #before } { __bt::Some(answer) => { #noted = answer; true } __bt::None => false })
            }
            Test::RunsOn(id) => {
                let noted = noted(id);
                quote!(::core::matches!(#noted, __bt::Running))
            }
            Test::Acquires(_) => unreachable!("it assigns a variable, so it is a statement"),
        }
    }

    pub(super) fn answer(&self, answer: Answer) -> TokenStream {
        match answer {
            Answer::Part(part) => self.call_part(part),
            Answer::Remembered(id) => {
                let once = self.storage(id);
                quote!(#once.0)
            }
            Answer::Noted(id) => noted(id).into_token_stream(),
            Answer::Leaf(..) => unreachable!("a leaf parks itself, so it is a statement"),
        }
    }

    pub(super) fn acquire_decorator(&self, id: NodeId, otherwise: &TokenStream) -> TokenStream {
        let (decorator, acquire) = (decorator(id), self.acquire(id));
        quote!(match #acquire { __bt::Some(value) => #decorator = value, __bt::None => { #otherwise } })
    }

    fn reset(&self, id: NodeId) -> TokenStream {
        let (place, value) = match self.seat(id).storage {
            Storage::Cell { .. } => (self.cell_of(id), self.empty_cell(id)),
            Storage::Timer(_) => (self.storage(id), quote!(0.0)),
            _ => (self.storage(id), quote!(0)),
        };
        quote!(#place = #value;)
    }

    fn serve(&self, id: NodeId) -> TokenStream {
        let (timer, dt) = (self.storage(id), &self.input.tick.dt);
        let run = self
            .code(id, "run")
            .map(|run| self.for_effect(run, Arguments::Cells));
        let mut rest = self.setting(id, "every");
        if self.tree[id].draws_its_time() {
            let (deviation, cx) = (self.setting(id, "deviation"), self.cx_at(id));
            rest = quote_spanned!(self.spans[id]=> __bt::service_time(#rest, #deviation, #cx));
        }
        quote! {
            if __bt::runs_down(&mut #timer, #dt) {
                let _ = #run;
                #timer = #rest;
            }
        }
    }

    fn order(&self, id: NodeId) -> TokenStream {
        let (node, cx, span) = (&self.tree[id], self.cx_at(id), self.spans[id]);
        let scores = node
            .children
            .iter()
            .filter_map(|&child| self.tree[child].score.as_ref());
        let scores = scores.map(|score| self.value(score, SettingType::Number));
        let turns = match node.rule() {
            Rule::WeightedSelector => {
                quote_spanned!(span=> __bt::Turns::weighted([#(#scores),*], #cx))
            }
            Rule::UtilitySelector => quote!(__bt::Turns::by_score([#(#scores),*])),
            _ => quote_spanned!(span=> __bt::Turns::shuffled(#cx)),
        };
        let (cell, value) = (self.cell_of(id), self.cell_variant(id, [turns]));
        quote!(#cell = #value;)
    }

    fn binds(&self, id: NodeId) -> TokenStream {
        let arguments = self.tree[id].settings.iter().enumerate().filter_map(|(index, value)| {
            let Value::Code(expression) = *value else { return None };
            let value = match self.maybe_fallible(expression, &self.argument_type((id, index)).to_token_stream()) {
                (option, true) => quote!(match #option { __bt::Some(value) => value, __bt::None => break 'arguments false }),
                (value, false) => value,
            };
            Some(quote_spanned!(self.setting_span(id, index)=> __bt::argument(#value)))
        });
        let (cell, value) = (self.cell_of(id), self.cell_variant(id, arguments));
        quote!(('arguments: { #cell = #value; true }))
    }

    /// Evaluates a `when`'s condition, and remembers it and the watched fields if it will recheck them.
    fn holds(&self, id: NodeId) -> TokenStream {
        let condition = self.code(id, "condition").map(|condition| {
            match self.maybe_fallible(condition, &quote!(bool)) {
                (option, true) => quote!((#option).unwrap_or(false)),
                (value, false) => value,
            }
        });
        if self.seat(id).storage == Storage::None {
            return condition.into_token_stream();
        }
        let this = self.input.tick.this;
        let copies = self.details[id].watched.iter().map(|(field, _)| {
            quote_spanned!(self.setting_span(id, 2)=> ::core::clone::Clone::clone(&#this.#field))
        });
        let (cell, seen) = (
            self.cell_of(id),
            self.cell_variant(id, std::iter::once(quote!(holds)).chain(copies)),
        );
        quote!({ let holds = #condition; #cell = #seen; holds })
    }

    fn changed(&self, id: NodeId) -> TokenStream {
        let (watched, this) = (&self.details[id].watched, self.input.tick.this);
        let seen: Vec<_> = (0..watched.len())
            .map(|index| format_ident!("seen{index}"))
            .collect();
        let span = self.setting_span(id, 2);
        let this = Ident::new("self", this.span.located_at(span));
        let differences = watched
            .iter()
            .zip(&seen)
            .map(|((field, _), seen)| quote_spanned!(span=> *#seen != #this.#field));
        let (cell, pattern) = (
            self.cell_of(id),
            self.cell_variant(id, [quote!(_), quote!(#(#seen),*)]),
        );
        quote!(match &#cell { #[allow(clippy::float_cmp)] #pattern => #(#differences)||*, _ => false })
    }

    /// Each contested place, and what to leave there while its content is set aside.
    fn contested(&self, id: NodeId) -> Vec<(TokenStream, TokenStream)> {
        let (
            Claims {
                lanes,
                timers,
                counts,
                cells,
            },
            state,
        ) = (self.seat(id).contested.clone(), self.own_state());
        let lanes = lanes
            .map(|lane| (self.lane(lane), lane_type(lane)))
            .map(|(place, ty)| (place, quote!(#ty::Idle)));
        let timers = timers
            .map(number)
            .map(|timer| (quote!(#state.timers[#timer]), quote!(0.0)));
        let counts = counts
            .map(number)
            .map(|count| (quote!(#state.counts[#count]), quote!(0)));
        let cells = cells
            .map(|cell| (cell_field(cell), cell_type(cell)))
            .map(|(field, ty)| (quote!(#state.#field), quote!(#ty::Empty)));
        lanes.chain(timers).chain(counts).chain(cells).collect()
    }

    fn set_aside(&self, id: NodeId) -> TokenStream {
        let (aside, (places, blanks)) = (
            aside(id),
            self.contested(id)
                .into_iter()
                .unzip::<_, _, Vec<_>, Vec<_>>(),
        );
        quote!(#aside = __bt::Some((#(__bt::replace(&mut #places, #blanks),)*));)
    }

    fn put_back(&self, id: NodeId) -> TokenStream {
        let (aside, places) = (
            aside(id),
            self.contested(id).into_iter().map(|(place, _)| place),
        );
        quote!(if let __bt::Some(rival) = #aside.take() { (#(#places,)*) = rival; })
    }

    /// The rival's lanes go back in place just long enough to be aborted.
    fn abort_aside(&self, id: NodeId) -> TokenStream {
        let lanes: Vec<_> = self
            .seat(id)
            .contested
            .lanes
            .clone()
            .map(|lane| self.lane(lane))
            .collect();
        let (aside, positions, abort) = (
            aside(id),
            (0..lanes.len()).map(number),
            self.abort_lane(self.seat(id).lane, id),
        );
        quote! {
            if let __bt::Some(rival) = #aside.take() {
                let own = (#(__bt::replace(&mut #lanes, rival.#positions),)*);
                #abort
                (#(#lanes,)*) = own;
            }
        }
    }
}

fn aside(id: NodeId) -> Ident {
    format_ident!("aside_{id}")
}

fn decorator(id: NodeId) -> Ident {
    format_ident!("decorator_{id}")
}

fn noted(id: NodeId) -> Ident {
    format_ident!("answer_{id}")
}
