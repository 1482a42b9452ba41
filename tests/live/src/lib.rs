//! A context that writes down every call, and answers by the roll of a seeded die.

pub mod editing;
pub mod sets;
pub mod types;

use std::cell::RefCell;

use bt_core::host::{
    Body, Destination, Events, Facing, Find, Hearing, Locate, MoveToken, Navigate, Noise,
    NoiseSearch, ObjectSearch, Progress, Random, Ray, Sight, Turn, Waypoints,
};
use bt_core::{ObjectId, Status, Task, Ticket};
use fastrand::Rng;
use serde::{Deserialize, Deserializer, Serialize};

include!(concat!(env!("OUT_DIR"), "/copies.rs"));

/// `include_tree!` for the copy of a file of `trees/`.
#[macro_export]
macro_rules! include_copy {
    ($($input:tt)*) => { $crate::with_copy! { include_tree $($input)* } };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reloading.md")]
mod reloading {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mods.md")]
mod mods {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/live-view.md")]
mod live_view {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/testing.md")]
mod testing {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/world.md")]
mod world {}

thread_local! {
    static DIARY: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Adds a line to this thread's diary.
pub fn note(line: impl Into<String>) {
    DIARY.with_borrow_mut(|diary| diary.push(line.into()));
}

/// The lines since the last call.
#[must_use]
pub fn diary() -> Vec<String> {
    DIARY.take()
}

/// Has every host trait.
#[derive(Clone)]
pub struct Npc {
    rng: Rng,
    position: [f32; 3],
    yaw: f32,
    latest_move: MoveToken,
    noises: u64,
    /// Every ticket that it has been given.
    pub tickets: Vec<Ticket>,
}

impl Npc {
    /// The same seed and the same calls give the same answers.
    #[must_use]
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            position: [0.0; 3],
            yaw: 0.0,
            latest_move: MoveToken(0),
            noises: 0,
            tickets: Vec::new(),
        }
    }

    /// For `call`.
    pub fn shoot(&mut self) -> bool {
        note("shoot");
        self.rng.bool()
    }

    /// For a `call` that can run on.
    pub fn reload(&mut self) -> Status {
        note("reload");
        [Status::Success, Status::Failure, Status::Running][self.rng.usize(..3)]
    }

    fn point(&mut self) -> [f32; 3] {
        [self.rng.i8(-4..5), 0, self.rng.i8(-4..5)].map(f32::from)
    }
}

/// A task that takes some ticks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Work(pub &'static str, pub u8);

impl<'de> Deserialize<'de> for Work {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, ticks) = <(String, u8)>::deserialize(deserializer)?;
        Ok(Self(name.leak(), ticks))
    }
}

impl<C> Task<C> for Work {
    fn start(&mut self, _: &mut C) {
        note(format!("start {}", self.0));
    }

    fn tick(&mut self, _: &mut C, dt: f32) -> Status {
        note(format!("tick {} {dt}", self.0));
        self.1 = self.1.saturating_sub(1);
        if self.1 == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn pause(&mut self, _: &mut C) {
        note(format!("pause {}", self.0));
    }

    fn resume(&mut self, _: &mut C) {
        note(format!("resume {}", self.0));
    }

    fn end(&mut self, _: &mut C, aborted: bool) {
        let how = if aborted { "abort" } else { "end" };
        note(format!("{how} {}", self.0));
    }
}

impl Random for Npc {
    fn random(&mut self) -> f32 {
        note("random");
        self.rng.f32()
    }
}

impl Events for Npc {
    fn on_tree_event(&mut self, name: &str) {
        note(format!("event {name}"));
    }
}

impl Body for Npc {
    fn id(&self) -> ObjectId {
        note("id");
        ObjectId(0)
    }

    fn position(&self) -> [f32; 3] {
        note("position");
        self.position
    }
}

impl Facing for Npc {
    fn yaw(&self) -> f32 {
        note("yaw");
        self.yaw
    }
}

impl Turn for Npc {
    fn set_yaw(&mut self, yaw: f32) {
        note(format!("set_yaw {yaw}"));
        self.yaw = yaw;
    }
}

impl Locate for Npc {
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]> {
        note(format!("position_of {object:?}"));
        Some(self.point()).filter(|_| self.rng.u8(..5) > 0)
    }
}

impl Find for Npc {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        let (pattern, range, cone) = (search.pattern(), search.range(), search.field_of_view());
        note(format!("find {pattern:?} {range} {cone:?}"));
        for id in 0..self.rng.u64(..5) {
            search.offer(ObjectId(id), self.point());
        }
    }
}

impl Sight for Npc {
    fn is_clear(&mut self, ray: Ray) -> bool {
        note(format!("{ray:?}"));
        self.rng.bool()
    }
}

impl Hearing for Npc {
    fn noises(&mut self, search: &mut NoiseSearch) {
        note(format!("{search:?}"));
        self.noises += self.rng.u64(..2);
        let noise = Noise::new(self.noises, self.point(), 8.0, self.rng.f32() / 2.0);
        search.offer(noise.made_by(self.rng.bool().then_some(ObjectId(7))));
    }
}

impl Navigate for Npc {
    fn set_destination(&mut self, destination: Destination) -> MoveToken {
        note(format!("{destination:?}"));
        self.latest_move = self.latest_move.next();
        self.latest_move
    }

    fn latest_move(&self) -> MoveToken {
        note("latest_move");
        self.latest_move
    }

    fn progress(&mut self) -> Progress {
        note("progress");
        self.position = self.point();
        match self.rng.u8(..8) {
            0 => Progress::Failed,
            1..4 => Progress::Arrived,
            _ => Progress::Moving,
        }
    }

    fn stop(&mut self) {
        note("stop");
    }

    fn reachable_point(&mut self, center: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        note(format!("reachable_point {center:?} {radius}"));
        Some(self.point()).filter(|_| self.rng.bool())
    }
}

impl Waypoints for Npc {
    fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
        note(format!("waypoint {route} {index}"));
        Some(self.point()).filter(|_| index < 3 && self.rng.u8(..10) > 0)
    }
}
