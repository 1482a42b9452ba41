//! The part of a world that changes, which is also its saved form.

use std::time::Duration;

use bt_core::ObjectId;
use glam::Vec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::noises::Noises;
use crate::{Entry, Object, Scene, duration, flat};

/// The version of the saved form, which is the fields of [`State`] and of all that it holds.
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    pub(crate) scene: Scene,
    pub(crate) time: Duration,
    /// When each of the scene's cues is next due.
    pub(crate) cue_times: Vec<Option<Duration>>,
    /// The objects are in order of id.
    #[serde(with = "objects")]
    pub(crate) objects: Vec<Object>,
    pub(crate) noises: Noises,
    pub(crate) story: Vec<Entry>,
    /// How many entries the story has ever had.
    pub(crate) told: u64,
}

impl State {
    pub(crate) fn new(scene: &Scene) -> Self {
        let mut scene = scene.clone();
        scene.objects = Vec::new();
        Self {
            version: VERSION,
            time: Duration::ZERO,
            cue_times: scene
                .cues
                .iter()
                .map(|cue| Some(duration(cue.at)))
                .collect(),
            scene,
            objects: Vec::new(),
            noises: Noises::default(),
            story: Vec::new(),
            told: 0,
        }
    }

    /// Where an object is in the list, removed or not.
    pub(crate) fn slot(&self, id: ObjectId) -> Option<usize> {
        usize::try_from(id.0)
            .ok()
            .filter(|&slot| slot < self.objects.len())
    }

    pub(crate) fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        let slot = self.slot(id)?;
        Some(&mut self.objects[slot]).filter(|object| !object.removed)
    }

    /// Tells each object of its parent, which a save leaves out.
    pub(crate) fn link_parents(&mut self) {
        for slot in 0..self.objects.len() {
            let parent = &self.objects[slot];
            let (id, children) = (parent.id, parent.details.children.clone());
            for child in children {
                if let Some(child) = self.object_mut(child) {
                    child.details.parent = Some(id);
                }
            }
        }
    }

    pub(crate) fn is_descendant(&self, object: &Object, ancestor: &Object) -> bool {
        let parent = |child: &Object| Some(&self.objects[self.slot(child.details.parent?)?]);
        std::iter::successors(parent(object), |child| parent(child))
            .any(|above| above.id == ancestor.id)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        (self.scene.check_all_but_objects()).map_err(|error| format!("scene.{error}"))?;
        if self.cue_times.len() != self.scene.cues.len() {
            return Err("cue_times does not have one entry for each cue".to_owned());
        }
        // Rounding may leave a walker a hair beyond the edge.
        let edge = Vec2::new(self.scene.width, self.scene.depth) / 2.0 + 1.0;
        let on_ground = |point: Vec2| point.abs().cmple(edge).all();
        let is_sound = |object: &Object| {
            let is_younger = |&child| child > object.id && self.slot(child).is_some();
            on_ground(flat(object.position))
                && object.position[1].is_finite()
                && object.yaw.is_finite()
                && object.mover.is_sound(on_ground)
                && object.details.children.iter().all(is_younger)
        };
        match self.objects.iter().position(|object| !is_sound(object)) {
            Some(slot) => Err(format!(
                "objects[{slot}] has an impossible position, path or child"
            )),
            None => Ok(()),
        }
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(Error::custom(format_args!(
            "this world was saved in version {other}, but only {VERSION} can be read"
        ))),
    }
}

/// [`Object`] is public, but has a saved form only within a world, whose version covers it.
mod objects {
    use std::borrow::Cow;

    use super::{Deserialize, Deserializer, Object, ObjectId, Serialize, Serializer};
    use crate::mover::Mover;
    use crate::object::Details;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Object")]
    struct Saved<'a> {
        position: [f32; 3],
        yaw: f32,
        removed: bool,
        mover: Cow<'a, Mover>,
        details: Cow<'a, Details>,
    }

    pub(super) fn serialize<S: Serializer>(objects: &[Object], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(objects.iter().map(|object| Saved {
            position: object.position,
            yaw: object.yaw,
            removed: object.removed,
            mover: Cow::Borrowed(&object.mover),
            details: Cow::Borrowed(&object.details),
        }))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Object>, D::Error> {
        let numbered = (0..).zip(Vec::<Saved<'_>>::deserialize(from)?);
        let objects = numbered.map(|(id, saved)| Object {
            id: ObjectId(id),
            position: saved.position,
            yaw: saved.yaw,
            removed: saved.removed,
            mover: saved.mover.into_owned(),
            details: Box::new(saved.details.into_owned()),
        });
        Ok(objects.collect())
    }
}
