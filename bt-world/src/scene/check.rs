//! The rules that a scene must keep, whether it came from code, a file or a save.

use std::ops::RangeInclusive;

use bt_core::ObjectId;
use bt_core::host::Pattern;

use super::error::PathSegment;
use super::{Action, Cue, ObjectSpec, Obstacle, Scene, SceneError, VERSION};
use crate::name_index::NameIndex;

type Checked = Result<(), SceneError>;

/// The largest length. Beyond it, `f32` is too coarse for the navigation mesh.
const LONGEST: f32 = 2000.0;
const LENGTHS: RangeInclusive<f32> = 0.01..=LONGEST;
const ANGLES: RangeInclusive<f32> = -360.0..=360.0;
const LATEST: f32 = 1e9;

impl Scene {
    pub(crate) fn check(&self) -> Checked {
        self.check_all_but_objects()?;
        each("object", &self.objects, |object| self.check_object(object))?;
        let mut name_index = NameIndex::default();
        add_to_index(&self.objects, &mut name_index);
        each("cue", &self.cues, |cue| {
            check_cue_matches(cue, &mut name_index)
        })
    }

    /// Checks all that still matters once the objects have been spawned.
    pub(crate) fn check_all_but_objects(&self) -> Checked {
        check_version(self.version.into())?;
        number("width", self.width, 1.0..=LONGEST)?;
        number("depth", self.depth, 1.0..=LONGEST)?;
        number("agent_radius", self.agent_radius, 0.01..=100.0)?;
        number("noise_lifetime", self.noise_lifetime, 0.0..=LATEST)?;
        each("obstacle", &self.obstacles, |obstacle| {
            self.check_obstacle(obstacle)
        })?;
        each("cue", &self.cues, |cue| self.check_cue(cue))
    }

    pub(crate) fn check_object(&self, object: &ObjectSpec) -> Checked {
        under("position", self.check_position(object.position))?;
        number("facing", object.facing, ANGLES)?;
        each("tags", &object.tags, |tag| match tag.strip_prefix('#') {
            Some(bare) => fault(format!("write the tag as {bare:?}: the # is for patterns")),
            None => Ok(()),
        })?;
        each("children", &object.children, |child| {
            self.check_object(child)
        })
    }

    pub(crate) fn check_position(&self, [x, y, z]: [f32; 3]) -> Checked {
        let (east, south) = (self.width / 2.0, self.depth / 2.0);
        if !(x.abs() <= east && z.abs() <= south) {
            return fault(format!(
                "[{x}, {y}, {z}] is off the ground, where x is from -{east} to {east} \
                 and z from -{south} to {south}"
            ));
        }
        in_range("y", y, -LONGEST..=LONGEST)
    }

    fn check_obstacle(&self, obstacle: &Obstacle) -> Checked {
        under("position", self.check_position(obstacle.position))?;
        each("size", &obstacle.size, |&length| {
            in_range("size", length, LENGTHS)
        })?;
        number("facing", obstacle.facing, ANGLES)
    }

    fn check_cue(&self, cue: &Cue) -> Checked {
        number("at", cue.at, 0.0..=LATEST)?;
        if let Some(every) = cue.every {
            number("every", every, 0.01..=LATEST)?;
        }
        under("do", self.check_action(&cue.action))
    }

    fn check_action(&self, action: &Action) -> Checked {
        match action {
            Action::Walk { route, speed, .. } => under("walk", self.check_walk(route, *speed)),
            Action::Noise { radius } => under("noise", number("radius", *radius, LENGTHS)),
            Action::Event(name) if name.is_empty() => fault("an event needs a name"),
            Action::Teleport(position) => under("teleport", self.check_position(*position)),
            Action::Event(_) | Action::Remove => Ok(()),
        }
    }

    fn check_walk(&self, route: &[[f32; 3]], speed: f32) -> Checked {
        if route.is_empty() {
            return under("route", fault("a route needs at least one point"));
        }
        each("route", route, |&point| self.check_position(point))?;
        number("speed", speed, LENGTHS)
    }
}

fn check_cue_matches(cue: &Cue, name_index: &mut NameIndex) -> Checked {
    if name_index
        .matches(Pattern::new(&cue.object))
        .next()
        .is_some()
    {
        return Ok(());
    }
    let message = format!("no object in the scene matches {:?}", cue.object);
    under("object", fault(message))
}

pub(super) fn check_version(version: i64) -> Checked {
    if version == i64::from(VERSION) {
        return Ok(());
    }
    let message = format!("this scene is of version {version}, but only {VERSION} can be read");
    under("version", fault(message))
}

/// Adds objects and their children to the index. They all get one id, since only whether a pattern
/// has a match matters here.
fn add_to_index(objects: &[ObjectSpec], name_index: &mut NameIndex) {
    for object in objects {
        name_index.add(ObjectId(0), &object.name, &object.tags);
        add_to_index(&object.children, name_index);
    }
}

fn number(key: &'static str, value: f32, range: RangeInclusive<f32>) -> Checked {
    under(key, in_range(key, value, range))
}

fn in_range(name: &str, value: f32, range: RangeInclusive<f32>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    fault(format!(
        "{name} must be from {least} to {most}, not {value}"
    ))
}

fn each<T>(key: &'static str, items: &[T], mut check: impl FnMut(&T) -> Checked) -> Checked {
    let checked = items.iter().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|error| error.under(PathSegment::Index(index)))
    });
    under(key, checked)
}

fn under(key: &'static str, checked: Checked) -> Checked {
    checked.map_err(|error| error.under(PathSegment::Key(key)))
}

fn fault(message: impl Into<String>) -> Checked {
    Err(SceneError::new(message))
}
