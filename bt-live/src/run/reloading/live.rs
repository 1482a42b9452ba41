//! With the `reload` feature, the wrapper is an agent that follows its type's files.

pub use bt_core::__private::Reloadable as Wrappable;
use bt_core::__private::{Bindings, Sealed, forward_tree};
use bt_core::{Task, Trace, Tree};

use super::Reloading;
use crate::run::error::LoadError;
pub use crate::run::files::Following as Inner;
use crate::run::files::{Loader, Watched};

impl<T: Wrappable> Sealed for Reloading<T> {
    forward_tree!(|this| this.0);
}

crate::wrapper::tick_through!(Reloading<T>, [T,], [T: Bindings<C> + Task<C> + Trace<C>]);

impl<T: Wrappable> Reloading<T> {
    /// Interprets another file, once and for all, with this tree's Rust. Tests hold that to the
    /// same file compiled.
    #[doc(hidden)]
    pub fn __interpreting<C: ?Sized>(tree: T, path: &str) -> Result<Self, LoadError>
    where
        T: Bindings<C>,
    {
        let loader = Loader {
            paths: vec![path.into()],
            ..Loader::new::<T, C>(T::source().expect("the tree is an included one"))
        };
        let watched = Watched::load(loader, tree.nodes())?;
        Ok(Self(Inner::new(tree, Some(watched))))
    }
}
