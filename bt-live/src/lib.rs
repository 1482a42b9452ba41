//! Change a compiled behavior tree while the game runs.
//!
//! # Features
//!
//! None is on by default, and without any this crate depends on `bt-core` alone.
//!
//! | Feature | Effect |
//! |---|---|
//! | `reload` | `Reloading` follows its files, and `Interpreter` runs a file with no Rust at all. |
//! | `serde` | A `Reloading` saves as the tree that it wraps. |
//! | `trace` | `Reloading` implements `Trace`. `reload` includes it. |

#[cfg(feature = "reload")]
mod agent;
#[cfg(feature = "reload")]
mod interpreter;
#[cfg(feature = "reload")]
mod machine;
#[cfg(feature = "reload")]
mod version;
#[cfg(feature = "reload")]
mod watch;

#[cfg(feature = "reload")]
pub use interpreter::Interpreter;
#[cfg(feature = "reload")]
pub use version::LoadError;

/// What the workspace's own tools call. None of it is public API.
#[cfg(feature = "reload")]
#[doc(hidden)]
pub mod __private {
    pub use crate::interpreter::open;
    pub use crate::watch::error_of;
}
