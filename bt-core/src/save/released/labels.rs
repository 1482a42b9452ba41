//! Reads a save of version 3 whose tree has another shape. Its run restarts, but its labels find the
//! nodes for its memory and its tasks.

use serde::de::{DeserializeSeed, SeqAccess};
use serde::{Deserialize, Deserializer};

use super::end_later;
use super::nodes::{load_memory, load_running};
use crate::machine::Storage;
use crate::patch::{Identity, Worth};
use crate::save::compiled::Loadable;
use crate::save::elements::{Each, Elements, List, Pair, next, next_with, skip_rest};
use crate::{Losses, NodeInfo};

/// This has what `bt_compiler::fingerprint::labels` makes of a node, and the node's id. A tree has a
/// sorted list of these for the nodes with memory or a value to end.
pub type Label = ([u64; 3], u16);

/// A node's hashes, and how many of them it took to tell it from every other.
#[derive(Clone, Copy, Deserialize)]
struct Known([u64; 3], u8);

/// What stands for a node's id in an entry.
pub(super) struct SavedLabel {
    pub id: u16,
    worth: u8,
    own: Known,
}

pub(super) struct LabelReader;

impl<'de> DeserializeSeed<'de> for LabelReader {
    type Value = SavedLabel;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<SavedLabel, D::Error> {
        Pair(self).deserialize(deserializer)
    }
}

impl<'de> Elements<'de> for LabelReader {
    type Value = SavedLabel;

    fn read<A: SeqAccess<'de>>(self, mut pair: A) -> Result<SavedLabel, A::Error> {
        let (id, worth, own, _, _): (u16, u8, Known, Known, u8) = next(&mut pair)?;
        next_with(&mut pair, List(Each(&mut |_: Known| {})))?;
        Ok(SavedLabel { id, worth, own })
    }
}

pub(super) fn load<'de, T: Loadable, A: SeqAccess<'de>>(
    state: &mut T,
    losses: &mut Losses,
    parts: &mut A,
) -> Result<(), A::Error> {
    for are_running in [true, false] {
        next_with(
            parts,
            List(Entries {
                state,
                losses,
                are_running,
            }),
        )?;
    }
    Ok(())
}

struct Entries<'a, T> {
    state: &'a mut T,
    losses: &'a mut Losses,
    are_running: bool,
}

impl<'de, T: Loadable> Elements<'de> for Entries<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_element_seed(Pair(&mut self))?.is_some() {}
        Ok(())
    }
}

/// Reads one entry.
impl<'de, T: Loadable> Elements<'de> for &mut Entries<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entry: A) -> Result<(), A::Error> {
        let SavedLabel {
            worth,
            own: Known(hashes, needed),
            ..
        } = next_with(&mut entry, LabelReader)?;
        if self.are_running {
            self.losses.run = true;
            if let Some(node) = ender(T::LABELS, T::NODES, T::IDENTITY, hashes) {
                let mut old = T::default();
                load_running(&mut old, node, &mut entry)?;
                end_later(self.state, &mut old, node, self.losses);
                return Ok(());
            }
        } else {
            if let Some(node) = heir(T::LABELS, T::NODES, Known(hashes, needed)) {
                return load_memory(self.state, node, &mut entry);
            }
            Worth::ALL
                .get(usize::from(worth))
                .into_iter()
                .for_each(|worth| worth.count_in(self.losses));
        }
        skip_rest(entry)
    }
}

/// The first hash covers the node's type.
fn ender<'a>(
    labels: &[Label],
    nodes: &'a [NodeInfo],
    identity: Identity<'_>,
    hashes: [u64; 3],
) -> Option<&'a NodeInfo> {
    let can_end = |&id: &usize| {
        identity
            .holder(identity.traits[id].value_type)
            .is_some_and(|holder| holder.ends)
    };
    alike(labels, &hashes[..1])
        .find(can_end)
        .map(|id| &nodes[id])
}

/// The second hash covers the node's branch, and the third what is around that.
fn heir(
    labels: &[Label],
    nodes: &'static [NodeInfo],
    Known(hashes, needed): Known,
) -> Option<&'static NodeInfo> {
    let only = |count: u8| {
        let mut found = alike(labels, &hashes[..count.into()]);
        found.next().filter(|_| found.next().is_none())
    };
    let node = (needed.max(2)..=3).find_map(only).map(|id| &nodes[id]);
    node.filter(|node| matches!(node.storage, Storage::Memory(..)))
}

/// The nodes whose hashes begin with these.
fn alike(labels: &[Label], hashes: &[u64]) -> impl Iterator<Item = usize> {
    let first = labels.partition_point(|(own, _)| own[..hashes.len()] < *hashes);
    let found = labels[first..]
        .iter()
        .take_while(move |(own, _)| own.starts_with(hashes));
    found.map(|&(_, id)| id.into())
}
