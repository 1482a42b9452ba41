//! Where rustc's errors go.

use bt_compiler::model::{NodeId, Operation, Tree};
use bt_compiler::plan::Blame;
use proc_macro2::Span;

use crate::input::{Fragments, Input, Source};
use crate::tokens::{self, located_at};

pub struct Spans<'a> {
    fragments: &'a Fragments,
    /// A file's nodes share the path that led to them.
    nodes: Vec<Span>,
    context: Span,
    /// Each key's declared type. An undeclared key suits every node, and can only lack `Locate`.
    keys: Vec<Span>,
}

impl<'a> Spans<'a> {
    pub fn new(input: &'a Input, tree: &Tree) -> Self {
        let fragments = &input.fragments;
        let entry = match input.source {
            Source::File(_, origin) => fragments.span(origin),
            Source::Inline(_) => None,
        };
        let mut nodes: Vec<Span> = Vec::new();
        for node in tree.nodes() {
            let above = || {
                let parent = node.parent?;
                let path = match &tree[parent].operation {
                    Operation::Subtree { tree, .. } => fragments.span(tree.origin),
                    _ => None,
                };
                path.or(Some(nodes[parent]))
            };
            let span = fragments.span(node.origin).or_else(above).or(entry);
            nodes.push(located_at(span.unwrap_or(input.span)));
        }
        let context = located_at(tokens::ends(&input.tick.cx_type.elem).0);
        let declared = tree
            .keys()
            .iter()
            .map(|key| input.blackboard.field(&key.field));
        let keys = declared
            .map(|field| field.map_or(context, |field| located_at(tokens::ends(&field.ty).0)));
        Self {
            fragments,
            nodes,
            context,
            keys: keys.collect(),
        }
    }

    pub fn node(&self, id: NodeId) -> Span {
        self.nodes[id]
    }

    pub fn of(&self, blame: Blame) -> Span {
        match blame {
            Blame::Node(id, origin) => self
                .fragments
                .span(origin)
                .map_or(self.nodes[id], located_at),
            Blame::Context => self.context,
            Blame::Key(key) => self.keys[key],
        }
    }
}
