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

#[cfg(feature = "mods")]
mod agent;
mod error;
#[cfg(feature = "mods")]
mod interpret;
#[cfg(feature = "reload")]
mod interpreter;
#[cfg(feature = "mods")]
mod mods;
#[cfg(feature = "trace")]
mod profile;
mod reloading;
#[cfg(feature = "mods")]
mod version;
#[cfg(feature = "view")]
mod view;
#[cfg(feature = "reload")]
mod watch;
#[cfg(feature = "trace")]
mod wrapper;

pub use error::LoadError;
#[cfg(feature = "reload")]
pub use interpreter::Interpreter;
#[cfg(feature = "mods")]
pub use mods::{Mod, Modded};
#[cfg(feature = "trace")]
pub use profile::{NodeProfile, Oscillation, Profile, Profiled};
pub use reloading::{Reloadable, Reloading};
#[cfg(feature = "view")]
pub use view::{LiveView, Recorded};

/// Every change under this crate's locks is whole by itself, so a panic elsewhere spoils nothing.
#[cfg(any(feature = "mods", feature = "view"))]
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    (mutex.lock()).unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// What the workspace's own tools call. None of it is public API.
#[cfg(feature = "reload")]
#[doc(hidden)]
pub mod __private {
    pub use crate::interpreter::{Opening, open};
    pub use crate::version::{StandIn, StandIns};
    #[cfg(feature = "view")]
    pub use crate::view::{
        Call, Ground, Replay, Reply, record_world, serve_with, show_moment, show_world,
    };
    pub use crate::watch::error_of;
}
