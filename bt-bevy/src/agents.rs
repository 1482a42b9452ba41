//! Ticks and aborts trees with their context.

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter, QueryItem};
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};
use bt_core::{Runner, Status, Task, Tree};

use crate::behavior::Private;
use crate::events::Outbox;
use crate::sharing::Visit;
use crate::sleep::{Frame, WakeTime};
use crate::unfiltered::Unfiltered;
use crate::{Agent, Behavior, BehaviorState, Context, DefaultContext, Host, Sharing};

type Row<T, C> = (
    Entity,
    &'static mut Behavior<T>,
    <C as Context>::Own,
    <<C as Context>::Host as Host>::Own,
    &'static mut WakeTime<T>,
);
type Parts<'a, 's, C> = (
    Entity,
    Private<'a>,
    QueryItem<'a, 's, <C as Context>::Own>,
    QueryItem<'a, 's, <<C as Context>::Host as Host>::Own>,
);
type SharedParam<C> = <<C as Context>::Shared as Sharing>::Param;
type SharedRef<'a, 'w, 's, C> = <<C as Context>::Shared as Sharing>::Lent<'a, 'w, 's>;
type HostParam<C> = <<C as Context>::Host as Host>::Param;
type Cache<C> = <<C as Context>::Host as Host>::Cache;

/// A system parameter that ticks the trees of type `T`, on the entities that match the filter `F`.
/// With [`BehaviorPlugin::by_hand`](crate::BehaviorPlugin::by_hand), nothing else does.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bt_bevy::prelude::*;
/// # behavior_tree! { struct Orc; fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { wait(2.0) } }
///
/// #[derive(Resource)]
/// struct Turn(Entity);
///
/// fn take_turn(turn: Res<Turn>, mut orcs: Agents<Orc>) {
///     orcs.tick(turn.0, 1.0);
/// }
///
/// App::new()
///     .add_plugins(BehaviorPlugin::<Orc>::new().by_hand())
///     .add_systems(Update, take_turn.in_set(BehaviorTickSystems));
/// ```
#[derive(SystemParam)]
pub struct Agents<'w, 's, T, C = DefaultContext, F = ()>
where
    T: Tree + Send + Sync + 'static,
    C: Context,
    F: QueryFilter + 'static,
{
    // First, so that a tree's events arrive before a command of its own can despawn it.
    commands: Commands<'w, 's>,
    rows: Query<'w, 's, Row<T, C>, F>,
    shared: StaticSystemParam<'w, 's, SharedParam<C>>,
    scene: StaticSystemParam<'w, 's, HostParam<C>>,
    state: Option<Res<'w, BehaviorState>>,
    outbox: Local<'s, Outbox>,
}

impl<'w, 's, T, C, F> Agents<'w, 's, T, C, F>
where
    T: Tree + Send + Sync + 'static + for<'a, 'x, 'y> Task<Agent<'a, 'x, 'y, C>>,
    C: Context,
    F: QueryFilter + 'static,
{
    /// Lets `dt` seconds pass for every tree, and ticks those that are due and not
    /// [quiet](bt_core::Quiet).
    pub fn tick_all(&mut self, dt: f32) {
        self.tick_awake(dt, None, None);
    }

    /// With a `frame` of the plugin, sleepers count their time by its clock, so `only` may leave them out.
    pub(crate) fn tick_awake(&mut self, dt: f32, frame: Option<Frame>, only: Option<&[Entity]>) {
        self.tick_each::<true>(
            dt,
            frame,
            only,
            #[inline(always)]
            |tree, agent, dt| tree.tick(agent, dt),
        );
    }

    /// Like [`tick_all`](Self::tick_all), but calls `tick` for each tree that is due, quiet or not:
    /// to trace it, or to show it in a live view.
    pub fn tick_all_with(
        &mut self,
        dt: f32,
        tick: impl Fn(&mut T, &mut Agent<'_, '_, '_, C>, f32) -> Status + Sync,
    ) {
        self.tick_each::<false>(dt, None, None, tick);
    }

    fn tick_each<const SLEEPS: bool>(
        &mut self,
        dt: f32,
        frame: Option<Frame>,
        only: Option<&[Entity]>,
        tick: impl Fn(&mut T, &mut Agent<'_, '_, '_, C>, f32) -> Status + Sync,
    ) {
        C::Host::prepare(&mut self.scene);
        let any_stopping = AtomicBool::new(false);
        let each = TickEach::<T, C, _, SLEEPS> {
            lender: Lender {
                scene: &self.scene,
                outbox: &self.outbox,
                salt: salt(self.state.as_deref()),
            },
            dt,
            frame,
            tick,
            any_stopping: &any_stopping,
            tree: PhantomData,
        };
        C::Shared::for_each(&mut self.rows, only, &mut self.shared, each);
        self.outbox.flush(&mut self.commands);
        if any_stopping.into_inner() {
            self.abort_stopping();
        }
    }

    /// Lets `dt` seconds pass for one entity's tree, and returns its answer. `None` if it is not
    /// due, or the entity is not one of these agents.
    pub fn tick(&mut self, entity: Entity, dt: f32) -> Option<Status> {
        self.with_agent(entity, |runner, agent, was_stopping| {
            if was_stopping {
                runner.disable(agent);
            }
            runner.tick(agent, dt)
        })?
    }

    /// Aborts whatever one entity's tree is running, so that its next tick starts at the top.
    /// Returns `false` if the entity is not one of these agents.
    pub fn abort(&mut self, entity: Entity) -> bool {
        let aborted = self.with_agent(entity, |runner, agent, _| {
            let goes_on = runner.is_enabled();
            runner.disable(agent);
            if goes_on {
                runner.enable();
            }
        });
        aborted.is_some()
    }

    /// A pass of its own, since a call of `abort` would crowd the registers of the loop that ticks.
    #[cold]
    fn abort_stopping(&mut self) {
        let rows = self.rows.iter();
        let off =
            rows.filter_map(|(entity, behavior, ..)| behavior.is_stopping().then_some(entity));
        for entity in off.collect::<Vec<_>>() {
            self.abort(entity);
        }
    }

    /// `act` is told whether the tree was stopping, and must then abort it.
    fn with_agent<R>(
        &mut self,
        entity: Entity,
        act: impl FnOnce(&mut Runner<T>, &mut Agent<'_, 'w, 's, C>, bool) -> R,
    ) -> Option<R> {
        C::Host::prepare(&mut self.scene);
        let (entity, mut behavior, own, body, _) = self.rows.get_mut(entity).ok()?;
        let was_stopping = behavior.take_stopping();
        behavior.note_if_started();
        let (runner, private) = behavior.into_inner().split();
        let lender = Lender::<C> {
            scene: &self.scene,
            outbox: &self.outbox,
            salt: salt(self.state.as_deref()),
        };
        let shared = C::Shared::lend(&mut self.shared);
        let mut cache = Cache::<C>::default();
        let result = {
            let (own, body) = (C::Own::shrink(own), <C::Host as Host>::Own::shrink(body));
            let (row, shared) = ((entity, private, own, body), C::Shared::shrink(shared));
            let mut agent = lender.lend::<T>(row, shared, &mut cache);
            act(runner, &mut agent, was_stopping)
        };
        self.outbox.flush(&mut self.commands);
        Some(result)
    }
}

/// [`Agents`] with the disabled ones too. What they share is filtered as usual.
#[derive(SystemParam)]
pub(crate) struct AllAgents<'w, 's, T: Tree + Send + Sync + 'static, C: Context> {
    commands: Commands<'w, 's>,
    rows: Unfiltered<'w, 's, Row<T, C>>,
    shared: StaticSystemParam<'w, 's, SharedParam<C>>,
    scene: StaticSystemParam<'w, 's, HostParam<C>>,
    state: Option<Res<'w, BehaviorState>>,
    outbox: Local<'s, Outbox>,
}

impl<'w, 's, T: Tree + Send + Sync + 'static, C: Context> AllAgents<'w, 's, T, C> {
    pub(crate) fn into_agents(self) -> Agents<'w, 's, T, C> {
        Agents {
            commands: self.commands,
            rows: self.rows.query,
            shared: self.shared,
            scene: self.scene,
            state: self.state,
            outbox: self.outbox,
        }
    }
}

fn salt(state: Option<&BehaviorState>) -> u32 {
    state.map_or(0, |state| state.seeder.salt())
}

/// The parts of an [`Agent`] that are the same for all.
struct Lender<'l, 'w, 's, C: Context> {
    scene: &'l SystemParamItem<'w, 's, HostParam<C>>,
    outbox: &'l Outbox,
    salt: u32,
}

impl<'w, 's, C: Context> Lender<'_, 'w, 's, C> {
    #[inline(always)]
    fn lend<'a, T>(
        &'a self,
        (entity, private, own, body): Parts<'a, 's, C>,
        shared: SharedRef<'a, 'w, 's, C>,
        cache: &'a mut Cache<C>,
    ) -> Agent<'a, 'w, 's, C> {
        Agent {
            entity,
            own,
            shared,
            body,
            scene: self.scene,
            cache,
            private,
            salt: self.salt,
            outbox: self.outbox,
            tree: type_name::<T>,
        }
    }
}

struct TickEach<'l, 'w, 's, T, C: Context, K, const SLEEPS: bool> {
    lender: Lender<'l, 'w, 's, C>,
    dt: f32,
    frame: Option<Frame<'l>>,
    tick: K,
    any_stopping: &'l AtomicBool,
    tree: PhantomData<T>,
}

impl<'w, 's, T, C, K, const SLEEPS: bool> Visit<'w, 's, C::Shared, Row<T, C>, Cache<C>>
    for TickEach<'_, 'w, 's, T, C, K, SLEEPS>
where
    T: Tree + Send + Sync + 'static + for<'a, 'x, 'y> Task<Agent<'a, 'x, 'y, C>>,
    C: Context,
    K: Fn(&mut T, &mut Agent<'_, '_, '_, C>, f32) -> Status + Sync,
{
    #[inline(always)]
    fn visit<'a>(
        &'a self,
        row: QueryItem<'a, 's, Row<T, C>>,
        shared: SharedRef<'a, 'w, 's, C>,
        cache: &'a mut Cache<C>,
    ) where
        'w: 'a,
        's: 'a,
    {
        let (entity, mut behavior, own, body, mut wake_time) = row;
        let sleeper = behavior.bypass_change_detection();
        let wakes = (self.frame).and_then(|frame| sleeper.sleep_through(frame, entity));
        wake_time.bypass_change_detection().0 = wakes.unwrap_or(0);
        if wakes.is_some() {
            return;
        }
        let under_way = C::Host::under_way(self.lender.scene, &body);
        let (runner, private) = behavior.bypass_change_detection().split();
        let tick = |tree: &mut T, dt| {
            let (own, body) = (C::Own::shrink(own), <C::Host as Host>::Own::shrink(body));
            let (row, shared) = ((entity, private, own, body), C::Shared::shrink(shared));
            (self.tick)(tree, &mut self.lender.lend::<T>(row, shared, cache), dt)
        };
        let answer = if SLEEPS {
            runner.__tick_unless_quiet(self.dt, under_way, tick)
        } else {
            runner.tick_with(self.dt, tick)
        };
        if answer.is_some() {
            behavior.set_changed();
        } else if behavior.is_stopping() {
            self.any_stopping.store(true, Ordering::Relaxed);
        } else if self.frame.is_some() {
            behavior.bypass_change_detection().fall_asleep(self.dt);
        }
    }
}
