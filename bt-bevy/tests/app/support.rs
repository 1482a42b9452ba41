use std::sync::{Mutex, Once};
use std::time::Duration;

use bevy_app::{App, Plugins};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bt_bevy::prelude::*;

include_tree!("trees/Lookout.tbt");

/// An eighth of a second, which floats add up exactly.
pub const FRAME: Duration = Duration::from_millis(125);

/// The default context, but on one thread.
pub struct Serially;

impl Context for Serially {
    type Own = ();
    type Shared = Serial;
    type Host = Spatial;
}

#[derive(Resource, Default)]
struct Sent(Vec<(Entity, String)>);

pub struct Game(pub App);

impl Game {
    pub fn new<M>(plugins: impl Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins(TimePlugin)
            .add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Sent>()
            .add_observer(|event: On<FromTree>, mut sent: ResMut<Sent>| {
                sent.0.push((event.entity, event.name.to_string()));
            });
        // No time passes in Bevy's first frame.
        app.update();
        Self(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.update();
        }
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    /// The events that trees have sent since the last call.
    pub fn sent(&mut self) -> Vec<(Entity, String)> {
        std::mem::take(&mut self.world().resource_mut::<Sent>().0)
    }

    pub fn said(&mut self) -> Vec<String> {
        self.sent().into_iter().map(|(_, name)| name).collect()
    }
}

pub fn at(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(
        actual.distance(expected) < 0.01,
        "{actual} is not {expected}"
    );
}

struct Log(Mutex<Vec<String>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The warnings that mention `tree`, from the first call on. All tests share one log.
pub fn warnings(tree: &str) -> Vec<String> {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        log::set_logger(&LOG).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
    });
    let lines = LOG.0.lock().unwrap();
    let about = lines.iter().filter(|line| line.contains(tree));
    about.cloned().collect()
}
