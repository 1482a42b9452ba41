//! A tree and the trees in it as one list of rows. A nested tree may be chosen at run time, so its
//! nodes get their rows when they are first seen.

use std::collections::{HashMap, HashSet};
use std::ptr;

use bt_core::__private::{DynTree, running_in};
use bt_core::NodeInfo;

/// Nested nodes beyond these are passed over.
const MAX_NESTED: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub node: &'static NodeInfo,
    /// The parent of a nested tree's top node is the `task` or `slot` that runs it.
    pub parent: Option<usize>,
}

/// The outermost tree's rows are its nodes' ids, and a parent comes before its children.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub top: &'static [NodeInfo],
    pub rows: Vec<Row>,
    /// The rows of nested nodes are keyed by the row of the host and the address of the node.
    nested: HashMap<(usize, usize), usize>,
    /// This set has the key, as in `nested`, of the first node of each table that has all of its
    /// rows.
    whole: HashSet<(usize, usize)>,
}

impl Outline {
    pub fn new(top: &'static [NodeInfo]) -> Self {
        let row = |node: &'static NodeInfo| Row {
            node,
            parent: node.parent(),
        };
        Self {
            top,
            rows: top.iter().map(row).collect(),
            ..Self::default()
        }
    }

    pub fn find(&self, host: Option<usize>, node: &NodeInfo) -> Option<usize> {
        match host {
            Some(host) => self.nested.get(&(host, address(node))).copied(),
            // A tick that reloads begins by aborting nodes of the old version.
            None => ptr::eq(self.top.get(node.id())?, node).then_some(node.id()),
        }
    }

    pub fn find_or_add(&mut self, host: Option<usize>, node: &'static NodeInfo) -> Option<usize> {
        self.find(host, node).or_else(|| {
            let host = host.filter(|_| self.nested.len() < MAX_NESTED)?;
            let parent = match node.parent() {
                Some(parent) => {
                    let distance = (node.id() - parent) * size_of::<NodeInfo>();
                    *self.nested.get(&(host, address(node) - distance))?
                }
                None => host,
            };
            self.nested.insert((host, address(node)), self.rows.len());
            self.rows.push(Row {
                node,
                parent: Some(parent),
            });
            Some(self.rows.len() - 1)
        })
    }

    /// Lists the rows that run, from the top down, and adds those of the trees that they run.
    pub fn list_running(&mut self, tree: &dyn DynTree, host: Option<usize>, list: &mut Vec<usize>) {
        let table = tree.table();
        if host.is_some_and(|host| self.whole.insert((host, table.as_ptr().addr()))) {
            for node in table {
                self.find_or_add(host, node);
            }
        }
        for node in running_in(table, |node| tree.runs(node.id())) {
            let Some(row) = self.find(host, node) else {
                continue;
            };
            list.push(row);
            if let Some(nested) = tree.nested(node.id()) {
                self.list_running(nested, Some(row), list);
            }
        }
    }
}

fn address(node: &NodeInfo) -> usize {
    ptr::from_ref(node).addr()
}
