//! The context that trees tick with, and what a game puts in it.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::system::SystemParamItem;
use bevy_math::Vec3;
use bt_core::Value;
use bt_core::host::{Events, Random, Ray};

use crate::behavior::Private;
use crate::events::Outbox;
use crate::spatial::TreeName;
use crate::{Host, Parallel, Sharing, Spatial, Spatial2d};

/// Says what an [`Agent`] holds. Implement it on a unit struct, and name that in the tree's `tick`
/// and in its plugin.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bt_bevy::prelude::*;
///
/// #[derive(Component)]
/// struct Ammo(u32);
///
/// #[derive(Resource)]
/// struct Ceasefire(bool);
///
/// struct Gun;
///
/// impl Context for Gun {
///     type Own = &'static mut Ammo;
///     type Shared = Parallel<Res<'static, Ceasefire>>;
///     type Host = Spatial;
/// }
///
/// behavior_tree! {
///     struct Turret;
///
///     fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Gun>, dt: f32) {
///         sequence { !cx.shared.0 && cx.own.0 > 0, see("#Enemy"), cx.own.0 -= 1, wait(0.5) }
///     }
/// }
///
/// App::new().add_plugins(BehaviorPlugin::<Turret, Gun>::new());
/// ```
pub trait Context: Sized + 'static {
    /// The components of the agent's own entity, as in a `Query`. An entity that lacks them does
    /// not tick, and removing one aborts its tree.
    type Own: IterQueryData + 'static;

    /// The resources, queries and other system parameters that all agents share: [`Parallel`] to
    /// read them, or [`Serial`](crate::Serial) to write them.
    type Shared: Sharing;

    /// [`Spatial`] or [`Spatial2d`] for a tree whose built-in nodes look, listen or walk, and otherwise `()`.
    type Host: Host;

    /// Whether nothing blocks a line of sight, for `see`. By default nothing does.
    fn is_clear(agent: &mut Agent<'_, '_, '_, Self>, ray: Ray) -> bool {
        let _ = (agent, ray);
        true
    }

    /// A random point within `radius` of `center` that the agent can reach, for `nav_wander`. With
    /// `None`, the default, the node draws one from the whole disc.
    fn reachable_point(
        agent: &mut Agent<'_, '_, '_, Self>,
        center: Vec3,
        radius: f32,
    ) -> Option<Vec3> {
        let _ = (agent, center, radius);
        None
    }
}

/// The context of a tree that has only built-in nodes.
#[derive(Debug)]
pub struct DefaultContext;

impl Context for DefaultContext {
    type Own = ();
    type Shared = Parallel;
    type Host = Spatial;
}

/// This context is the 2D counterpart of [`DefaultContext`].
#[derive(Debug)]
pub struct DefaultContext2d;

impl Context for DefaultContext2d {
    type Own = ();
    type Shared = Parallel;
    type Host = Spatial2d;
}

/// What one tree is lent for one tick: write `cx: &mut Agent<'_, '_, '_, MyContext>`.
///
/// `'a` is the tick, and `'w` and `'s` are Bevy's world and system state. It implements the traits
/// of [`bt_core::host`]: `Random` and `Events` always, and the rest if `C`'s host is
/// [`Spatial`] or [`Spatial2d`].
pub struct Agent<'a, 'w: 'a, 's: 'a, C: Context = DefaultContext> {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The agent's components come as a `Query` of [`Context::Own`] gives them.
    pub own: QueryItem<'a, 's, C::Own>,
    /// A reference to the system parameter of [`Context::Shared`].
    pub shared: <C::Shared as Sharing>::Lent<'a, 'w, 's>,
    pub(crate) body: QueryItem<'a, 's, <C::Host as Host>::Own>,
    pub(crate) scene: &'a SystemParamItem<'w, 's, <C::Host as Host>::Param>,
    pub(crate) cache: &'a mut <C::Host as Host>::Cache,
    pub(crate) private: Private<'a>,
    pub(crate) salt: u32,
    pub(crate) outbox: &'a Outbox,
    pub(crate) tree: TreeName,
}

impl<C: Context> Agent<'_, '_, '_, C> {
    /// Triggers a [`FromTree`](crate::FromTree) with a value, as `event_send` does without one.
    pub fn trigger(&self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) {
        self.outbox.push(self.entity, name.into(), value.into());
    }
}

impl<C: Context> Random for Agent<'_, '_, '_, C> {
    fn random(&mut self) -> f32 {
        self.private.rng.seed_if_missed(self.salt, self.entity);
        self.private.rng.next_f32()
    }
}

impl<C: Context> Events for Agent<'_, '_, '_, C> {
    fn on_tree_event(&mut self, name: &str) {
        self.trigger(name.to_owned(), Value::Empty);
    }
}
