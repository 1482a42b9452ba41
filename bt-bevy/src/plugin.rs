//! The plugin, and the systems that every tree has.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::archetype::{ArchetypeEntity, Archetypes};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::{Time, Virtual};
use bt_core::{Task, Tree};

use crate::behavior::Known;
use crate::needs::{Lent, Needs};
use crate::sets::{BehaviorSystems, BehaviorTickSystems, HostSystems};
use crate::sleep::{Search, Sleepers, WakeTime};
use crate::unfiltered::Unfiltered;
use crate::{Agent, Agents, Behavior, Context, DefaultContext, Host, discard, events, state};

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
    types: PhantomData<fn(T, C)>,
}

impl<T, C> Default for BehaviorPlugin<T, C> {
    /// Like [`new`](Self::new), whose error is clearer if the tree and the context do not match.
    fn default() -> Self {
        Self {
            schedule: Update.intern(),
            ticks: true,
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
        let steps = (
            HostSystems::Begin,
            HostSystems::Survey,
            HostSystems::Sense,
            BehaviorTickSystems,
            HostSystems::Move,
        );
        state::install(app, self.schedule);
        // The host goes first, since it explains a conflict that Bevy would only report.
        C::Host::install::<T, C>(app, self.schedule);
        discard::install::<T, C>(app);
        app.insert_resource(Known::<T>::new())
            .configure_sets(self.schedule, steps.chain().in_set(BehaviorSystems))
            .add_observer(events::deliver::<T>)
            .add_observer(events::complete::<T>);
        if self.ticks {
            app.init_resource::<Sleepers<T>>();
            // A pipe lets no other system change an agent between the two.
            let tick = find_awake::<T>.pipe(tick::<T, C>).into_configs();
            #[cfg(feature = "view")]
            let tick = crate::view::or_watched::<T, C>(tick);
            // The context's resources need not exist before the agents do.
            let tick = tick
                .run_if(any_with_component::<Behavior<T>>)
                .run_if(not(is_paused));
            app.add_systems(
                self.schedule,
                (pass_over_others::<T, C>, tick)
                    .chain()
                    .in_set(BehaviorTickSystems),
            );
        }
    }

    /// The name is the same for every context, so that Bevy refuses a second plugin for one tree.
    fn name(&self) -> &str {
        type_name::<BehaviorPlugin<T>>()
    }
}

fn find_awake<T: Tree + Send + Sync + 'static>(
    mut agents: Search<T>,
    mut sleepers: ResMut<Sleepers<T>>,
    time: Res<Time>,
) {
    sleepers.find_awake(&mut agents, time.delta());
}

fn tick<T, C>(mut agents: Agents<T, C>, mut sleepers: ResMut<Sleepers<T>>, time: Res<Time>)
where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    sleepers.play(time.delta(), |frame, awake| {
        agents.tick_awake(time.delta_secs(), Some(frame), awake);
    });
}

/// A frame that has time is played even so: the pause may have come in its middle, or the game may
/// be stepping a schedule with a clock of its own.
fn is_paused(time: Res<Time>, game_time: Option<Res<Time<Virtual>>>) -> bool {
    time.delta().is_zero() && game_time.is_some_and(|time| time.is_paused() || time.was_paused())
}

/// No tick reaches an entity that is disabled or lacks a component, but its clock runs on for it.
fn pass_over_others<T: Tree + Send + Sync + 'static, C: Context>(
    mut all: Unfiltered<(&mut Behavior<T>, &mut WakeTime<T>)>,
    archetypes: &Archetypes,
    enabled: Query<(), With<Behavior<T>>>,
    ticking: Query<<Lent<C> as QueryData>::ReadOnly, With<Behavior<T>>>,
    needs: Needs<C>,
    time: Res<Time>,
    mut warned: Local<bool>,
) {
    if ticking.count() == all.query.count() {
        return;
    }
    for archetype in archetypes.iter() {
        // The entities of an archetype all match the same queries.
        let entities = archetype.entities().iter().map(ArchetypeEntity::id);
        for entity in entities.take_while(|&entity| !ticking.contains(entity)) {
            let Ok((mut behavior, mut wake_time)) = all.query.get_mut(entity) else {
                break;
            };
            wake_time.0 = 0;
            let (runner, _) = behavior.bypass_change_detection().split();
            runner.__pass_while_off(time.delta_secs());
            if enabled.contains(entity) && !std::mem::replace(&mut *warned, true) {
                log::warn!("{}, so it does not tick", needs.unmet::<T>(entity));
            }
        }
    }
}
