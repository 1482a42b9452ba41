//! Change a compiled behavior tree while the game runs, and watch it.
//!
//! [`Reloading`] wraps a tree whose nodes may come from a file at run time: a new version of its
//! own files, or a mod. A profile, a recorder and the live view wrap nothing, and listen to ticks.
//!
//! # Features
//!
//! None is on by default, and without any this crate depends on `bt-core` alone.
//!
//! | Feature | Effect |
//! |---|---|
//! | `mods` | `Mod` makes a tree from text, with the game's own kinds. It includes `trace`. |
//! | `reflect` | `Reloading` implements Bevy's `Reflect`. |
//! | `reload` | `Reloading` follows its files, and `Interpreter` runs a file with no Rust at all. It includes `mods`. |
//! | `serde` | `Reloading` is saved and loaded. |
//! | `trace` | `Reloading` implements `Trace`, and a `Profile` counts what each node does. |
//! | `view` | `LiveView` shows a running tree in the browser, and a `Recorder` writes its run to a file. It includes `trace`. |

mod run;
#[cfg(any(feature = "mods", feature = "view"))]
mod sync;
#[cfg(feature = "trace")]
mod watch;

pub use run::error::LoadError;
#[cfg(feature = "reload")]
pub use run::interpreter::Interpreter;
#[cfg(feature = "mods")]
pub use run::mods::Mod;
pub use run::reloading::{Reloadable, Reloading};
#[cfg(feature = "trace")]
pub use watch::listener::Listener;
#[cfg(feature = "trace")]
pub use watch::profile::{NodeProfile, Oscillation, Profile};
#[cfg(feature = "view")]
pub use watch::view::{LiveView, Recorder};

/// What the workspace's own tools call. None of it is public API.
#[cfg(feature = "reload")]
#[doc(hidden)]
pub mod __private {
    pub use crate::run::files::error_of;
    pub use crate::run::interpreter::{Opening, go_over, interpreting, model_of, open};
    pub use crate::run::version::{StandIn, StandIns};
    #[cfg(feature = "view")]
    pub use crate::watch::view::{
        Call, Failures, Ground, Replay, Reply, declare_keys, next_serial, record_world, serve_with,
        show_moment, show_world,
    };
}
