//! Writes a planned tree as Rust.
//!
//! Everything but the struct goes into one anonymous constant. Its items begin with `__`, since
//! they share a scope with the user's leaves; its variables and labels are hygienic.

mod abort;
mod blackboard;
mod builtins;
mod cells;
mod checks;
mod code;
mod flow;
mod lanes;
mod leaf_types;
mod leaves;
mod methods;
mod missing_fields;
pub mod reload;
mod save;
mod state;
mod steps;
mod table;

use bt_compiler::catalog::Rule;
use bt_compiler::model::{NodeId, Tree};
use bt_compiler::plan::{Mode, Plan, Seat};
use bt_compiler::source::Sources;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::details::Details;
use crate::escapes::located_at;
use crate::input::{Input, Source};

#[derive(Clone)]
pub struct Generator<'a> {
    input: &'a Input,
    plan: &'a Plan<'a>,
    tree: &'a Tree,
    details: &'a [Details],
    sources: &'a Sources,
    mode: Mode,
    /// Which build of a game-defined kind it writes for hot reload, if not the tree itself.
    build: Option<usize>,
    /// Where rustc's errors about each node go. A file's nodes share the path that led to them.
    spans: Vec<Span>,
    lanes: lanes::Lanes,
    cells: cells::Cells,
}

impl<'a> Generator<'a> {
    pub fn new(
        input: &'a Input,
        plan: &'a Plan<'a>,
        details: &'a [Details],
        sources: &'a Sources,
    ) -> Self {
        Self {
            input,
            plan,
            tree: plan.tree,
            details,
            sources,
            mode: Mode::Plain,
            build: None,
            spans: spans(input, plan.tree),
            lanes: lanes::Lanes::new(plan),
            cells: cells::Cells::new(input, plan, details),
        }
    }

    pub fn items(&self, bindings: Option<TokenStream>) -> TokenStream {
        let (krate, cfg) = (&self.input.krate, self.input.blackboard.cfg());
        let checks = self.checks();
        let traced = self.input.features.trace.then(|| {
            Self {
                mode: Mode::Traced,
                ..self.clone()
            }
            .traced_methods(&checks)
        });
        let items = [
            self.state(),
            self.lane_types(),
            self.cell_types(),
            self.methods(&checks),
            self.compiled(),
            self.table(),
            self.saving(),
            traced.unwrap_or_default(),
            bindings.unwrap_or_default(),
            checks.items,
        ];
        let blackboard = self.blackboard();
        quote! {
            #blackboard

            #cfg
            // The places in a long lane's inner enums are listed one by one.
            #[allow(clippy::unnested_or_patterns)]
            const _: () = {
                use #krate::__private as __bt;

                #(#items)*
            };
        }
    }

    fn seat(&self, id: NodeId) -> &'a Seat {
        &self.plan.layout.seats[id]
    }

    /// The hidden field, as the methods that hold the user's Rust reach it.
    fn own_state(&self) -> TokenStream {
        let this = self.input.tick.this;
        match self.build {
            Some(_) => quote!(kind_use.state),
            None => quote!(#this.__bt),
        }
    }

    /// The context, placed where a trait or method that it lacks for a node is to be reported.
    fn cx_at(&self, id: NodeId) -> Ident {
        self.cx_located_at(match self.tree[id].rule() {
            Rule::Task | Rule::Slot | Rule::Decorate | Rule::Call => self.spans[id],
            _ => self.context_span(),
        })
    }

    fn cx_located_at(&self, span: Span) -> Ident {
        let mut cx = self.input.tick.cx.clone();
        cx.set_span(cx.span().located_at(span));
        cx
    }

    /// Where a node's setting was written or, failing that, the node.
    fn setting_span(&self, id: NodeId, index: usize) -> Span {
        let origin = self.tree[id].written.origins.get(index).copied().flatten();
        origin
            .and_then(|origin| self.input.fragments.span(origin))
            .map_or(self.spans[id], located_at)
    }
}

fn spans(input: &Input, tree: &Tree) -> Vec<Span> {
    let entry = match input.source {
        Source::File(_, origin) => input.fragments.span(origin),
        Source::Inline(_) => None,
    };
    let mut spans: Vec<Span> = Vec::with_capacity(tree.nodes.len());
    for node in &tree.nodes {
        let parent = node.parent.map(|parent| &tree[parent]);
        let path = parent
            .filter(|parent| parent.rule() == Rule::Subtree)
            .and_then(|parent| parent.written.origins[0]);
        let written = [Some(node.origin), path]
            .into_iter()
            .find_map(|origin| input.fragments.span(origin?));
        let inherited = node.parent.map(|parent| spans[parent]);
        spans.push(located_at(
            written.or(inherited).or(entry).unwrap_or(input.span),
        ));
    }
    spans
}

/// An index or an id, whose type is left to inference.
fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}
