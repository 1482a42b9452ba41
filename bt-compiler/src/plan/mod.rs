//! From a checked tree to a flat state machine. `docs/internals.md` explains the design.
//!
//! [`Layout`] decides where each node's state lives, [`Parts`] cuts a large tree into functions,
//! and [`Plan::functions`] turns each into forward jumps between labeled blocks.

mod blocks;
mod layout;
mod lower;
mod ops;
mod parts;

pub use layout::{Claims, Extent, Layout, Rest, Seat, Storage, aborts_visibly};
pub use ops::{Action, Answer, Exits, Label, Op, Places, Point, Spot, Status, Target, Test};
pub use parts::{Item, Part, Parts};

use crate::model::Tree;

/// A tree's state and the functions that tick it.
#[derive(Debug)]
pub struct Plan<'a> {
    /// The tree.
    pub tree: &'a Tree,
    /// Where its state lives.
    pub layout: Layout,
    /// Which function holds each node.
    pub parts: Parts,
}

/// Which of a tree's two ways to tick is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Does only what the game can observe.
    Plain,
    /// Also reports each start, result and abort, so that no abort may be left out.
    Traced,
}

impl<'a> Plan<'a> {
    /// Plans a tree.
    #[must_use]
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            layout: Layout::new(tree),
            parts: Parts::new(tree),
        }
    }

    /// The body of each part's function. The first is `tick`.
    #[must_use]
    pub fn functions(&self, mode: Mode) -> Vec<Vec<Op>> {
        self.parts
            .list
            .iter()
            .map(|part| blocks::structure(lower::part(self, part, mode)))
            .collect()
    }
}
