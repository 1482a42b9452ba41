//! The host traits that need a scene.

mod grids;
mod index;
mod mover;
pub(crate) mod noises;
mod places;
mod scene;
mod searches;
mod traits;
mod walk;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_transform::components::Transform;
use bt_core::Tree;

pub use index::Tags;
pub use mover::Mover;
pub(crate) use mover::TreeName;
pub use noises::Noise;

use crate::host::Sealed;
use crate::sets::Step;
use crate::{Behavior, Host};

/// The host that lets every built-in node work, from `Transform`, `Name`, [`Tags`], [`Noise`] and
/// [`Mover`]. It gives an agent a `Transform` and a `Mover` if it has none.
///
/// Positions are in world space, with y up, and an agent faces along its `Transform`'s forward, -z.
///
/// It reads every `Transform` and writes the agent's `Mover`. A context that writes a `Transform`
/// or names a `Mover` as well conflicts with it, and Bevy panics when the plugin is added.
#[derive(Debug)]
pub struct Spatial;

impl Sealed for Spatial {}

impl Host for Spatial {
    type Own = (
        &'static Transform,
        Option<&'static ChildOf>,
        &'static mut Mover,
        Has<Children>,
    );
    type Param = scene::Scene<'static, 'static>;
    type Cache = searches::Searches;

    fn prepare(scene: &mut scene::Scene<'_, '_>) {
        scene.grids.prepare();
    }

    #[inline]
    fn is_moving(
        scene: &scene::Scene<'_, '_>,
        (transform, parent, mover, _): &QueryItem<'_, '_, Self::Own>,
    ) -> bool {
        mover.is_under_way(|| scene.places.position(transform, *parent))
    }

    fn install<T: Tree + Send + Sync + 'static>(app: &mut App, schedule: InternedScheduleLabel) {
        if let Err(error) = app.try_register_required_components::<Behavior<T>, Mover>() {
            let behavior = std::any::type_name::<Behavior<T>>();
            log::warn!("`{behavior}` will not bring a `Mover` with it: {error}");
        }
        if !app.world().contains_resource::<Sensing>() {
            app.init_resource::<Sensing>()
                .init_resource::<index::Index<Name>>()
                .init_resource::<index::Index<Tags>>()
                .init_resource::<grids::Groups>()
                .init_resource::<noises::Noises>()
                .add_message::<Noise>()
                .add_observer(index::forget::<Name>)
                .add_observer(index::forget::<Tags>);
        }
        let schedules = &mut app.world_mut().resource_mut::<Sensing>().into_inner().0;
        if !schedules.contains(&schedule) {
            schedules.push(schedule);
            let sense = (
                index::update::<Name>,
                index::update::<Tags>,
                grids::forget_unused,
                noises::listen,
            );
            app.add_systems(schedule, sense.in_set(Step::Sense));
        }
        let walk = walk::walk::<T>.in_set(Step::Move);
        app.add_systems(schedule, walk.ambiguous_with(Step::Move));
    }
}

/// The schedules that take in names, tags and noises already.
#[derive(Resource, Default)]
struct Sensing(Vec<InternedScheduleLabel>);
