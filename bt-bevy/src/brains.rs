//! Trees that are chosen by name.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bt_core::AnyTree;

use crate::behavior::Known;
use crate::{Agent, Behavior, BehaviorPlugin, Context, DefaultContext};

/// Any tree that ticks with the context `C`: compiled, reloading or a mod's.
pub trait AnyBrain<C: Context = DefaultContext>:
    for<'a, 'w, 's> AnyTree<Agent<'a, 'w, 's, C>> + Send + Sync
{
}

impl<T, C: Context> AnyBrain<C> for T where
    T: for<'a, 'w, 's> AnyTree<Agent<'a, 'w, 's, C>> + Send + Sync
{
}

/// The [`Behavior`] of an entity with a [`Brain`] holds this type of tree.
pub type BoxedTree<C = DefaultContext> = Box<dyn AnyBrain<C>>;

/// The name of one of the [`Brains`]. Inserting it gives the entity that tree, in place of any other
/// boxed one. It is plain data, so a prefab, a scene or an asset file can hold it.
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

type Maker<C> = Box<dyn Fn() -> BoxedTree<C> + Send + Sync>;

/// The trees that a [`Brain`] can name.
#[derive(Resource)]
pub struct Brains<C: Context = DefaultContext>(BTreeMap<String, Maker<C>>);

impl<C: Context> Brains<C> {
    /// Registers a tree, in place of an earlier one of that name. Agents that have the earlier one
    /// keep it.
    pub fn add<T: AnyBrain<C> + 'static>(
        &mut self,
        name: impl Into<String>,
        make: impl Fn() -> T + Send + Sync + 'static,
    ) -> &mut Self {
        self.0
            .insert(name.into(), Box::new(move || Box::new(make())));
        self
    }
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
        app.insert_resource(Brains::<C>(BTreeMap::new()))
            .add_observer(insert_chosen_tree::<C>);
    }
}

fn insert_chosen_tree<C: Context>(insert: On<Insert<Brain>>, mut commands: Commands) {
    commands
        .entity(insert.entity)
        .queue_silenced(|mut agent: EntityWorldMut| {
            let (Some(Brain(name)), Some(Brains(makers))) =
                (agent.get(), agent.get_resource::<Brains<C>>())
            else {
                return;
            };
            if let Some(tree) = makers.get(name).map(|make| make()) {
                agent.insert(Behavior::new(tree));
            } else {
                let known: Vec<_> = makers.keys().collect();
                log::warn!(
                    "entity {} has the brain {name:?}, which is none of {known:?}",
                    agent.id()
                );
            }
        });
}
