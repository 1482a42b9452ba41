//! One function for each lane, which aborts whatever the lane holds and leaves it idle.

use bt_compiler::catalog::Rule;
use bt_compiler::model::NodeId;
use bt_compiler::plan::{Mode, Spot, aborts_visibly};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::checks::Checks;
use super::code::{Arguments, captured_name};
use super::lanes::{chunk_type, chunk_variant, lane_type};
use super::{Generator, number};

/// The largest tree whose `abort` is copied to every place that calls it: its nodes, and those of
/// them that have something to abort.
const SMALL_TREE: usize = 64;
const FEW_ABORTS: usize = 8;

impl Generator<'_> {
    /// The statement that aborts a lane on behalf of a node.
    pub(super) fn abort_lane(&self, lane: usize, cause: NodeId) -> TokenStream {
        if !self.has_abort_function(lane) {
            return self.move_lane(lane, Spot::Idle);
        }
        let (this, cx, name) = (
            self.input.tick.this,
            &self.input.tick.cx,
            self.abort_name(lane),
        );
        let cause = number(cause);
        let listener = self.tracing_arguments();
        let tracing = (self.mode == Mode::Traced).then(|| quote!(#listener, #cause));
        quote!(Self::#name(#this, #cx, #tracing);)
    }

    /// One call left in `tick` makes the caller keep the whole context in memory, which costs a
    /// small tree a fifth more time. LLVM leaves one or not by chance.
    pub(super) fn abort_inlining(&self) -> TokenStream {
        let nodes = &self.tree.nodes;
        let aborts = nodes.iter().filter(|node| aborts_visibly(node)).count();
        if nodes.len() > SMALL_TREE || aborts > FEW_ABORTS {
            return quote!(#[inline]);
        }
        // Unoptimized, each copy would take stack of its own.
        quote! {
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
        }
    }

    fn has_abort_function(&self, lane: usize) -> bool {
        self.mode == Mode::Traced
            || self
                .lanes
                .nodes(lane)
                .iter()
                .any(|&id| aborts_visibly(&self.tree[id]))
    }

    pub(super) fn abort_name(&self, lane: usize) -> Ident {
        match (self.mode, lane) {
            (Mode::Plain, 0) => format_ident!("abort"),
            (Mode::Plain, _) => format_ident!("__abort_lane{lane}"),
            (Mode::Traced, _) => self.own_name(&format!("abort_lane{lane}_traced")),
        }
    }

    pub(super) fn abort_functions(&self, checks: &Checks) -> TokenStream {
        let lanes = self
            .lanes
            .indices()
            .filter(|&lane| lane == 0 || self.has_abort_function(lane));
        lanes
            .map(|lane| self.abort_function(lane, checks))
            .collect()
    }

    fn abort_function(&self, lane: usize, checks: &Checks) -> TokenStream {
        let (this, cx, name) = (
            self.input.tick.this,
            &self.input.tick.cx,
            self.abort_name(lane),
        );
        let listener = (self.mode == Mode::Traced).then(|| self.tracing_arguments());
        let chunks = self.lanes.chunks(lane);
        let mut arms = if chunks.is_empty() {
            self.abort_arms(self.lanes.nodes(lane))
        } else {
            Vec::new()
        };
        let mut functions = TokenStream::new();
        for (chunk, nodes) in chunks.into_iter().enumerate() {
            let (name, inner_arms) = (format_ident!("{name}_chunk{chunk}"), self.abort_arms(nodes));
            let name = format_ident!("__{}", name.to_string().trim_start_matches('_'));
            let (ty, variant, inner) = (
                lane_type(lane),
                chunk_variant(chunk),
                chunk_type(lane, chunk),
            );
            arms.push(quote!(#ty::#variant(inner) => Self::#name(#this, #cx, inner, #listener),));
            let body = self.abort_body(&quote!(inner), &inner_arms, checks);
            functions.extend(self.private_function(
                &name,
                &quote!(inner: #inner,),
                &quote!(),
                &body,
            ));
        }
        let (place, ty) = (self.lane(lane), lane_type(lane));
        let body = self.abort_body(
            &quote!(__bt::replace(&mut #place, #ty::Idle)),
            &arms,
            checks,
        );
        functions.extend(match (self.mode, lane) {
            (Mode::Plain, 0) => self.public_abort(&body),
            (Mode::Plain, _) => self.private_function(&name, &quote!(), &quote!(), &body),
            (Mode::Traced, _) => {
                let body = quote! {
                    let place = #place.place();
                    #body
                    __bt::report_aborts(&__NODES, place, cause, listener);
                };
                self.function(
                    &quote!(fn #name),
                    &quote!(),
                    &quote!(cause: u16),
                    &quote!(),
                    &body,
                )
            }
        });
        functions
    }

    fn abort_body(&self, held: &TokenStream, arms: &[TokenStream], checks: &Checks) -> TokenStream {
        let (dt, checks) = (&self.input.tick.dt, &checks.statement);
        quote! {
            #checks
            #[allow(unused_variables)]
            let #dt: f32 = 0.0;
            match #held { #(#arms)* _ => {} }
        }
    }

    fn abort_arms(&self, nodes: &[NodeId]) -> Vec<TokenStream> {
        let visible = |id: NodeId| aborts_visibly(&self.tree[id]);
        let plain = |id: NodeId| {
            matches!(self.tree[id].rule(), Rule::Task | Rule::Builtin(..))
                && self.abort_code(id).is_empty()
        };
        let shared = self.alike(nodes, |id| visible(id) && plain(id));
        let single = nodes
            .iter()
            .filter(|&&id| visible(id) && !plain(id))
            .map(|&id| vec![id]);
        let arms = shared.into_iter().chain(single).map(|group| {
            let patterns = group.iter().map(|&id| {
                let mutable = matches!(self.tree[id].rule(), Rule::Task | Rule::Decorate)
                    .then(|| quote!(mut));
                let captured = self
                    .captured(id)
                    .into_iter()
                    .map(|argument| captured_name(argument).into_token_stream());
                let fields: Vec<_> = self
                    .state_type(id)
                    .map(|_| quote!(#mutable state))
                    .into_iter()
                    .chain(captured)
                    .collect();
                self.inner_variant(id, &fields)
            });
            let ending = self.ending(group[0]);
            quote!(#(#patterns)|* => { #ending })
        });
        arms.collect()
    }

    /// Aborts a node, whose own state is in `state`.
    fn ending(&self, id: NodeId) -> TokenStream {
        let node = &self.tree[id];
        let children = node
            .children
            .iter()
            .map(|&child| self.abort_lane(self.seat(child).lane, id));
        let end = |on: TokenStream| self.hook(id, "end", &on, &quote!(true), Arguments::Captured);
        let own = match node.rule() {
            Rule::Task | Rule::Decorate => end(quote!(state)),
            Rule::Slot => end(self
                .code(id, "field")
                .map(|field| self.rust(field))
                .to_token_stream()),
            Rule::Builtin(..) => {
                let cx = self.cx_at(id);
                quote_spanned!(self.spans[id]=> __bt::Move::abort(state, #cx))
            }
            Rule::Latent => {
                let cancel = self
                    .code(id, "on_abort")
                    .map(|cancel| self.for_effect(cancel, Arguments::Captured));
                quote!(if let __bt::Some(ticket) = state.outstanding() { let _ = (ticket, #cancel); })
            }
            _ => TokenStream::new(),
        };
        quote!(#(#children)* #own)
    }
}
