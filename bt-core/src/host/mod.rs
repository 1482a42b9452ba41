//! The traits through which built-in nodes reach the game.
//!
//! Implement them on the context that you pass to `tick`. A tree needs only those that its nodes
//! use, and the compiler names any that is missing. They supply plain facts: the view cone, the
//! nearest match, hearing each noise once and the order of a patrol are this crate's business.
//!
//! | Trait | Needed by |
//! |---|---|
//! | [`Random`] | `chance`, `nav_wander`, the random and weighted selectors, a `wait` or `service` that draws its time |
//! | [`Events`] | `event_send` |
//! | [`Body`] | `bb_here`, `see`, `near`, `within`, `hear`, `nav_object`, `nav_wander`, `nav_face` |
//! | [`Facing`] | `see`, `nav_face` |
//! | [`Turn`] | `nav_face` |
//! | [`Locate`] | `bb_has`, `within`, `nav_target` and `nav_face`, if their key's type can hold an object |
//! | [`Find`] | `see`, `near`, `nav_object` |
//! | [`Sight`] | `see` |
//! | [`Hearing`] | `hear` |
//! | [`Navigate`] | the moves, `nav_stop` |
//! | [`Waypoints`] | `nav_patrol` |
//!
//! Positions are `[x, y, z]` with y up. Every trait can be used as a trait object, and none needs
//! an allocation. The repository's `docs/hosts.md` has a whole host.

mod body;
mod hearing;
mod navigation;
mod scene;

pub use body::{Body, Facing, Turn};
pub use hearing::{Hearing, Noise, NoiseSearch};
pub use navigation::{Destination, MoveToken, Navigate, Progress, Waypoints};
pub(crate) use scene::Preference;
pub use scene::{Find, Locate, ObjectSearch, Pattern, Ray, Sight};

/// A source of random numbers. Trees use no other, so a seeded one makes a run repeatable.
///
/// ```
/// struct Dice(u32);
///
/// impl bt_core::host::Random for Dice {
///     fn random(&mut self) -> f32 {
///         self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
///         (self.0 >> 8) as f32 / (1 << 24) as f32
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node draws a random number, but `{Self}` has none to give",
    label = "needs `bt_core::host::Random`"
)]
pub trait Random {
    /// A uniform draw that is at least 0 and less than 1. With a source for each agent, one agent's
    /// draws do not change another's.
    fn random(&mut self) -> f32;
}

/// Receives the events that a tree sends.
///
/// ```
/// struct Npc {
///     alarm_raised: bool,
/// }
///
/// impl bt_core::host::Events for Npc {
///     fn on_tree_event(&mut self, name: &str) {
///         self.alarm_raised |= name == "Alarm";
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node sends an event, but `{Self}` cannot receive one",
    label = "needs `bt_core::host::Events`"
)]
pub trait Events {
    /// Called by `event_send`, during the tick. Queue anything that would touch this tree, and do it
    /// afterward.
    fn on_tree_event(&mut self, name: &str);
}
