//! The host traits, for one object.

use bt_core::host::{
    Body, Destination, Events, Facing, Find, Hearing, Locate, MoveToken, Navigate, NoiseSearch,
    ObjectSearch, Pattern, Progress, Random, Ray, Sight, Turn, Waypoints,
};
use bt_core::{ObjectId, Status, Task, Tree};

use crate::mover::amount;
use crate::object::slot_of;
use crate::{Happening, Object, View, World, flat};

/// One object's view of the [`World`], lent to its tree for a tick. It implements every host trait.
///
/// `G` is whatever else the game lends: see [`with`](Self::with). To offer methods to `call` nodes,
/// implement a trait of your own for it.
#[derive(Debug)]
pub struct Agent<'w, G = ()> {
    /// The game's own part of the context.
    pub game: G,
    world: &'w mut World,
    slot: usize,
    sent: Vec<String>,
}

impl World {
    /// The context in which to tick this object's tree. A removed object still has one, so that
    /// its tree can be aborted, but its moves fail.
    ///
    /// # Panics
    ///
    /// If this world never gave out that id.
    pub fn agent(&mut self, id: ObjectId) -> Agent<'_> {
        let Some(slot) = self.state.slot(id) else {
            panic!("this world never had an object {}", id.0);
        };
        Agent {
            game: (),
            world: self,
            slot,
            sent: Vec::new(),
        }
    }
}

impl<'w> Agent<'w> {
    /// Adds the game's own data, which leaves then reach as `cx.game`.
    ///
    /// ```
    /// # use bt_world::{Scene, World};
    /// # let mut world = World::new(&Scene::sample())?;
    /// # let id = world.first("Agent").unwrap();
    /// let mut score = 0;
    /// let cx = world.agent(id).with(&mut score);
    /// *cx.game += 1;
    /// # Ok::<(), bt_world::SceneError>(())
    /// ```
    pub fn with<G>(self, game: G) -> Agent<'w, G> {
        Agent {
            game,
            world: self.world,
            slot: self.slot,
            sent: self.sent,
        }
    }
}

impl<G> Agent<'_, G> {
    /// Ticks a tree with this context, with two chores around it: the tree first gets the events
    /// that are [held](World::send_event) for the object, and its running leaf then becomes the
    /// object's [activity](World::set_activity). A plain `tree.tick(&mut agent, dt)` does neither.
    pub fn tick<T: Tree + Task<Self>>(&mut self, tree: &mut T, dt: f32) -> Status {
        let id = self.id();
        for event in self.world.take_events(id) {
            tree.send_event(&event);
        }
        let status = tree.tick(self, amount(dt));
        let leaf = tree.active_path().last();
        let activity = leaf.map_or("", |leaf| leaf.name().unwrap_or(leaf.label()));
        self.world.set_activity(id, activity);
        status
    }

    /// The whole world.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// The agent's own object.
    #[must_use]
    pub fn object(&self) -> &Object {
        &self.world.state.objects[self.slot]
    }

    /// The events that have been sent through this context, for the game to act on after the tick.
    #[must_use]
    pub fn sent(&self) -> &[String] {
        &self.sent
    }

    /// Adds a line to the story, after the agent's name.
    pub fn narrate(&mut self, text: impl Into<String>) {
        self.world.narrate(self.id(), text);
    }

    /// Makes a noise where the agent stands.
    pub fn make_noise(&mut self, radius: f32) {
        self.world.make_noise(self.position(), radius, self.id());
    }

    fn object_mut(&mut self) -> &mut Object {
        &mut self.world.state.objects[self.slot]
    }
}

impl<G> Random for Agent<'_, G> {
    fn random(&mut self) -> f32 {
        self.object_mut().random()
    }
}

impl<G> Events for Agent<'_, G> {
    fn on_tree_event(&mut self, name: &str) {
        self.sent.push(name.to_owned());
        (self.world).tell(Some(self.id()), Happening::Sent(name.to_owned()));
    }
}

impl<G> Body for Agent<'_, G> {
    fn id(&self) -> ObjectId {
        self.object().id
    }

    fn position(&self) -> [f32; 3] {
        self.object().position
    }
}

impl<G> Facing for Agent<'_, G> {
    fn yaw(&self) -> f32 {
        self.object().yaw
    }
}

impl<G> Turn for Agent<'_, G> {
    fn set_yaw(&mut self, yaw: f32) {
        if yaw.is_finite() {
            self.object_mut().yaw = yaw;
        }
    }
}

impl<G> Locate for Agent<'_, G> {
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]> {
        self.world.object(object).map(Object::position)
    }
}

impl<G> Find for Agent<'_, G> {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        if let Some(field_of_view) = search.field_of_view() {
            self.object_mut().details.view = Some(View::new(search.range(), field_of_view));
        }
        let World {
            index,
            name_index,
            state,
            ..
        } = &mut *self.world;
        let pattern = search.pattern();
        let agent = &state.objects[self.slot];
        if !search.wants_nearest() {
            let first = name_index.matches(pattern).find(|&id| id != agent.id);
            if let Some(object) = first.and_then(|id| state.object_mut(id)) {
                search.offer(object.id, object.position);
            }
            return;
        }
        let has_children = !agent.children().is_empty();
        let group = index.group(pattern, &state.objects, name_index);
        group.around(&state.objects, search.center(), search.__reach(), |point| {
            if !(has_children && state.is_descendant(&state.objects[slot_of(point.id)], agent)) {
                search.offer(point.id, point.position);
            }
            search.__reach()
        });
    }
}

impl<G> Sight for Agent<'_, G> {
    fn is_clear(&mut self, ray: Ray) -> bool {
        self.world.walls.is_clear(ray.from, ray.to)
    }
}

impl<G> Hearing for Agent<'_, G> {
    fn noises(&mut self, search: &mut NoiseSearch) {
        let state = &self.world.state;
        (state.noises.recent).offer(search, self.position(), state.time);
    }
}

impl<G> Navigate for Agent<'_, G> {
    fn set_destination(&mut self, destination: Destination) -> MoveToken {
        let object = &mut self.world.state.objects[self.slot];
        let mesh = Some(&*self.world.mesh).filter(|_| !object.removed);
        object.mover.route = None;
        object.mover.go(mesh, object.position, destination);
        object.mover.token()
    }

    fn latest_move(&self) -> MoveToken {
        self.object().mover.token()
    }

    fn progress(&mut self) -> Progress {
        self.object().mover.progress()
    }

    fn stop(&mut self) {
        self.object_mut().mover.stop();
    }

    fn reachable_point(&mut self, center: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        let object = &mut self.world.state.objects[self.slot];
        let from = flat(object.position);
        let point =
            (self.world.mesh).reachable_point(from, flat(center), radius, || object.random())?;
        Some([point.x, center[1], point.y])
    }
}

impl<G> Waypoints for Agent<'_, G> {
    fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
        let route = self.world.name_index.matches(Pattern::Name(route)).next()?;
        self.position_of(*self.world.object(route)?.children().get(index)?)
    }
}
