//! Every destination is moved onto walkable ground, as in the engine.

use bt_core::ObjectId;
use bt_core::host::{Body, Progress};
use bt_core::prelude::*;
use bt_world::{Action, Agent, Cue, ObjectSpec, Scene, World};

use crate::{DT, closed_room, distance, run, story, walk, wall, yard};

behavior_tree! {
    struct GoTo {
        to: [f32; 3],
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        nav_position(self.to)
    }
}

fn go_to(to: [f32; 3]) -> GoTo {
    let mut tree = GoTo::new();
    tree.to = to;
    tree
}

/// How far from the destination the walker arrives, to a hundredth, if it does.
fn finish(world: &mut World, id: ObjectId, mut tree: GoTo) -> Option<f32> {
    for _ in 0..1000 {
        match tree.tick(&mut world.agent(id), DT) {
            Status::Running => world.step(DT),
            Status::Failure => return None,
            Status::Success => {
                let gap = distance(world.agent(id).position(), tree.to);
                return Some((gap * 100.0).round() / 100.0);
            }
        }
    }
    panic!("the walk never ends");
}

#[test]
fn a_destination_within_2_of_walkable_ground_is_reached() {
    let crates = [wall(0.0, 0.0, 2.0, 2.0), wall(0.0, 10.0, 3.4, 3.4)];
    let (mut world, id) = yard(&crates, [-10.0, 0.0, 0.0]);
    for (to, gap) in [
        ([0.0; 3], Some(1.4)),
        ([0.0, 0.0, 10.0], None),
        ([22.0, 0.0, 0.0], Some(2.0)),
        ([22.1, 0.0, 0.0], None),
    ] {
        // Asked again, from where it ended, the answer is the same.
        for _ in 0..3 {
            assert_eq!(finish(&mut world, id, go_to(to)), gap, "{to:?}");
        }
    }
}

#[test]
fn a_games_own_destination_is_moved_too() {
    let (mut world, id) = yard(&[wall(0.0, 0.0, 2.0, 2.0)], [-10.0, 0.0, 0.0]);
    assert_eq!(walk(&mut world, id, [0.0; 3], 0.0).0, Progress::Arrived);
    assert!((distance(world.agent(id).position(), [0.0; 3]) - 1.4).abs() < 0.01);
}

#[test]
fn a_cues_destination_is_moved_too() {
    let scene = Scene::new(40.0, 40.0)
        .with_obstacle(wall(0.0, 0.0, 2.0, 2.0))
        .with_object(ObjectSpec::new("Ann", [-10.0, 0.0, 0.0]))
        .with_cue(Cue::new(0.0, "Ann", Action::walk([[0.0; 3]], 5.0)));
    let mut world = World::new(&scene).unwrap();
    run(&mut world, 100);
    let id = world.first("Ann").unwrap();
    assert!((distance(world.agent(id).position(), [0.0; 3]) - 1.4).abs() < 0.01);
    assert_eq!(story(&world), [""; 0]);
}

#[test]
fn a_destination_is_not_moved_through_a_wall() {
    let (mut world, id) = yard(&closed_room(), [-10.0, 0.0, 0.0]);
    for (x, gap) in [(-4.5, Some(0.9)), (-4.2, None), (-3.5, None)] {
        assert_eq!(finish(&mut world, id, go_to([x, 0.0, 0.0])), gap, "{x}");
    }
    world.teleport(id, [0.0; 3]);
    assert!(finish(&mut world, id, go_to([-3.5, 0.0, 0.0])).is_some());
}

#[test]
fn the_walk_outlives_a_save_and_a_teleport() {
    let (mut world, id) = yard(&[wall(0.0, 0.0, 2.0, 2.0)], [-10.0, 0.0, 0.0]);
    let mut tree = go_to([0.0; 3]);
    assert_eq!(tree.tick(&mut world.agent(id), DT), Status::Running);
    let mut world: World = postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap();
    world.teleport(id, [9.0, 0.0, 9.0]);
    assert_eq!(finish(&mut world, id, tree), Some(1.4));
}
