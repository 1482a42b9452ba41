//! A second way to tick, which reports what each node does.

use crate::{NodeInfo, Status, Tree};

/// Ticks a tree exactly as `tick` does, and tells a listener about each node. The two may be mixed
/// freely. With the `trace` feature the macros implement it, as a second copy of the tree's code.
///
/// ```
/// use bt_core::{Trace, TraceEvent, prelude::*};
///
/// behavior_tree! {
///     struct Gunner { ammo: u32 }
///
///     fn tick(&mut self, cx: &mut (), dt: f32) {
///         sequence { self.ammo > 0, wait(1.0) }
///     }
/// }
///
/// let mut failed = Vec::new();
/// Gunner::new().tick_traced(&mut (), 0.1, |node, event| {
///     if event == TraceEvent::Failed {
///         failed.push(node.label());
///     }
/// });
/// assert_eq!(failed, ["self.ammo > 0", "sequence"]);
/// ```
pub trait Trace<C: ?Sized>: Tree {
    /// Like `tick`.
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(&'static NodeInfo, TraceEvent),
    ) -> Status;

    /// Like `abort`.
    fn abort_traced(&mut self, cx: &mut C, listener: impl FnMut(&'static NodeInfo, TraceEvent));
}

/// What happened to a node. Each start is followed by one of the other three; until then the node
/// is running. A parent starts before its children and ends after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceEvent {
    /// It is about to be ticked, and was not running.
    Started,
    /// It answered Success.
    Succeeded,
    /// It answered Failure.
    Failed,
    /// It was aborted.
    Aborted,
}

#[doc(hidden)]
#[inline(always)]
pub fn report(
    nodes: &'static [NodeInfo],
    node: usize,
    event: TraceEvent,
    listener: &mut impl FnMut(&'static NodeInfo, TraceEvent),
) {
    listener(&nodes[node], event);
}

/// Reports the node at `place` and its ancestors as aborted, up to the first that holds `cause`.
#[doc(hidden)]
pub fn report_aborts(
    nodes: &'static [NodeInfo],
    place: u16,
    cause: u16,
    listener: &mut impl FnMut(&'static NodeInfo, TraceEvent),
) {
    let Some(deepest) = nodes.get(usize::from(place)) else {
        return;
    };
    let branch = core::iter::once(deepest).chain(deepest.ancestors(nodes));
    for node in branch.take_while(|node| !node.contains(cause)) {
        listener(node, TraceEvent::Aborted);
    }
}
