//! Finds the sleepers that are due, without a look at the others.
//!
//! It is a ring of slots, each about a frame long. Rebuilding it reads every agent, so that waits
//! until it has cost several times as much: in entries left by agents that woke early, or in steps
//! that woke nobody, because frames have come to have another length.

use alloc::vec;
use alloc::vec::Vec;

use super::bit_set::{self, Mask};
use super::member::{Frame, Lag, Member};

const SLOTS: usize = 512;

/// The calendar is rebuilt once it has about this many entries, or wasted steps, for each agent.
const REBUILD_THRESHOLD: usize = 4;

/// A slot is at least this many seconds long.
const SHORTEST_SLOT: f64 = 1e-4;

/// Adding 2^52 rounds a number into the low bits, faster than `as` does.
const ROUNDER: f64 = 4_503_599_627_370_496.0;

#[derive(Clone, Debug)]
pub(super) struct Calendar {
    /// Each slot lists the agents that wake in it, in this round or a later one.
    slots: Vec<Vec<u32>>,
    slots_per_second: f64,
    inboxes: Vec<Inbox>,
    entries: usize,
    /// This counts the steps beyond those that slots of the right length would have taken.
    wasted: usize,
}

/// An inbox collects the agents that have fallen asleep in one batch.
#[derive(Clone, Debug)]
pub(super) struct Inbox {
    slots_per_second: f64,
    /// Each entry is an agent's index and its slot.
    sleepers: Vec<(u32, u32)>,
}

impl Inbox {
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "only the low bits count")]
    pub fn add(&mut self, index: u32, until: f64) {
        self.sleepers
            .push((index, slot(until, self.slots_per_second) as u32));
    }
}

impl Calendar {
    /// A blank calendar is rebuilt from all sleepers on the next frame.
    pub const BLANK: Self = Self {
        slots: Vec::new(),
        slots_per_second: 60.0,
        inboxes: Vec::new(),
        entries: 0,
        wasted: usize::MAX,
    };

    /// Returns an inbox for each batch of this frame.
    pub fn inboxes(&mut self, batches: usize) -> &mut [Inbox] {
        let (slots_per_second, sleepers) = (self.slots_per_second, Vec::new());
        self.inboxes.resize(
            batches,
            Inbox {
                slots_per_second,
                sleepers,
            },
        );
        &mut self.inboxes
    }

    /// Adds the agents that are due in this frame to `awake`.
    #[expect(clippy::cast_possible_truncation, reason = "only the low bits count")]
    pub fn wake_due<T>(&mut self, awake: &mut [Mask], members: &[Member<T>], frame: Frame) {
        if self.entries.max(self.wasted) > REBUILD_THRESHOLD * (members.len() + SLOTS) {
            self.rebuild(members, frame);
        }
        let slots = &mut self.slots[..SLOTS];
        for inbox in &mut self.inboxes {
            self.entries += inbox.sleepers.len();
            for (index, slot) in inbox.sleepers.drain(..) {
                slots[slot as usize % SLOTS].push(index);
            }
        }

        let due = frame.due();
        let [first, last] = [frame.before, due].map(|time| slot(time, self.slots_per_second));
        let (entries, mut steps) = (self.entries, 0);
        for slot in (first..=last).take(SLOTS) {
            let agents = &mut slots[slot as usize % SLOTS];
            self.entries -= agents.len();
            agents.retain(|&index| {
                let member = &members[index as usize];
                let is_due = member.until <= due;
                if is_due && member.lag == Lag::Asleep {
                    bit_set::insert(awake, index as usize);
                }
                !is_due
            });
            self.entries += agents.len();
            steps += 1 + agents.len();
            // Agents in step would have every slot grow to hold them all.
            if agents.capacity() > (members.len() / 16).max(4 * agents.len()).max(16) {
                *agents = agents.clone();
            }
        }
        // A frame takes in parts of a few slots, and meets long sleepers once in each round.
        let expected = 4 * (1 + entries - self.entries + members.len() / SLOTS);
        self.wasted = (self.wasted + steps).saturating_sub(expected);
    }

    #[cold]
    fn rebuild<T>(&mut self, members: &[Member<T>], frame: Frame) {
        (self.entries, self.wasted) = (0, 0);
        if frame.now > frame.before {
            self.slots_per_second = (frame.now - frame.before).max(SHORTEST_SLOT).recip();
        }
        self.slots = vec![Vec::new(); SLOTS];
        self.inboxes.clear();
        let inbox = &mut self.inboxes(1)[0];
        for (index, member) in (0..)
            .zip(members)
            .filter(|(_, member)| member.lag == Lag::Asleep)
        {
            inbox.add(index, member.until.max(frame.before));
        }
    }
}

/// A later time never has an earlier slot.
#[inline(always)]
fn slot(time: f64, slots_per_second: f64) -> u64 {
    (time * slots_per_second + ROUNDER).to_bits()
}
