//! The plugin, on a real `App`.

mod aborts;
mod events;
mod moves;
mod reload;
mod saves;
mod senses;
mod support;
mod ticking;
