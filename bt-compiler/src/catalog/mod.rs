//! Every kind of node: its key, its settings and defaults, and what it asks of the game.

mod define;
mod kinds;
mod names;
mod schema;
pub mod values;

pub use kinds::{CONTROLS, EXPRESSION, INVALID, KINDS, LOCAL, Operation, ROOT};
pub use schema::{
    Access, Arity, Availability, Demand, Family, Host, Kind, Sense, Setting, SettingType,
};
