//! With the `reload` feature, the wrapper is an agent that follows its type's files.

pub use bt_core::__private::Reloadable as Wrappable;
use bt_core::__private::{Bindings, Sealed, forward_tree, nest};
use bt_core::{NodePath, Status, Task, Trace, TraceEvent, Tree};

use super::Reloading;
use crate::LoadError;
pub use crate::agent::Agent as Inner;
use crate::version::Loader;
use crate::watch::Watched;

impl<T: Wrappable> Sealed for Reloading<T> {
    forward_tree!(|this| this.0);
}

impl<T: Bindings<C> + Task<C> + Trace<C>, C: ?Sized> Task<C> for Reloading<T> {
    #[inline]
    fn tick(&mut self, cx: &mut C, dt: f32) -> Status {
        self.0.tick(cx, dt, None)
    }

    fn end(&mut self, cx: &mut C, _: bool) {
        self.0.abort(cx, None);
    }

    nest!(C);
}

impl<T: Bindings<C> + Task<C> + Trace<C>, C: ?Sized> Trace<C> for Reloading<T> {
    fn tick_traced_deep(
        &mut self,
        cx: &mut C,
        dt: f32,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        self.0.tick(cx, dt, Some(&mut listener))
    }

    fn abort_traced_deep(
        &mut self,
        cx: &mut C,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) {
        self.0.abort(cx, Some(&mut listener));
    }
}

impl<T: Wrappable> Reloading<T> {
    /// Interprets another file, once and for all, with this tree's Rust. Tests hold that to the
    /// same file compiled.
    #[doc(hidden)]
    pub fn __interpreting<C: ?Sized>(tree: T, path: &str) -> Result<Self, LoadError>
    where
        T: Bindings<C>,
    {
        let loader = Loader {
            path: path.into(),
            ..Loader::new::<T, C>(T::source().expect("the tree is an included one"))
        };
        let watched = Watched::load(loader, tree.nodes())?;
        Ok(Self(Inner::new(tree, Some(watched))))
    }
}
