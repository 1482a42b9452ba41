//! What nodes remember from one run to the next, and which node gets that after a patch.

use super::entries::child_at;
use super::identity::{Identity, Keys, NodeKey};
use super::node_set::NodeSet;
use super::run::Run;
use crate::Losses;

use crate::machine::{NodeState, Packed, StateSort};

/// What one node remembers.
#[derive(Clone, Copy)]
pub struct Memory {
    pub node: usize,
    pub worth: Worth,
    pub keys: Keys,
    pub state: Packed,
}

/// Which count of [`Losses`] a memory is for. Saves hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    Nothing = 0,
    Cooldown = 1,
    Result = 2,
    Place = 3,
}

impl Worth {
    pub const ALL: [Self; 4] = [Self::Nothing, Self::Cooldown, Self::Result, Self::Place];

    pub(crate) fn of(state: &dyn NodeState, run: &dyn Run) -> Self {
        let is_set = state.reading(run.shared().0.now()).is_some();
        match state.sort() {
            StateSort::Deadline if is_set => Self::Cooldown,
            StateSort::Result if is_set => Self::Result,
            StateSort::Turn if is_set => Self::Place,
            StateSort::Waypoint if state.pack() != Packed::default() => Self::Place,
            _ => Self::Nothing,
        }
    }

    pub(crate) fn count_in(self, losses: &mut Losses) {
        let count = match self {
            Self::Nothing => return,
            Self::Cooldown => &mut losses.cooldowns,
            Self::Result => &mut losses.results,
            Self::Place => &mut losses.places,
        };
        *count = count.saturating_add(1);
    }
}

/// Shows each memory that is not blank.
pub fn each_memory(run: &dyn Run, identity: Identity<'_>, visit: &mut dyn FnMut(&Memory)) {
    let remembering = identity
        .traits
        .iter()
        .enumerate()
        .filter(|(_, traits)| traits.has_memory);
    for (node, _) in remembering {
        let Some(own) = run
            .node_state(node)
            .filter(|own| own.pack() != Packed::default())
        else {
            continue;
        };
        let (state, mut keys) = (own.pack(), Keys::default());
        keys.extend(
            identity
                .keys_of(node)
                .filter(|key| key.weakness().is_some()),
        );
        if own.sort() == StateSort::Turn {
            let child = child_at(identity, run.rows(), node, state[0].try_into().unwrap_or(0));
            keys.extend(identity.keys_for(child, NodeKey::TURN));
        }
        visit(&Memory {
            node,
            worth: Worth::of(own, run),
            keys,
            state,
        });
    }
}

/// Gives the memories of one version to the nodes of another.
pub struct MemoryMatcher<'a> {
    identity: Identity<'a>,
    is_only_tuned: bool,
    /// A node in one of these sets was known by a key so strong that no weaker one may claim it.
    known: [NodeSet; 3],
    taken: NodeSet,
}

impl<'a> MemoryMatcher<'a> {
    /// `hashes` are those of the old version.
    #[must_use]
    pub fn new(identity: Identity<'a>, hashes: [u64; 3]) -> Self {
        Self {
            identity,
            is_only_tuned: identity.is_only_tuned(hashes),
            known: [NodeSet::EMPTY; 3],
            taken: NodeSet::EMPTY,
        }
    }

    /// Takes one of the old version's [`Identity::known`]. They all come before its memories.
    pub fn know(&mut self, key: NodeKey) {
        let set = key
            .weakness()
            .and_then(|weakness| self.known.get_mut(weakness));
        if let Some(set) = set.filter(|_| !self.is_only_tuned) {
            let found = self.identity.find(key, 0..self.identity.traits.len());
            if found
                .iter()
                .next()
                .is_some_and(|first| !set.contains(first))
            {
                found.iter().for_each(|node| set.insert(node));
            }
        }
    }

    /// Stores a memory, or counts it as lost. It returns `false` if it should have had a node.
    pub fn place(&mut self, run: &mut dyn Run, memory: &Memory, losses: &mut Losses) -> bool {
        let Some(node) = self.find(memory) else {
            memory.worth.count_in(losses);
            return !self.is_only_tuned;
        };
        self.taken.insert(node);
        let (mut state, rows) = (memory.state, run.rows());
        let Some(own) = run.node_state_mut(node) else {
            return false;
        };
        if own.sort() == StateSort::Turn && !self.is_only_tuned {
            let turns = memory
                .keys
                .iter()
                .filter(|key| key.usage() == NodeKey::TURN);
            let mut children = turns.filter_map(|key| {
                let found = self.identity.find(key, node + 1..rows[node].end.into());
                let mut children = found
                    .iter()
                    .filter(|&child| rows[child].parent() == Some(node));
                children.next().filter(|_| children.next().is_none())
            });
            state[0] = children.next().map_or_else(
                || {
                    memory.worth.count_in(losses);
                    0
                },
                |child| self.identity.traits[child].position.into(),
            );
        }
        own.unpack(state);
        true
    }

    fn find(&self, memory: &Memory) -> Option<usize> {
        let traits = self.identity.traits;
        let is_free = |node: usize| {
            traits.get(node).is_some_and(|traits| traits.has_memory) && !self.taken.contains(node)
        };
        if self.is_only_tuned {
            return is_free(memory.node).then_some(memory.node);
        }
        memory.keys.iter().find_map(|key| {
            let stronger = &self.known[..key.weakness()?];
            let node = self.identity.find(key, 0..traits.len()).only()?;
            (is_free(node) && !stronger.iter().any(|set| set.contains(node))).then_some(node)
        })
    }
}
