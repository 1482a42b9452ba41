//! Saves and loads a compiled state.

use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess};
use serde::{Deserialize, Deserializer, Serializer};

use super::elements::{Elements, List, next};
use super::exact::{load_exactly, save_exactly};
use super::read::{Expected, LoadableRun, LostValue, RunLoader};
use super::released::{self, Fingerprint, Label};
use super::write::{SavableRun, save_run};
use crate::Losses;
use crate::machine::Role;
use crate::patch::{Holder, Patchable, Run, Stage};

/// Only generated code knows the types in a state's lanes and cells.
pub trait Savable: Patchable {
    fn save_node<S: Serializer>(&self, node: u16, serializer: S) -> Result<S::Ok, S::Error>;

    /// Saves one of the tasks that have yet to get their `end`.
    fn save_lost_task<S: Serializer>(
        &self,
        _index: usize,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        save_exactly(&(), serializer)
    }
}

pub trait Loadable: Patchable {
    /// These two are only for the saves of earlier releases.
    const FINGERPRINT: Fingerprint;
    const LABELS: &'static [Label];

    /// Moves a node's lane to it, or fills its cell.
    fn load_node<'de, D: Deserializer<'de>>(
        &mut self,
        node: u16,
        expected: Expected,
        from: D,
    ) -> Result<(), D::Error>;

    fn load_element<'de, D: Deserializer<'de>>(
        &mut self,
        array: u8,
        index: usize,
        from: D,
    ) -> Result<(), D::Error>;

    /// Takes a running node's value out of another state, for the first tick to end. It returns
    /// `false` if no node can do that, or there is no room.
    fn keep_lost(&mut self, _from: &mut Self, _node: u16, _index: usize) -> bool {
        false
    }
}

pub fn lacks_state<E: Error>(node: u16) -> Result<(), E> {
    Err(E::custom(format_args!(
        "the save is impossible: node {node} lacks its state"
    )))
}

/// `fields` has a hash for each of the struct's fields.
pub fn save<T: Savable, S: Serializer>(
    state: &T,
    fields: &[u32],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    save_run(
        state,
        T::IDENTITY,
        super::layout::of_fields(fields),
        serializer,
    )
}

pub fn load<'de, T: Loadable, D: Deserializer<'de>>(
    fields: &[u32],
    from: D,
) -> Result<T, D::Error> {
    let mut state = T::default();
    let losses = List(Parts(&mut state, fields)).deserialize(from)?;
    state.set_losses(losses);
    Ok(state)
}

/// Loads the body of a game's kind from a mod's save of version 1, unless its run is lost.
pub fn load_whole<'de, T: Loadable, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    let mut state = T::default();
    let losses = List(Parts(&mut state, &[])).deserialize(from)?;
    Ok((!losses.run).then_some(state))
}

struct Parts<'a, T>(&'a mut T, &'a [u32]);

impl<'de, T: Loadable> Elements<'de> for Parts<'_, T> {
    type Value = Losses;

    fn read<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Losses, A::Error> {
        let Self(target, fields) = self;
        match next(&mut parts)? {
            version @ (1 | 3) => released::load(target, version == 3, parts),
            version => {
                let fields = super::layout::of_fields(fields);
                RunLoader {
                    target,
                    identity: T::IDENTITY,
                    fields,
                }
                .after_version(version, parts)
            }
        }
    }
}

impl<T: Savable> SavableRun for T {
    fn run(&self) -> &dyn Run {
        self
    }

    fn save_value<S: Serializer>(&self, node: usize, serializer: S) -> Result<S::Ok, S::Error> {
        match &T::NODES[node] {
            // A slot's task is saved with the fields.
            slot if slot.role == Role::Leaf => save_exactly(&(), serializer),
            node => self.save_node(node.id, serializer),
        }
    }

    fn lost(&self, index: usize) -> Option<Holder<'_>> {
        T::IDENTITY.holder(T::IDENTITY.traits[usize::from(self.ender_of_lost(index)?)].value_type)
    }

    fn save_lost<S: Serializer>(&self, index: usize, serializer: S) -> Result<S::Ok, S::Error> {
        self.save_lost_task(index, serializer)
    }

    #[cfg(feature = "mods")]
    fn is_retired(&self) -> bool {
        self.place(0) == crate::reload::RETIRED
    }
}

impl<T: Loadable> LoadableRun for T {
    fn run(&mut self) -> &mut dyn Run {
        self
    }

    fn load_value<'de, D: Deserializer<'de>>(
        &mut self,
        node: usize,
        expected: Expected,
        from: D,
    ) -> Result<(), D::Error> {
        match &T::NODES[node] {
            slot if slot.role == Role::Leaf => load_exactly(from),
            node => self.load_node(node.id, expected, from),
        }
    }

    fn load_lost<'de, D: Deserializer<'de>>(
        &mut self,
        lost: LostValue,
        from: D,
    ) -> Result<bool, D::Error> {
        let Some(holder) = reader_of(T::IDENTITY, lost) else {
            return IgnoredAny::deserialize(from).map(|_| false);
        };
        let mut scratch = T::default();
        scratch.set_stage(holder.node.into(), Stage::Running);
        scratch.load_value(holder.node.into(), lost.expected, from)?;
        Ok(holder.ends && keep_lost(self, &mut scratch, holder.node, lost.is_in_order))
    }
}

/// The node that is to read a lost value. A format that goes by position cannot skip one, so there
/// even a value that needs no `end` is read.
#[must_use]
pub fn reader_of(identity: crate::patch::Identity<'_>, lost: LostValue) -> Option<Holder<'_>> {
    if lost.needs_end {
        identity.ender(lost.value_type)
    } else {
        lost.expected.layout.and(identity.holder(lost.value_type))
    }
}

/// A decorator is met before its children and must end after them.
pub(super) fn keep_lost<T: Loadable>(
    state: &mut T,
    from: &mut T,
    node: u16,
    is_in_order: bool,
) -> bool {
    let kept = (0..).map_while(|index| state.ender_of_lost(index));
    let index = kept
        .take_while(|&ender| is_in_order || T::NODES[usize::from(ender)].role != Role::Decorate)
        .count();
    state.keep_lost(from, node, index)
}
