//! The tables that `bt_compiler::identity` makes of a tree.

use core::ops::Range;

/// How a node runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// It never does.
    Instant,
    Leaf,
    /// It runs while one child does.
    Branch,
    /// The same, and it can do without what it has seen, since it then looks again.
    When,
    /// It runs on between two runs of its child.
    Loop,
    /// The same, and it is the game's.
    Decorator,
    /// It runs all children, and keeps the results of those that have finished.
    Parallel,
    /// It runs all children.
    Race,
    /// It gives every child a turn, in an order of its own.
    Shuffled,
    /// It gives some children a turn, in an order of its own.
    Scored,
    /// It remembers which children it has passed.
    Resuming,
    /// It remembers whose turn is next.
    RoundRobin,
    /// It runs on without its child, and can do without what it has seen.
    Pause,
    /// It remembers which child is current, and runs on while it switches.
    States,
}

impl Shape {
    pub(super) fn forks(self) -> bool {
        matches!(self, Self::Parallel | Self::Race)
    }

    pub(super) fn has_order(self) -> bool {
        matches!(self, Self::Shuffled | Self::Scored)
    }

    pub(super) fn needs_a_child(self) -> bool {
        let runs_alone = matches!(
            self,
            Self::Leaf | Self::Loop | Self::Decorator | Self::Pause | Self::States
        );
        !runs_alone && !self.forks()
    }

    /// Whether the node evaluates its condition again if it has lost what it saw.
    pub(crate) fn looks_again(self) -> bool {
        matches!(self, Self::When | Self::Pause)
    }
}

/// What matching needs to know of a node, besides its keys.
#[derive(Clone, Copy)]
pub struct Traits {
    pub shape: Shape,
    /// This is its index among its siblings.
    pub position: u16,
    /// Whether it is a `when` that a selector rechecks, or a call that leads straight to one.
    pub is_guard: bool,
    pub has_memory: bool,
    /// This is the [`Holder::value_type`] of the value that it holds, or 0.
    pub value_type: u64,
}

/// One flat call for each node compiles fastest.
#[must_use]
pub const fn traits(
    shape: Shape,
    position: u16,
    is_guard: bool,
    has_memory: bool,
    value_type: u64,
) -> Traits {
    Traits {
        shape,
        position,
        is_guard,
        has_memory,
        value_type,
    }
}

/// A node that stands for all that hold one type of value.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    /// The upper 24 of its 48 bits stand for the type, and the others for the node's `with`.
    pub value_type: u64,
    pub node: u16,
    /// What a report calls a value that needs an `end`. It is empty for any other.
    pub name: &'a str,
    /// Whether the node can give that `end` to a value that another node has lost.
    pub ends: bool,
}

/// A hash of something about a node, and in the lowest four bits how to use it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeKey(pub u64);

/// How a key is used. Saves hold these numbers.
impl NodeKey {
    /// It stands for a child and its whole branch. Any free child with it will do.
    pub(super) const WHOLE: u64 = 0;
    /// It stands for a node and the way to it. It counts if it leads to only one child.
    pub(super) const UNIQUE: u64 = 1;
    /// It stands for a child and the way to it. Any free child with it will do.
    pub(super) const STEP: u64 = 2;
    /// It stands for the way alone, and so for the child that starts if this one is lost.
    pub(super) const START: u64 = 3;
    /// It stands for the child whose turn a node remembers.
    pub(super) const TURN: u64 = 4;
    /// From here on they are for memory, each weaker than the one before: by name, by text, by the
    /// place among twins, and by place.
    pub(super) const MEMORY: u64 = 8;

    pub(super) fn usage(self) -> u64 {
        self.0 & 15
    }

    /// How weak it is, if it is for memory.
    pub(super) fn weakness(self) -> Option<usize> {
        self.usage()
            .checked_sub(Self::MEMORY)
            .map(|weakness| (weakness & 3) as usize)
    }
}

/// The keys of an entry, best first.
#[derive(Clone, Copy, Default)]
pub struct Keys {
    list: [NodeKey; 24],
    len: usize,
}

impl Keys {
    pub fn iter(&self) -> impl Iterator<Item = NodeKey> + Clone + '_ {
        self.list[..self.len].iter().copied()
    }
}

/// No node has more than there is room for.
impl Extend<NodeKey> for Keys {
    fn extend<I: IntoIterator<Item = NodeKey>>(&mut self, keys: I) {
        for (place, key) in self.list[self.len..].iter_mut().zip(keys) {
            (*place, self.len) = (key, self.len + 1);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Identity<'a> {
    /// These hash the tree without its numbers, with them, and with them in any order.
    pub hashes: [u64; 3],
    pub traits: &'a [Traits],
    /// Each is a node's id in the upper 16 bits and one of its keys. A node's best key is first.
    pub keys: &'a [u64],
    /// Each is a key's hash and, in the lower 16 bits, a node's id. They are sorted.
    pub index: &'a [u64],
    /// These keys tell a later version which of its nodes with memory were here already.
    pub known: &'a [u64],
    /// They are sorted by type.
    pub holders: &'a [Holder<'a>],
}

impl<'a> Identity<'a> {
    /// Whether every node has kept its id. Exchanging two that differ only in their numbers shows as
    /// the same texts in another order.
    #[must_use]
    pub fn is_only_tuned(&self, [shape, in_order, in_any_order]: [u64; 3]) -> bool {
        let is_reordered = in_order != self.hashes[1] && in_any_order == self.hashes[2];
        shape == self.hashes[0] && !is_reordered
    }

    pub(super) fn keys_of(&self, node: usize) -> impl Iterator<Item = NodeKey> + Clone + use<'a> {
        let node = node as u64;
        let rest = &self.keys[self.keys.partition_point(|key| key >> 48 < node)..];
        let own = rest.iter().take_while(move |&key| key >> 48 == node);
        own.map(|key| NodeKey(key << 16 >> 16))
    }

    pub(super) fn keys_for(
        &self,
        node: usize,
        usage: u64,
    ) -> impl Iterator<Item = NodeKey> + use<'a> {
        self.keys_of(node).filter(move |key| key.usage() == usage)
    }

    /// The nodes within a range that have a key.
    pub(super) fn find(&self, key: NodeKey, within: Range<usize>) -> Found<'a> {
        let [start, end] = [within.start, within.end].map(|node| {
            let bound = (key.0 >> 4 << 16) + node as u64;
            self.index.partition_point(|&entry| entry < bound)
        });
        Found(&self.index[start..end])
    }

    #[must_use]
    pub fn holder(&self, value_type: u64) -> Option<Holder<'a>> {
        let found = self
            .holders
            .binary_search_by_key(&value_type, |holder| holder.value_type);
        Some(self.holders[found.ok()?])
    }

    /// The node that best ends a lost value: one with the same `with`, or else any of its type.
    #[must_use]
    pub fn ender(&self, value_type: u64) -> Option<Holder<'a>> {
        let alike = self
            .holders
            .iter()
            .filter(|holder| holder.value_type >> 24 == value_type >> 24);
        let enders = alike.filter(|holder| holder.ends);
        enders
            .min_by_key(|holder| holder.value_type != value_type)
            .copied()
    }
}

/// The nodes that have a key, by rising id.
#[derive(Clone, Copy)]
pub(super) struct Found<'a>(&'a [u64]);

impl<'a> Found<'a> {
    fn node(entry: u64) -> usize {
        (entry & 0xffff) as usize
    }

    pub(super) fn iter(self) -> impl DoubleEndedIterator<Item = usize> + use<'a> {
        self.0.iter().map(|&entry| Self::node(entry))
    }

    pub(super) fn only(self) -> Option<usize> {
        self.iter().next().filter(|_| self.0.len() == 1)
    }

    /// Twins are mostly taken from left to right, which keeps the search among many of them short.
    pub(super) fn first_free(self, is_taken: impl Fn(usize) -> bool) -> Option<usize> {
        let likely = &self.0[self.0.partition_point(|&entry| is_taken(Self::node(entry)))..];
        Self(likely)
            .iter()
            .chain(self.iter())
            .find(|&node| !is_taken(node))
    }
}
