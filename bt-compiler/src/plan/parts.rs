//! Cuts a large tree into functions. rustc slows down on long functions, and overflows its stack
//! at about 800 nested labels.

use std::ops::Range;

use super::flow::Flow;
use super::kinds::Recipe;
use crate::model::{NodeId, Tree};

/// The most weight in a tree that stays whole. A leaf weighs 1 and any other node 2, roughly their
/// labels.
const WHOLE: usize = 320;

/// The most weight in one function of a tree that is cut up.
const BUDGET: usize = 128;

/// A call weighs 1, so a lighter child than this is not worth a function.
const WORTH_A_CALL: usize = 4;

/// A tree's functions.
#[derive(Debug)]
pub struct Parts {
    /// The parts. The first holds the top node.
    pub list: Vec<Part>,
    /// Each node's children, with those that are in other functions replaced by their parts.
    pub items: Vec<Vec<Item>>,
}

/// Consecutive children of one node, in a function of their own.
#[derive(Debug)]
pub struct Part {
    /// The part holds children of this node. The first part has no owner.
    pub owner: Option<NodeId>,
    /// The children.
    pub items: Vec<Item>,
    /// The children and their descendants.
    pub span: Range<NodeId>,
    /// Whether it is a function because the tree is large.
    pub is_cut: bool,
}

/// A child, or a call that stands for some.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A node in the same function.
    Node(NodeId),
    /// An index into [`Parts::list`].
    Part(usize),
}

impl Parts {
    pub(super) fn new(tree: &Tree, recipes: &[Recipe<'_>]) -> Self {
        let count = tree.nodes().len();
        let main = Part {
            owner: None,
            items: vec![Item::Node(0)],
            span: 0..count,
            is_cut: false,
        };
        let mut parts = Self {
            list: vec![main],
            items: vec![Vec::new(); count],
        };
        let nodes = tree.nodes().iter().enumerate();
        let inner = nodes.filter(|(_, node)| !node.children.is_empty());
        let (is_cut, mut weights) = (count + inner.clone().count() > WHOLE, vec![1; count]);
        for (id, node) in inner.rev() {
            let children = node
                .children
                .iter()
                .map(|&child| (Item::Node(child), weights[child]));
            // One call can tick any run of these flows' children.
            let regroups = matches!(
                recipes[id].flow,
                Flow::InOrder(_) | Flow::Reactive(_) | Flow::Parallel(_) | Flow::Race
            );
            let mut items: Vec<_> = children.collect();
            // A branch is evaluated in several places, so it is a function.
            if node.branch().is_some() {
                items[0] = parts.add(tree, id, &items[..1], false);
            }
            if is_cut {
                items = parts.lighten(tree, id, regroups, items);
            }
            weights[id] = 2 + total(&items);
            parts.items[id] = items.into_iter().map(|(item, _)| item).collect();
        }
        parts
    }

    /// The nodes that an item stands for.
    #[must_use]
    pub fn span(&self, tree: &Tree, item: Item) -> Range<NodeId> {
        match item {
            Item::Node(id) => tree.span(id),
            Item::Part(index) => self.list[index].span.clone(),
        }
    }

    fn lighten(
        &mut self,
        tree: &Tree,
        owner: NodeId,
        regroups: bool,
        mut items: Vec<(Item, usize)>,
    ) -> Vec<(Item, usize)> {
        if total(&items) <= BUDGET {
            return items;
        }
        if !regroups {
            // Children that take turns are `match` arms, which do not nest, so any number may stay.
            return items
                .chunks(1)
                .flat_map(|run| self.cut(tree, owner, run))
                .collect();
        }
        while total(&items) > BUDGET {
            let mut rest = &items[..];
            let mut lighter = Vec::new();
            while !rest.is_empty() {
                let mut weight = 0;
                let fitting = rest.iter().take_while(|(_, own)| {
                    weight += own;
                    weight <= BUDGET
                });
                let (run, after) = rest.split_at(fitting.count().max(1));
                lighter.extend(self.cut(tree, owner, run));
                rest = after;
            }
            items = lighter;
        }
        items
    }

    fn cut(&mut self, tree: &Tree, owner: NodeId, run: &[(Item, usize)]) -> Vec<(Item, usize)> {
        if total(run) < WORTH_A_CALL {
            return run.to_vec();
        }
        vec![self.add(tree, owner, run, true)]
    }

    fn add(
        &mut self,
        tree: &Tree,
        owner: NodeId,
        run: &[(Item, usize)],
        is_cut: bool,
    ) -> (Item, usize) {
        let items: Vec<_> = run.iter().map(|(item, _)| *item).collect();
        let span = self.span(tree, items[0]).start..self.span(tree, items[items.len() - 1]).end;
        self.list.push(Part {
            owner: Some(owner),
            items,
            span,
            is_cut,
        });
        (Item::Part(self.list.len() - 1), 1)
    }
}

fn total(items: &[(Item, usize)]) -> usize {
    items.iter().map(|(_, weight)| weight).sum()
}
