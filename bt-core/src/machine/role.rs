//! How each node of a table runs on, and where its state is.

/// How a node runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A leaf that never does.
    Instant,
    /// While exactly one child does.
    Branch,
    /// A leaf with nothing in its lane.
    Leaf,
    /// A leaf whose state is in its lane.
    Task,
    /// Its state is in its lane, and it can run without its child.
    Decorate,
    Parallel,
    Race,
    /// It can run without its child.
    Loop,
}

/// Where a node's state is, apart from what its lane holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    None,
    /// In an array, at an index that is its own only while it runs.
    Run(u8, u16),
    /// In an array, at an index of its own, from one run to the next.
    Memory(u8, u16),
    /// In this cell, while its lane rests between it and the node with this id.
    Cell(u16, u16),
    /// The same for the order of its children.
    Order(u16, u16),
}
