//! The running world.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::{Noise, Pattern};
use bt_spatial::NoiseMap;
use glam::Vec3;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::index::Index;
use crate::mover::amount;
use crate::name_index::NameIndex;
use crate::object::slot_of;
use crate::state::State;
use crate::terrain::{NavMesh, Walls};
use crate::{Entry, Happening, Object, ObjectSpec, Scene, SceneError, View};

/// A [`Scene`] in motion.
///
/// The game owns the trees. On each frame it calls [`step`](Self::step), then ticks each tree with
/// its object's [`agent`](Self::agent). Nothing reads a clock or a global random source, so the
/// same calls give the same run. A world can be cloned, and saved through serde at any moment.
#[derive(Clone)]
pub struct World {
    pub(crate) state: State,
    pub(crate) mesh: Arc<NavMesh>,
    pub(crate) walls: Arc<Walls>,
    pub(crate) index: Index,
    pub(crate) name_index: NameIndex,
}

impl World {
    /// Builds the navigation mesh and spawns the scene's objects.
    ///
    /// # Errors
    ///
    /// If the scene is not valid. One that was read from text always is.
    pub fn new(scene: &Scene) -> Result<Self, SceneError> {
        scene.check()?;
        let mut world = Self::around(State::new(scene));
        for spec in &scene.objects {
            world.add(spec, None);
        }
        Ok(world)
    }

    /// Builds a world from a state, with the mesh and the indexes that a state leaves out. The
    /// state must have been checked.
    fn around(mut state: State) -> Self {
        state.link_parents();
        let mut name_index = NameIndex::default();
        for object in state.objects.iter().filter(|object| !object.removed) {
            name_index.add(object.id, object.name(), object.tags());
        }
        Self {
            mesh: Arc::new(NavMesh::new(&state.scene)),
            walls: Arc::new(Walls::new(&state.scene.obstacles)),
            index: Index::default(),
            name_index,
            state,
        }
    }

    /// Returns the world's time, which is the sum of every step.
    #[must_use]
    pub fn time(&self) -> Duration {
        self.state.time
    }

    /// The ground, obstacles and script that it was built from. The scene's objects are left out:
    /// see [`objects`](Self::objects).
    #[must_use]
    pub fn scene(&self) -> &Scene {
        &self.state.scene
    }
}

/// Objects.
impl World {
    /// Adds an object and its children.
    ///
    /// # Errors
    ///
    /// If it would not be valid in a scene, for example because it is off the ground.
    pub fn spawn(&mut self, spec: &ObjectSpec) -> Result<ObjectId, SceneError> {
        self.state.scene.check_object(spec)?;
        Ok(self.add(spec, None))
    }

    fn add(&mut self, spec: &ObjectSpec, parent: Option<ObjectId>) -> ObjectId {
        let slot = self.state.objects.len();
        let id = ObjectId(slot as u64);
        let object = Object::new(id, parent, spec, self.state.scene.seed);
        self.index.add(&object);
        self.name_index.add(id, &spec.name, &spec.tags);
        self.state.objects.push(object);
        let children = spec
            .children
            .iter()
            .map(|child| self.add(child, Some(id)))
            .collect();
        self.state.objects[slot].details.children = children;
        id
    }

    /// Removes an object and its children. Returns false if there is no such object.
    pub fn remove(&mut self, id: ObjectId) -> bool {
        let Some(parent) = self.object(id).map(|object| object.details.parent) else {
            return false;
        };
        self.tell(Some(id), Happening::Removed);
        let mut doomed = vec![id];
        while let Some(id) = doomed.pop() {
            if let Some(object) = self.state.object_mut(id) {
                self.index.changed(object);
                self.name_index.remove(id, object.name(), object.tags());
                object.removed = true;
                object.mover.stop();
                doomed.append(&mut object.details.children);
            }
        }
        if let Some(parent) = parent.and_then(|parent| self.state.object_mut(parent)) {
            parent.details.children.retain(|&child| child != id);
        }
        true
    }

    /// Puts an object somewhere else at once; a walk goes on from there. Returns false, and does
    /// nothing, if there is no such object or the position is off the ground.
    pub fn teleport(&mut self, id: ObjectId, position: [f32; 3]) -> bool {
        let on_ground = self.state.scene.check_position(position).is_ok();
        let Some(object) = self.state.object_mut(id).filter(|_| on_ground) else {
            return false;
        };
        object.position = position;
        object.mover.replan(&self.mesh, position);
        self.index.changed(object);
        true
    }

    /// The object with this id, unless it has been removed.
    #[must_use]
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        Some(&self.state.objects[self.state.slot(id)?]).filter(|object| !object.removed)
    }

    /// Every object, in order of id.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.state.objects.iter().filter(|object| !object.removed)
    }

    /// The first object that matches a `Name`, `Prefix*` or `#Tag`. It looks through them all.
    #[must_use]
    pub fn first(&self, pattern: &str) -> Option<ObjectId> {
        let pattern = Pattern::new(pattern);
        self.objects()
            .find(|object| object.matches(pattern))
            .map(Object::id)
    }

    /// The matches at most `range` from `center`, nearest first. The first search for a pattern
    /// builds an index, which is kept up from then on.
    pub fn nearby(&mut self, pattern: &str, center: [f32; 3], range: f32) -> Vec<&Object> {
        let distance = |object: &Object| Vec3::from(center).distance(object.position.into());
        let (objects, mut found) = (&self.state.objects, Vec::new());
        let group = (self.index).group(Pattern::new(pattern), objects, &mut self.name_index);
        let reach = (range, ObjectId(u64::MAX));
        group.around(objects, center, reach, |point| {
            found.extend(
                Some(&objects[slot_of(point.id)]).filter(|object| distance(object) <= range),
            );
            reach
        });
        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.id.cmp(&b.id)));
        found
    }

    /// Sets the words that pictures show beside an object, such as its tree's running node.
    pub fn set_activity(&mut self, id: ObjectId, activity: &str) {
        if let Some(object) = self.state.object_mut(id) {
            activity.clone_into(&mut object.details.activity);
        }
    }

    /// Sets the view cone that pictures show for an object. A `see` node sets its own each time
    /// it looks, so this is for sight of your own making, or to take a cone away.
    pub fn set_view(&mut self, id: ObjectId, view: impl Into<Option<View>>) {
        if let Some(object) = self.state.object_mut(id) {
            object.details.view = view.into();
        }
    }
}

/// Noises and events.
impl World {
    /// Makes a noise that carries `radius` far, and that its `source` does not hear. One whose
    /// position is not finite is ignored.
    pub fn make_noise(
        &mut self,
        position: [f32; 3],
        radius: f32,
        source: impl Into<Option<ObjectId>>,
    ) {
        if Vec3::from(position).is_finite() {
            let source = source.into();
            (self.state.noises).add(self.state.time, position, amount(radius), source);
            self.tell(source, Happening::Noise);
        }
    }

    /// The noises that have not expired, newest first.
    pub fn noises(&self) -> impl Iterator<Item = Noise> {
        let made = self.state.noises.recent.all().iter().rev();
        made.map(|made| made.heard_at(self.state.time))
    }

    /// Forgets every noise, as for a new level.
    pub fn forget_noises(&mut self) {
        self.state.noises.recent = NoiseMap::default();
    }

    /// Holds an event for an object's tree. Returns false if there is no such object.
    pub fn send_event(&mut self, id: ObjectId, name: &str) -> bool {
        let Some(object) = self.state.object_mut(id) else {
            return false;
        };
        // Only the latest event of a name is held, as in a tree.
        object.details.inbox.retain(|held| held != name);
        object.details.inbox.push(name.to_owned());
        self.tell(Some(id), Happening::Received(name.to_owned()));
        true
    }

    /// Takes the events that are held for an object, oldest first, to pass on to its tree.
    pub fn take_events(&mut self, id: ObjectId) -> Vec<String> {
        let object = self.state.object_mut(id);
        object.map_or_else(Vec::new, |object| std::mem::take(&mut object.details.inbox))
    }
}

/// The story.
impl World {
    /// What has happened since the story was last [taken](Self::take_story).
    #[must_use]
    pub fn story(&self) -> &[Entry] {
        &self.state.story
    }

    /// Takes the story so far. A long run should, since it grows without limit.
    pub fn take_story(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.state.story)
    }

    /// Adds the game's own words to the story, after the name of the object, if any.
    pub fn narrate(&mut self, about: impl Into<Option<ObjectId>>, text: impl Into<String>) {
        self.tell(about.into(), Happening::Narrated(text.into()));
    }

    pub(crate) fn tell(&mut self, object: Option<ObjectId>, happening: Happening) {
        let slot = object.and_then(|id| self.state.slot(id));
        let name = slot.map_or("", |slot| self.state.objects[slot].name());
        self.state.story.push(Entry {
            time: self.state.time,
            object,
            name: name.to_owned(),
            happening,
        });
        self.state.told = self.state.told.saturating_add(1);
    }
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = State::deserialize(deserializer)?;
        let invalid = |cause| Error::custom(format_args!("invalid saved world: {cause}"));
        state.check().map_err(invalid)?;
        Ok(Self::around(state))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("time", &self.state.time)
            .field("objects", &self.objects().count())
            .finish_non_exhaustive()
    }
}
