//! The crowd itself.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::batch::Batch;
use super::block::{Block, Frame, Mask, Trees, WIDTH, bits};
use super::id::AgentId;
use crate::{Quiet, Status};

/// The clock is set back after this many seconds, so that an `f32` tells its times apart.
const EPOCH: f64 = 1024.0;

/// Trees of one type, of which only those that are not [quiet](Quiet) are ticked.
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
    pub(super) blocks: Vec<Block>,
    pub(super) trees: Vec<Trees<T>>,
    pub(super) vacant: BinaryHeap<Reverse<usize>>,
    pub(super) now: f64,
    pub(super) budget: Option<usize>,
    /// The index whose turn is next, under a budget.
    pub(super) turn: usize,
}

impl<T> Default for Crowd<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Crowd<T> {
    /// A crowd with no agents and no budget.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            blocks: Vec::new(),
            trees: Vec::new(),
            vacant: BinaryHeap::new(),
            now: 0.0,
            budget: None,
            turn: 0,
        }
    }

    /// How many agents it has.
    #[must_use]
    pub fn len(&self) -> usize {
        self.blocks.len() * WIDTH - self.vacant.len()
    }

    /// Whether it has none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many of them are not asleep.
    #[must_use]
    pub fn awake(&self) -> usize {
        self.blocks
            .iter()
            .map(|it| it.awake.count_ones() as usize)
            .sum()
    }

    /// Limits how many agents are ticked in one frame. They take turns, and the `dt` of one that had
    /// to wait is all the time since it was due.
    pub fn set_budget(&mut self, agents_per_frame: Option<usize>) {
        self.budget = agents_per_frame;
    }

    /// Adds an agent, which is awake.
    pub fn insert(&mut self, tree: T) -> AgentId {
        let Reverse(index) = self.vacant.pop().unwrap_or_else(|| {
            let first = self.grow();
            self.vacant.extend((first + 1..first + WIDTH).map(Reverse));
            Reverse(first)
        });
        let (block, at) = (&mut self.blocks[index / WIDTH], index % WIDTH);
        self.trees[index / WIDTH][at] = Some(tree);
        block.awake |= 1 << at;
        AgentId::new(index, block.generations[at])
    }

    /// An agent's tree, for its fields and for what it is doing. A sleeper's timers stand where
    /// they did when it fell asleep, so explain or save the tree through [`get`](Self::get).
    #[must_use]
    pub fn peek(&self, id: AgentId) -> Option<&T> {
        let (block, at) = self.find(id)?;
        self.trees[block][at].as_ref()
    }

    /// Each agent in order of index, as [`peek`](Self::peek) gives it.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &T)> {
        let all = self.trees.as_flattened().iter().enumerate();
        all.filter_map(|(index, tree)| Some((id_at(&self.blocks, index), tree.as_ref()?)))
    }

    /// Adds a block, and returns its first index.
    pub(super) fn grow(&mut self) -> usize {
        self.blocks.push(Block::EMPTY);
        self.trees.push([const { None }; WIDTH]);
        (self.blocks.len() - 1) * WIDTH
    }

    #[inline]
    fn find(&self, id: AgentId) -> Option<(usize, usize)> {
        let (block, at) = (id.index() / WIDTH, id.index() % WIDTH);
        let is_current = self.blocks.get(block)?.generations[at] == id.generation;
        (is_current && self.trees[block][at].is_some()).then_some((block, at))
    }
}

impl<T: Quiet> Crowd<T> {
    /// Lets `dt` seconds pass, and calls `tick` for each agent that is not quiet, in order of index.
    /// It is to tick the tree with the `dt` that it is given, and return the answer.
    #[inline]
    pub fn tick(&mut self, dt: f32, tick: impl FnMut(AgentId, &mut T, f32) -> Status) {
        let frame = self.begin_frame(dt);
        let (blocks, trees) = (&mut self.blocks[..], &mut self.trees[..]);
        Batch {
            first: 0,
            blocks,
            trees,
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
        let (frame, blocks) = (self.begin_frame(dt), size / WIDTH);
        let chunks = self
            .blocks
            .chunks_mut(blocks)
            .zip(self.trees.chunks_mut(blocks));
        let batch = |(index, (blocks, trees))| Batch {
            first: index * size,
            blocks,
            trees,
            frame,
        };
        chunks.enumerate().map(batch).collect()
    }

    /// An agent's tree, with the time that it has slept counted in. It sleeps on.
    pub fn get(&mut self, id: AgentId) -> Option<&T> {
        let (block, at) = self.find(id)?;
        self.blocks[block].catch_up(at, &mut self.trees[block][at], self.now);
        self.trees[block][at].as_ref()
    }

    /// An agent's tree, to write a field, send an event, hand in a ticket or abort it. That wakes it.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut T> {
        let (block, at) = self.find(id)?;
        self.blocks[block].wake(at, &mut self.trees[block][at], self.now);
        self.trees[block][at].as_mut()
    }

    /// Each agent in order of index. That wakes them all.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut T)> {
        for (block, trees) in self.blocks.iter_mut().zip(&mut self.trees) {
            bits(block.asleep).for_each(|at| block.wake(at, &mut trees[at], self.now));
        }
        let all = self.trees.as_flattened_mut().iter_mut().enumerate();
        all.filter_map(|(index, tree)| Some((id_at(&self.blocks, index), tree.as_mut()?)))
    }

    /// Takes an agent out. Its tree may be running: abort it, so that its tasks end.
    pub fn remove(&mut self, id: AgentId) -> Option<T> {
        let (index, at) = self.find(id)?;
        let (block, tree) = (&mut self.blocks[index], &mut self.trees[index][at]);
        block.wake(at, tree, self.now);
        block.awake &= !(1 << at);
        block.late &= !(1 << at);
        block.generations[at] = id.generation.wrapping_add(1);
        self.vacant.push(Reverse(id.index()));
        tree.take()
    }

    fn begin_frame(&mut self, dt: f32) -> Frame {
        if self.now >= EPOCH {
            let seconds = core::mem::take(&mut self.now);
            self.blocks.iter_mut().for_each(|it| it.set_back(seconds));
        }
        let frame = Frame::after(self.now, dt);
        self.now = frame.now;
        if let Some(budget) = self.budget.filter(|_| !self.blocks.is_empty()) {
            self.ration(budget, frame);
        }
        frame
    }

    /// Holds back all who are due but the next few, going round.
    fn ration(&mut self, mut budget: usize, frame: Frame) {
        for (block, trees) in self.blocks.iter_mut().zip(&mut self.trees) {
            block.rouse(trees, frame);
            block.held = block.awake;
        }
        let (first, count) = (self.turn / WIDTH, self.blocks.len());
        // The first block comes twice: from the turn on, and in the end for those before it.
        let windows = [Mask::MAX << (self.turn % WIDTH)]
            .into_iter()
            .chain(core::iter::repeat(Mask::MAX));
        for (index, window) in (first..=first + count).map(|it| it % count).zip(windows) {
            let block = &mut self.blocks[index];
            for at in bits(block.held & window).take(budget) {
                block.held &= !(1 << at);
                (budget, self.turn) = (budget - 1, index * WIDTH + at + 1);
            }
        }
        self.blocks.iter_mut().for_each(|it| it.owe(frame));
    }
}

fn id_at(blocks: &[Block], index: usize) -> AgentId {
    AgentId::new(index, blocks[index / WIDTH].generations[index % WIDTH])
}
