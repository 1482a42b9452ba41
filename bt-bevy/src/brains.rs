//! Trees that are chosen by name.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bt_core::{AnyTree, Tree};

use crate::behavior::Known;
use crate::{Agent, Behavior, BehaviorPlugin, BehaviorState, Context, DefaultContext};

/// Any tree that ticks with the context `C`: compiled, reloading or a mod's.
pub trait AnyBrain<C: Context = DefaultContext>:
    for<'a, 'w, 's> AnyTree<Agent<'a, 'w, 's, C>> + Send + Sync
{
}

impl<T, C: Context> AnyBrain<C> for T where
    T: for<'a, 'w, 's> AnyTree<Agent<'a, 'w, 's, C>> + Send + Sync
{
}

/// A [`Behavior`] holds this type for a tree from [`Brains::add`].
pub type BoxedTree<C = DefaultContext> = Box<dyn AnyBrain<C>>;

/// The name of one of the [`Brains`]. Inserting it gives the entity that tree, in place of the one of
/// another name, and removing it removes the tree. It is plain data, so a prefab, a scene or an asset file can hold it.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[component(immutable)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
pub struct Brain(pub String);

/// Gives an entity the tree of this name.
type Giver = Arc<dyn Fn(&mut EntityWorldMut, String) + Send + Sync>;

/// The trees that a [`Brain`] can name.
#[derive(Resource)]
pub struct Brains<C: Context = DefaultContext>(BTreeMap<String, Giver>, PhantomData<fn(C)>);

impl<C: Context> Brains<C> {
    /// Registers a tree, in place of an earlier one of that name. Agents that have the earlier one
    /// keep it. The tree is boxed, so it needs no plugin of its own, but cannot be saved.
    pub fn add<T: AnyBrain<C> + 'static>(
        &mut self,
        name: impl Into<String>,
        make: impl Fn() -> T + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_behavior(
            name,
            move || Behavior::new(Box::new(make()) as BoxedTree<C>),
        )
    }

    /// Registers a `Behavior` that keeps its type, which needs its own [`BehaviorPlugin`]. Queries,
    /// saves, scenes and rollback then see it as any other. An agent that is loaded together with
    /// its `Brain` goes on in mid-run.
    pub fn add_behavior<T: Tree + Send + Sync + 'static>(
        &mut self,
        name: impl Into<String>,
        make: impl Fn() -> Behavior<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let can_be_loaded = TypeId::of::<T>() != TypeId::of::<BoxedTree<C>>();
        let giver = move |agent: &mut EntityWorldMut, name| give(agent, name, can_be_loaded, &make);
        self.0.insert(name.into(), Arc::new(giver));
        self
    }
}

/// The tree that an entity has from its `Brain`.
#[derive(Component)]
struct Chosen {
    name: String,
    tree: TypeId,
    remove: fn(&mut EntityWorldMut),
}

fn give<T: Tree + Send + Sync + 'static>(
    agent: &mut EntityWorldMut,
    name: String,
    can_be_loaded: bool,
    make: impl Fn() -> Behavior<T>,
) {
    let tree = TypeId::of::<T>();
    let frame = agent
        .get_resource::<BehaviorState>()
        .map(|state| state.seeder.salt());
    let before = agent.take::<Chosen>();
    let goes_on = agent.get::<Behavior<T>>().is_some_and(|present| {
        let came_along = present.marks.arrived_on == frame;
        match &before {
            Some(before) => before.name == name || can_be_loaded && came_along,
            None => can_be_loaded,
        }
    });
    if let Some(other) = before.filter(|before| before.tree != tree) {
        (other.remove)(agent);
    }
    // The `end` of a task may despawn its agent.
    if !goes_on && !agent.is_despawned() {
        agent.insert(make());
    }
    if agent.is_despawned() {
        return;
    }
    if let Some(mut behavior) = agent.get_mut::<Behavior<T>>() {
        behavior.marks.arrived_on = None;
    }
    let remove = |agent: &mut EntityWorldMut| _ = agent.remove::<Behavior<T>>();
    agent.insert(Chosen { name, tree, remove });
}

/// Runs every tree that a [`Brain`] has chosen, whatever its type.
///
/// For another schedule, first add a `BehaviorPlugin<BoxedTree<C>, C>` of your own.
pub struct BrainPlugin<C = DefaultContext>(PhantomData<fn(C)>);

impl<C> Default for BrainPlugin<C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<C: Context> Plugin for BrainPlugin<C> {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Known<BoxedTree<C>>>() {
            app.add_plugins(BehaviorPlugin::<BoxedTree<C>, C>::new());
        }
        #[cfg(feature = "reflect")]
        app.register_type::<Brain>();
        app.insert_resource(Brains::<C>(BTreeMap::new(), PhantomData))
            .add_observer(insert_chosen_tree::<C>)
            .add_observer(remove_chosen_tree);
    }
}

fn insert_chosen_tree<C: Context>(insert: On<Insert<Brain>>, mut commands: Commands) {
    commands
        .entity(insert.entity)
        .queue_silenced(|mut agent: EntityWorldMut| {
            let (Some(Brain(name)), Some(Brains(givers, _))) =
                (agent.get(), agent.get_resource::<Brains<C>>())
            else {
                return;
            };
            if let Some(giver) = givers.get(name).cloned() {
                let name = name.clone();
                giver(&mut agent, name);
            } else {
                let known: Vec<_> = givers.keys().collect();
                log::warn!(
                    "entity {} has the brain {name:?}, which is none of {known:?}",
                    agent.id()
                );
            }
        });
}

fn remove_chosen_tree(removal: On<Remove<Brain>>, mut commands: Commands) {
    commands
        .entity(removal.entity)
        .queue_silenced(|mut agent: EntityWorldMut| {
            if let Some(chosen) = agent.take::<Chosen>() {
                (chosen.remove)(&mut agent);
            }
        });
}
