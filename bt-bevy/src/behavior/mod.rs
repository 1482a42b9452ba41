//! The component that holds a tree.

mod cloning;
#[cfg(feature = "reflect")]
mod reflect;
#[cfg(feature = "serde")]
mod save;

use std::any::type_name;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::time::Duration;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bt_core::__private::{Message, ObjectMap};
use bt_core::{Quiet, Runner, StartValueError, Status, Tree};

pub(crate) use cloning::clone_mover;

use crate::ids::map_object;
use crate::random::AgentRng;
use crate::sleep::{Frame, Sleep, WakeTime};
use crate::{BehaviorSeed, BehaviorState};

/// A tree, the settings that it runs with, and its random numbers.
///
/// Despawning the entity, removing the component or inserting another over it aborts the running
/// tasks. Assigning through a `&mut` is a restore, as in a rollback, and ends nothing.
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
#[component(on_insert = Self::on_insert, map_entities, clone_behavior = Custom(Self::leave_out_or_move))]
#[require(WakeTime<T>)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::TypePath))]
pub struct Behavior<T: Tree + Send + Sync + 'static> {
    /// The tree has heard no noise with this number or a greater one.
    pub(crate) noises: u64,
    rng: AgentRng,
    /// This is set while a disabled behavior has yet to abort, which takes a context.
    stopping: bool,
    sleep: Sleep,
    pub(crate) marks: Marks,
    runner: Runner<T>,
}

/// What the plugins know of how a `Behavior` came to its entity. It is neither saved nor compared.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    /// The plugin has seeded it, and it has not been aborted since its first tick.
    has_default_seed: bool,
    /// It is on its way to another entity, where its tasks go on.
    pub(crate) is_moving: bool,
    /// It was inserted on the frame with this salt, and no `Brain` has made it or taken it on.
    #[cfg(feature = "boxed")]
    pub(crate) arrived_on: Option<u32>,
}

/// The marks that tie it to an entity do not hold for a copy.
impl Clone for Marks {
    fn clone(&self) -> Self {
        Self {
            has_default_seed: self.has_default_seed,
            ..Self::default()
        }
    }
}

impl PartialEq for Marks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The parts of a `Behavior` that its tree reaches through the host traits.
pub(crate) struct Private<'a> {
    pub(crate) rng: &'a mut AgentRng,
    pub(crate) noises: &'a mut u64,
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
        self.wake();
        self.runner = self.runner.with_phase(fraction);
        self
    }

    /// Whether a tree that has finished starts again. If not, it rests until it is replaced.
    #[must_use]
    pub fn with_restart(mut self, restart: bool) -> Self {
        self.wake();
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

    /// Seeds its random numbers, which otherwise come from the [`BehaviorSeed`].
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.rng = AgentRng::new(seed);
        self.marks.has_default_seed = false;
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

    /// The tree. While it sleeps, its timers and its clock read as they did when it fell asleep.
    pub fn tree(&self) -> &T {
        self.runner.tree()
    }

    /// The tree, to write its fields or complete its tickets.
    pub fn tree_mut(&mut self) -> &mut T {
        self.runner_mut().tree_mut()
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
        self.runner_mut().set_interval(seconds);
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
            self.runner_mut().enable();
        } else {
            self.stopping |= self.is_enabled();
            self.runner_mut().__switch_off();
        }
    }

    #[inline(always)]
    pub(crate) fn is_stopping(&self) -> bool {
        self.stopping && !self.is_enabled()
    }

    pub(crate) fn take_stopping(&mut self) -> bool {
        std::mem::take(&mut self.stopping) && !self.is_enabled()
    }

    /// Call it before an abort, which would make the agent look as if it had never ticked.
    pub(crate) fn note_if_started(&mut self) {
        self.marks.has_default_seed &= self.status().is_none();
    }

    #[inline(always)]
    pub(crate) fn split(&mut self) -> (&mut Runner<T>, Private<'_>) {
        self.wake();
        let (rng, noises) = (&mut self.rng, &mut self.noises);
        (&mut self.runner, Private { rng, noises })
    }

    fn runner_mut(&mut self) -> &mut Runner<T> {
        self.split().0
    }

    /// This must come before any change to the runner.
    #[inline(always)]
    fn wake(&mut self) {
        if !self.sleep.is_awake() {
            self.sleep.report_waking();
            self.catch_up();
        }
    }

    #[cold]
    fn catch_up(&mut self) {
        if let Some(nanos @ 1..) = std::mem::take(&mut self.sleep).nanos() {
            self.runner.sleep(Duration::from_nanos(nanos).as_secs_f64());
        }
    }

    /// Lets later frames skip a tree that this one has not ticked, if it stays quiet for long.
    #[inline]
    pub(crate) fn fall_asleep(&mut self, dt: f32) {
        if let Some(sleep) = Sleep::begin(self.runner.quiet_for(), dt) {
            self.sleep = sleep;
        }
    }

    /// Returns when it wakes if it sleeps through this frame, and otherwise leaves it awake.
    #[inline(always)]
    pub(crate) fn sleep_through(&mut self, frame: Frame<'_>, entity: Entity) -> Option<u32> {
        if self.sleep.is_awake() {
            return None;
        }
        self.sleep_on(frame, entity)
    }

    #[cold]
    fn sleep_on(&mut self, frame: Frame<'_>, entity: Entity) -> Option<u32> {
        let wake_time = self.sleep.go_on(self.runner.quiet_for(), entity, frame);
        if wake_time.is_none() {
            self.catch_up();
        }
        wake_time
    }

    fn seed(world: &mut DeferredWorld, entity: Entity) -> Option<()> {
        (world.get::<Self>(entity)?.rng == AgentRng::UNSEEDED).then_some(())?;
        let seed = world
            .get_resource::<BehaviorSeed>()
            .copied()
            .unwrap_or_default();
        let rng = world
            .get_resource_mut::<BehaviorState>()?
            .seeder
            .next_agent(seed);
        let mut behavior = world.get_mut::<Self>(entity)?;
        (behavior.rng, behavior.marks.has_default_seed) = (rng, true);
        Some(())
    }

    fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        Self::seed(&mut world, entity);
        #[cfg(feature = "boxed")]
        {
            let frame = world
                .get_resource::<BehaviorState>()
                .map(|state| state.seeder.salt());
            if let Some(mut behavior) = world.get_mut::<Self>(entity) {
                behavior.marks.arrived_on = frame;
            }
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
            noises: 0,
            marks: Marks::default(),
            rng: AgentRng::UNSEEDED,
            stopping: false,
            sleep: Sleep::Awake,
            runner,
        }
    }
}

impl<T: Tree + Send + Sync + Default + 'static> Default for Behavior<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

/// Maps the objects in keys and held events, and the fields that are marked `#[entities]`, in nested
/// trees too.
impl<T: Tree + Send + Sync + 'static> MapEntities for Behavior<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mapper = RefCell::new(mapper);
        let map = |object| map_object(object, &mut **mapper.borrow_mut());
        self.tree_mut()
            .__as_dyn_mut()
            .deliver(Message::Map(ObjectMap(&map)));
    }
}
