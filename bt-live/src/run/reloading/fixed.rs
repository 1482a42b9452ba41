//! Where no file can run, every method is the compiled tree's.

use std::marker::PhantomData;

pub use bt_core::__private::Compiled as Wrappable;
use bt_core::__private::{Sealed, forward_task, forward_tree};
use bt_core::Task;

use super::Reloading;
use crate::run::error::LoadError;

#[derive(Clone, PartialEq)]
pub struct Live<T>(PhantomData<T>);

impl<T> Default for Live<T> {
    #[inline]
    fn default() -> Self {
        Self(PhantomData)
    }
}

#[expect(clippy::unused_self, reason = "with the features it is used")]
impl<T> Live<T> {
    #[inline]
    pub(super) fn error(&self) -> Option<LoadError> {
        None
    }

    #[inline]
    pub(super) fn mod_path(&self) -> Option<&'static str> {
        None
    }
}

impl<T: Wrappable> Reloading<T> {
    #[inline]
    pub(super) fn up_to_date(self) -> Self {
        self
    }
}

#[cfg(feature = "serde")]
impl<T: Wrappable + serde::Serialize> serde::Serialize for Reloading<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tree.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
mod loading {
    use serde::de::{Error, IgnoredAny, SeqAccess};
    use serde::{Deserialize, Deserializer};

    use super::super::save::{Head, Interpreted, Saved};
    use super::{Reloading, Wrappable};

    impl<'de, T: Wrappable<State: Deserialize<'de>> + Deserialize<'de>> Deserialize<'de>
        for Reloading<T>
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(match Saved::deserialize(deserializer)? {
                Saved::Compiled(tree) => Self::new(tree),
                Saved::Interpreted(agent) => agent,
            })
        }
    }

    impl<'de, T: Wrappable<State: Deserialize<'de>>> Interpreted<'de, T> for Reloading<T> {
        type Released = IgnoredAny;

        fn load<A: SeqAccess<'de>>(head: Head<T>, run: A) -> Result<Self, A::Error> {
            if head.mod_path.is_empty() {
                head.into_compiled(run).map(Self::new)
            } else {
                Err(needs_mods())
            }
        }

        fn load_released<E: Error>(_: T, _: IgnoredAny) -> Result<Self, E> {
            Err(needs_mods())
        }
    }

    fn needs_mods<E: Error>() -> E {
        E::custom("the save runs a mod, which needs bt-live's `mods` feature")
    }
}

/// This makes it a `Tree`.
impl<T: Wrappable> Sealed for Reloading<T> {
    forward_tree!(|this| this.tree);
}

impl<T: Wrappable + Task<C>, C: ?Sized> Task<C> for Reloading<T> {
    forward_task!(T, C);
}

#[cfg(feature = "trace")]
impl<T: Wrappable + bt_core::Trace<C>, C: ?Sized> bt_core::Trace<C> for Reloading<T> {
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(bt_core::NodePath<'_>, bt_core::TraceEvent),
    ) -> bt_core::Status {
        T::tick_traced(self, cx, dt, listener)
    }

    fn abort_traced(
        &mut self,
        cx: &mut C,
        listener: impl FnMut(bt_core::NodePath<'_>, bt_core::TraceEvent),
    ) {
        T::abort_traced(self, cx, listener);
    }
}
