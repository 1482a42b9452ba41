//! The order of the plugins' systems.

use bevy_ecs::prelude::*;

/// All that the plugins do in a schedule: take in names, tags and noises, tick the trees, trigger
/// their events, and walk their movers.
///
/// Trees react in the same frame to what happens before this set. A run condition on it pauses them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BehaviorSystems;

/// The part of [`BehaviorSystems`] in which trees tick: after names, tags and noises are taken in,
/// and before the movers walk.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BehaviorTickSystems;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HostSystems {
    /// Takes in the messages, and moves the shared state on.
    Begin,
    /// Looks at the agents of each type, before the frame's noises are numbered.
    Survey,
    Sense,
    Move,
}
