//! `.tbt` files as assets.

mod loader;

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetTrackingSystems, Assets, Handle, UntypedAssetId,
    VisitAssetDependencies,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bt_core::__private::{Bindings, TakesMods};
use bt_live::{Mod, Reloadable, Reloading};

use crate::unfiltered::Unfiltered;
use crate::{Agent, Behavior, Context, DefaultContext};

/// A `.tbt` file and its subtrees, checked for agents with the fields and the kinds of `T`. It can
/// use what a [`Mod`] can, so `T` must have `#[tree(mods)]`.
pub struct TreeAsset<T>(pub Mod<T>);

impl<T: 'static> Asset for TreeAsset<T> {}

impl<T> VisitAssetDependencies for TreeAsset<T> {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

/// A derive would ask for a `TypePath` of the tree.
impl<T: 'static> TypePath for TreeAsset<T> {
    fn type_path() -> &'static str {
        type_name::<Self>()
    }

    fn short_type_path() -> &'static str {
        type_name::<Self>()
    }
}

impl<T> fmt::Debug for TreeAsset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TreeAsset").field(&self.0.path()).finish()
    }
}

/// Makes an entity's `Behavior<Reloading<T>>` run an asset, and each new version of it.
///
/// An entity that has no such `Behavior` gets a default one once the asset has loaded. One that has
/// it runs the compiled tree until then. Removing the handle removes the `Behavior`.
#[derive(Component)]
#[component(immutable, clone_behavior = clone::<Self>())]
pub struct TreeHandle<T: 'static>(pub Handle<TreeAsset<T>>);

impl<T> Clone for TreeHandle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for TreeHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TreeHandle").field(&self.0).finish()
    }
}

/// Loads [`TreeAsset<T>`]s for the context `C`, and gives them to the entities that have a
/// [`TreeHandle`]. Add it after Bevy's `AssetPlugin`, and beside a
/// `BehaviorPlugin<Reloading<T>, C>`.
pub struct TreeAssetPlugin<T, C = DefaultContext>(PhantomData<fn(T, C)>);

impl<T, C> Default for TreeAssetPlugin<T, C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// A tree that an asset can give its nodes to.
trait Moddable: TakesMods + Reloadable<Body: Send + Sync> + Default + Send + Sync + 'static {}

impl<T: TakesMods + Reloadable<Body: Send + Sync> + Default + Send + Sync + 'static> Moddable
    for T
{
}

impl<T, C> Plugin for TreeAssetPlugin<T, C>
where
    T: TakesMods + Reloadable<Body: Send + Sync> + Default + Send + Sync + 'static,
    T: Bindings<Agent<'static, 'static, 'static, C>>,
    C: Context,
{
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<bevy_asset::AssetServer>(),
            "add `{}` after Bevy's `AssetPlugin`, which `DefaultPlugins` has",
            type_name::<Self>()
        );
        app.init_asset::<TreeAsset<T>>()
            .add_systems(PreUpdate, run_new_versions::<T>.after(AssetTrackingSystems))
            .add_observer(
                |insert: On<Insert<TreeHandle<T>>>, mut commands: Commands| {
                    commands
                        .entity(insert.entity)
                        .queue_silenced(run_asset::<T>);
                },
            )
            .add_observer(run_asset_again::<T>)
            .add_observer(
                |removal: On<Remove<TreeHandle<T>>>, mut commands: Commands| {
                    commands
                        .entity(removal.entity)
                        .try_remove::<Behavior<Reloading<T>>>();
                },
            );
        loader::install(app, |path, read| {
            Mod::<T>::load::<Agent<'static, 'static, 'static, C>>(path, read)
        });
    }
}

fn run_new_versions<T: Moddable>(
    mut events: MessageReader<AssetEvent<TreeAsset<T>>>,
    agents: Unfiltered<(Entity, &TreeHandle<T>)>,
    mut commands: Commands,
) {
    for event in events.read() {
        let (AssetEvent::Added { id }
        | AssetEvent::Modified { id }
        | AssetEvent::LoadedWithDependencies { id }) = event
        else {
            continue;
        };
        for (entity, _) in agents
            .query
            .iter()
            .filter(|(_, handle)| handle.0.id() == *id)
        {
            commands.entity(entity).queue_silenced(run_asset::<T>);
        }
    }
}

/// A new `Behavior` on a pooled entity runs that entity's asset too.
fn run_asset_again<T: Moddable>(
    insert: On<Insert<Behavior<Reloading<T>>>>,
    with_handle: Unfiltered<(), With<TreeHandle<T>>>,
    mut commands: Commands,
) {
    if with_handle.query.contains(insert.entity) {
        commands
            .entity(insert.entity)
            .queue_silenced(run_asset::<T>);
    }
}

fn run_asset<T: Moddable>(mut agent: EntityWorldMut) {
    let assets = agent.get_resource::<Assets<TreeAsset<T>>>();
    let asset = (assets.zip(agent.get::<TreeHandle<T>>()))
        .and_then(|(assets, handle)| assets.get(&handle.0));
    let Some(file) = asset.map(|asset| asset.0.clone()) else {
        return;
    };
    if let Some(mut behavior) = agent.get_mut::<Behavior<Reloading<T>>>() {
        file.apply_to(behavior.tree_mut());
    } else {
        agent.insert(Behavior::new(file.spawn(T::default())));
    }
}
