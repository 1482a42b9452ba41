//! A share of one frame's work.

use core::mem::take;
use core::ops::Range;

use super::block::{Block, Frame, Trees, WIDTH};
use super::id::AgentId;
use crate::{Quiet, Status};

/// Some of a crowd's agents for one frame, to tick on any thread. If it is dropped instead, they
/// get the frame's time with their next tick.
#[derive(Debug)]
#[must_use = "its agents miss this frame unless it is ticked"]
pub struct Batch<'a, T: Quiet> {
    pub(super) first: usize,
    pub(super) blocks: &'a mut [Block],
    pub(super) trees: &'a mut [Trees<T>],
    pub(super) frame: Frame,
}

impl<T: Quiet> Batch<'_, T> {
    /// The [indices](AgentId::index) that it covers. The last few may have no agent.
    #[must_use]
    pub fn indices(&self) -> Range<usize> {
        self.first..self.first + self.blocks.len() * WIDTH
    }

    /// Does for its agents what [`Crowd::tick`](crate::Crowd::tick) does for all.
    #[inline]
    pub fn tick(mut self, mut tick: impl FnMut(AgentId, &mut T, f32) -> Status) {
        let blocks = take(&mut self.blocks).iter_mut().zip(take(&mut self.trees));
        for (index, (block, trees)) in blocks.enumerate() {
            let first = self.first + index * WIDTH;
            block.tick(trees, self.frame, |at, generation, tree, dt| {
                tick(AgentId::new(first + at, generation), tree, dt)
            });
        }
    }
}

impl<T: Quiet> Drop for Batch<'_, T> {
    fn drop(&mut self) {
        for (block, trees) in self.blocks.iter_mut().zip(&mut *self.trees) {
            block.rouse(trees, self.frame);
            block.held = block.awake;
            block.owe(self.frame);
            block.held = 0;
        }
    }
}
