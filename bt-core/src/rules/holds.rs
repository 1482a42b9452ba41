//! The state of `pause_while` and `states`, and what `uninterruptible` asks of the nodes above it.

use super::clock::Moment;
use super::forecast::Forecast;
use crate::machine::{Lane, NodeState, Packed, Reading, StateSort};
use crate::{IntoStatus, Status};

/// A `pause_while` keeps whether its condition held on the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub enum Pause {
    #[default]
    Running,
    Paused,
}

impl Pause {
    #[inline(always)]
    #[must_use]
    pub fn of(is_paused: bool) -> Self {
        if is_paused {
            Self::Paused
        } else {
            Self::Running
        }
    }

    /// Returns whether the tasks beneath must be told. A node that has just started has none.
    #[inline(always)]
    #[must_use]
    pub fn differs_from(self, before: Option<Self>) -> bool {
        before.is_some_and(|before| before != self)
    }

    /// Returns for how long a condition with this forecast leaves the node as it is.
    #[inline(always)]
    #[must_use]
    pub fn lasts_for(condition: Forecast, is_paused: bool) -> f64 {
        condition.passes_for(is_paused.into_status())
    }
}

impl NodeState for Pause {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }

    fn pack(&self) -> Packed {
        [(*self == Self::Paused).into(), 0]
    }

    fn unpack(&mut self, [is_paused, _]: Packed) {
        *self = Self::of(is_paused != 0);
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        (*self == Self::Paused).then_some(Reading::Paused)
    }
}

/// A `states` keeps which of its children is the current one.
///
/// The number counts from 1, and is 0 before the node has run. A patch that puts a new state first
/// thus moves only the agents that have not been in any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub struct CurrentState(u16);

impl CurrentState {
    /// This bit is set from a `goto` until the tick has returned to the `states`.
    const SWITCHING: u16 = 1 << 15;

    /// Returns the index of the state to tick.
    #[inline(always)]
    pub fn enter(&mut self) -> u16 {
        let index = self.index();
        self.0 = index + 1;
        index
    }

    /// Switches to a state, unless an earlier `goto` of this tick has chosen one.
    #[inline(always)]
    pub fn go_to(&mut self, index: u16) -> Status {
        if self.0 & Self::SWITCHING == 0 {
            self.0 = (index + 1) | Self::SWITCHING;
        }
        Status::Running
    }

    /// Returns whether a `goto` has run since the node entered its state.
    #[inline(always)]
    pub fn take_switch(&mut self) -> bool {
        let has_switched = self.0 & Self::SWITCHING != 0;
        self.0 &= !Self::SWITCHING;
        has_switched
    }

    #[inline(always)]
    fn index(self) -> u16 {
        (self.0 & !Self::SWITCHING).saturating_sub(1)
    }
}

impl NodeState for CurrentState {
    fn sort(&self) -> StateSort {
        StateSort::Turn
    }

    fn pack(&self) -> Packed {
        [self.index().into(), (self.0 != 0).into()]
    }

    fn unpack(&mut self, [index, has_run]: Packed) {
        let index = u16::try_from(index).ok();
        let index = index.filter(|&index| index < Self::SWITCHING - 1);
        self.0 = index.map_or(0, |index| index + u16::from(index > 0 || has_run != 0));
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        (self.0 != 0).then(|| Reading::InState(self.index()))
    }
}

/// Returns whether a lane rests at one of the nodes from `first` up to `end`.
#[inline(always)]
pub fn rests_within(lane: &impl Lane, first: u16, end: u16) -> bool {
    (first..end).contains(&lane.place())
}

/// Returns scores that let a `reactive_utility` try only the child that is running.
#[inline]
#[must_use]
pub fn only_running<const N: usize>(runs: [bool; N]) -> [f32; N] {
    runs.map(|runs| if runs { 0.0 } else { f32::NAN })
}
