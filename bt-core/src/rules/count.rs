//! The runs of a `repeat` or a `retry`.

use super::clock::Moment;
use crate::machine::{NodeState, Reading};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Count(u32);

impl Count {
    /// Counts one more run, and tells whether it was the last.
    #[inline(always)]
    pub fn reaches(&mut self, times: u32) -> bool {
        self.0 = self.0.saturating_add(1);
        times != 0 && self.0 >= times
    }
}

impl NodeState for Count {
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Counted(self.0))
    }
}
