//! Aborts a tree that leaves its entity or loses its context, or reports that it cannot.

use std::any::type_name;

use bevy_app::App;
use bevy_ecs::lifecycle::RemoveEvent;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParamValidationError;
use bt_core::{Status, Task, Tree};

use crate::agents::AllAgents;
use crate::needs::{Needs, Required};
use crate::unfiltered::Unfiltered;
use crate::{Agent, Behavior, Context};

/// Fetching the agents can fail, since a level's resources may go before its entities, and an
/// observer has no run condition.
type ValidAgents<'w, 's, T, C> = Result<AllAgents<'w, 's, T, C>, SystemParamValidationError>;
type AllBehaviors<'w, 's, T> = Unfiltered<'w, 's, &'static Behavior<T>>;
type Access<'w, 's, T, C> = ParamSet<
    'w,
    's,
    (
        ValidAgents<'static, 'static, T, C>,
        AllBehaviors<'static, 'static, T>,
        Needs<'static, 'static, C>,
    ),
>;

pub(crate) fn install<T, C>(app: &mut App)
where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    // Bevy triggers `Discard` once, before a despawn, a removal or a replacement takes anything away.
    app.add_observer(|discard: On<Discard<Behavior<T>>>, access: Access<T, C>| {
        abort::<T, C>(discard.entity, access);
    });

    let world = app.world_mut();
    let behavior = world.register_component::<Behavior<T>>();
    let required = Required::<C>::from_world(world).0;
    // An observer of no component would observe them all.
    if !required.is_empty() {
        let lose_context = move |removal: On<RemoveEvent>, mut access: Access<T, C>| {
            let after = removal.trigger().new_archetype;
            if after.is_some_and(|archetype| archetype.contains(behavior))
                && access.p1().query.get(removal.entity).is_ok_and(is_running)
            {
                abort::<T, C>(removal.entity, access);
            }
        };
        world.spawn(Observer::new(lose_context).with_components(required));
    }
}

fn is_running<T: Tree + Send + Sync + 'static>(behavior: &Behavior<T>) -> bool {
    behavior.status() == Some(Status::Running)
}

fn abort<T, C>(entity: Entity, mut access: Access<T, C>)
where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    let was_running = match access.p1().query.get(entity) {
        Ok(behavior) if !behavior.marks.is_moving => is_running(behavior),
        _ => return,
    };
    let problem = match access.p0().map(|all| all.into_agents().abort(entity)) {
        Ok(false) if was_running => access.p2().unmet::<T>(entity),
        Err(error) if was_running => lacks_parameter::<T, C>(entity, &error),
        _ => return,
    };
    log::warn!("{problem}, so its running tasks are dropped with no `end`");
}

fn lacks_parameter<T, C: Context>(entity: Entity, error: &SystemParamValidationError) -> String {
    let (tree, context, cause) = (type_name::<T>(), type_name::<C>(), &error.message);
    format!("entity {entity} has the tree `{tree}` but what `{context}` shares is gone ({cause})")
}
