//! The plugin, and the systems that every tree has.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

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
            let tick = tick::<T, C>.into_configs();
            #[cfg(feature = "view")]
            let tick = crate::view::or_watched::<T, C>(tick);
            let tick = tick.run_if(any_with_component::<Behavior<T>>);
            app.add_systems(
                self.schedule,
                (move_clocks_of_disabled::<T>, tick)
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

fn tick<T, C>(
    mut agents: Agents<T, C>,
    time: Res<Time>,
    all: Query<Entity, With<Behavior<T>>>,
    mut warned: Local<bool>,
) where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    agents.tick_all(time.delta_secs());
    if !*warned
        && agents.count() < all.count()
        && let Some(entity) = all.iter().find(|&entity| !agents.contains(entity))
    {
        *warned = true;
        log::warn!("{}, so it does not tick", lacks_components::<T, C>(entity));
    }
}

/// No tick reaches a disabled entity, but its clock runs on for it.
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
            runner.__pass_while_off(time.delta_secs());
        }
    }
}
