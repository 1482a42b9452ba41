//! bt-world through its public API, as one binary, so that the dependencies are linked once.

#![expect(clippy::float_cmp, reason = "the world is deterministic")]

mod navigation;
mod objects;
mod pictures;
mod random_mazes;
mod saves;
mod scenes;
mod script;
mod searches;
mod sight;
mod snapping;
mod trees;

use bt_core::ObjectId;
use bt_core::host::{Body, Destination, Navigate, Progress};
use bt_world::{Entry, ObjectSpec, Obstacle, Scene, World};

const DT: f32 = 0.05;

/// Ground of 40 by 40 with these obstacles, and a walker.
fn yard(obstacles: &[Obstacle], start: [f32; 3]) -> (World, ObjectId) {
    let scene = (obstacles.iter().copied()).fold(Scene::new(40.0, 40.0), Scene::with_obstacle);
    let mut world = World::new(&scene).unwrap();
    let walker = world.spawn(&ObjectSpec::new("Walker", start)).unwrap();
    (world, walker)
}

fn wall(x: f32, z: f32, width: f32, depth: f32) -> Obstacle {
    Obstacle::new([x, 0.0, z], [width, 3.0, depth])
}

/// Four walls around the square from -4 to 4.
fn closed_room() -> [Obstacle; 4] {
    [
        wall(-4.5, 0.0, 1.0, 10.0),
        wall(4.5, 0.0, 1.0, 10.0),
        wall(0.0, -4.5, 10.0, 1.0),
        wall(0.0, 4.5, 10.0, 1.0),
    ]
}

/// Walks at 4 units a second until the move ends. Returns how it ended, and every position.
fn walk(world: &mut World, id: ObjectId, to: [f32; 3], stop: f32) -> (Progress, Vec<[f32; 3]>) {
    world
        .agent(id)
        .set_destination(Destination::new(to, 4.0, stop));
    let mut trail = vec![world.agent(id).position()];
    while world.agent(id).progress() == Progress::Moving {
        assert!(trail.len() < 10_000, "the walk never ends");
        world.step(DT);
        trail.push(world.agent(id).position());
    }
    (world.agent(id).progress(), trail)
}

fn run(world: &mut World, steps: usize) {
    for _ in 0..steps {
        world.step(DT);
    }
}

fn story(world: &World) -> Vec<String> {
    let line = |entry: &Entry| entry.to_string().trim().to_owned();
    world.story().iter().map(line).collect()
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

fn length(trail: &[[f32; 3]]) -> f32 {
    trail.windows(2).map(|leg| distance(leg[0], leg[1])).sum()
}
