//! Writes a save.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::elements::Items;
use super::identity::Labeled;
use super::null::is_unwritable;
use super::{Bits, Savable, Version, remembers};
use crate::builtin::Mailbox;
use crate::machine::{self, FAILED, NodeState, Role, SUCCEEDED, Storage};
use crate::{NodeInfo, Status};

/// A sequence rather than a struct: tools that sort keys must not move the version from the front.
pub fn save<T: Savable, S: Serializer>(state: &T, serializer: S) -> Result<S::Ok, S::Error> {
    // The run is that of another version of the file, which is what no fingerprint says.
    #[cfg(feature = "mods")]
    if state.place(0) == crate::reload::RETIRED {
        let mut parts = serializer.serialize_seq(Some(2))?;
        parts.serialize_element(&Version)?;
        parts.serialize_element(&[0_u64; 3])?;
        return parts.end();
    }
    let common = state.common();
    let home = common.home.and_then(|home| Some(home.0?.map(Bits)));
    let events = T::EVENTS
        .iter()
        .zip(common.events)
        .filter(|(_, held)| **held != Mailbox::Empty);
    let running = machine::running(state).flat_map(|node| {
        let remainder = machine::state_of(state, node).and_then(NodeState::remainder);
        let entries = [None].into_iter().chain(remainder.map(Some));
        entries.map(move |remainder| Entry {
            id: Id { state, node },
            value: RunningState {
                state,
                node,
                remainder,
            },
        })
    });
    let remembering = T::NODES.iter().filter(|node| remembers(state, node));

    let mut parts = serializer.serialize_seq(Some(8 + usize::from(T::IDENTITIES.is_some())))?;
    parts.serialize_element(&T::IDENTITIES.map_or(Version::NUMBER, |_| Version::LABELED))?;
    parts.serialize_element(&T::FINGERPRINT.hashes)?;
    if let Some(identities) = T::IDENTITIES {
        parts.serialize_element(&identities.whole)?;
    }
    parts.serialize_element(T::FINGERPRINT.marks)?;
    parts.serialize_element(&common.now())?;
    if is_unwritable::<S>(&home) {
        parts.serialize_element(&[(); 0])?;
    } else {
        parts.serialize_element(&home)?;
    }
    parts.serialize_element(&Items(events))?;
    parts.serialize_element(&Items(running))?;
    parts.serialize_element(&Items(remembering.map(|node| Entry {
        id: Id { state, node },
        value: Remembered { state, node },
    })))?;
    parts.end()
}

/// A node's id, or its label if the tree has identities.
struct Id<'a, T> {
    state: &'a T,
    node: &'static NodeInfo,
}

impl<T: Savable> Serialize for Id<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match T::IDENTITIES {
            Some(identities) => Labeled {
                state: self.state,
                identities,
                node: self.node,
            }
            .serialize(serializer),
            None => self.node.id.serialize(serializer),
        }
    }
}

/// A node, and what it holds.
struct Entry<I, V> {
    id: I,
    value: V,
}

impl<I: Serialize, V: Serialize> Serialize for Entry<I, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if is_unwritable::<S>(&self.value) {
            (&self.id,).serialize(serializer)
        } else {
            (&self.id, &self.value).serialize(serializer)
        }
    }
}

/// The state of a running node, or else the remainder of its timer.
struct RunningState<'a, T> {
    state: &'a T,
    node: &'static NodeInfo,
    remainder: Option<f32>,
}

impl<T: Savable> Serialize for RunningState<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self {
            state,
            node,
            remainder,
        } = self;
        if let Some(seconds) = remainder {
            return Bits(seconds).serialize(serializer);
        }
        match (node.role, node.storage) {
            (Role::Task | Role::Decorate, _) | (_, Storage::Cell(..)) => {
                state.save_node(node.id, serializer)
            }
            (_, Storage::Run(array, index)) => state.save_element(array, index.into(), serializer),
            // One without a limit counts nothing, but a patch may give it one.
            (Role::Loop, _) => serializer.serialize_u32(0),
            (Role::Parallel, _) => {
                let results = node
                    .children(T::NODES)
                    .map(|child| match state.place(child.lane) {
                        SUCCEEDED => Status::Success,
                        FAILED => Status::Failure,
                        _ => Status::Running,
                    });
                Items(results).serialize(serializer)
            }
            _ => serializer.serialize_unit(),
        }
    }
}

/// What a node remembers.
struct Remembered<'a, T> {
    state: &'a T,
    node: &'static NodeInfo,
}

impl<T: Savable> Serialize for Remembered<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { state, node } = self;
        match node.storage {
            Storage::Memory(array, index) => state.save_element(array, index.into(), serializer),
            _ => state.save_node(node.id, serializer),
        }
    }
}
