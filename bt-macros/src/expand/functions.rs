//! `tick` and `abort`, the functions behind them, and the traits that call them.

use bt_compiler::plan::{Function, Mode, Plan, Routine};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::flavor::Flavor;
use super::headers::Headers;
use super::names::lane_type;
use super::steps::Emitter;
use crate::input::Derive;

/// Emits one flavor of a plan's functions. Those that hold the user's Rust begin with `checks`.
pub fn methods(
    plan: &Plan<'_>,
    emitter: Emitter<'_>,
    headers: &Headers<'_>,
    checks: &TokenStream,
) -> TokenStream {
    let functions = plan.functions(emitter.flavor.mode);
    let has_shortcut = (functions.iter()).any(|function| function.routine == Routine::TickNodes);
    let write = |function: &Function| {
        let signature = signature(function.routine, has_shortcut, plan, emitter, headers);
        let only_moves = matches!(
            function.routine,
            Routine::Rest(_) | Routine::Abort(_) | Routine::Stop
        );
        let (checks, mut emitter) = ((!only_moves).then_some(checks), emitter);
        emitter.typed_leaves = &function.typed_leaves;
        let steps = emitter.body(&function.steps);
        let observed = observed(function.routine, emitter);
        quote!(#signature { #checks #observed #steps })
    };
    headers.inherent_impl(&functions.iter().map(write).collect())
}

/// Begins `tick` and `abort` of a tree that bt-explore can take, which are then traced for it.
fn observed(routine: Routine, emitter: Emitter<'_>) -> Option<TokenStream> {
    let (input, flavor) = (emitter.input, emitter.flavor);
    let is_public = matches!(routine, Routine::Tick(0) | Routine::Stop)
        && flavor.mode == Mode::Plain
        && flavor.build.is_none();
    let (this, lent) = (input.tick.this, input.tick.lent().map(|(name, _)| name));
    let dt = (routine == Routine::Tick(0)).then(|| input.tick.dt.to_token_stream());
    (is_public && input.features.trace && input.has_serde(&[Derive::Serialize]))
        .then(|| to_observer(&quote!(#this), &quote!(#(#lent),*), dt, &quote!(__bt::None)))
}

/// Hands a tick, or without a `dt` an abort, to the thread's observer if it has one.
fn to_observer(
    this: &TokenStream,
    lent: &TokenStream,
    dt: Option<TokenStream>,
    listener: &TokenStream,
) -> TokenStream {
    let observe = |dt: TokenStream, act: TokenStream| quote!(__bt::observe(__observer, #this, #dt, #listener, &mut |__tree, mut __heard| #act));
    let then = match dt {
        Some(dt) => {
            let tick = quote!(Self::__tick_traced(__tree, #lent, #dt, &mut __heard));
            let observe = observe(quote!(__bt::Some(#dt)), tick);
            quote!(return #observe;)
        }
        None => {
            let abort = quote!({ Self::__abort_traced(__tree, #lent, __bt::IDLE, &mut __heard); __bt::Failure });
            let observe = observe(quote!(__bt::None), abort);
            quote!(let _ = #observe; return;)
        }
    };
    quote!(#[allow(clippy::collapsible_if)] if __bt::CAN_OBSERVE { if let __bt::Some(__observer) = __bt::observer() { #then } })
}

fn signature(
    routine: Routine,
    has_shortcut: bool,
    plan: &Plan<'_>,
    emitter: Emitter<'_>,
    headers: &Headers<'_>,
) -> TokenStream {
    let (tick, flavor) = (&emitter.input.tick, emitter.flavor);
    let name = flavor.name(routine);
    let is_traced = flavor.mode == Mode::Traced;
    let dt = &tick.dt;
    let cause = is_traced.then(|| quote!(__cause: __bt::u16,));
    let status = quote!(-> __bt::Status);
    let (own, returns) = match routine {
        Routine::Tick(0) if flavor.build.is_none() => (quote!(#dt: __bt::f32,), status),
        Routine::Tick(_) | Routine::TickNodes | Routine::Recheck => {
            (quote!(#[allow(unused_variables)] #dt: __bt::f32,), status)
        }
        Routine::SetPaused(_) => (quote!(__pauses: __bt::bool,), status),
        Routine::Shields
        | Routine::Offer
        | Routine::QuietFor
        | Routine::Forecast
        | Routine::Sleep => {
            unreachable!("they take no context")
        }
        Routine::Stop | Routine::Abort(_) => (quote!(#cause), quote!()),
        Routine::EndLost => (quote!(), quote!()),
        Routine::AbortChunk(lane, chunk) => {
            let ty = lane_type(lane, Some(chunk));
            (quote!(__chunk: #ty,), quote!())
        }
        Routine::Rest(lane) | Routine::Preempt(lane) => {
            let ty = lane_type(lane, None);
            let cause = cause.filter(|_| routine == Routine::Preempt(lane));
            (quote!(__place: #ty, #cause), status)
        }
    };
    let head = match routine {
        Routine::Tick(0) if !is_traced => {
            let attributes = &tick.attributes;
            let lacks = |name: &str| {
                !attributes
                    .iter()
                    .any(|attribute| attribute.path().is_ident(name))
            };
            let doc = lacks("doc").then(|| quote!(#[doc = " Runs the tree for one tick of `dt` seconds. A tree that has finished starts again."]));
            let inline = lacks("inline").then(|| {
                if has_shortcut || plan.inlines_tick() {
                    inline_when_optimized()
                } else {
                    quote!(#[inline])
                }
            });
            quote!(#doc #inline #(#attributes)* pub)
        }
        Routine::Stop if !is_traced => quote! {
            /// Ends whatever is running, as aborted. The next tick starts at the top.
            #[inline]
            pub
        },
        Routine::Tick(part) if plan.keeps_apart(part) => quote!(#[inline(never)]),
        Routine::TickNodes => quote!(#[inline]),
        Routine::Preempt(0) | Routine::EndLost if !is_traced && plan.inlines_abort() => {
            inline_when_optimized()
        }
        Routine::Preempt(0) | Routine::EndLost if !is_traced => quote!(#[inline]),
        Routine::Rest(_) | Routine::Abort(_) if !is_traced => inline_when_optimized(),
        _ => quote!(),
    };
    let listener = is_traced
        .then(listener_type)
        .map(|ty| quote!(__listener: &mut #ty,));
    let kind = kind_parameter(flavor);
    let parameters = quote!(#own #kind #listener);
    headers.of_method(&quote!(#head fn #name), &parameters, &returns)
}

fn kind_parameter(flavor: Flavor) -> Option<TokenStream> {
    (flavor.build).map(|_| quote!(__kind: &mut __bt::KindUse<'_, __State, __Body>,))
}

/// Unoptimized, each copy would take stack of its own.
fn inline_when_optimized() -> TokenStream {
    quote! {
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
    }
}

/// The function that hands on messages: a method of `Compiled`, or else of the struct for a kind.
pub fn offer(plan: &Plan<'_>, emitter: Emitter<'_>, head: &TokenStream) -> Option<TokenStream> {
    let this = emitter.input.tick.this;
    let steps = emitter.body(&plan.offer()?.steps);
    let kind = kind_parameter(emitter.flavor);
    Some(quote! {
        #[allow(unused_parens)]
        #[inline(always)]
        #head(&mut #this, __message: __bt::Message<'_>, #kind) -> __bt::bool {
            #steps
        }
    })
}

pub fn sealed_impl(plan: &Plan<'_>, emitter: Emitter<'_>, headers: &Headers<'_>) -> TokenStream {
    let (header, this) = (
        headers.of_impl(&quote!(__bt::Sealed for)),
        emitter.input.tick.this,
    );
    let knows_parts = headers.of_impl(&quote!(__bt::KnowsParts for));
    let shields = plan
        .shields()
        .map(|function| shields(plan, &function, emitter));
    let is_shielded = shields.as_ref().map(|_| {
        quote! {
            #[inline]
            fn __is_shielded(&self) -> __bt::bool { self.__shields(0, __bt::IDLE) }
        }
    });
    let shields = shields.map(|function| headers.inherent_impl(&function));
    let sleep = plan.sleep().map(|functions| {
        let [quiet_for, sleep] = functions.map(|function| emitter.body(&function.steps));
        quote! {
            #[inline]
            fn __quiet_for(&#this, __under_way: __bt::Option<__bt::MoveToken>) -> __bt::f64 {
                #quiet_for
            }

            #[inline]
            fn __sleep(&mut #this, __seconds: __bt::f64) {
                #sleep
            }
        }
    });
    quote! {
        #[allow(deprecated, unreachable_patterns, unused_parens)]
        #header {
            #[inline]
            fn __as_dyn(&self) -> &dyn __bt::DynTree { self }

            #[inline]
            fn __as_dyn_mut(&mut self) -> &mut dyn __bt::DynTree { self }

            #[inline]
            fn __move_clock(&mut self, __step: __bt::ClockStep) { __bt::move_clock(self, __step); }

            #[inline(always)]
            fn __pacing(&mut self) -> __bt::Option<&mut __bt::Pacing> { __bt::State::pacing(&mut self.__bt) }

            #sleep
            #is_shielded
        }

        #shields

        #knows_parts {
            fn knows_part(__search: __bt::PartSearch<'_>) -> __bt::bool { __bt::knows_part::<Self>(__search) }
        }
    }
}

fn shields(plan: &Plan<'_>, function: &Function, emitter: Emitter<'_>) -> TokenStream {
    let (this, name) = (
        emitter.input.tick.this,
        emitter.flavor.name(function.routine),
    );
    let view = (emitter.flavor.build).map(|_| quote!(__kind: &__bt::KindView<'_, __State>));
    let (can_shield, value) = (
        emitter.flavor.can_shield(),
        emitter.expression(&plan.can_shield()),
    );
    let steps = emitter.body(&function.steps);
    quote! {
        #[allow(dead_code, deprecated)]
        const #can_shield: __bt::bool = #value;

        #[allow(deprecated, unreachable_patterns)]
        #[inline]
        fn #name(&#this, __first: __bt::u16, __end: __bt::u16, #view) -> __bt::bool { #steps }
    }
}

/// The functions of the body of a game's kind that take no context, as far as it has them.
#[cfg(any(feature = "reload", test))]
pub fn queries_of_kind(plan: &Plan<'_>, emitter: Emitter<'_>) -> Vec<(Routine, TokenStream)> {
    let this = emitter.input.tick.this;
    let write = |function: Function| {
        let (name, steps) = (
            emitter.flavor.name(function.routine),
            emitter.body(&function.steps),
        );
        let view = quote!(__kind: &__bt::KindView<'_, __State>);
        let signature = match function.routine {
            Routine::QuietFor => {
                quote!((&#this, __under_way: __bt::Option<__bt::MoveToken>, #view) -> __bt::f64)
            }
            Routine::Forecast => quote!((&#this, #view) -> __bt::Forecast),
            _ => {
                quote!((&mut #this, __seconds: __bt::f64, __kind: &mut __bt::KindUse<'_, __State, __Body>))
            }
        };
        (
            function.routine,
            quote!(#[allow(deprecated, unreachable_patterns)] fn #name #signature { #steps }),
        )
    };
    plan.sleep()
        .into_iter()
        .flatten()
        .chain(plan.forecast())
        .map(write)
        .chain(
            plan.shields()
                .map(|function| (function.routine, shields(plan, &function, emitter))),
        )
        .collect()
}

pub fn task_impl(headers: &Headers<'_>) -> TokenStream {
    let lent = headers.lent();
    // With only one `impl`, rustc would call a missing `with` mismatched types, and not show `Task`'s hint.
    let decoy = headers.takes_a_tuple().then(|| {
        let header = headers.of_impl(&quote!(__bt::Task<__bt::NoContext> for));
        quote! {
            #[doc(hidden)]
            #[diagnostic::do_not_recommend]
            #header {
                fn tick(&mut self, __cx: &mut __bt::NoContext, _: __bt::f32) -> __bt::Status { match *__cx {} }
            }
        }
    });
    let real = headers.context_impl(&quote!(Task), |context| {
        quote! {
            #[inline(always)]
            fn tick(&mut self, __cx: &mut #context, __dt: __bt::f32) -> __bt::Status {
                Self::tick(self, #lent, __dt)
            }

            #[inline]
            fn end(&mut self, __cx: &mut #context, _: __bt::bool) {
                Self::abort(self, #lent);
            }

            fn pause(&mut self, __cx: &mut #context) {
                let _ = Self::__set_paused0(self, #lent, true);
            }

            fn resume(&mut self, __cx: &mut #context) {
                let _ = Self::__set_paused0(self, #lent, false);
            }

            __bt::nest!(#context);
        }
    });
    quote!(#real #decoy)
}

pub fn trace_impl(headers: &Headers<'_>, flavor: Flavor) -> TokenStream {
    let [tick, abort] = [Routine::Tick(0), Routine::Stop].map(|routine| flavor.name(routine));
    let (lent, listener) = (headers.lent(), listener_type());
    let [observed_tick, observed_abort] = [Some(quote!(__dt)), None].map(|dt| {
        let own = quote!(__bt::Some(&mut __listener));
        (headers.derives_serialize()).then(|| to_observer(&quote!(self), &lent, dt, &own))
    });
    headers.context_impl(&quote!(Trace), |context| {
        quote! {
            fn tick_traced(&mut self, __cx: &mut #context, __dt: __bt::f32, mut __listener: #listener) -> __bt::Status {
                #observed_tick
                Self::#tick(self, #lent, __dt, &mut __listener)
            }

            fn abort_traced(&mut self, __cx: &mut #context, mut __listener: #listener) {
                #observed_abort
                Self::#abort(self, #lent, __bt::IDLE, &mut __listener);
            }
        }
    })
}

fn listener_type() -> TokenStream {
    quote!(impl ::core::ops::FnMut(__bt::NodePath<'_>, __bt::TraceEvent))
}
