//! Sets of agents, as bits. They are apart from the agents, so that a frame reads little of the rest.

use core::hint::select_unpredictable;
use core::mem::{replace, take};

/// A mask has one bit for each agent of a block.
pub(super) type Mask = u64;

pub(super) const WIDTH: usize = Mask::BITS as usize;

/// A block with more agents than this is dense.
const DENSE: u32 = 24;

#[inline(always)]
pub(super) fn insert(set: &mut [Mask], index: usize) {
    set[index / WIDTH] |= 1 << (index % WIDTH);
}

#[inline(always)]
pub(super) fn remove(set: &mut [Mask], index: usize) {
    set[index / WIDTH] &= !(1 << (index % WIDTH));
}

/// Moves every agent of one set into another.
pub(super) fn merge(from: &mut [Mask], into: &mut [Mask]) {
    for (from, into) in from.iter_mut().zip(into) {
        *into |= take(from);
    }
}

pub(super) fn indices(block: usize, mut agents: Mask) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let at = (agents != 0).then(|| agents.trailing_zeros() as usize)?;
        agents &= agents - 1;
        Some(block * WIDTH + at)
    })
}

/// Visits the agents in order. A visit may remove its own.
///
/// A mispredicted branch costs as much as a cheap tick. So where agents are few, this goes from block
/// to block with no branch.
#[inline(always)]
pub(super) fn for_each<M>(
    set: &mut [Mask],
    members: &mut [M],
    mut visit: impl FnMut(usize, &mut M, &mut [Mask]),
) {
    for (page, members) in members.chunks_mut(WIDTH * WIDTH).enumerate() {
        let mut agents = Page::of(&set[page * WIDTH..]);
        let mut next = agents.next();
        while let Some(member) = members.get_mut(next) {
            // Before the visit, whose mispredicted branches would hold it up.
            let index = replace(&mut next, agents.next());
            visit(page * WIDTH * WIDTH + index, member, set);
        }
    }
}

/// A page holds the agents of 64 blocks that are yet to be visited.
struct Page {
    /// There is one extra block, so that an index past the end follows the last agent.
    blocks: [Mask; WIDTH + 1],
    /// The mask has a bit for each later block that is not empty.
    ahead: Mask,
    block: usize,
    left: Mask,
    /// The mask is 0 unless the first block is dense, where a branch at the end of each is likely
    /// to pay.
    dense: Mask,
}

impl Page {
    #[inline(always)]
    fn of(set: &[Mask]) -> Self {
        let (mut blocks, mut ahead) = ([0; WIDTH + 1], 0);
        for (block, &agents) in blocks[..WIDTH].iter_mut().zip(set).rev() {
            (*block, ahead) = (agents, ahead << 1 | Mask::from(agents != 0));
        }
        // The borrow fills it with ones. An `if` would be compiled to a flag, which is slower to test.
        let dense = Mask::from(DENSE).wrapping_sub(blocks[0].count_ones().into()) >> 8;
        Self {
            blocks,
            ahead,
            block: 0,
            left: 0,
            dense,
        }
    }

    #[inline(always)]
    fn next(&mut self) -> usize {
        if self.left & self.dense == 0 {
            let (is_done, block) = (self.left == 0, self.ahead.trailing_zeros() as usize);
            self.block = select_unpredictable(is_done, block, self.block);
            self.left = select_unpredictable(is_done, self.blocks[block], self.left);
            self.ahead &= self.ahead.wrapping_sub(is_done.into());
        }
        let at = self.left.trailing_zeros() as usize;
        self.left &= self.left.wrapping_sub(1);
        self.block * WIDTH + at
    }
}
