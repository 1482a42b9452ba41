//! What the interpreter sees of the game.

use bt_core::__private::{BodyAction, BodyCall, DynState, EveryHost, Forecast, Message, Setting};
use bt_core::{Status, Value};

use crate::run::version::Key;

/// Ticks or aborts what is in a hole of a kind's body, given that body's state and the hole's id.
pub(crate) type Holes<'a> =
    &'a mut dyn FnMut(&mut dyn Game, &mut dyn DynState, usize, BodyAction) -> Status;

/// The context, the blackboard and the compiled Rust, with their types hidden so that the
/// interpreter is built only once.
pub(crate) trait Game {
    fn host(&mut self) -> &mut dyn EveryHost;
    /// `None` is empty. It is left to the caller to say so, which spares a slow copy of the value.
    fn key(&self, key: &Key) -> Option<Value>;
    /// Whether the key's field can hold the value.
    fn set_key(&mut self, key: &Key, value: Value) -> bool;
    fn call(&mut self, method: usize) -> Status;
    fn body(&mut self, kind_use: usize) -> &mut dyn DynState;
    fn step_body(&mut self, kind_use: usize, step: BodyCall<'_>, holes: Holes<'_>) -> Status;
    fn body_shields(&self, kind_use: usize) -> bool;
    fn offer_to_body(&mut self, kind_use: usize, message: Message<'_>);
    /// The compiled tree's state, where the game's own leaves send their events.
    fn compiled(&mut self) -> &mut dyn DynState;
}

/// What sleep sees of the same, with no context.
pub(crate) trait GameView {
    fn key(&self, key: &Key) -> Value;
    fn body(&self, kind_use: usize) -> &dyn DynState;
    fn body_shields(&self, kind_use: usize) -> bool;
    fn body_quiet_for(&self, kind_use: usize, settings: &[Setting]) -> f64;
    fn forecast_body(&self, kind_use: usize, settings: &[Setting]) -> Forecast;
}
