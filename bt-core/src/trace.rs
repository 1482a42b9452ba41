//! A second way to tick, which reports what each node does.

use crate::trace_event::TraceEvent;
use crate::{NodeInfo, NodePath, Status, Tree};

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
    /// Like `tick`. The listener hears of the nodes of nested trees too.
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status;

    /// Like `abort`.
    fn abort_traced(&mut self, cx: &mut C, listener: impl FnMut(NodePath<'_>, TraceEvent));
}

#[cfg(feature = "alloc")]
impl<T: crate::AnyTree<C> + ?Sized, C: ?Sized> Trace<C> for alloc::boxed::Box<T> {
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        T::__tick_nested(
            self,
            cx,
            dt,
            crate::nested::Nesting::NONE,
            Some(&mut listener),
        )
    }

    fn abort_traced(&mut self, cx: &mut C, mut listener: impl FnMut(NodePath<'_>, TraceEvent)) {
        T::__abort_nested(self, cx, Some(&mut listener));
    }
}

/// The listener for a tree that a node runs.
#[doc(hidden)]
#[inline(always)]
pub fn within_node(
    nodes: &'static [NodeInfo],
    node: usize,
    listener: &mut impl FnMut(NodePath<'_>, TraceEvent),
) -> impl FnMut(NodePath<'_>, TraceEvent) {
    move |inner, event| listener(NodePath::__new(&nodes[node], Some(&inner)), event)
}

#[doc(hidden)]
#[inline(always)]
pub fn report(
    nodes: &'static [NodeInfo],
    node: usize,
    event: TraceEvent,
    listener: &mut impl FnMut(NodePath<'_>, TraceEvent),
) {
    listener(NodePath::__new(&nodes[node], None), event);
}

/// Answers Running, unless the listener has forced a result on the node.
#[doc(hidden)]
#[inline(always)]
pub fn report_start(
    nodes: &'static [NodeInfo],
    node: usize,
    listener: &mut (impl FnMut(NodePath<'_>, TraceEvent) + ?Sized),
) -> Status {
    let verdict = core::cell::Cell::new(Status::Running);
    listener(
        NodePath::starting(&nodes[node], &verdict),
        TraceEvent::Started,
    );
    verdict.get()
}

/// Reports the node at `place` and its ancestors as aborted, up to the first that holds `cause`.
#[doc(hidden)]
pub fn report_aborts(
    nodes: &'static [NodeInfo],
    place: u16,
    cause: u16,
    listener: &mut impl FnMut(NodePath<'_>, TraceEvent),
) {
    let Some(deepest) = nodes.get(usize::from(place)) else {
        return;
    };
    let branch = core::iter::once(deepest).chain(deepest.ancestors(nodes));
    for node in branch.take_while(|node| !node.contains(cause)) {
        listener(NodePath::__new(node, None), TraceEvent::Aborted);
    }
}
