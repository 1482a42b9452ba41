//! Aborts a tree that leaves its entity, or reports that it cannot.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParamValidationError;
use bt_core::{Task, Tree};

use crate::agents::{AllAgents, lacks_components};
use crate::random::AgentRng;
use crate::unfiltered::Unfiltered;
use crate::{Agent, Behavior, Context};

/// This resource holds warnings about running trees that were removed with no abort. Each tree is
/// recognized by the state of its random generator.
///
/// The warnings are delayed, because `move_components` takes the context away first and the tree
/// after it, just as a mistake would, and only then puts the tree on its new entity.
#[derive(Resource)]
pub(crate) struct Missing<T: Send + Sync + 'static> {
    warnings: Vec<(AgentRng, String)>,
    tree: PhantomData<T>,
}

impl<T: Send + Sync + 'static> Default for Missing<T> {
    fn default() -> Self {
        Self {
            warnings: Vec::new(),
            tree: PhantomData,
        }
    }
}

/// Aborts a tree that is leaving its entity. Bevy triggers `Discard` once, before a despawn, a
/// removal or a replacement takes anything away.
pub(crate) fn abort<T, C>(
    discard: On<Discard<Behavior<T>>>,
    mut access: ParamSet<(ValidAgents<T, C>, AllBehaviors<T>)>,
    missing: Option<ResMut<Missing<T>>>,
) where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context,
{
    let entity = discard.entity;
    let problem = match access.p0().map(|all| all.into_agents().abort(entity)) {
        Ok(true) => return,
        Ok(false) => lacks_components::<T, C>(entity),
        Err(error) => lacks_parameter::<T, C>(entity, &error),
    };
    let behaviors = access.p1().query;
    let Some(rng) = behaviors
        .get(entity)
        .ok()
        .and_then(Behavior::rng_if_running)
    else {
        return;
    };
    let warning = format!("{problem}, so its running tasks are dropped with no `end`");
    let is_despawn = discard.trigger().new_archetype.is_none();
    match missing {
        Some(mut missing) if !is_despawn => missing.warnings.push((rng.clone(), warning)),
        _ => log::warn!("{warning}"),
    }
}

/// Withdraws the warning about a tree that has turned up again.
pub(crate) fn find_missing<T: Tree + Send + Sync + 'static>(
    insert: On<Insert<Behavior<T>>>,
    behaviors: AllBehaviors<T>,
    missing: Option<ResMut<Missing<T>>>,
) {
    if let Some(mut missing) = missing
        && let Ok(behavior) = behaviors.query.get(insert.entity)
        && let Some(rng) = behavior.rng_if_running()
        && let Some(index) = missing.warnings.iter().rposition(|(known, _)| known == rng)
    {
        missing.warnings.remove(index);
    }
}

pub(crate) fn report_missing<T: Send + Sync + 'static>(mut missing: ResMut<Missing<T>>) {
    for (_, warning) in missing.warnings.drain(..) {
        log::warn!("{warning}");
    }
}

/// Fetching the agents can fail, since a level's resources may go before its entities, and an
/// observer has no run condition.
type ValidAgents<'w, 's, T, C> = Result<AllAgents<'w, 's, T, C>, SystemParamValidationError>;
type AllBehaviors<'w, 's, T> = Unfiltered<'w, 's, &'static Behavior<T>>;

fn lacks_parameter<T, C: Context>(entity: Entity, error: &SystemParamValidationError) -> String {
    let (tree, context, cause) = (type_name::<T>(), type_name::<C>(), &error.message);
    format!("entity {entity} has the tree `{tree}` but what `{context}` shares is gone ({cause})")
}
