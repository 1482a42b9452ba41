//! Events, to trees and from them.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bt_core::Tree;

use crate::unfiltered::Unfiltered;
use crate::{Behavior, object_of};

/// Trigger it to send an event to the `event_received` nodes of an entity's trees. They see it on
/// their next tick.
///
/// ```
/// # use {bevy_ecs::prelude::*, bt_bevy::prelude::*};
/// fn hit(commands: &mut Commands, victim: Entity) {
///     commands.trigger(ToTree::new(victim, "Hit"));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToTree {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The event's name.
    pub name: Cow<'static, str>,
}

impl ToTree {
    /// An event for one entity.
    pub fn new(entity: Entity, name: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        Self { entity, name }
    }
}

/// Triggered for each `event_send` once the trees of that type have ticked, in an order that does
/// not depend on threads.
///
/// ```
/// # use {bevy_app::App, bevy_ecs::prelude::*, bt_bevy::prelude::*};
/// App::new().add_observer(|event: On<FromTree>| {
///     if event.name == "Alarm" {
///         println!("{} raises the alarm", event.entity);
///     }
/// });
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FromTree {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The event's name.
    pub name: Cow<'static, str>,
}

pub(crate) fn deliver<T: Tree + Send + Sync + 'static>(
    event: On<ToTree>,
    mut behaviors: Unfiltered<&mut Behavior<T>>,
) {
    if let Ok(mut behavior) = behaviors.query.get_mut(event.entity) {
        behavior.tree_mut().send_event(&event.name);
    }
}

/// The events that trees have sent during one system.
#[derive(Default)]
pub struct Outbox(Mutex<Vec<FromTree>>);

impl Outbox {
    pub(crate) fn push(&self, entity: Entity, name: &str) {
        let name = name.to_owned().into();
        let mut events = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        events.push(FromTree { entity, name });
    }

    pub(crate) fn flush(&mut self, commands: &mut Commands) {
        let events = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        // Stable, so each agent's own stay in order.
        events.sort_by_key(|event| object_of(event.entity));
        for event in events.drain(..) {
            commands.trigger(event);
        }
    }
}
