//! Change a compiled behavior tree while the game runs.
//!
//! Wrap an included tree in [`Reloading`], and turn on the `reload` feature while you develop.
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
//! | `view` | `LiveView` shows a running tree in the browser. It includes `trace`. |

#[cfg(feature = "reload")]
mod agent;
mod error;
#[cfg(feature = "reload")]
mod interpret;
#[cfg(feature = "reload")]
mod interpreter;
mod reloading;
#[cfg(feature = "reload")]
mod version;
#[cfg(feature = "view")]
mod view;
#[cfg(feature = "reload")]
mod watch;

pub use error::LoadError;
#[cfg(feature = "reload")]
pub use interpreter::Interpreter;
pub use reloading::{Reloadable, Reloading};
#[cfg(feature = "view")]
pub use view::LiveView;

/// What the workspace's own tools call. None of it is public API.
#[cfg(feature = "reload")]
#[doc(hidden)]
pub mod __private {
    pub use crate::interpreter::open;
    #[cfg(feature = "view")]
    pub use crate::view::show_world;
    pub use crate::watch::error_of;
}
