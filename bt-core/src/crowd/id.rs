//! What a crowd calls an agent.

/// Stands for one agent of one [`Crowd`](crate::Crowd). Once that is removed the id is refused, even
/// if another agent has taken its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AgentId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl AgentId {
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "no more agents fit in memory"
    )]
    pub(super) fn new(index: usize, generation: u32) -> Self {
        Self {
            index: index as u32,
            generation,
        }
    }

    /// A small number for keeping the rest of an agent in lists of your own. A new agent takes the
    /// lowest that is free, so they count from 0.
    #[inline(always)]
    #[must_use]
    pub fn index(self) -> usize {
        self.index as usize
    }
}
