//! Behavior trees for games, compiled to flat state machines.
//!
//! Write a tree with [`behavior_tree!`], or read one from a `.tbt` file with [`include_tree!`].
//! Either becomes one small struct with a `tick` method: no heap, no dynamic dispatch and no
//! look-ups by name. An invalid tree is a compile error.
//!
//! ```
//! use bt_core::prelude::*;
//!
//! struct Npc {
//!     sees_intruder: bool,
//!     shots: u32,
//! }
//!
//! behavior_tree! {
//!     /// Shoots on sight, and otherwise stands about.
//!     pub struct Sentry {
//!         pub ammo: u32 = 3,
//!     }
//!
//!     fn tick(&mut self, npc: &mut Npc, dt: f32) {
//!         reactive_selector {
//!             sequence {
//!                 npc.sees_intruder && self.ammo > 0,
//!                 cooldown(0.8) { { self.ammo -= 1; npc.shots += 1 } },
//!             },
//!             wait(2.0),
//!         }
//!     }
//! }
//!
//! let mut sentry = Sentry::new();
//! let mut npc = Npc { sees_intruder: false, shots: 0 };
//! assert_eq!(sentry.tick(&mut npc, 0.1), Status::Running);
//!
//! npc.sees_intruder = true;
//! assert_eq!(sentry.tick(&mut npc, 0.1), Status::Success);
//! assert_eq!((sentry.ammo, npc.shots), (2, 1));
//! ```
//!
//! | To | See |
//! |---|---|
//! | Write a leaf that takes time, or a decorator | [`Task`], [`Decorator`] |
//! | Write kinds once for many trees | [`kind_set!`] |
//! | Let the built-in nodes walk, see and hear in your game | [`host`] |
//! | Reach keys by name, send events, or ask what a tree is doing | [`Tree`] |
//! | Choose a tree from data | [`AnyTree`] |
//! | Leave waiting agents alone | `Crowd`, [`Quiet`] |
//! | Tick at an interval, switch off or pool an agent | [`Runner`] |
//!
//! # Features
//!
//! The crate is `no_std` with all of them.
//!
//! | Feature | Effect |
//! |---|---|
//! | `alloc` | `Crowd`. A boxed task is a task, and a boxed tree a tree. |
//! | `bevy_ecs` | Bevy's `Entity` is [a key's type](AsKey). `bt-bevy` turns it on. |
//! | `glam` | So are `Vec3`, `Vec3A` and `Vec2`. `bt-bevy` turns it on. |
//! | `listen` | A tree counts the time that it sleeps, for `bt-live`'s listeners. That crate turns it on. |
//! | `reflect` | A tree can derive Bevy's `Reflect`. `bt-bevy` turns it on. |
//! | `reload` | The macros emit what `bt-live` needs to reload a tree. That crate turns it on. |
//! | `serde` | `Serialize` and `Deserialize` on a tree cover its running state. |
//! | `trace` | Every tree implements `Trace`, a second way to tick that reports each node. |

#![no_std]
#![expect(
    clippy::inline_always,
    reason = "a tree must be fast in a debug build too"
)]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod host;

mod as_key;
#[doc(hidden)]
mod builtin;
#[cfg(feature = "alloc")]
mod crowd;
mod decorator;
#[doc(hidden)]
mod description;
#[doc(hidden)]
mod key;
mod key_error;
mod losses;
#[doc(hidden)]
mod machine;
mod macros;
#[doc(hidden)]
mod nested;
mod nested_trees;
mod node_info;
mod node_path;
#[cfg(any(feature = "serde", feature = "mods"))]
#[doc(hidden)]
mod patch;
mod quiet;
#[cfg(feature = "mods")]
#[doc(hidden)]
mod reload;
#[doc(hidden)]
mod rules;
mod runner;
#[cfg(feature = "serde")]
#[doc(hidden)]
mod save;
mod space;
mod start_values;
mod status;
mod task;
mod ticket;
#[cfg(feature = "trace")]
mod trace;
mod trace_event;
mod tree;
mod type_names;
mod unknown_name;
mod value;
mod word;

pub use as_key::AsKey;
#[cfg(feature = "alloc")]
pub use crowd::{AgentId, Batch, Crowd};
pub use decorator::Decorator;
pub use key_error::KeyError;
pub use losses::Losses;
pub use node_info::NodeInfo;
pub use node_path::NodePath;
pub use quiet::Quiet;
pub use runner::Runner;
pub use start_values::StartValueError;
pub use status::{IntoStatus, Status};
pub use task::Task;
pub use ticket::Ticket;
pub use tree::{AnyTree, Tree};
pub use unknown_name::UnknownName;
pub use value::{ObjectId, Value};
pub use word::Word;
#[cfg(feature = "trace")]
pub use {trace::Trace, trace_event::TraceEvent};

/// What nearly every file with a tree needs.
pub mod prelude {
    pub use crate::{
        Decorator, ObjectId, Status, Task, Tree, Value, behavior_tree, include_tree, kind_set,
    };
}

/// What generated code calls. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use core::any::Any;
    pub use core::clone::Clone;
    pub use core::matches;
    pub use core::mem::{replace, swap};
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, f32, f64, str, u8, u16, u32, u64, usize};
    pub use core::result::Result::{self, Err, Ok};

    pub type Text = &'static str;

    pub use bt_macros::{behavior_tree, include_tree, kind_set};
    #[cfg(feature = "serde")]
    pub use serde;

    pub use crate::Status::{Failure, Running, Success};
    pub use crate::as_key::Point;
    pub use crate::builtin::*;
    pub use crate::description::{Fact, Named, Names, Shown, facts};
    pub use crate::host::*;
    pub use crate::key::*;
    pub use crate::machine::*;
    pub use crate::nested::{Nesting, NoContext, abort_nested, tick_in_lane, tick_nested};
    #[cfg(feature = "trace")]
    pub use crate::node_info::Spelling;
    pub use crate::node_info::node;
    #[cfg(any(feature = "serde", feature = "mods"))]
    pub use crate::patch::*;
    #[cfg(feature = "mods")]
    pub use crate::reload::*;

    /// Without mods no file has a new version.
    #[cfg(not(feature = "mods"))]
    #[must_use]
    pub const fn versions_announced() -> usize {
        0
    }
    pub use crate::rules::*;
    #[cfg(feature = "serde")]
    pub use crate::save::exports::*;
    pub use crate::status::Question;
    pub use crate::task::{Outcome, begin};
    pub use crate::ticket::{Latent, Tickets};
    #[cfg(feature = "trace")]
    pub use crate::trace::{Trace, report, report_aborts, report_start, within_node};
    pub use crate::trace_event::{Listener, TraceEvent};
    pub use crate::word::{Word, store_word, word_index};
    pub use crate::{
        __forward_task as forward_task, __forward_tree as forward_tree, __nest as nest, NodePath,
    };
    pub use crate::{
        Decorator, IntoStatus, KeyError, Losses, NodeInfo, Status, Task, Ticket, Value,
    };
}
