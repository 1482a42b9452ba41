//! A game that does as a test says, and writes down what the tree does to it.
//!
//! In its log, `+a` is the start of `a`, `a` a tick, `-a` its end and `!a` its abort. `(a` is its
//! pause, and `a)` the end of that.

use std::collections::BTreeMap;

use bt_core::host::{
    Body, Destination, Events, Facing, Find, Hearing, Locate, MoveToken, Navigate, Noise,
    NoiseSearch, ObjectSearch, Progress, Random, Ray, Sight, Turn, Waypoints,
};
use bt_core::{Decorator, ObjectId, Status, Task, Ticket};
use serde::{Deserialize, Serialize};

pub const AGENT: ObjectId = ObjectId(500);

#[derive(Clone, Debug, Default)]
pub struct Game {
    pub log: Vec<String>,
    /// What each leaf answers. One that is not listed runs on.
    pub answers: BTreeMap<char, Status>,
    /// Every ticket so far, oldest first.
    pub tickets: Vec<Ticket>,
    /// Draws to give before the generator's.
    pub draws: Vec<f32>,
    pub seed: u64,
    pub position: [f32; 3],
    pub yaw: f32,
    pub objects: Vec<Object>,
    pub wall: Option<Wall>,
    pub rays: Vec<Ray>,
    pub noises: Vec<Noise>,
    pub waypoints: Vec<[f32; 3]>,
    pub reachable: Option<[f32; 3]>,
    pub destination: Option<Destination>,
    pub latest_move: MoveToken,
    pub no_path: bool,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: ObjectId,
    pub name: &'static str,
    pub tag: &'static str,
    pub position: [f32; 3],
}

/// It stands across the z axis, and blocks rays between two heights.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub z: f32,
    pub bottom: f32,
    pub top: f32,
}

impl Game {
    pub fn note(&mut self, entry: impl Into<String>) {
        self.log.push(entry.into());
    }

    pub fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }

    pub fn act(&mut self, name: char) -> Status {
        self.note(name);
        self.answers.get(&name).copied().unwrap_or(Status::Running)
    }

    /// A condition, which is false unless its answer is Success.
    pub fn check(&mut self, name: char) -> bool {
        self.act(name) == Status::Success
    }

    pub fn begin(&mut self, name: char, ticket: Ticket) {
        self.note(format!("+{name}"));
        self.tickets.push(ticket);
    }

    pub fn add(&mut self, id: u64, name: &'static str, position: [f32; 3]) -> &mut Object {
        self.objects.push(Object {
            id: ObjectId(id),
            name,
            tag: "",
            position,
        });
        self.objects.last_mut().unwrap()
    }

    pub fn going_to(&self) -> Option<[f32; 3]> {
        self.destination.map(|to| to.position)
    }

    /// Moves the agent as its mover would in that time.
    pub fn walk(&mut self, seconds: f32) {
        if let Some(to) = self.destination {
            let share = (to.speed * seconds / distance(self.position, to.position)).min(1.0);
            for (own, goal) in self.position.iter_mut().zip(to.position) {
                *own += (goal - *own) * share;
            }
        }
    }
}

pub fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

/// A task that answers as the game says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job(pub char);

impl Task<Game> for Job {
    fn start(&mut self, game: &mut Game) {
        game.note(format!("+{}", self.0));
    }

    fn tick(&mut self, game: &mut Game, _: f32) -> Status {
        game.act(self.0)
    }

    fn pause(&mut self, game: &mut Game) {
        game.note(format!("({}", self.0));
    }

    fn resume(&mut self, game: &mut Game) {
        game.note(format!("{})", self.0));
    }

    fn end(&mut self, game: &mut Game, aborted: bool) {
        game.note(format!("{}{}", if aborted { '!' } else { '-' }, self.0));
    }
}

/// A decorator. An answer under its name overrules the child, and one under its name in upper case
/// replaces the child's result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wrap(pub char);

impl Decorator<Game> for Wrap {
    fn start(&mut self, game: &mut Game) {
        Job(self.0).start(game);
    }

    fn before(&mut self, game: &mut Game, _: f32) -> Option<Status> {
        game.note(self.0);
        game.answers.get(&self.0).copied()
    }

    fn after(&mut self, game: &mut Game, child: Status) -> Status {
        let replacement = game.answers.get(&self.0.to_ascii_uppercase());
        replacement.copied().unwrap_or(child)
    }

    fn pause(&mut self, game: &mut Game) {
        Job(self.0).pause(game);
    }

    fn resume(&mut self, game: &mut Game) {
        Job(self.0).resume(game);
    }

    fn end(&mut self, game: &mut Game, aborted: bool) {
        Job(self.0).end(game, aborted);
    }
}

impl Random for Game {
    fn random(&mut self) -> f32 {
        if !self.draws.is_empty() {
            return self.draws.remove(0);
        }
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        f32::from((self.seed >> 48) as u16) / 65536.0
    }
}

impl Events for Game {
    fn on_tree_event(&mut self, name: &str) {
        self.note(name);
    }
}

impl Body for Game {
    fn id(&self) -> ObjectId {
        AGENT
    }

    fn position(&self) -> [f32; 3] {
        self.position
    }
}

impl Facing for Game {
    fn yaw(&self) -> f32 {
        self.yaw
    }
}

impl Turn for Game {
    fn set_yaw(&mut self, yaw: f32) {
        self.yaw = yaw;
    }
}

impl Locate for Game {
    fn position_of(&mut self, id: ObjectId) -> Option<[f32; 3]> {
        let object = self.objects.iter().find(|object| object.id == id);
        object.map(|object| object.position)
    }
}

impl Find for Game {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        for object in &self.objects {
            if search.pattern().matches(object.name, [object.tag]) {
                search.offer(object.id, object.position);
            }
        }
    }
}

impl Sight for Game {
    fn is_clear(&mut self, ray: Ray) -> bool {
        self.rays.push(ray);
        self.wall.is_none_or(|wall| {
            let share = (wall.z - ray.from[2]) / (ray.to[2] - ray.from[2]);
            let height = ray.from[1] + (ray.to[1] - ray.from[1]) * share;
            !(0.0..=1.0).contains(&share) || !(wall.bottom..=wall.top).contains(&height)
        })
    }
}

impl Hearing for Game {
    fn noises(&mut self, search: &mut NoiseSearch) {
        for &noise in &self.noises {
            search.offer(noise);
        }
    }
}

impl Navigate for Game {
    fn set_destination(&mut self, destination: Destination) -> MoveToken {
        self.note("go");
        self.destination = Some(destination);
        self.latest_move = self.latest_move.next();
        self.latest_move
    }

    fn latest_move(&self) -> MoveToken {
        self.latest_move
    }

    fn progress(&mut self) -> Progress {
        match self.destination.filter(|_| !self.no_path) {
            None => Progress::Failed,
            Some(to) if distance(self.position, to.position) > to.stop_distance => Progress::Moving,
            Some(_) => Progress::Arrived,
        }
    }

    fn stop(&mut self) {
        self.note("stop");
        self.destination = None;
    }

    fn reachable_point(&mut self, _: [f32; 3], _: f32) -> Option<[f32; 3]> {
        self.reachable
    }
}

impl Waypoints for Game {
    fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
        let waypoint = self.waypoints.get(index).copied();
        waypoint.filter(|_| route == "Waypoints")
    }
}
