//! What a traced tick tells its listener.

use crate::NodePath;

/// What happened to a node. Each start is followed by one of the other three; until then the node
/// is running. A parent starts before its children and ends after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceEvent {
    /// The node is about to be ticked, and was not running.
    Started,
    /// The node answered Success.
    Succeeded,
    /// The node answered Failure.
    Failed,
    /// The node was aborted.
    Aborted,
}

#[doc(hidden)]
pub type Listener<'a> = &'a mut dyn FnMut(NodePath<'_>, TraceEvent);
