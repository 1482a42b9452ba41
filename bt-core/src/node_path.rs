//! A node of a tree, or of a tree in it.

use core::cell::Cell;
use core::fmt;
use core::ops::Deref;

use crate::{NodeInfo, Status};

/// A node at any depth of nested trees, with the `task` and `slot` nodes that lead to it. It
/// dereferences to the node, and displays as their labels, as in `task(Haul::new()) > wait(2)`.
#[derive(Clone, Copy, Debug)]
pub struct NodePath<'a> {
    outermost: &'static NodeInfo,
    inner: Option<&'a Self>,
    /// Where a debugger can leave the result of a node that is starting.
    verdict: Option<&'a Cell<Status>>,
}

impl<'a> NodePath<'a> {
    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub fn __new(outermost: &'static NodeInfo, inner: Option<&'a Self>) -> Self {
        Self {
            outermost,
            inner,
            verdict: None,
        }
    }

    #[cfg(feature = "trace")]
    #[inline(always)]
    pub(crate) fn starting(node: &'static NodeInfo, verdict: &'a Cell<Status>) -> Self {
        Self {
            verdict: Some(verdict),
            ..Self::__new(node, None)
        }
    }

    /// Returns this path in a table where its outermost node is `outermost`.
    #[doc(hidden)]
    #[must_use]
    pub fn __from(self, outermost: &'static NodeInfo) -> Self {
        Self { outermost, ..self }
    }

    /// Makes a node that is starting answer this, without a tick.
    #[doc(hidden)]
    pub fn __force(&self, result: Status) {
        match (self.inner, self.verdict) {
            (Some(inner), _) => inner.__force(result),
            (None, Some(verdict)) => verdict.set(result),
            (None, None) => {}
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub fn __parts(self) -> (&'static NodeInfo, Option<&'a Self>) {
        (self.outermost, self.inner)
    }

    /// The node itself. Its id counts within its own tree.
    #[must_use]
    pub fn node(&self) -> &'static NodeInfo {
        self.inner.map_or(self.outermost, Self::node)
    }

    /// The nodes that run each tree on the way to it, from the outermost tree in. A node of that tree
    /// has none.
    pub fn hosts(&self) -> impl Iterator<Item = &'static NodeInfo> {
        let paths = core::iter::successors(Some(self), |path| path.inner);
        paths
            .filter(|path| path.inner.is_some())
            .map(|path| path.outermost)
    }
}

impl Deref for NodePath<'_> {
    type Target = NodeInfo;

    fn deref(&self) -> &NodeInfo {
        self.node()
    }
}

impl fmt::Display for NodePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hosts().try_for_each(|host| write!(f, "{host} > "))?;
        self.node().fmt(f)
    }
}
