//! A share of one frame's work.

use core::mem::take;
use core::ops::Range;

use super::bit_set::{self, Mask};
use super::calendar::Inbox;
use super::id::AgentId;
use super::member::{Frame, Member};
use crate::{Quiet, Status};

/// Some of a crowd's agents for one frame, to tick on any thread. If it is dropped instead, they
/// get the frame's time with their next tick.
#[derive(Debug)]
#[must_use = "its agents miss this frame unless it is ticked"]
pub struct Batch<'a, T: Quiet> {
    pub(super) first: usize,
    pub(super) awake: &'a mut [Mask],
    pub(super) members: &'a mut [Member<T>],
    pub(super) inbox: &'a mut Inbox,
    pub(super) frame: Frame,
}

impl<T: Quiet> Batch<'_, T> {
    /// Returns the [indices](AgentId::index) that the batch covers. The last few may have no agent.
    #[must_use]
    pub fn indices(&self) -> Range<usize> {
        self.first..self.first + self.members.len()
    }

    /// Ticks the batch's agents, as [`Crowd::tick`](crate::Crowd::tick) ticks them all.
    #[inline]
    pub fn tick<R: Into<Option<Status>>>(
        mut self,
        mut tick: impl FnMut(AgentId, &mut T, f32) -> R,
    ) {
        let (awake, members) = (take(&mut self.awake), take(&mut self.members));
        let (first, frame, inbox) = (self.first, self.frame, &mut *self.inbox);
        bit_set::for_each(
            awake,
            members,
            #[inline(always)]
            |index, member, awake| {
                let id = AgentId::new(first + index, member.generation);
                if member.tick(frame, |tree, dt| tick(id, tree, dt).into()) {
                    bit_set::remove(awake, index);
                    inbox.add(id.index, member.until);
                }
            },
        );
    }
}

impl<T: Quiet> Drop for Batch<'_, T> {
    fn drop(&mut self) {
        bit_set::for_each(self.awake, self.members, |_, member, _| {
            member.pass_over(self.frame);
        });
    }
}
