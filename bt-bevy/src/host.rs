//! What the plugin itself lends a tree's built-in nodes.

use bevy_app::App;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bt_core::Tree;

use crate::Context;

pub trait Sealed {}

/// [`Spatial`](crate::Spatial), [`Spatial2d`](crate::Spatial2d) or `()`. With any, a tree can draw random numbers and send events.
pub trait Host: Sealed + 'static {
    #[doc(hidden)]
    type Own: IterQueryData + 'static;

    #[doc(hidden)]
    type Param: for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static;

    /// What the agents of one batch work out once between them.
    #[doc(hidden)]
    type Cache: Default;

    /// Called before any agent is lent `param`.
    #[doc(hidden)]
    fn prepare(_param: &mut SystemParamItem<'_, '_, Self::Param>) {}

    /// The token of the move that would go on, for an agent with these components.
    #[doc(hidden)]
    #[inline]
    fn under_way(
        _param: &SystemParamItem<'_, '_, Self::Param>,
        _own: &QueryItem<'_, '_, Self::Own>,
    ) -> Option<bt_core::host::MoveToken> {
        None
    }

    /// Adds what entities with the tree `T` need.
    #[doc(hidden)]
    fn install<T: Tree + Send + Sync + 'static, C: Context>(
        app: &mut App,
        schedule: InternedScheduleLabel,
    );
}

impl Sealed for () {}

impl Host for () {
    type Own = ();
    type Param = ();
    type Cache = ();

    fn install<T: Tree + Send + Sync + 'static, C: Context>(_: &mut App, _: InternedScheduleLabel) {
    }
}
