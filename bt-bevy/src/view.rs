//! Shows every type of tree in the live view.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, PoisonError, RwLock};

use bevy_app::{App, First, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_time::{Time, TimeSystems, Virtual};
use bt_core::__private::{Nesting, Sealed, forward_tree};
use bt_core::{NodePath, Status, Task, Trace, TraceEvent, Tree};
use bt_live::LiveView;

use crate::{Agent, Agents, Context, entity_of};

/// Serves the [live view](bt_live::LiveView), and ticks the trees of every
/// [`BehaviorPlugin`](crate::BehaviorPlugin) through it. Agents and objects show by their `Name`, and
/// a breakpoint pauses the trees and the virtual time.
#[derive(Clone, Debug, Default)]
pub struct LiveViewPlugin(Option<LiveView>);

impl LiveViewPlugin {
    /// Creates the plugin with your own view, such as one on another port or one that allows
    /// changes.
    #[must_use]
    pub fn new(view: LiveView) -> Self {
        Self(Some(view))
    }
}

impl Plugin for LiveViewPlugin {
    fn build(&self, app: &mut App) {
        let view = match self.0.clone().map_or_else(LiveView::serve, Ok) {
            Ok(view) => view,
            Err(error) => return log::error!("cannot serve the live view: {error}"),
        };
        log::info!("watch the trees at {}", view.url());
        let names = Names::default();
        let known = names.clone();
        view.name_objects(move |object| known.of(entity_of(object)?));
        app.insert_resource(Watching {
            view,
            names,
            is_paused: false,
        })
        .add_systems(First, pause.before(TimeSystems))
        .add_systems(PreUpdate, learn_names)
        .add_observer(
            |named: On<Insert<Name>>, names: Query<&Name>, watching: Res<Watching>| {
                watching
                    .names
                    .set(named.entity, names.get(named.entity).ok());
            },
        )
        .add_observer(|gone: On<Remove<Name>>, watching: Res<Watching>| {
            watching.names.set(gone.entity, None);
        });
    }
}

#[derive(Resource)]
struct Watching {
    view: LiveView,
    names: Names,
    is_paused: bool,
}

/// The plugin's system, and one that takes its place while there is a view.
pub(crate) fn or_watched<T, C>(
    unwatched: ScheduleConfigs<ScheduleSystem>,
) -> ScheduleConfigs<ScheduleSystem>
where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    // Nobody sleeps, or the page would take them for gone.
    let watched = |mut agents: Agents<T, C>, watching: Res<Watching>, time: Res<Time>| {
        let Watching { view, names, .. } = &*watching;
        agents.tick_all_with(time.delta_secs(), |tree, cx, dt| {
            view.tick(
                Named {
                    entity: cx.entity,
                    names,
                },
                &mut Traced(tree),
                cx,
                dt,
            )
        });
    };
    let goes_on =
        |watching: Option<Res<Watching>>| watching.is_some_and(|watching| !watching.is_paused);
    (
        unwatched.run_if(not(resource_exists::<Watching>)),
        watched.run_if(goes_on),
    )
        .chain()
}

/// Leaves alone a pause that is the game's own.
fn pause(
    mut watching: ResMut<Watching>,
    time: Option<ResMut<Time<Virtual>>>,
    mut has_paused: Local<bool>,
) {
    watching.is_paused = watching.view.should_pause();
    let Some(mut time) = time else { return };
    if watching.is_paused && !time.is_paused() {
        time.pause();
        *has_paused = true;
    } else if !watching.is_paused && std::mem::take(&mut *has_paused) {
        time.unpause();
    }
}

/// The entities' names are copied here, since a query for `Name` could conflict with a context's.
#[derive(Clone, Default)]
struct Names(Arc<RwLock<HashMap<Entity, String>>>);

impl Names {
    fn of(&self, entity: Entity) -> Option<String> {
        let names = self.0.read().unwrap_or_else(PoisonError::into_inner);
        names.get(&entity).cloned()
    }

    fn set(&self, entity: Entity, name: Option<&Name>) {
        let mut names = self.0.write().unwrap_or_else(PoisonError::into_inner);
        match name {
            Some(name) => names.insert(entity, name.to_string()),
            None => names.remove(&entity),
        };
    }
}

fn learn_names(watching: Res<Watching>, changed: Query<(Entity, &Name), Changed<Name>>) {
    for (entity, name) in &changed {
        watching.names.set(entity, Some(name));
    }
}

struct Named<'a> {
    entity: Entity,
    names: &'a Names,
}

impl Hash for Named<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entity.hash(state);
    }
}

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names.of(self.entity) {
            Some(name) => write!(f, "{name} ({})", self.entity),
            None => write!(f, "{}", self.entity),
        }
    }
}

/// Traces a tree as one that nests it would, so that the plugin needs no further bound.
struct Traced<'a, T>(&'a mut T);

impl<T: Tree> Sealed for Traced<'_, T> {
    forward_tree!(|this| this.0);
}

impl<T: Tree + Task<C>, C> Trace<C> for Traced<'_, T> {
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        self.0
            .__tick_nested(cx, dt, Nesting::NONE, Some(&mut listener))
    }

    fn abort_traced(&mut self, cx: &mut C, mut listener: impl FnMut(NodePath<'_>, TraceEvent)) {
        self.0.__abort_nested(cx, Some(&mut listener));
    }
}
