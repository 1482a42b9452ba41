//! The state of built-in nodes, as tools see it.

use core::fmt;

use crate::Status;
use crate::rules::Moment;

/// The same state has the same numbers in compiled and interpreted trees.
pub type Packed = [u64; 2];

/// This is what a built-in node keeps. With `Copy`, `Default` and `PartialEq`, that is all it takes to
/// be stored, compared, saved and explained.
pub trait NodeState {
    fn sort(&self) -> StateSort;

    fn reading(&self, _now: Moment) -> Option<Reading> {
        None
    }

    /// The state as numbers, for saves and reloads. A blank memory is all zeros.
    fn pack(&self) -> Packed {
        [0; 2]
    }

    fn unpack(&mut self, _: Packed) {}

    /// Takes the second entry of a timer in an old save. It returns `false` for any other state.
    fn add_remainder(&mut self, _seconds: f32) -> bool {
        false
    }

    /// Why a running node could not have this state, for refusing a damaged save.
    fn flaw(&self) -> Option<&'static str> {
        None
    }

    /// Whether the node can have this state while its child of this index runs.
    fn allows(&self, _running: usize, _children: usize) -> bool {
        true
    }
}

/// What a node's state stands for, which decides how it is carried over an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateSort {
    /// The state means nothing once the node has ended.
    Run,
    /// The state says when a cooldown or a throttle opens again.
    Deadline,
    /// The state is a result that stands for good.
    Result,
    /// The state is a place on a route.
    Waypoint,
    /// The state holds the index of a child, which an edit may change.
    Turn,
    /// The state says which noises have been heard.
    Heard,
}

/// How a node's state starts.
#[inline(always)]
#[must_use]
pub fn blank<T: Default>() -> T {
    T::default()
}

/// What a node's state says. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Left(f64),
    Used(f64),
    DueIn(f64),
    Counted(u32),
    /// The index of the child whose turn is next.
    At(u16),
    /// The index of the current state of a `states`.
    InState(u16),
    Paused,
    ReadyIn(f64),
    /// An answer, and for how long if not for good.
    Remembers(Status, Option<f64>),
}

impl Reading {
    /// Returns whether the reading is of the node's memory, which matters whether or not the node
    /// runs.
    #[must_use]
    pub fn is_memory(&self) -> bool {
        matches!(
            self,
            Self::At(_) | Self::InState(_) | Self::ReadyIn(_) | Self::Remembers(..)
        )
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Left(time) => write!(f, "{time:.2} s left"),
            Self::Used(time) => write!(f, "{time:.2} s used"),
            Self::DueIn(time) => write!(f, "due in {time:.2} s"),
            Self::Counted(runs) => write!(f, "{runs} counted"),
            Self::At(child) => write!(f, "is at child {}", u32::from(*child) + 1),
            Self::InState(state) => write!(f, "is in state {}", u32::from(*state) + 1),
            Self::Paused => f.write_str("paused"),
            Self::ReadyIn(time) => write!(f, "is ready in {time:.2} s"),
            Self::Remembers(answer, None) => write!(f, "remembers {answer:?}"),
            Self::Remembers(answer, Some(time)) => {
                write!(f, "remembers {answer:?} for {time:.2} s")
            }
        }
    }
}
