//! The plugin, and the systems that every tree has.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_time::Time;
use bt_core::{Task, Tree};

use crate::agents::lacks_components;
use crate::behavior::Known;
use crate::sets::{BehaviorSystems, BehaviorTickSystems, HostSystems};
use crate::unfiltered::Unfiltered;
use crate::{Agent, Agents, Behavior, Context, DefaultContext, Host, discard, events};

/// Runs every [`Behavior<T>`] with the [`Context`] `C`. Add one for each type of tree, before any
/// is spawned. It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` have.
///
/// ```
/// # use {bevy_app::prelude::*, bt_bevy::prelude::*};
/// # behavior_tree! { struct Guard; fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { wait(2.0) } }
/// App::new().add_plugins(BehaviorPlugin::<Guard>::new().in_schedule(FixedUpdate));
/// ```
pub struct BehaviorPlugin<T, C = DefaultContext> {
    schedule: InternedScheduleLabel,
    ticks: bool,
    /// Only a game that sleeps has this second loop, since a tree is inlined into one alone.
    tick_unless_quiet: Option<fn() -> ScheduleConfigs<ScheduleSystem>>,
    types: PhantomData<fn(T, C)>,
}

impl<T, C> Default for BehaviorPlugin<T, C> {
    /// Like [`new`](Self::new), whose error is clearer if the tree and the context do not match.
    fn default() -> Self {
        Self {
            schedule: Update.intern(),
            ticks: true,
            tick_unless_quiet: None,
            types: PhantomData,
        }
    }
}

impl<T, C: Context> BehaviorPlugin<T, C> {
    /// Ticks in `Update`.
    #[must_use]
    pub fn new() -> Self
    where
        // Left to `add_plugins`, a mismatch would only be "not a plugin".
        T: for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    {
        Self::default()
    }

    /// Runs in this schedule, with its `Time`.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }

    /// Lets [quiet](bt_core::Quiet) trees sleep, and those on a move that does not follow. For them
    /// a frame builds no context and moves only their timers, which does not mark the [`Behavior`]
    /// as changed.
    #[must_use]
    pub fn with_sleep(mut self, sleeps: bool) -> Self
    where
        T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    {
        self.tick_unless_quiet = sleeps.then_some(|| tick::<T, C, true>.into_configs());
        self
    }

    /// Leaves the ticking to a system of yours that takes [`Agents`], and does all the rest. Put
    /// that system in [`BehaviorTickSystems`].
    #[must_use]
    pub fn by_hand(mut self) -> Self {
        self.ticks = false;
        self
    }
}

impl<T, C> Plugin for BehaviorPlugin<T, C>
where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    fn build(&self, app: &mut App) {
        let steps = (HostSystems::Sense, BehaviorTickSystems, HostSystems::Move);
        app.insert_resource(Known::<T>::new())
            .init_resource::<discard::Missing<T>>()
            .configure_sets(self.schedule, steps.chain().in_set(BehaviorSystems))
            .add_observer(events::deliver::<T>)
            .add_observer(discard::abort::<T, C>)
            .add_observer(discard::find_missing::<T>)
            .add_systems(
                self.schedule,
                discard::report_missing::<T>.in_set(HostSystems::Sense),
            );
        C::Host::install::<T>(app, self.schedule);
        if self.ticks {
            // The context's resources need not exist before the agents do.
            let tick = (self.tick_unless_quiet)
                .map_or_else(|| tick::<T, C, false>.into_configs(), |system| system());
            #[cfg(feature = "view")]
            let tick = crate::view::or_watched::<T, C>(tick);
            let tick = tick.run_if(any_with_component::<Behavior<T>>);
            let clocks =
                move_clocks_of_disabled::<T>.run_if(|known: Res<Known<T>>| known.any_game_clock);
            app.add_systems(
                self.schedule,
                (clocks, tick).chain().in_set(BehaviorTickSystems),
            );
        }
    }

    /// The same for every context, so that Bevy refuses a second plugin for one tree.
    fn name(&self) -> &str {
        type_name::<BehaviorPlugin<T>>()
    }
}

fn tick<T, C, const SLEEPS: bool>(
    mut agents: Agents<T, C>,
    time: Res<Time>,
    all: Query<Entity, With<Behavior<T>>>,
    mut warned: Local<bool>,
) where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    agents.tick_each::<SLEEPS>(
        time.delta_secs(),
        #[inline(always)]
        |tree, agent, dt| tree.tick(agent, dt),
    );
    if !*warned
        && agents.count() < all.count()
        && let Some(entity) = all.iter().find(|&entity| !agents.contains(entity))
    {
        *warned = true;
        log::warn!("{}, so it does not tick", lacks_components::<T, C>(entity));
    }
}

/// No tick reaches a disabled entity, but the game's clock runs on for it.
fn move_clocks_of_disabled<T: Tree + Send + Sync + 'static>(
    mut all: Unfiltered<(Entity, &mut Behavior<T>)>,
    enabled: Query<(), With<Behavior<T>>>,
    time: Res<Time>,
) {
    if enabled.count() == all.query.count() {
        return;
    }
    for (entity, mut behavior) in &mut all.query {
        if !enabled.contains(entity) {
            let (runner, _) = behavior.bypass_change_detection().split();
            runner.__move_game_clock(time.delta_secs());
        }
    }
}
