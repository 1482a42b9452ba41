//! The plugin, on a real `App`.

mod aborts;
mod disabling;
mod events;
mod moves;
mod reload;
mod saves;
mod senses;
mod sleep;
mod support;
mod ticking;
