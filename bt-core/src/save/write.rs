//! Writes a save.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::{Bits, Savable, Version, children, remembers};
use crate::builtin::Mailbox;
use crate::machine::{self, FAILED, Role, SUCCEEDED};
use crate::{NodeInfo, Status};

/// A sequence rather than a struct: tools that sort keys must not move the version from the front.
pub fn save<T: Savable, S: Serializer>(state: &T, serializer: S) -> Result<S::Ok, S::Error> {
    // The run is that of another version of the file, which is what no fingerprint says.
    #[cfg(feature = "reload")]
    if state.place(0) == crate::reload::RETIRED {
        let mut parts = serializer.serialize_seq(Some(2))?;
        parts.serialize_element(&Version)?;
        parts.serialize_element(&[0_u64; 3])?;
        return parts.end();
    }
    let memory = state.memory();
    let events = T::EVENTS
        .iter()
        .zip(memory.events)
        .filter(|(_, held)| **held != Mailbox::Empty);
    let running = machine::running(state).map(|node| (node.id, Run(state, node)));
    let remembering = T::NODES.iter().filter(|node| remembers(state, node));

    let mut parts = serializer.serialize_seq(Some(8))?;
    parts.serialize_element(&Version)?;
    parts.serialize_element(&T::FINGERPRINT.hashes)?;
    parts.serialize_element(T::FINGERPRINT.marks)?;
    parts.serialize_element(&memory.clock.copied().unwrap_or_default())?;
    parts.serialize_element(
        &memory
            .home
            .and_then(|home| home.0)
            .map(|home| home.map(Bits)),
    )?;
    parts.serialize_element(&List(events))?;
    parts.serialize_element(&List(running))?;
    parts.serialize_element(&List(
        remembering.map(|node| (node.id, Remembered(state, node))),
    ))?;
    parts.end()
}

/// Counts its items first, since a positional format writes the length before them.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0
            .clone()
            .try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

/// The state of a running node.
struct Run<'a, T>(&'a T, &'static NodeInfo);

impl<T: Savable> Serialize for Run<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(state, node) = self;
        let memory = state.memory();
        match node.role {
            Role::Task | Role::Decorate | Role::Patrol(_) | Role::Cell { .. } => {
                state.save_node(node.id, serializer)
            }
            Role::Timeout(timer) | Role::Service(timer) => {
                Bits(memory.timers[usize::from(timer)]).serialize(serializer)
            }
            Role::Loop(count) => count
                .map_or(0, |count| memory.counts[usize::from(count)])
                .serialize(serializer),
            Role::Parallel => {
                let results = children(T::NODES, node).map(|child| match state.place(child.lane) {
                    SUCCEEDED => Status::Success,
                    FAILED => Status::Failure,
                    _ => Status::Running,
                });
                List(results).serialize(serializer)
            }
            _ => serializer.serialize_unit(),
        }
    }
}

/// What a node remembers.
struct Remembered<'a, T>(&'a T, &'static NodeInfo);

impl<T: Savable> Serialize for Remembered<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(state, node) = self;
        let memory = state.memory();
        match node.role {
            Role::Cooldown(index) => memory.cooldowns[usize::from(index)].serialize(serializer),
            Role::Once(index) => memory.onces[usize::from(index)].serialize(serializer),
            Role::Patrol(index) => memory.patrols[usize::from(index)].serialize(serializer),
            Role::Hear(index) => memory.ears[usize::from(index)].serialize(serializer),
            _ => state.save_node(node.id, serializer),
        }
    }
}
