//! Moving a lane.

use crate::Status;

/// A lane's place when nothing in it is running. Any other place is one of the three below or the
/// id of the node that it rests at.
pub const IDLE: u16 = u16::MAX;
/// The lane is that of a child which a patch has left to start. Its tree is not quiet.
pub const STARTING: u16 = u16::MAX - 1;
/// A finished child of a running `parallel`.
pub const SUCCEEDED: u16 = u16::MAX - 2;
pub const FAILED: u16 = u16::MAX - 3;

/// A generated enum, with a variant for each place.
pub trait Lane: Sized {
    const IDLE: Self;

    fn place(&self) -> u16;
}

/// What a child of a parallel has answered, by its lane.
#[inline(always)]
pub fn result_in(lane: &impl Lane) -> Status {
    match lane.place() {
        SUCCEEDED => Status::Success,
        FAILED => Status::Failure,
        _ => Status::Running,
    }
}

/// Empties a lane if it holds the node that asks, and leaves it alone if it holds another.
#[inline(always)]
pub fn take_if<L: Lane>(is_there: bool, lane: &mut L) -> L {
    if is_there {
        core::mem::replace(lane, L::IDLE)
    } else {
        L::IDLE
    }
}

/// `drop`, which lints would call useless for some of a game's types.
#[inline(always)]
pub fn discard<T>(_: T) {}
