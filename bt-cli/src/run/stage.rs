//! A world with the agents that run a tree in it, frame by frame.

use std::collections::{HashMap, VecDeque};
use std::fmt::Write;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use bt_compiler::syntax::KeyType;
use bt_core::{NodeInfo, ObjectId, Tree};
use bt_live::__private::{
    Ground, declare_keys, go_over, model_of, record_world, show_moment, show_world,
};
use bt_live::{Interpreter, LiveView, Recorder};
use bt_world::{Object, World};
use serde_json::Value;

use super::actor::Actor;
use super::cause::Causes;
use super::names::Names;
use super::scenery;

const FRAME: Duration = Duration::from_millis(20);
const STORY_LINES: usize = 5;
/// After a longer stall, as on waking from sleep, the world goes on instead of catching up.
const MAX_LAG: Duration = Duration::from_millis(250);

pub struct Stage {
    pub world: World,
    causes: Causes,
    /// The types of the game's own fields, by their names.
    field_types: HashMap<String, KeyType>,
    /// The view has the key types of the version with these nodes.
    declared: &'static [NodeInfo],
    /// There is at least one.
    actors: Vec<Actor>,
    ground: Ground,
    story: VecDeque<String>,
}

impl Stage {
    pub(super) fn new(
        world: World,
        names: Names,
        actors: Vec<Actor>,
        field_types: HashMap<String, KeyType>,
    ) -> Self {
        Self {
            ground: scenery::ground(&world).into(),
            world,
            causes: Causes::new(names),
            field_types,
            declared: &[],
            actors,
            story: VecDeque::new(),
        }
    }

    /// Makes a view show this world, in place of any other.
    pub fn show_in(&self, view: &LiveView) {
        view.name_objects(self.names_of_objects());
        show_world(
            view,
            &self.ground,
            self.world.objects().map(Object::id).collect(),
        );
    }

    fn names_of_objects(&self) -> impl Fn(ObjectId) -> Option<String> + use<> {
        let objects = self
            .world
            .objects()
            .filter(|object| !object.name().is_empty());
        let names: HashMap<_, _> = objects
            .map(|object| (object.id(), object.name().to_owned()))
            .collect();
        move |object| names.get(&object).cloned()
    }

    pub fn record_to(&mut self, file: &Path) -> io::Result<()> {
        let mut recorder = Recorder::create(file)?;
        recorder.name_objects(self.names_of_objects());
        record_world(&mut recorder, &self.ground, &Value::Null);
        self.actors[0].recorder = Some(recorder);
        Ok(())
    }

    pub fn stop_recording(&mut self) -> io::Result<()> {
        self.actors[0]
            .recorder
            .take()
            .map_or(Ok(()), Recorder::finish)
    }

    /// Has everyone go over to another tree, as in a reload.
    pub fn recast(&mut self, tree: &Interpreter) {
        for actor in &mut self.actors {
            go_over(&mut actor.tree, tree);
        }
    }

    pub fn tick(&mut self, view: Option<&LiveView>) {
        let dt = FRAME.as_secs_f32();
        self.world.step(dt);
        for actor in &mut self.actors {
            actor.tick(&mut self.world, &mut self.causes, dt, view);
        }
        let tree = &self.actors[0].tree;
        if let Some(view) = view.filter(|_| !std::ptr::eq(self.declared, tree.nodes())) {
            self.declared = tree.nodes();
            let types = model_of(tree).keys().iter().filter_map(|key| {
                let declared = key.declared.as_ref().map(|declared| &declared.ty);
                Some((
                    key.name.clone(),
                    *declared.or(self.field_types.get(&key.field))?,
                ))
            });
            declare_keys(view, types);
        }
    }

    /// Shows and records the world as the ticks have left it, and returns their part of the story.
    pub fn end_frame(&mut self, view: Option<&LiveView>) -> String {
        let mut text = String::new();
        for entry in self.world.take_story() {
            _ = writeln!(text, "{entry}");
        }
        self.story.extend(text.lines().map(str::to_owned));
        (self.story).drain(..self.story.len().saturating_sub(STORY_LINES));
        let moment = |traced: &str| scenery::moment(&self.world, &self.actors, traced, &self.story);
        if let Some(view) = view {
            show_moment(view, moment);
        }
        let first = &self.actors[0];
        let recorded = first.recorder.as_ref().map(|_| moment(&first.name));
        if let Some((recorder, moment)) = self.actors[0].recorder.as_mut().zip(recorded) {
            record_world(recorder, &self.ground, &moment);
        }
        text
    }
}

/// Keeps frames to real time.
pub struct Pace(Instant);

impl Pace {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    pub fn wait(&mut self) {
        self.0 += FRAME;
        if self.0.elapsed() > MAX_LAG {
            self.0 = Instant::now();
        }
        // However late it is, a page gets its turn at the locks.
        let left = self.0.saturating_duration_since(Instant::now());
        std::thread::sleep(left.max(Duration::from_micros(200)));
    }
}
