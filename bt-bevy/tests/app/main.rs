//! The plugin, on a real `App`.

mod aborts;
mod assets;
mod disabling;
mod events;
mod flat;
mod keys;
mod mapping;
mod moves;
mod prefabs;
mod reflection;
mod reload;
mod rollback;
mod saves;
mod senses;
mod skipping;
mod sleep;
mod support;
mod ticking;
mod time;
mod view;
