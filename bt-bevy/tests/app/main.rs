//! The plugin, on a real `App`.

mod aborts;
mod disabling;
mod events;
mod flat;
mod moves;
mod prefabs;
mod reflection;
mod reload;
mod saves;
mod senses;
mod sleep;
mod support;
mod ticking;
mod view;
