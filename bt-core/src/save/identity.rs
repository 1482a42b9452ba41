//! What a node is known by after an edit, and the label that says so in a save.

use serde::de::{DeserializeSeed, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::elements::{Elements, Items, List, next, next_with};
use crate::NodeInfo;
use crate::machine::{self, NodeState, Role, State, StateSort, Storage};

/// What `bt_compiler::fingerprint::identities` makes of a tree.
pub struct Identities {
    pub whole: u64,
    pub by_id: &'static [[u64; 3]],
    /// The ids, in the order of their hashes.
    pub sorted: &'static [u16],
}

/// A node is known by its hashes.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "saved::Known", into = "saved::Known")]
pub struct Known {
    hashes: [u64; 3],
    /// This many hashes tell the node from every other. It is 4 if all three do not.
    needed: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    At(u16),
    Gone,
    /// It or a twin is still there.
    Unclear,
}

impl Identities {
    fn alike(&self, hashes: &[u64]) -> &[u16] {
        let of = |&id: &u16| &self.by_id[usize::from(id)][..hashes.len()];
        let rest = &self.sorted[self.sorted.partition_point(|id| of(id) < hashes)..];
        &rest[..rest.partition_point(|id| of(id) == hashes)]
    }

    fn known(&self, node: &NodeInfo) -> Known {
        let hashes = self.by_id[node.id()];
        let tells_it = |&count: &u8| self.alike(&hashes[..count.into()]).len() == 1;
        Known {
            hashes,
            needed: (1..=3).find(tells_it).unwrap_or(4),
        }
    }

    /// Whether the node in its place has other children, while its own branch stands elsewhere.
    fn may_have_moved(&self, id: u16, branch: u64) -> bool {
        self.by_id[usize::from(id)][1] != branch
            && self.by_id.iter().any(|hashes| hashes[1] == branch)
    }

    pub(super) fn find(&self, Known { hashes, needed }: Known) -> Found {
        let mut candidates = (needed.max(1)..=3).map(|count| self.alike(&hashes[..count.into()]));
        match candidates.find(|ids| ids.len() == 1) {
            Some(ids) if self.may_have_moved(ids[0], hashes[1]) => Found::Unclear,
            Some(ids) => Found::At(ids[0]),
            None if self.alike(&hashes[..1]).is_empty() => Found::Gone,
            None => Found::Unclear,
        }
    }
}

/// Which count of [`Losses`](crate::Losses) a node's memory is for. Saves hold these numbers.
pub const COOLDOWN: u8 = 1;
pub const RESULT: u8 = 2;
pub const PLACE: u8 = 3;

/// What stands for a node's id in an entry. The children that its state refers to come with it.
pub struct Label {
    pub id: u16,
    pub worth: u8,
    pub own: Known,
    /// Its first running descendant that has none, and how many levels down that is. A `sequence`
    /// has no words of its own, but that node does.
    pub tip: Known,
    pub depth: u8,
    /// How many children came with it.
    pub children: usize,
}

pub struct Labeled<'a, T> {
    pub state: &'a T,
    pub identities: &'static Identities,
    pub node: &'static NodeInfo,
}

impl<T: State> Serialize for Labeled<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self {
            state,
            identities,
            node,
        } = self;
        let below = |parent: &&'static NodeInfo| {
            parent
                .children(T::NODES)
                .find(|child| machine::runs(state, child))
        };
        let (depth, tip) = (0_u8..)
            .zip(core::iter::successors(Some(node), below))
            .last()
            .unwrap_or((0, node));
        let is_set = machine::reading(state, node.id(), state.common().now()).is_some();
        let worth = match sort_of(state, node) {
            Some(StateSort::Deadline) => COOLDOWN * u8::from(is_set),
            Some(StateSort::Result) => RESULT * u8::from(is_set),
            Some(StateSort::Turn) => PLACE * u8::from(is_set),
            Some(StateSort::Waypoint) => PLACE,
            Some(StateSort::Run | StateSort::Heard) | None => 0,
        };
        let refers_to_children = node.role == Role::Parallel
            || matches!(node.storage, Storage::Order(..))
            || sort_of(state, node) == Some(StateSort::Turn);
        let listed = node.children(T::NODES).filter(|_| refers_to_children);
        let [own, tip] = [node, tip].map(|node| identities.known(node));
        (
            (node.id, worth, own, tip, depth),
            Items(listed.map(|child| identities.known(child))),
        )
            .serialize(serializer)
    }
}

pub fn sort_of(state: &impl State, node: &NodeInfo) -> Option<StateSort> {
    machine::state_of(state, node).map(NodeState::sort)
}

/// Reads a label, and hands each of its children on.
pub struct LabelOf<'a>(pub &'a mut dyn FnMut(Known));

impl<'de> DeserializeSeed<'de> for LabelOf<'_> {
    type Value = Label;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Label, D::Error> {
        deserializer.deserialize_tuple(2, List(self))
    }
}

impl<'de> Elements<'de> for LabelOf<'_> {
    type Value = Label;

    fn read<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Label, A::Error> {
        let (id, worth, own, tip, depth) = next(&mut pair)?;
        let mut children = 0;
        let mut each = |child| {
            children += 1;
            self.0(child);
        };
        next_with(&mut pair, List(Each(&mut each)))?;
        Ok(Label {
            id,
            worth,
            own,
            tip,
            depth,
            children,
        })
    }
}

/// Hands each element of a list on.
pub struct Each<'a, T>(pub &'a mut dyn FnMut(T));

impl<'de, T: Deserialize<'de>> Elements<'de> for Each<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            self.0(element);
        }
        Ok(())
    }
}

/// Saves hold a `Known` as a tuple struct, whose name RON may write.
mod saved {
    #[derive(serde::Serialize, serde::Deserialize)]
    pub(super) struct Known([u64; 3], u8);

    impl From<super::Known> for Known {
        fn from(super::Known { hashes, needed }: super::Known) -> Self {
            Self(hashes, needed)
        }
    }

    impl From<Known> for super::Known {
        fn from(Known(hashes, needed): Known) -> Self {
            Self { hashes, needed }
        }
    }
}
