//! Compiled behavior trees as Bevy components.
//!
//! Add a [`BehaviorPlugin`] for each type of tree, and spawn the tree in a [`Behavior`].
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bevy_transform::prelude::*};
//! use bt_bevy::prelude::*;
//!
//! behavior_tree! {
//!     struct Dog;
//!
//!     fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
//!         reactive_selector {
//!             sequence { see("Postman"), event_send("Bark"), nav_target("target") },
//!             nav_wander(5.0),
//!         }
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, BehaviorPlugin::<Dog>::new()));
//! app.world_mut().spawn(Behavior::new(Dog::new()));
//! app.world_mut().spawn((Name::new("Postman"), Transform::from_xyz(0.0, 0.0, -8.0)));
//! app.add_observer(|event: On<FromTree>| println!("{}: {}", event.entity, event.name));
//! app.update();
//! ```
//!
//! | To | See |
//! |---|---|
//! | Reach your components and resources from leaves, or cast your own rays | [`Context`] |
//! | Let the built-in nodes find, hear and walk | [`Spatial`], [`Spatial2d`], [`Tags`], [`Noise`], [`Mover`] |
//! | Send and receive events | [`ToTree`], [`FromTree`], [`CompleteTicket`] |
//! | Save a level, or roll it back | [`Behavior`], [`BehaviorState`] |
//! | Decide when trees tick | [`BehaviorPlugin`], [`BehaviorSystems`], [`Agents`] |
//!
//! The features are `serde` and `reflect` for the components, `asset` for `TreeAssetPlugin`, `boxed`
//! for `BrainPlugin`, `view` for `LiveViewPlugin`, and `gizmos` for `BehaviorGizmosPlugin`.

#![expect(clippy::inline_always, reason = "a call costs as much as a small tree")]
#![expect(
    clippy::needless_pass_by_value,
    reason = "systems take their parameters by value"
)]

mod agent;
mod agents;
#[cfg(feature = "asset")]
mod asset;
mod behavior;
#[cfg(feature = "boxed")]
mod brains;
mod discard;
mod events;
mod host;
mod ids;
mod needs;
mod plugin;
mod random;
#[cfg(feature = "serde")]
mod save;
mod sets;
mod sharing;
mod sleep;
mod spatial;
mod state;
mod unfiltered;
#[cfg(feature = "view")]
mod view;

pub use agent::{Agent, Context, DefaultContext, DefaultContext2d};
pub use agents::Agents;
#[cfg(feature = "asset")]
pub use asset::{TreeAsset, TreeAssetPlugin, TreeHandle};
pub use behavior::Behavior;
#[cfg(feature = "boxed")]
pub use brains::{AnyBrain, BoxedTree, Brain, BrainPlugin, Brains};
pub use bt_core;
pub use events::{CompleteTicket, FromTree, ToTree};
pub use host::Host;
pub use ids::{entity_of, object_of};
pub use plugin::BehaviorPlugin;
pub use random::BehaviorSeed;
pub use sets::{BehaviorSystems, BehaviorTickSystems};
pub use sharing::{Parallel, Serial, Sharing};
#[cfg(feature = "gizmos")]
pub use spatial::BehaviorGizmosPlugin;
pub use spatial::{Mover, Noise, Space, Spatial, Spatial2d, Tags};
pub use state::BehaviorState;
#[cfg(feature = "view")]
pub use view::LiveViewPlugin;

/// What a game needs, bt-core's prelude included.
pub mod prelude {
    pub use bt_core::prelude::*;

    pub use crate::{
        Agent, Agents, Behavior, BehaviorPlugin, BehaviorSeed, BehaviorState, BehaviorSystems,
        BehaviorTickSystems, CompleteTicket, Context, DefaultContext, DefaultContext2d, FromTree,
        Mover, Noise, Parallel, Serial, Spatial, Spatial2d, Tags, ToTree,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy-assets.md")]
struct ManualOfAssets;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy-saves.md")]
struct ManualOfSaves;
