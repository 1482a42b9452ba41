//! Runs as animated pictures.

mod draw;
mod markup;
mod track;

use std::collections::BTreeMap;
use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::{MoveToken, Noise};

use crate::{Object, Scene, View, World};
use track::{Curve, Steps};

/// The most characters of an activity that are drawn.
const LONGEST_LABEL: usize = 32;

/// A run, kept in order to draw it from above as an animated SVG: obstacles, objects, routes, view
/// cones, noises, each object's [activity](World::set_activity) and the story. x runs to the right
/// and z downward. The picture loops, and needs no script, so it plays in an `<img>`.
///
/// ```
/// use bt_world::{Recording, Scene, World};
///
/// let mut world = World::new(&Scene::sample())?;
/// let mut recording = Recording::new(&world);
/// for _ in 0..100 {
///     world.step(0.1);
///     recording.capture(&world);
/// }
/// assert!(recording.to_svg().contains("Crate makes a noise"));
/// # Ok::<(), bt_world::SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recording {
    scene: Scene,
    start: Duration,
    /// The seconds from the start to the last capture. Every time below counts from the start too.
    length: f64,
    actors: BTreeMap<ObjectId, Actor>,
    /// The noises are kept by serial, with the time at which each was made.
    noises: BTreeMap<u64, (f64, Noise)>,
    captions: Vec<(f64, String)>,
    told: u64,
}

/// One object's part in the run.
#[derive(Clone, Debug, Default)]
struct Actor {
    name: String,
    children: Vec<ObjectId>,
    /// This is set if the object has ever been sent anywhere.
    walks: bool,
    present: Steps<()>,
    place: Curve<2>,
    /// The heading is in degrees, and never wrapped, so that a turn is drawn the short way around.
    heading: Curve<1>,
    activity: Steps<String>,
    view: Steps<View>,
}

impl Recording {
    /// Begins with the world as it is. With nothing more captured, the picture is a still.
    #[must_use]
    pub fn new(world: &World) -> Self {
        let mut recording = Self {
            scene: world.scene().clone(),
            start: world.time(),
            length: 0.0,
            actors: BTreeMap::new(),
            noises: BTreeMap::new(),
            captions: Vec::new(),
            told: world.state.told,
        };
        recording.capture(world);
        recording
    }

    /// Adds the world as it is now. Call it once a frame, after the trees have ticked and before
    /// [`World::take_story`]. A world whose time is before the last capture's is ignored.
    pub fn capture(&mut self, world: &World) {
        let elapsed = world.time().checked_sub(self.start);
        let Some(now) = elapsed
            .map(|elapsed| elapsed.as_secs_f64())
            .filter(|&now| now >= self.length)
        else {
            return;
        };
        self.length = now;
        for object in world.objects() {
            let actor = self.actors.entry(object.id()).or_insert_with(|| Actor {
                name: object.name().to_owned(),
                children: object.children().to_vec(),
                ..Actor::default()
            });
            actor.capture(now, object);
        }
        for (&id, actor) in &mut self.actors {
            actor.present.set(now, world.object(id).map(|_| ()));
        }
        for noise in world.noises() {
            let made = now - f64::from(noise.age);
            if self.noises.contains_key(&noise.serial) {
                break;
            }
            self.noises.insert(noise.serial, (made, noise));
        }

        let news = usize::try_from(world.state.told.saturating_sub(self.told));
        let known = (world.story().len()).saturating_sub(news.unwrap_or(usize::MAX));
        let captions = world.story()[known..].iter();
        (self.captions).extend(captions.map(|entry| (now, entry.to_string())));
        self.told = world.state.told;
    }
}

impl Actor {
    fn capture(&mut self, now: f64, object: &Object) {
        self.walks |= object.mover.token() != MoveToken::default();
        let [x, _, z] = object.position().map(f64::from);
        self.place.add(now, [x, z], 0.02);

        let heading = f64::from(object.yaw()).to_degrees();
        let [before] = self.heading.latest().unwrap_or([heading]);
        let turn = libm::remainder(heading - before, 360.0);
        self.heading.add(now, [before + turn], 1.0);

        let activity = Some(object.activity()).filter(|text| !text.is_empty());
        self.activity.set(now, activity.map(shortened));
        self.view.set(now, object.view());
    }
}

/// Cuts a long label, after its first setting if that is enough.
fn shortened(label: &str) -> String {
    let Some((cut, _)) = label.char_indices().nth(LONGEST_LABEL) else {
        return label.to_owned();
    };
    match label[..cut].split_once(", ") {
        Some((head, _)) if label.ends_with(')') => format!("{head}, …)"),
        _ => format!("{}…", &label[..cut]),
    }
}
