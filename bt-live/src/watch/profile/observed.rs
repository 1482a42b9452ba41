//! A tree with something that sees each of its ticks.

use bt_core::__private::Listener;
use bt_core::{NodePath, Status, Trace, TraceEvent};

pub(crate) trait Observer {
    /// Ticks the tree, or with no `dt` aborts it.
    fn observe<T: Trace<C>, C: ?Sized>(
        &mut self,
        tree: &mut T,
        cx: &mut C,
        dt: Option<f32>,
        listener: Option<Listener<'_>>,
    ) -> Status;
}

/// Ticks a tree, or with no `dt` aborts it.
pub(crate) fn pass<T: Trace<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    dt: Option<f32>,
    listener: impl FnMut(NodePath<'_>, TraceEvent),
) -> Status {
    let Some(dt) = dt else {
        tree.abort_traced_deep(cx, listener);
        return Status::Failure;
    };
    tree.tick_traced_deep(cx, dt, listener)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Observed<T, O> {
    pub tree: T,
    pub observer: O,
}

impl<T, O: Default> Observed<T, O> {
    pub fn new(tree: T) -> Self {
        let observer = O::default();
        Self { tree, observer }
    }
}

impl<T, O> Observed<T, O> {
    pub fn tick<C: ?Sized>(&mut self, cx: &mut C, dt: f32, listener: Option<Listener<'_>>) -> Status
    where
        T: Trace<C>,
        O: Observer,
    {
        (self.observer).observe(&mut self.tree, cx, Some(dt), listener)
    }

    pub fn abort<C: ?Sized>(&mut self, cx: &mut C, listener: Option<Listener<'_>>)
    where
        T: Trace<C>,
        O: Observer,
    {
        self.observer.observe(&mut self.tree, cx, None, listener);
    }
}

/// Makes a newtype of [`Observed`] a tree like the one in it. It is never quiet, so that no tick is missed.
macro_rules! stand_for_its_tree {
    ($wrapper:ident) => {
        impl<T> $wrapper<T> {
            /// Ticks the tree as its own `tick` would.
            pub fn tick<C: ?Sized>(&mut self, cx: &mut C, dt: f32) -> bt_core::Status
            where
                T: bt_core::Trace<C>,
            {
                self.0.tick(cx, dt, None)
            }

            /// Aborts the tree as its own `abort` would.
            pub fn abort<C: ?Sized>(&mut self, cx: &mut C)
            where
                T: bt_core::Trace<C>,
            {
                self.0.abort(cx, None);
            }
        }

        impl<T> std::ops::Deref for $wrapper<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0.tree
            }
        }

        impl<T> std::ops::DerefMut for $wrapper<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0.tree
            }
        }

        impl<T: bt_core::Tree> bt_core::__private::Sealed for $wrapper<T> {
            fn __as_dyn(&self) -> &dyn bt_core::__private::DynTree {
                self.0.tree.__as_dyn()
            }

            fn __as_dyn_mut(&mut self) -> &mut dyn bt_core::__private::DynTree {
                self.0.tree.__as_dyn_mut()
            }
        }

        crate::wrapper::tick_through!($wrapper<T>, [T,], [T: bt_core::Trace<C>]);
    };
}

pub(crate) use stand_for_its_tree;
