//! A set of nodes that fits on the stack.

/// bt-compiler refuses a larger tree.
const MAX_NODES: usize = 10_000;

#[derive(Clone)]
pub(crate) struct NodeSet([u64; MAX_NODES.div_ceil(64)]);

impl NodeSet {
    pub(crate) const EMPTY: Self = Self([0; MAX_NODES.div_ceil(64)]);

    pub(crate) fn contains(&self, node: usize) -> bool {
        self.0[node / 64] >> (node % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, node: usize) {
        self.0[node / 64] |= 1 << (node % 64);
    }
}
