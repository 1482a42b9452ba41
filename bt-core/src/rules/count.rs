//! The runs of a `repeat` or a `retry`, and the results of a `quorum`.

use super::clock::Moment;
use crate::Status;
use crate::machine::{NodeState, Packed, Reading, StateSort};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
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
    fn sort(&self) -> StateSort {
        StateSort::Run
    }

    fn pack(&self) -> Packed {
        [self.0.into(), 0]
    }

    fn unpack(&mut self, [runs, _]: Packed) {
        self.0 = runs.try_into().unwrap_or(u32::MAX);
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Counted(self.0))
    }
}

#[inline]
pub fn quorum(results: impl IntoIterator<Item = Status>, successes: u32) -> Status {
    let (mut succeeded, mut running) = (0, 0);
    for result in results {
        succeeded += u32::from(result == Status::Success);
        running += u32::from(result == Status::Running);
    }
    if succeeded >= successes {
        Status::Success
    } else if succeeded + running >= successes {
        Status::Running
    } else {
        Status::Failure
    }
}
