//! The crowd itself.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem::take;

use super::batch::Batch;
use super::bit_set::{self, Mask, WIDTH};
use super::calendar::Calendar;
use super::id::AgentId;
use super::member::{Frame, Lag, Member};
use crate::{Quiet, Status};

/// The clock is set back once it has come this far, so that it goes on adding frames exactly.
const EPOCH: f64 = 1_048_576.0;

/// Trees or [runners](crate::Runner) of one type, of which only those that are not [quiet](Quiet)
/// are ticked.
///
/// The game cannot tell: the same calls come in the same frames as if each tree were ticked on every
/// frame in order of index. Where sums of `dt` round, a timer may end a frame apart.
///
/// ```
/// use bt_core::{Crowd, prelude::*};
///
/// behavior_tree! {
///     struct Villager { alarm: bool }
///
///     fn tick(&mut self, deeds: &mut u32, dt: f32) {
///         selector {
///             when(self.alarm, aborts = lower_priority, watch = [self.alarm]) { self.alarm = false },
///             sequence { *deeds += 1, wait(60) },
///         }
///     }
/// }
///
/// let (mut crowd, mut deeds, mut ticks) = (Crowd::new(), [0; 2], 0);
/// let [_, second] = deeds.map(|_| crowd.insert(Villager::new()));
/// for frame in 0..50 {
///     if frame == 10 {
///         crowd.get_mut(second).unwrap().alarm = true;
///     }
///     crowd.tick(1.0, |id, tree, dt| {
///         ticks += 1;
///         tree.tick(&mut deeds[id.index()], dt)
///     });
/// }
/// assert_eq!((deeds, ticks), ([1, 2], 4));
/// ```
#[derive(Clone, Debug)]
pub struct Crowd<T> {
    /// The mask has a bit for each agent that is to be ticked.
    pub(super) awake: Vec<Mask>,
    /// The mask has a bit for each agent that is due but held back by the budget.
    held: Vec<Mask>,
    pub(super) members: Vec<Member<T>>,
    calendar: Calendar,
    pub(super) vacant: BinaryHeap<Reverse<usize>>,
    pub(super) now: f64,
    pub(super) budget: Option<usize>,
    /// Under a budget, the agent at this index has the next turn.
    pub(super) turn: usize,
    /// This many new versions of files had been announced when the crowd last looked.
    #[cfg(feature = "mods")]
    versions_seen: usize,
}

impl<T> Default for Crowd<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Crowd<T> {
    /// Creates a crowd with no agents and no budget.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            awake: Vec::new(),
            held: Vec::new(),
            members: Vec::new(),
            calendar: Calendar::BLANK,
            vacant: BinaryHeap::new(),
            now: 0.0,
            budget: None,
            turn: 0,
            #[cfg(feature = "mods")]
            versions_seen: 0,
        }
    }

    /// Returns the number of agents.
    #[must_use]
    pub fn len(&self) -> usize {
        self.members.len() - self.vacant.len()
    }

    /// Returns whether the crowd has no agents.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the number of agents that are not asleep.
    #[must_use]
    pub fn awake(&self) -> usize {
        let blocks = self.awake.iter().zip(&self.held);
        blocks
            .map(|(awake, held)| (awake | held).count_ones() as usize)
            .sum()
    }

    /// Limits how many agents are ticked in one frame. They take turns, and the `dt` of one that had
    /// to wait is all the time since it was due. A timer that starts then is charged only with the
    /// last frame.
    pub fn set_budget(&mut self, agents_per_frame: Option<usize>) {
        self.budget = agents_per_frame;
        bit_set::merge(&mut self.held, &mut self.awake);
    }

    /// Adds an agent, which is awake.
    pub fn insert(&mut self, tree: T) -> AgentId {
        let Reverse(index) = self.vacant.pop().unwrap_or_else(|| {
            let first = self.grow();
            self.vacant.extend((first + 1..first + WIDTH).map(Reverse));
            Reverse(first)
        });
        bit_set::insert(&mut self.awake, index);
        self.members[index].tree = Some(tree);
        AgentId::new(index, self.members[index].generation)
    }

    /// An agent's tree, for its fields and for what it is doing. A sleeper's timers stand where
    /// they did when it fell asleep, so explain or save the tree through [`get`](Self::get).
    #[must_use]
    pub fn peek(&self, id: AgentId) -> Option<&T> {
        self.members[self.find(id)?].tree.as_ref()
    }

    /// Iterates over the agents in order of index, as [`peek`](Self::peek) gives them.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &T)> {
        let all = self.members.iter().enumerate();
        all.filter_map(|(index, member)| {
            Some((
                AgentId::new(index, member.generation),
                member.tree.as_ref()?,
            ))
        })
    }

    /// Adds a block, and returns its first index.
    pub(super) fn grow(&mut self) -> usize {
        let first = self.members.len();
        self.awake.push(0);
        self.held.push(0);
        self.members.resize_with(first + WIDTH, || Member::VACANT);
        first
    }

    #[inline]
    fn find(&self, id: AgentId) -> Option<usize> {
        let member = self.members.get(id.index())?;
        (member.generation == id.generation && member.tree.is_some()).then_some(id.index())
    }
}

impl<T: Quiet> Crowd<T> {
    /// Lets `dt` seconds pass, and calls `tick` for each agent that is not quiet, in order of index.
    /// It is to tick the tree or the runner with the `dt` that it is given, and return the answer.
    #[inline]
    pub fn tick<R: Into<Option<Status>>>(
        &mut self,
        dt: f32,
        tick: impl FnMut(AgentId, &mut T, f32) -> R,
    ) {
        let frame = self.begin_frame(dt);
        Batch {
            first: 0,
            awake: &mut self.awake,
            members: &mut self.members,
            inbox: &mut self.calendar.inboxes(1)[0],
            frame,
        }
        .tick(tick);
    }

    /// Lets `dt` seconds pass, and cuts the frame's work into batches of `size` indices, for several
    /// threads to tick. They line up with `chunks_mut(size)` of a list that goes by index.
    ///
    /// # Panics
    ///
    /// If `size` is not a multiple of 64, or is 0.
    pub fn batches(&mut self, dt: f32, size: usize) -> Vec<Batch<'_, T>> {
        assert!(
            size > 0 && size.is_multiple_of(WIDTH),
            "a batch's size is a multiple of {WIDTH}, and {size} is not"
        );
        let frame = self.begin_frame(dt);
        let chunks = (self.awake.chunks_mut(size / WIDTH)).zip(self.members.chunks_mut(size));
        let inboxes = self.calendar.inboxes(chunks.len());
        let chunks = chunks.zip(inboxes);
        let batch = |(first, ((awake, members), inbox))| Batch {
            first,
            awake,
            members,
            inbox,
            frame,
        };
        (0..).step_by(size).zip(chunks).map(batch).collect()
    }

    /// Returns an agent's tree, with the time that it has slept counted in. The agent stays asleep.
    pub fn get(&mut self, id: AgentId) -> Option<&T> {
        let index = self.find(id)?;
        self.members[index].catch_up(self.now);
        self.members[index].tree.as_ref()
    }

    /// Wakes an agent and returns its tree, to write a field, send an event, hand in a ticket or
    /// abort it.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut T> {
        let index = self.find(id)?;
        bit_set::insert(&mut self.awake, index);
        self.members[index].wake(self.now);
        self.members[index].tree.as_mut()
    }

    /// Wakes the agents and iterates over them in order of index.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut T)> {
        let all = self.members.iter_mut().enumerate();
        let (awake, now) = (&mut self.awake, self.now);
        all.filter_map(move |(index, member)| {
            member.wake(now);
            let tree = member.tree.as_mut()?;
            bit_set::insert(awake, index);
            Some((AgentId::new(index, member.generation), tree))
        })
    }

    /// Takes an agent out. Its tree may be running: abort it, so that its tasks end.
    #[must_use = "abort the tree, or its running tasks never end"]
    pub fn remove(&mut self, id: AgentId) -> Option<T> {
        self.get_mut(id)?;
        let index = id.index();
        bit_set::remove(&mut self.awake, index);
        bit_set::remove(&mut self.held, index);
        self.members[index].lag = Lag::None;
        self.members[index].generation = id.generation.wrapping_add(1);
        self.vacant.push(Reverse(index));
        self.members[index].tree.take()
    }

    fn begin_frame(&mut self, dt: f32) -> Frame {
        if self.now >= EPOCH {
            let seconds = take(&mut self.now);
            for member in &mut self.members {
                (member.since, member.until) = (member.since - seconds, member.until - seconds);
            }
            self.calendar = Calendar::BLANK;
        }
        let frame = Frame::after(self.now, dt);
        self.now = frame.now;
        self.calendar
            .wake_due(&mut self.awake, &self.members, frame);
        #[cfg(feature = "mods")]
        self.wake_for_new_versions();
        if let Some(budget) = self.budget.filter(|_| !self.held.is_empty()) {
            self.apply_budget(budget, frame);
        }
        frame
    }

    /// Wakes the sleepers whose files have been reloaded.
    #[cfg(feature = "mods")]
    fn wake_for_new_versions(&mut self) {
        let announced = crate::reload::versions_announced();
        if core::mem::replace(&mut self.versions_seen, announced) == announced {
            return;
        }
        for (index, member) in self.members.iter().enumerate() {
            let is_due = |tree: &T| tree.quiet_for() <= 0.0;
            if member.lag == Lag::Asleep && member.tree.as_ref().is_some_and(is_due) {
                bit_set::insert(&mut self.awake, index);
            }
        }
    }

    /// Holds back all agents that are due but the next `budget` of them, in round-robin order.
    fn apply_budget(&mut self, mut budget: usize, frame: Frame) {
        bit_set::merge(&mut self.awake, &mut self.held);
        let (first, count) = (self.turn / WIDTH, self.held.len());
        // The first block comes twice: from the turn on, and in the end for those before it.
        let windows = [Mask::MAX << (self.turn % WIDTH)]
            .into_iter()
            .chain(core::iter::repeat(Mask::MAX));
        for (block, window) in (first..=first + count)
            .map(|block| block % count)
            .zip(windows)
        {
            for index in bit_set::indices(block, self.held[block] & window).take(budget) {
                bit_set::remove(&mut self.held, index);
                bit_set::insert(&mut self.awake, index);
                (budget, self.turn) = (budget - 1, index + 1);
            }
        }
        bit_set::for_each(&mut self.held, &mut self.members, |_, member, _| {
            member.pass_over(frame);
        });
    }
}
