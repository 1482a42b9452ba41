//! What is decided of a whole tree before any of its steps are.

use super::kinds::Recipe;
use super::layout::Layout;
use super::parts::Parts;
use crate::model::Tree;

/// The largest tree whose `abort` is copied to every place that calls it: its nodes, and the types
/// of task that it aborts.
const SMALL_TREE: usize = 128;
const FEW_ABORTS: usize = 8;
/// The most nodes in a tree whose `tick` is copied to every place that calls it.
const TINY_TREE: usize = 16;

/// What a tree is planned for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The tree belongs to a struct.
    Tree,
    /// The tree's struct loads saves, which may be from before a patch.
    Loadable,
    /// To be the body of a game's kind, or the Rust around some files, which an interpreter runs on
    /// its own clock. It may be loaded too.
    Kind,
}

/// A tree's state and its functions.
pub struct Plan<'a> {
    /// The tree.
    pub tree: &'a Tree,
    /// Where its state lives.
    pub layout: Layout,
    pub(super) recipes: Vec<Recipe<'a>>,
    pub(super) parts: Parts,
    pub(super) purpose: Purpose,
}

impl<'a> Plan<'a> {
    /// Plans a tree. One that `is_saved` numbers its own tickets.
    #[must_use]
    pub fn new(tree: &'a Tree, purpose: Purpose, is_saved: bool) -> Self {
        let recipes: Vec<_> = (0..tree.nodes().len())
            .map(|id| Recipe::of(tree, id))
            .collect();
        Self {
            tree,
            layout: Layout::new(tree, &recipes, purpose, is_saved),
            parts: Parts::new(tree, &recipes),
            recipes,
            purpose,
        }
    }

    /// Whether to force the whole tick inline, which LLVM does by itself only for a single caller.
    /// A call can double a tiny tree's time. A larger one would keep a closure around it from being
    /// inlined, which costs more.
    #[must_use]
    pub fn inlines_tick(&self) -> bool {
        self.layout.shares.len() <= TINY_TREE && self.inlines_abort()
    }

    /// Whether to forbid inlining a part. LLVM would put a large tree back into a few functions, and
    /// its time grows faster than their length.
    #[must_use]
    pub fn keeps_apart(&self, part: usize) -> bool {
        self.parts.list[part].is_cut
    }

    /// Whether to force aborts inline. One call left in `tick` makes the caller keep the whole
    /// context in memory, which costs a small tree a fifth more time, and LLVM leaves one or not by
    /// chance. Making it cold and out of line is slower still.
    #[must_use]
    pub fn inlines_abort(&self) -> bool {
        let shares = &self.layout.shares;
        let visible = (0..shares.len()).filter(|&id| shares[id].aborts_visibly);
        // Nodes that hold the same type share their code.
        shares.len() <= SMALL_TREE && self.layout.alike(visible).len() <= FEW_ABORTS
    }
}
