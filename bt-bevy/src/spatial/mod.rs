//! The host traits that need a scene.

mod detect_2d;
#[cfg(feature = "gizmos")]
mod gizmos;
mod grids;
mod ground;
mod index;
mod mover;
pub(crate) mod noises;
mod places;
mod scene;
mod searches;
#[cfg(feature = "gizmos")]
mod senses;
mod tags;
mod traits;
mod walk;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_transform::components::Transform;
use bt_core::Tree;

#[cfg(feature = "gizmos")]
pub use gizmos::BehaviorGizmosPlugin;
pub use ground::Spatial2d;
pub use mover::Mover;
pub(crate) use mover::TreeName;
pub use noises::Noise;
pub use tags::Tags;

use crate::host::Sealed;
use crate::sets::HostSystems;
use crate::{Behavior, Context, Host};

/// The host that lets every built-in node work, from `Transform`, `Name`, [`Tags`], [`Noise`] and
/// [`Mover`]. It gives an agent a `Transform` and a `Mover` if it has none.
///
/// Positions are in world space, with y up, and an agent faces along its `Transform`'s forward, -z.
/// A 2D game takes [`Spatial2d`] instead.
///
/// It reads every `Transform` and writes the agent's `Mover`. A context that writes a `Transform`
/// or names a `Mover` as well conflicts with it, and adding the plugin panics.
#[derive(Debug)]
pub struct Spatial;

type Body = (
    &'static Transform,
    Option<&'static ChildOf>,
    &'static mut Mover,
    Has<Children>,
);

/// [`Spatial`] or [`Spatial2d`], for code that serves both.
pub trait Space:
    Host<Own = Body, Param = scene::Scene<'static, 'static>, Cache = searches::Searches>
{
}

macro_rules! space {
    ($host:ty, $is_2d:literal) => {
        impl Sealed for $host {}
        impl Space for $host {}

        impl Host for $host {
            type Own = Body;
            type Param = scene::Scene<'static, 'static>;
            type Cache = searches::Searches;

            fn prepare(scene: &mut scene::Scene<'_, '_>) {
                scene.grids.prepare();
            }

            #[inline]
            fn under_way(
                scene: &scene::Scene<'_, '_>,
                body: &QueryItem<'_, '_, Body>,
            ) -> Option<bt_core::host::MoveToken> {
                let (places, (transform, parent, mover, _)) = (&scene.places, body);
                let position = || places.position(transform, *parent);
                (mover.is_under_way(position, places.ground())).then_some(mover.token)
            }

            fn install<T: Tree + Send + Sync + 'static, C: Context>(
                app: &mut App,
                schedule: InternedScheduleLabel,
            ) {
                refuse_conflicts::<C>(app.world_mut());
                install::<T>(app, schedule, $is_2d);
            }
        }
    };
}

space!(Spatial, false);
space!(Spatial2d, true);

fn refuse_conflicts<C: Context>(world: &mut World) {
    let (transform, mover) = (
        world.register_component::<Transform>(),
        world.register_component::<Mover>(),
    );
    let own = world.query::<C::Own>();
    let access = own.component_access().access();
    let (context, host) = (std::any::type_name::<C>(), std::any::type_name::<C::Host>());
    assert!(
        !access.has_write(transform),
        "the `Own` of `{context}` writes `Transform`, but its host `{host}` reads that of every entity while the trees tick: \
         take `&Transform` and write it with a command, or set `type Host = ()` if no built-in node looks, listens or walks"
    );
    assert!(
        !access.has_read(mover),
        "the `Own` of `{context}` names `Mover`, but its host `{host}` writes that: \
         leave it out and use the trait `bt_core::host::Navigate` on the agent, or set `type Host = ()`"
    );
}

fn install<T: Tree + Send + Sync + 'static>(
    app: &mut App,
    schedule: InternedScheduleLabel,
    is_2d: bool,
) {
    let has_2d = app.world().contains_resource::<Spatial2d>();
    let has_3d = !has_2d && app.world().contains_resource::<Sensing>();
    assert!(
        if is_2d { !has_3d } else { !has_2d },
        "`{}` cannot be added: an app has one ground, so all of its contexts must have the host `Spatial`, or all `Spatial2d`",
        std::any::type_name::<T>()
    );
    if is_2d {
        app.init_resource::<Spatial2d>();
    }
    if let Err(error) = app.try_register_required_components::<Behavior<T>, Mover>() {
        let behavior = std::any::type_name::<Behavior<T>>();
        log::warn!("`{behavior}` will not bring a `Mover` with it: {error}");
    }
    if !app.world().contains_resource::<Sensing>() {
        #[cfg(feature = "reflect")]
        app.register_type::<Mover>().register_type::<Tags>();
        app.init_resource::<Sensing>()
            .init_resource::<index::Index<Name>>()
            .init_resource::<index::Index<Tags>>()
            .init_resource::<grids::Groups>()
            .init_resource::<noises::Cursor>()
            .add_message::<Noise>()
            .add_observer(index::forget::<Name>)
            .add_observer(index::forget::<Tags>);
    }
    let schedules = &mut app.world_mut().resource_mut::<Sensing>().into_inner().0;
    if !schedules.contains(&schedule) {
        let place = schedules.len();
        schedules.push(schedule);
        let sense = (
            index::update::<Name>,
            index::update::<Tags>,
            grids::forget_unused,
            noises::listen(place),
            detect_2d::warn_of_2d.run_if(not(resource_exists::<Spatial2d>)),
        );
        app.add_systems(schedule, sense.in_set(HostSystems::Sense));
        // The second takes in what observers of `FromTree` write, in time for a snapshot.
        for set in [HostSystems::Begin, HostSystems::Move] {
            app.add_systems(schedule, noises::collect.in_set(set));
        }
    }
    let count_on = noises::count_on::<T>
        .run_if(noises::any_pending)
        .in_set(HostSystems::Survey);
    app.add_systems(schedule, count_on.ambiguous_with(HostSystems::Survey));
    let walk = walk::walk::<T>.in_set(HostSystems::Move);
    app.add_systems(schedule, walk.ambiguous_with(HostSystems::Move));
}

/// These schedules already have the systems that take in names, tags and noises.
#[derive(Resource, Default)]
struct Sensing(Vec<InternedScheduleLabel>);
