//! A page in the browser that shows one agent's tree as it runs.
//!
//! The game's threads write to [`Shared`], and the server's thread reads it. Neither holds a lock
//! for longer than a copy takes, and the game never touches a socket.

mod causes;
mod changes;
mod controls;
mod describe;
mod frame;
mod heirs;
mod history;
mod http;
mod layout;
mod live_view;
mod news;
mod recorder;
mod registry;
#[cfg(feature = "reload")]
mod replay;
mod routes;
mod server;
mod shared;
mod token;
#[cfg(feature = "reload")]
mod tools;
mod tracer;

pub use live_view::LiveView;
pub use recorder::Recorder;
#[cfg(feature = "reload")]
pub use {
    causes::Failures,
    http::{Call, Reply},
    replay::Replay,
    tools::{Ground, declare_keys, next_serial, record_world, serve_with, show_moment, show_world},
};
