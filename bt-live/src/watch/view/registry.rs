//! Tracks which agents exist. The game never lists them, so each registers as it ticks, once a
//! round.
//!
//! Rounds pass only while a page asks for the list.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bt_core::NodeInfo;
use foldhash::quality::FixedState;

const ROUND: Duration = Duration::from_millis(900);
/// How many rounds an agent may miss, as one with a long interval does, and still be listed.
const MAX_MISSED_ROUNDS: u64 = 10;
const MAX_AGENTS: usize = 100_000;
const LONGEST_NAME: usize = 80;
/// The filter has a million bits, of which 10,000 agents take one in a hundred.
const FILTER_WORDS: usize = 1 << 14;

/// A key identifies an agent. It is a hash of the game's name for the agent, and of its tree's
/// type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(pub NonZeroU64);

impl Key {
    #[inline]
    pub fn new(agent: &impl Hash, tree_type: &str) -> Self {
        let hash = FixedState::default().hash_one((tree_type, agent));
        Self(NonZeroU64::new(hash).unwrap_or(NonZeroU64::MIN))
    }
}

/// This filter remembers which agents have registered in this round, with no lock. Of two agents
/// that share a bit one misses the round, so each round hashes them to other bits.
pub(super) struct SeenFilter {
    round: AtomicU64,
    bits: Box<[AtomicU64]>,
}

impl SeenFilter {
    pub fn new() -> Self {
        Self {
            round: AtomicU64::new(0),
            bits: (0..FILTER_WORDS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    #[inline]
    pub fn is_first_call(&self, key: Key) -> bool {
        let hash = FixedState::default().hash_one((key, self.round.load(Relaxed)));
        let word = &self.bits[(hash >> 6) as usize % FILTER_WORDS];
        let bit = 1 << (hash % 64);
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }

    pub fn reset(&self) {
        self.round.fetch_add(1, Relaxed);
        for word in &self.bits {
            word.store(0, Relaxed);
        }
    }
}

pub(super) struct Agent {
    pub key: Key,
    /// This many agents registered before this one.
    pub number: u64,
    pub name: String,
    pub tree: &'static str,
}

struct Presence {
    agent: Arc<Agent>,
    nodes: &'static [NodeInfo],
    round: u64,
}

#[derive(Default)]
pub(super) struct Registry {
    present: HashMap<Key, Presence, FixedState>,
    arrivals: u64,
    round: u64,
    round_began: Duration,
    has_registrations: bool,
}

impl Registry {
    /// Registers an agent for this round. Returns `None` if the list is full.
    pub fn register(
        &mut self,
        key: Key,
        name: &dyn Display,
        tree: &'static str,
        nodes: &'static [NodeInfo],
    ) -> Option<&Arc<Agent>> {
        self.has_registrations = true;
        let (round, is_full) = (self.round, self.present.len() >= MAX_AGENTS);
        let agent = |number| {
            let name = name.to_string().chars().take(LONGEST_NAME).collect();
            Arc::new(Agent {
                key,
                number,
                name,
                tree,
            })
        };
        let presence = match self.present.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(_) if is_full => return None,
            Entry::Vacant(place) => {
                self.arrivals += 1;
                let agent = agent(self.arrivals - 1);
                place.insert(Presence {
                    agent,
                    nodes,
                    round,
                })
            }
        };
        // A reload can rename a tree.
        if presence.agent.tree != tree {
            presence.agent = agent(presence.agent.number);
        }
        (presence.nodes, presence.round) = (nodes, round);
        Some(&presence.agent)
    }

    /// Begins a round if one is due, and forgets the agents that have gone. A round in which no
    /// agent registered does not count, so that a paused game keeps its list.
    pub fn next_round(&mut self, now: Duration) -> bool {
        if now < self.round_began + ROUND {
            return false;
        }
        self.round_began = now;
        self.round += u64::from(std::mem::take(&mut self.has_registrations));
        (self.present).retain(|_, presence| self.round - presence.round <= MAX_MISSED_ROUNDS);
        true
    }

    pub fn get(&self, key: Key) -> Option<&Arc<Agent>> {
        Some(&self.present.get(&key)?.agent)
    }

    pub fn first(&self) -> Option<&Arc<Agent>> {
        let agents = self.present.values().map(|presence| &presence.agent);
        agents.min_by_key(|agent| agent.number)
    }

    /// The agents in no order, and the table of each tree that they run.
    pub fn list(&self) -> (Vec<Arc<Agent>>, Vec<&'static [NodeInfo]>) {
        let mut tables: Vec<&[NodeInfo]> = Vec::new();
        let agents = self.present.values().map(|presence| {
            if !tables
                .iter()
                .any(|known| std::ptr::eq(*known, presence.nodes))
            {
                tables.push(presence.nodes);
            }
            Arc::clone(&presence.agent)
        });
        (agents.collect(), tables)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: usize) -> Key {
        Key::new(&number, "Tree")
    }

    fn register(registry: &mut Registry, number: usize) -> bool {
        registry
            .register(key(number), &number, "Tree", &[])
            .is_some()
    }

    #[test]
    fn an_agent_that_stops_ticking_is_forgotten_unless_all_do() {
        let mut registry = Registry::default();
        register(&mut registry, 0);
        register(&mut registry, 1);
        for second in 1..100 {
            registry.next_round(Duration::from_secs(second));
        }
        assert_eq!(registry.first().unwrap().name, "0");

        for second in 100..100 + MAX_MISSED_ROUNDS {
            assert!(registry.get(key(0)).is_some());
            register(&mut registry, 1);
            registry.next_round(Duration::from_secs(second));
        }
        assert_eq!(registry.first().unwrap().name, "1");
    }

    #[test]
    fn the_list_has_a_limit() {
        let mut registry = Registry::default();
        assert!((0..MAX_AGENTS).all(|number| register(&mut registry, number)));
        assert!(!register(&mut registry, MAX_AGENTS));
        assert!(register(&mut registry, 0));
    }

    #[test]
    fn each_of_a_crowd_is_called_at_most_once_a_round_and_soon() {
        let (seen, mut called) = (SeenFilter::new(), vec![false; 10_000]);
        for _ in 0..4 {
            for (number, called) in called.iter_mut().enumerate() {
                *called |= seen.is_first_call(key(number));
                assert!(!seen.is_first_call(key(number)));
            }
            seen.reset();
        }
        assert!(called.iter().all(|&called| called));
    }
}
