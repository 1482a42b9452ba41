//! Change a compiled behavior tree while the game runs: reload its files, load mods, and watch it.
//!
//! Wrap an included tree in [`Reloading`], and turn on the `reload` feature while you develop.
//!
//! # Features
//!
//! None is on by default, and without any this crate depends on `bt-core` alone.
//!
//! | Feature | Effect |
//! |---|---|
//! | `mods` | `Mod` makes a tree from text, with the game's own kinds. It includes `trace`. |
//! | `reload` | `Reloading` follows its files, and `Interpreter` runs a file with no Rust at all. It includes `mods`. |
//! | `serde` | A `Modded` can be saved, and a `Reloading` saves as the tree that it wraps. |
//! | `trace` | `Reloading` implements `Trace`, and `Profiled` counts what each node does. |
//! | `view` | `LiveView` shows a running tree in the browser, and `Recorded` writes its run to a file. It includes `trace`. |

mod run;
#[cfg(any(feature = "mods", feature = "view"))]
mod sync;
#[cfg(feature = "trace")]
mod watch;
#[cfg(feature = "trace")]
mod wrapper;

pub use run::error::LoadError;
#[cfg(feature = "reload")]
pub use run::interpreter::Interpreter;
#[cfg(feature = "mods")]
pub use run::mods::{Mod, Modded};
pub use run::reloading::{Reloadable, Reloading};
#[cfg(feature = "trace")]
pub use watch::profile::{NodeProfile, Oscillation, Profile, Profiled};
#[cfg(feature = "view")]
pub use watch::view::{LiveView, Recorded};

/// What the workspace's own tools call. None of it is public API.
#[cfg(feature = "reload")]
#[doc(hidden)]
pub mod __private {
    pub use crate::run::files::error_of;
    pub use crate::run::interpreter::{Opening, open};
    pub use crate::run::version::{StandIn, StandIns};
    #[cfg(feature = "view")]
    pub use crate::watch::view::{
        Call, Ground, Replay, Reply, record_world, serve_with, show_moment, show_world,
    };
}
