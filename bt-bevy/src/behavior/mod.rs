//! The component that holds a tree.

#[cfg(feature = "reflect")]
mod reflect;

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::component::ComponentCloneBehavior;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bt_core::{Runner, StartValueError, Status, Tree, Value};

use crate::random::AgentRng;
use crate::{BehaviorSeed, Mover, entity_of, object_of};

/// A tree, the settings that it runs with, and its random numbers.
///
/// Despawning the entity, removing the component or inserting another over it aborts the running
/// tasks. Assigning through a `&mut` does not, since Bevy cannot see it.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bt_bevy::prelude::*;
/// # behavior_tree! { struct Guard { #[key] ammo: f32 } fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { wait(2.0) } }
///
/// fn spawn_guard(mut commands: Commands) -> Result {
///     commands.spawn(Behavior::new(Guard::new()).with_interval(0.2).with_values("ammo 3")?);
///     Ok(())
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[component(on_insert = Self::on_insert, map_entities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::TypePath))]
pub struct Behavior<T: Tree + Send + Sync + 'static> {
    #[cfg(feature = "serde")]
    version: crate::save::Version,
    #[cfg(feature = "serde")]
    noises: crate::save::NoiseCount,
    #[cfg_attr(feature = "serde", serde(rename = "dice"))]
    rng: AgentRng,
    /// This is set while a disabled behavior has yet to abort, which takes a context.
    stopping: bool,
    runner: Runner<T>,
}

impl<T: Tree + Send + Sync + 'static> Behavior<T> {
    /// Ticks `tree` on every frame, and starts it again when it is done.
    pub fn new(tree: T) -> Self {
        Runner::new(tree).into()
    }

    /// Ticks the tree once every `seconds`, with all the time that has passed since its last tick.
    #[must_use]
    pub fn with_interval(mut self, seconds: f32) -> Self {
        self.set_interval(seconds);
        self
    }

    /// Starts this fraction of the way into the first interval. Give each agent of a crowd its own,
    /// and their ticks fall on different frames.
    #[must_use]
    pub fn with_phase(mut self, fraction: f32) -> Self {
        self.runner = self.runner.with_phase(fraction);
        self
    }

    /// Whether a tree that has finished starts again. If not, it rests until it is replaced.
    #[must_use]
    pub fn with_restart(mut self, restart: bool) -> Self {
        self.runner = self.runner.with_restart(restart);
        self
    }

    /// Sets whether the behavior ticks from the start, or waits for
    /// [`set_enabled`](Self::set_enabled).
    #[must_use]
    pub fn with_enabled(mut self, enabled: bool) -> Self {
        self.set_enabled(enabled);
        self
    }

    /// Seeds its random numbers, which otherwise come from its entity and the [`BehaviorSeed`].
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.rng = AgentRng::new(seed);
        self
    }

    /// Stores start values such as `ammo 3; alert false`, as [`Tree::set_keys`] does.
    ///
    /// # Errors
    ///
    /// If an entry is malformed or does not fit its key.
    pub fn with_values(mut self, values: &str) -> Result<Self, StartValueError> {
        self.tree_mut().set_keys(values)?;
        Ok(self)
    }

    /// The tree.
    pub fn tree(&self) -> &T {
        self.runner.tree()
    }

    /// The tree, to write its fields or complete its tickets.
    pub fn tree_mut(&mut self) -> &mut T {
        self.runner.tree_mut()
    }

    /// What the tree answered last, unless it has been aborted since.
    pub fn status(&self) -> Option<Status> {
        self.runner.status()
    }

    /// The seconds between ticks. 0 is on every frame.
    pub fn interval(&self) -> f32 {
        self.runner.interval()
    }

    /// Changes the interval, say for an agent far from the player. A negative or NaN one is 0.
    pub fn set_interval(&mut self, seconds: f32) {
        self.runner.set_interval(seconds);
    }

    /// Returns whether the behavior ticks at all.
    pub fn is_enabled(&self) -> bool {
        self.runner.is_enabled()
    }

    /// Switches it on or off. If it is off when the trees next tick, its running tasks are aborted.
    /// Cooldowns run out and events age all the same.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled {
            self.stopping = false;
            self.runner.enable();
        } else {
            self.stopping |= self.is_enabled();
            self.runner.__switch_off();
        }
    }

    /// For `EntityClonerBuilder::override_clone_behavior`. The clone is a fresh agent with these
    /// settings, a new tree and a seed of its own, and its `Mover` stands still.
    #[must_use]
    pub fn clone_as_new() -> ComponentCloneBehavior
    where
        T: Default,
    {
        ComponentCloneBehavior::Custom(|source, cloning| {
            if let Some(original) = source.read::<Self>() {
                cloning.write_target_component(Self::from(original.runner.__anew(T::default())));
            }
            let clone = cloning.target();
            let stop = move |world: &mut World| {
                if let Some(mut mover) = world.get_mut::<Mover>(clone) {
                    mover.stop();
                }
            };
            // What is deferred still comes before the clone gets its components.
            cloning.queue_deferred(move |world, _| world.commands().queue(stop));
        })
    }

    #[inline(always)]
    pub(crate) fn is_stopping(&self) -> bool {
        self.stopping && !self.is_enabled()
    }

    pub(crate) fn take_stopping(&mut self) -> bool {
        std::mem::take(&mut self.stopping) && !self.is_enabled()
    }

    pub(crate) fn rng_if_running(&self) -> Option<&AgentRng> {
        (self.status() == Some(Status::Running)).then_some(&self.rng)
    }

    #[inline(always)]
    pub(crate) fn split(&mut self) -> (&mut Runner<T>, &mut AgentRng) {
        (&mut self.runner, &mut self.rng)
    }

    fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let seed = world
            .get_resource::<BehaviorSeed>()
            .map_or(0, |seed| seed.0);
        if let Some(mut behavior) = world.get_mut::<Self>(entity) {
            behavior.rng.seed_once(seed, object_of(entity));
        }
        if !world.contains_resource::<Known<T>>() {
            world.commands().queue(|world: &mut World| {
                if !world.contains_resource::<Known<T>>() {
                    let tree = type_name::<T>();
                    log::warn!("`{tree}` will not tick: add `BehaviorPlugin::<{tree}>` to the app");
                    world.insert_resource(Known::<T>::new());
                }
            });
        }
    }
}

/// Present once `T` has a plugin, or the lack of one has been reported.
#[derive(Resource)]
pub(crate) struct Known<T: Send + Sync + 'static>(PhantomData<T>);

impl<T: Send + Sync + 'static> Known<T> {
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Tree + Send + Sync + 'static> From<Runner<T>> for Behavior<T> {
    fn from(runner: Runner<T>) -> Self {
        Self {
            #[cfg(feature = "serde")]
            version: crate::save::Version,
            #[cfg(feature = "serde")]
            noises: crate::save::NoiseCount,
            rng: AgentRng::UNSEEDED,
            stopping: false,
            runner,
        }
    }
}

impl<T: Tree + Send + Sync + Default + 'static> Default for Behavior<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

/// Maps the objects that the tree's keys hold. Other fields and tasks are the game's to map.
impl<T: Tree + Send + Sync + 'static> MapEntities for Behavior<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let tree = self.tree_mut();
        for key in tree.keys() {
            if let Some(Value::Object(object)) = tree.get_key(key)
                && let Some(entity) = entity_of(object)
            {
                let object = object_of(mapper.get_mapped(entity));
                // A key that holds one object can hold another.
                let _ = tree.set_key(key, object.into());
            }
        }
    }
}
