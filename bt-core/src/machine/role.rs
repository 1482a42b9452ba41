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
    /// The node's state is in its lane, and it can run without its child.
    Decorate,
    /// The same for a built-in node, whose children share one lane of their own.
    Region,
    Parallel,
    Race,
    /// The node can run without its child.
    Loop,
}

/// Where a node's state is, apart from what its lane holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    None,
    /// The state is in an array, at an index that is the node's own only while it runs.
    Run(u8, u16),
    /// The state is in an array, at an index that the node keeps from one run to the next.
    Memory(u8, u16),
    /// The state is in this cell, while the lane rests between the node and the one with this id.
    Cell(u16, u16),
    /// The order of the node's children is in a cell, as for `Cell`.
    Order(u16, u16),
}
