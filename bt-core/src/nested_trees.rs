//! Questions that go through a tree and all the trees in it.

use core::ptr;

use crate::machine::{DynTree, PartSearch, running_in};
use crate::{Losses, NodeInfo};

pub(crate) fn running(tree: &dyn DynTree) -> impl Iterator<Item = &'static NodeInfo> {
    running_in(tree.table(), |node| tree.runs(node.id()))
}

/// Visits each tree directly within this one once: those in its slots, and those that it runs.
fn each_nested<'a>(tree: &'a dyn DynTree, mut visit: impl FnMut(&'a dyn DynTree)) {
    tree.slots(&mut visit);
    for nested in running(tree).filter_map(|node| tree.nested(node.id())) {
        let mut is_visited = false;
        tree.slots(&mut |slot| is_visited |= ptr::addr_eq(slot, nested));
        if !is_visited {
            visit(nested);
        }
    }
}

pub(crate) fn losses(tree: &dyn DynTree) -> Losses {
    let mut total = tree.losses();
    each_nested(tree, |nested| total.add(losses(nested)));
    total
}

pub(crate) fn is_doing(tree: &dyn DynTree, name: &str) -> bool {
    running(tree).any(|node| {
        node.is_named(name)
            || node.id() == 0 && tree.is_named(name)
            || tree
                .nested(node.id())
                .is_some_and(|nested| is_doing(nested, name))
    })
}

pub(crate) fn knows(tree: &dyn DynTree, name: &str) -> bool {
    let mut is_known = tree.is_named(name)
        || tree.table().iter().any(|node| node.is_named(name))
        || tree.knows(PartSearch { name, within: None });
    each_nested(tree, |nested| is_known = is_known || knows(nested, name));
    is_known
}

/// The running nodes, each followed by those of the tree that it runs.
///
/// With no heap for a stack, it finds its way back out of a nested tree by walking from the top.
pub(crate) struct ActivePath<'a> {
    top: &'a dyn DynTree,
    given: usize,
    /// A tree, and the first of its nodes that may come next.
    cursor: (&'a dyn DynTree, u16),
}

impl<'a> ActivePath<'a> {
    pub(crate) fn new(top: &'a dyn DynTree) -> Self {
        Self {
            top,
            given: 0,
            cursor: (top, 0),
        }
    }

    fn next_at_cursor(&self) -> Option<(&'a dyn DynTree, &'static NodeInfo)> {
        let (tree, mut next) = self.cursor;
        loop {
            let node = tree.table().get(usize::from(next))?;
            if tree.runs(node.id()) {
                return Some((tree, node));
            }
            next = node.end;
        }
    }
}

impl Iterator for ActivePath<'_> {
    type Item = &'static NodeInfo;

    fn next(&mut self) -> Option<Self::Item> {
        let from_the_top = || nth_running(self.top, &mut { self.given });
        let (tree, node) = self.next_at_cursor().or_else(from_the_top)?;
        self.given += 1;
        self.cursor = tree
            .nested(node.id())
            .map_or((tree, node.id + 1), |nested| (nested, 0));
        Some(node)
    }
}

fn nth_running<'a>(
    tree: &'a dyn DynTree,
    skipped: &mut usize,
) -> Option<(&'a dyn DynTree, &'static NodeInfo)> {
    running(tree).find_map(|node| {
        let Some(fewer) = skipped.checked_sub(1) else {
            return Some((tree, node));
        };
        *skipped = fewer;
        nth_running(tree.nested(node.id())?, skipped)
    })
}
