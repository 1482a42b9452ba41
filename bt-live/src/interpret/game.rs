//! What the interpreter sees of the game.

use bt_core::__private::{
    Body, Events, Facing, Find, Hearing, Inspect, Lent, Locate, Navigate, Random, Sight, Step,
    Turn, Waypoints,
};
use bt_core::{Status, Value};

use crate::version::Key;

/// Every host trait.
pub(crate) trait Host:
    Random + Events + Body + Facing + Turn + Locate + Find + Sight + Hearing + Navigate + Waypoints
{
}

impl<C: ?Sized> Host for Lent<'_, C> {}

/// The context, the blackboard and the compiled Rust, with their types hidden so that the
/// interpreter is built only once.
pub(crate) trait Game {
    fn host(&mut self) -> &mut dyn Host;
    fn key(&self, key: &Key) -> Value;
    /// Whether the key's field can hold the value.
    fn set_key(&mut self, key: &Key, value: Value) -> bool;
    fn call(&mut self, method: usize) -> Status;
    fn body(&mut self, kind_use: usize) -> &mut dyn Inspect;
    fn step_body(&mut self, kind_use: usize, step: Step<'_>) -> Status;
    /// The compiled tree's state, where the game's own leaves send their events.
    fn compiled(&mut self) -> &mut dyn Inspect;
}
