//! The plugin, and the systems that every tree has.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;
use bt_core::{Status, Task, Tree};

use crate::behavior::Known;
use crate::{Agent, Agents, Behavior, Context, DefaultContext, Host, events};

/// Runs every [`Behavior<T>`] with the [`Context`] `C`. Add one for each type of tree, before any
/// is spawned. It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` have.
///
/// ```
/// # use {bevy_app::prelude::*, bt_bevy::prelude::*};
/// # behavior_tree! { struct Guard; fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { wait(2.0) } }
/// App::new().add_plugins(BehaviorPlugin::<Guard>::default().in_schedule(FixedUpdate));
/// ```
pub struct BehaviorPlugin<T, C = DefaultContext> {
    schedule: InternedScheduleLabel,
    ticks: bool,
    types: PhantomData<fn(T, C)>,
}

impl<T, C> Default for BehaviorPlugin<T, C> {
    /// Ticks in `Update`.
    fn default() -> Self {
        Self {
            schedule: Update.intern(),
            ticks: true,
            types: PhantomData,
        }
    }
}

impl<T, C> BehaviorPlugin<T, C> {
    /// Runs in this schedule, with its `Time`.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }

    /// Leaves the ticking to a system of yours that takes [`Agents`], and does all the rest.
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
        let steps = (Step::Sense, Step::Tick, Step::Move);
        app.insert_resource(Known::<T>(PhantomData))
            .configure_sets(self.schedule, steps.chain().in_set(BehaviorSystems))
            .add_observer(events::deliver::<T>)
            .add_observer(abort::<T, C>);
        C::Host::install::<Behavior<T>>(app, self.schedule);
        if self.ticks {
            app.add_systems(self.schedule, tick::<T, C>.in_set(Step::Tick));
        }
    }

    /// The same for every context, so that Bevy refuses a second plugin for one tree.
    fn name(&self) -> &str {
        type_name::<BehaviorPlugin<T>>()
    }
}

/// All that the plugins do in a schedule: take in names, tags and noises, tick the trees, trigger
/// their events, and walk their movers.
///
/// Trees react in the same frame to what happens before this set. A run condition on it pauses them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BehaviorSystems;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Sense,
    Tick,
    Move,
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

/// Bevy triggers `Discard` once, before a despawn, a removal or a replacement takes anything away.
fn abort<T, C>(
    discard: On<Discard<Behavior<T>>>,
    mut access: ParamSet<(AllAgents<T, C>, AllBehaviors<T>)>,
) where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    let entity = discard.entity;
    if !access.p0().abort(entity)
        && let Ok(behavior) = access.p1().get(entity)
        && behavior.status() == Some(Status::Running)
    {
        let problem = lacks_components::<T, C>(entity);
        log::warn!("{problem}, so its running tasks are dropped with no `end`");
    }
}

type AllAgents<'w, 's, T, C> = Agents<'w, 's, T, C, Allow<Disabled>>;
type AllBehaviors<'w, 's, T> = Query<'w, 's, &'static Behavior<T>, Allow<Disabled>>;

fn lacks_components<T, C: Context>(entity: Entity) -> String {
    let (tree, context) = (type_name::<T>(), type_name::<C>());
    format!("entity {entity} has the tree `{tree}` but lacks a component that `{context}` needs")
}
