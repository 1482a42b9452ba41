//! The leaves that can run on. Each tells a start from a resume by its lane.
//!
//! A leaf starts in a local variable and moves into its lane only if it answers Running, since
//! until then the lane may hold a rival that is still alive.

use bt_compiler::catalog::{Pace, Rule};
use bt_compiler::model::{Expression, NodeId, Value};
use bt_compiler::plan::Spot;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Generator;
use super::code::Arguments;
use super::flow::Arms;
use super::lanes::lane_type;
use crate::escapes;

impl Generator<'_> {
    pub(super) fn leaf(&self, id: NodeId, displaces: bool, arms: &Arms) -> TokenStream {
        let node = &self.tree[id];
        let stateless = |status: TokenStream| self.stateless(id, displaces, arms, &status);
        match (node.rule(), node.settings.first()) {
            (Rule::Expression, Some(&Value::Code(expression))) => stateless(self.scoped(
                &[expression],
                Arguments::Cells,
                escapes::leaf(self.rust(expression)),
            )),
            (Rule::Call, Some(Value::Text(method))) => {
                let (cx, method) = (self.cx_at(id), Ident::new(method, self.setting_span(id, 0)));
                stateless(
                    quote_spanned!(self.spans[id]=> __bt::IntoStatus::into_status((*#cx).#method())),
                )
            }
            (Rule::Builtin(Pace::Move { follows }, _), _) => {
                self.walk(id, follows, displaces, arms)
            }
            (Rule::Builtin(..), _) => stateless(self.builtin(id)),
            (Rule::Wait, _) => self.wait(id, displaces, arms),
            (Rule::Task, _) if self.code(id, "with").is_some() => {
                self.task_with(id, displaces, arms)
            }
            (Rule::Task, Some(&Value::Code(value))) => self.task(id, value, displaces, arms),
            (Rule::Slot, _) => self.slot(id, displaces, arms),
            (Rule::Latent, Some(&Value::Code(begin))) => self.latent(id, begin, displaces, arms),
            _ => stateless(quote!(__bt::Failure)),
        }
    }

    pub(super) fn stateless(
        &self,
        id: NodeId,
        displaces: bool,
        arms: &Arms,
        status: &TokenStream,
    ) -> TokenStream {
        // The braces end the leaf's temporaries, which may borrow what the arms need.
        arms.after(&quote!(), &self.park(id, displaces, None))
            .switch(&quote!({ #status }))
    }

    /// Moves a node's lane to it, having aborted the rival that may be there.
    pub(super) fn park(
        &self,
        id: NodeId,
        displaces: bool,
        state: Option<TokenStream>,
    ) -> TokenStream {
        let may_be_there = state.is_none();
        let captured = self.captured(id).into_iter();
        let captured = captured.map(|argument| {
            self.read_argument(&self.own_state(), argument, &quote!(__bt::Failure))
        });
        let (lane, variant) = (
            self.lane_of(id),
            self.variant(id, &state.into_iter().chain(captured).collect::<Vec<_>>()),
        );
        if !displaces {
            return quote!(#lane = #variant;);
        }
        let abort = self.abort_lane(self.seat(id).lane, id);
        if may_be_there {
            let resumed = self.rests_at(id);
            quote!(if !#resumed { #abort #lane = #variant; })
        } else {
            quote!(#abort #lane = #variant;)
        }
    }

    fn leave(&self, id: NodeId) -> TokenStream {
        self.move_lane(self.seat(id).lane, Spot::Idle)
    }

    fn wait(&self, id: NodeId, displaces: bool, arms: &Arms) -> TokenStream {
        let (
            Arms {
                success, running, ..
            },
            dt,
        ) = (arms, &self.input.tick.dt);
        let mut seconds = self.setting(id, "seconds");
        if self.tree[id].draws_its_time() {
            let (up_to, cx) = (self.setting(id, "up_to"), self.cx_at(id));
            seconds = quote_spanned!(self.spans[id]=> __bt::wait_time(#seconds, #up_to, #cx));
        }
        let (lane, waiting) = (self.lane_of(id), self.pattern(id, quote!(left)));
        let park = self.park(id, displaces, Some(quote!(left)));
        quote! {
            if let #waiting = &mut #lane {
                *left -= #dt;
                if *left <= 0.0 { #success } else { #running }
            } else {
                let left = #seconds - #dt;
                if left <= 0.0 { #success } else { #park #running }
            }
        }
    }

    fn task(&self, id: NodeId, value: Expression, displaces: bool, arms: &Arms) -> TokenStream {
        let (cx, dt, span) = (
            self.cx_at(id),
            &self.input.tick.dt,
            self.setting_span(id, 0),
        );
        let (lane, running) = (self.lane_of(id), self.pattern(id, quote!(task)));
        // As a call of the trait's method, a type that is no task gets the error that `abort` gives it.
        let tick = quote_spanned!(span=> __bt::Task::tick(task, #cx, #dt));
        let resume = arms
            .after(&self.leave(id), &quote!())
            .switch(&quote_spanned!(span=> __bt::end_if_finished(#tick, task, #cx)));
        let park = self.park(id, displaces, Some(quote!(task)));
        let begin = arms
            .after(&quote!(), &park)
            .switch(&quote_spanned!(span=> __bt::begin(&mut task, #cx, #dt)));
        let failure = &arms.failure;
        let start = match self.maybe_fallible(value, &self.details[id].value_type.to_token_stream())
        {
            (option, true) => {
                quote!(match #option { __bt::Some(mut task) => { #begin } __bt::None => { #failure } })
            }
            (value, false) => quote!(let mut task = #value; #begin),
        };
        quote!(if let #running = &mut #lane { #resume } else { #start })
    }

    /// `with` may borrow all of `self`, so the task leaves its lane while it is ticked.
    fn task_with(&self, id: NodeId, displaces: bool, arms: &Arms) -> TokenStream {
        let (task, failure) = (quote!(task), &arms.failure);
        let (acquire, dt) = (self.acquire(id), &self.input.tick.dt);
        let tick = self.hook(id, "tick", &task, &quote!(#dt), Arguments::Cells);
        let end = self.hook(id, "end", &task, &quote!(false), Arguments::Cells);
        let switch = arms
            .after(&quote!(#end;), &self.park(id, displaces, Some(task)))
            .switch(&quote!(status));
        quote! {
            match #acquire {
                __bt::Some(mut task) => { let status = #tick; #switch }
                __bt::None => { #failure }
            }
        }
    }

    fn slot(&self, id: NodeId, displaces: bool, arms: &Arms) -> TokenStream {
        let field = self
            .code(id, "field")
            .map(|field| self.rust(field))
            .to_token_stream();
        let hook = |name, rest: TokenStream| self.hook(id, name, &field, &rest, Arguments::Cells);
        let dt = &self.input.tick.dt;
        let (start, tick, end) = (
            hook("start", quote!()),
            hook("tick", quote!(#dt)),
            hook("end", quote!(false)),
        );
        let (resumed, leave) = (self.rests_at(id), self.leave(id));
        let switch = arms
            .after(
                &quote!(#end; if resumed { #leave }),
                &self.park(id, displaces, None),
            )
            .switch(&quote!(status));
        quote!({
            let resumed = #resumed;
            if !resumed { #start; }
            let status = #tick;
            #switch
        })
    }

    /// A task's or decorator's value as an `Option`: taken from its lane, or built and started.
    pub(super) fn acquire(&self, id: NodeId) -> TokenStream {
        let ty = self.details[id].value_type.to_token_stream();
        let value = self
            .code(id, "value")
            .map(|value| self.optional(value, &ty));
        let start = self.hook(id, "start", &quote!(value), &quote!(), Arguments::Cells);
        let (lane, idle) = (self.lane_of(id), lane_type(self.seat(id).lane));
        let (resumed, running) = (self.rests_at(id), self.pattern(id, quote!(value)));
        quote! {
            match if #resumed { __bt::replace(&mut #lane, #idle::Idle) } else { #idle::Idle } {
                #running => __bt::Some(value),
                _ => match #value {
                    __bt::Some(mut value) => { #start; __bt::Some(value) }
                    __bt::None => __bt::None,
                },
            }
        }
    }

    /// Calls a method of `Task` or `Decorator` on a place, with the node's `with` or the context.
    pub(super) fn hook(
        &self,
        id: NodeId,
        method: &str,
        on: &TokenStream,
        rest: &TokenStream,
        from: Arguments,
    ) -> TokenStream {
        let span = self.setting_span(id, 0);
        let owner = Ident::new(
            if self.tree[id].rule() == Rule::Decorate {
                "Decorator"
            } else {
                "Task"
            },
            span,
        );
        let method = Ident::new(method, span);
        let context = match self.code(id, "with").map(|with| self.rust(with)) {
            Some(with) => quote_spanned!(span=> &mut (#with)),
            None => self.cx_at(id).into_token_stream(),
        };
        self.scoped(
            &self.abort_code(id),
            from,
            quote_spanned!(span=> __bt::#owner::#method(&mut (#on), #context, #rest)),
        )
    }

    fn latent(&self, id: NodeId, begin: Expression, displaces: bool, arms: &Arms) -> TokenStream {
        let (lane, waiting) = (self.lane_of(id), self.pattern(id, quote!(latent)));
        let resume = arms.switch(&quote!(latent.status()));
        let begins = self.for_effect(begin, Arguments::Cells);
        let (
            Arms {
                failure, running, ..
            },
            park,
        ) = (arms, self.park(id, displaces, Some(quote!(latent))));
        quote! {
            if let #waiting = #lane {
                #resume
            } else {
                let latent = __bt::Latent::begin();
                let ticket = latent.ticket();
                if #begins { #park #running } else { #failure }
            }
        }
    }
}
