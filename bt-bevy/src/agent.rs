//! The context that trees tick with.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::SystemParamItem;
use bt_core::host::{Events, Random};

use crate::events::Outbox;
use crate::random::Dice;
use crate::{Context, DefaultContext, Host, Sharing};

/// What one tree is lent for one tick: write `cx: &mut Agent<'_, '_, '_, MyContext>`.
///
/// `'a` is the tick, and `'w` and `'s` are Bevy's world and system state. It implements the traits
/// of [`bt_core::host`]: `Random` and `Events` always, and the rest if `C`'s host is
/// [`Spatial`](crate::Spatial).
pub struct Agent<'a, 'w: 'a, 's: 'a, C: Context = DefaultContext> {
    /// The entity that has the tree.
    pub entity: Entity,
    /// Its components, as a `Query` of [`Context::Own`] gives them.
    pub own: QueryItem<'a, 's, C::Own>,
    /// A reference to the system parameter of [`Context::Shared`].
    pub shared: <C::Shared as Sharing>::Lent<'a, 'w, 's>,
    pub(crate) body: QueryItem<'a, 's, <C::Host as Host>::Own>,
    pub(crate) scene: &'a SystemParamItem<'w, 's, <C::Host as Host>::Param>,
    pub(crate) cache: &'a mut <C::Host as Host>::Cache,
    pub(crate) dice: &'a mut Dice,
    pub(crate) outbox: &'a Outbox,
}

impl<C: Context> Random for Agent<'_, '_, '_, C> {
    fn random(&mut self) -> f32 {
        self.dice.roll()
    }
}

impl<C: Context> Events for Agent<'_, '_, '_, C> {
    fn on_tree_event(&mut self, name: &str) {
        self.outbox.push(self.entity, name);
    }
}
