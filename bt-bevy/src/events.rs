//! Events, to trees and from them.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bt_core::{Ticket, Tree, Value};

use crate::unfiltered::Unfiltered;
use crate::{Behavior, object_of};

/// Trigger it to send an event to the `event_received` nodes of an entity's trees. They see it on
/// their next tick.
///
/// ```
/// # use {bevy_ecs::prelude::*, bt_bevy::prelude::*};
/// fn hit(commands: &mut Commands, victim: Entity) {
///     commands.trigger(ToTree::new(victim, "Hit").with_value(25.0));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ToTree {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The event's name.
    pub name: Cow<'static, str>,
    /// The value that `event_take` stores in a key.
    pub value: Value,
}

impl ToTree {
    /// An event for one entity.
    pub fn new(entity: Entity, name: impl Into<Cow<'static, str>>) -> Self {
        let (name, value) = (name.into(), Value::Empty);
        Self {
            entity,
            name,
            value,
        }
    }

    /// Gives the event a value.
    #[must_use]
    pub fn with_value(mut self, value: impl Into<Value>) -> Self {
        self.value = value.into();
        self
    }
}

/// Trigger it to finish the `latent` node that issued a ticket, in whichever of the entity's trees.
/// A ticket whose run is over changes nothing.
///
/// ```
/// # use {bevy_ecs::prelude::*, bt_bevy::{bt_core::Ticket, prelude::*}};
/// fn finish_animation(commands: &mut Commands, agent: Entity, ticket: Ticket) {
///     commands.trigger(CompleteTicket::new(agent, ticket, true));
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompleteTicket {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The ticket that the node handed out.
    pub ticket: Ticket,
    /// Whether the node succeeds.
    pub success: bool,
}

impl CompleteTicket {
    /// Creates the event for one entity.
    #[must_use]
    pub fn new(entity: Entity, ticket: Ticket, success: bool) -> Self {
        Self {
            entity,
            ticket,
            success,
        }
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
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FromTree {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The event's name.
    pub name: Cow<'static, str>,
    /// The value that a leaf gave to [`Agent::trigger`](crate::Agent::trigger). It is empty for an
    /// `event_send`.
    pub value: Value,
}

pub(crate) fn deliver<T: Tree + Send + Sync + 'static>(
    event: On<ToTree>,
    mut behaviors: Unfiltered<&mut Behavior<T>>,
) {
    if let Ok(mut behavior) = behaviors.query.get_mut(event.entity) {
        behavior
            .tree_mut()
            .send_event_with(&event.name, event.value);
    }
}

pub(crate) fn complete<T: Tree + Send + Sync + 'static>(
    event: On<CompleteTicket>,
    mut behaviors: Unfiltered<&mut Behavior<T>>,
) {
    if let Ok(mut behavior) = behaviors.query.get_mut(event.entity) {
        behavior.tree_mut().complete(event.ticket, event.success);
    }
}

/// The events that trees have sent during one system.
#[derive(Default)]
pub struct Outbox(Mutex<Vec<FromTree>>);

impl Outbox {
    pub(crate) fn push(&self, entity: Entity, name: Cow<'static, str>, value: Value) {
        let mut events = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        events.push(FromTree {
            entity,
            name,
            value,
        });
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
