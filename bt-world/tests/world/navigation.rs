use std::f32::consts::FRAC_PI_2;

use bt_core::host::{Body, Destination, Facing, Navigate, Progress};
use bt_world::{ObjectSpec, Scene, World};

use crate::{closed_room, distance, length, run, walk, wall, yard};

#[test]
fn walks_at_its_speed_facing_ahead() {
    let (mut world, id) = yard(&[], [0.0, 0.5, 0.0]);
    let mut agent = world.agent(id);
    agent.set_destination(Destination::new([10.0, 0.0, 0.0], 3.0, 0.3));
    assert_eq!(agent.progress(), Progress::Moving);
    world.step(0.5);
    assert_eq!(world.agent(id).position(), [1.5, 0.5, 0.0]);
    assert_eq!(world.agent(id).yaw(), FRAC_PI_2);
}

#[test]
fn one_long_step_ends_at_the_stop_distance() {
    let (mut world, id) = yard(&[], [0.0; 3]);
    (world.agent(id)).set_destination(Destination::new([10.0, 0.0, 0.0], 3.0, 2.0));
    world.step(60.0);
    assert_eq!(world.agent(id).progress(), Progress::Arrived);
    assert!((8.0..8.01).contains(&world.agent(id).position()[0]));
}

#[test]
fn takes_the_shortest_way_around_a_wall() {
    let (mut world, id) = yard(&[wall(0.0, 1.0, 1.2, 9.2)], [-4.0, 0.0, 0.0]);
    let (progress, trail) = walk(&mut world, id, [4.0, 0.0, 0.0], 0.0);
    assert_eq!(progress, Progress::Arrived);
    // Grown by 0.4, the wall's near corners are at (±1, -4): two 3-4-5 triangles and its thickness.
    assert!(
        (11.9..=12.001).contains(&length(&trail)),
        "{}",
        length(&trail)
    );
    assert!(trail.iter().all(|at| at[2] <= 0.0));
}

#[test]
fn a_turned_obstacle_blocks_where_it_stands() {
    let turned = wall(0.0, 0.0, 0.2, 20.0).facing(45.0);
    let (mut world, id) = yard(&[turned], [4.0, 0.0, 6.0]);
    let (_, along) = walk(&mut world, id, [-6.0, 0.0, -4.0], 0.0);
    assert!((length(&along) - 200_f32.sqrt()).abs() < 0.01);
    let (_, across) = walk(&mut world, id, [-4.0, 0.0, -6.0], 0.0);
    assert!(length(&across) > 7.0);
}

#[test]
fn a_gap_must_be_wider_than_the_walker() {
    for (gap, expected) in [(0.7, Progress::Failed), (0.9, Progress::Arrived)] {
        let offset = 10.0 + gap / 2.0;
        let halves = [wall(0.0, -offset, 1.0, 20.0), wall(0.0, offset, 1.0, 20.0)];
        let (mut world, id) = yard(&halves, [-5.0, 0.0, 3.0]);
        assert_eq!(walk(&mut world, id, [5.0, 0.0, 3.0], 0.3).0, expected);
    }
}

#[test]
fn an_unreachable_destination_fails_at_once() {
    let (mut world, id) = yard(&closed_room(), [-10.0, 0.0, 0.0]);
    let nowhere = [
        [0.0; 3],
        [30.0, 0.0, 0.0],
        [f32::NAN; 3],
        [f32::INFINITY; 3],
        [f32::MAX; 3],
    ];
    for destination in nowhere {
        let (progress, trail) = walk(&mut world, id, destination, 0.3);
        assert_eq!((progress, trail.len()), (Progress::Failed, 1));
    }
}

#[test]
fn a_point_deep_in_an_obstacle_is_reached_if_the_stop_distance_allows() {
    let crate_ = wall(0.0, 0.0, 6.0, 6.0);
    let (mut world, id) = yard(&[crate_], [-10.0, 0.0, 0.0]);
    assert_eq!(walk(&mut world, id, [0.0; 3], 2.9).0, Progress::Failed);
    assert_eq!(walk(&mut world, id, [0.0; 3], 3.0).0, Progress::Arrived);
    assert!((distance(world.agent(id).position(), [0.0; 3]) - 3.4).abs() < 0.01);
    // A follower asks again on every tick, and must hear that it is there.
    assert_eq!(walk(&mut world, id, [0.0; 3], 3.0).1.len(), 1);
}

#[test]
fn a_walker_in_an_obstacle_leaves_by_the_nearest_side() {
    let (mut world, id) = yard(&[wall(0.0, 0.0, 2.0, 10.0)], [-0.5, 0.0, 0.0]);
    let (progress, trail) = walk(&mut world, id, [5.0, 0.0, 0.0], 0.3);
    assert_eq!(progress, Progress::Arrived);
    assert!(trail[1][0] < -0.5 && length(&trail) > 12.0);
}

#[test]
fn with_no_ground_left_every_move_fails() {
    let (mut world, id) = yard(&[wall(0.0, 0.0, 50.0, 50.0)], [0.0; 3]);
    assert_eq!(
        walk(&mut world, id, [5.0, 0.0, 0.0], 0.3).0,
        Progress::Failed
    );
    assert_eq!(world.agent(id).reachable_point([0.0; 3], 5.0), None);
}

#[test]
fn progress_answers_for_the_latest_destination() {
    let (mut world, id) = yard(&[], [0.0; 3]);
    let mut agent = world.agent(id);
    assert_eq!(agent.progress(), Progress::Failed);
    let first = agent.set_destination(Destination::new([0.2, 0.0, 0.0], 1.0, 0.3));
    assert_eq!(agent.progress(), Progress::Arrived);
    let second = agent.set_destination(Destination::new([9.0, 0.0, 0.0], 1.0, 0.3));
    assert_eq!(agent.progress(), Progress::Moving);
    assert_ne!(first, second);
    agent.stop();
    assert_eq!(
        (agent.progress(), agent.latest_move()),
        (Progress::Failed, second)
    );
    run(&mut world, 10);
    assert_eq!(world.agent(id).position(), [0.0; 3]);
}

#[test]
fn odd_speeds_and_steps_leave_the_position_finite() {
    let odd = [f32::NAN, -1.0, 0.0, f32::MAX, f32::INFINITY];
    for (speed, dt) in odd.into_iter().flat_map(|speed| odd.map(|dt| (speed, dt))) {
        let (mut world, id) = yard(&[wall(3.0, 0.0, 1.0, 4.0)], [0.0; 3]);
        (world.agent(id)).set_destination(Destination::new([9.0, 0.0, 0.0], speed, f32::NAN));
        world.step(dt);
        let moves = speed > 0.0 && dt == f32::MAX;
        let expected = [if moves { 9.0 } else { 0.0 }, 0.0, 0.0];
        assert_eq!(world.agent(id).position(), expected, "{speed} for {dt}");
    }
}

#[test]
fn a_walk_goes_on_around_the_walls_after_a_teleport() {
    let (mut world, id) = yard(&[wall(0.0, 0.0, 1.0, 10.0)], [9.0, 0.0, 0.0]);
    (world.agent(id)).set_destination(Destination::new([4.0, 0.0, 0.0], 4.0, 0.3));
    assert!(world.teleport(id, [-4.0, 0.0, 0.0]));
    run(&mut world, 30);
    assert!(world.agent(id).position()[2].abs() > 4.0);
    run(&mut world, 60);
    assert_eq!(world.agent(id).progress(), Progress::Arrived);
}

#[test]
fn a_wanderer_draws_evenly_from_the_room_that_it_is_in() {
    let (mut world, id) = yard(&closed_room(), [3.0, 0.0, 3.0]);
    let mut quadrants = [0; 4];
    for _ in 0..2000 {
        let [x, _, z] = world
            .agent(id)
            .reachable_point([3.0, 0.0, 3.0], 500.0)
            .unwrap();
        assert!(x.abs() <= 3.61 && z.abs() <= 3.61);
        quadrants[usize::from(x > 0.0) + 2 * usize::from(z > 0.0)] += 1;
    }
    assert!(
        quadrants.iter().all(|count| (430..570).contains(count)),
        "{quadrants:?}"
    );
}

#[test]
fn a_wanderer_outside_never_draws_from_the_room() {
    let center = [-6.0, 0.0, 0.0];
    let (mut world, id) = yard(&closed_room(), center);
    for _ in 0..500 {
        let point = world.agent(id).reachable_point(center, 7.0).unwrap();
        assert!(distance(point, center) <= 7.0);
        assert!(point[0].abs().max(point[2].abs()) >= 5.39);
    }
}

#[test]
fn an_obstacle_north_of_two_closed_rooms_still_blocks() {
    let boxes: [[f32; 4]; 15] = [
        [2.0, 4.0, 10.0, 2.0],
        [10.0, 4.0, 2.0, 14.0],
        [4.0, 10.0, 4.0, 2.0],
        [3.0, 0.0, 8.0, 2.0],
        [-5.0, -8.0, 12.0, 2.0],
        [-10.0, 6.0, 14.0, 2.0],
        [-4.0, -4.0, 2.0, 6.0],
        [3.0, -6.0, 2.0, 2.0],
        [-4.0, 3.0, 6.0, 2.0],
        [5.0, -4.0, 2.0, 14.0],
        [5.0, -8.0, 14.0, 2.0],
        [-2.0, -1.0, 2.0, 8.0],
        [3.0, -8.0, 2.0, 6.0],
        [7.0, -6.0, 2.0, 6.0],
        [-10.0, -8.0, 2.0, 6.0],
    ];
    let mut scene = Scene::new(30.0, 30.0);
    scene.obstacles = boxes
        .map(|[x, z, width, depth]| wall(x, z, width - 0.8, depth - 0.8))
        .into();
    let mut world = World::new(&scene).unwrap();
    let id = world
        .spawn(&ObjectSpec::new("Walker", [4.0, 0.0, 12.0]))
        .unwrap();
    let (progress, trail) = walk(&mut world, id, [4.0, 0.0, 8.0], 0.0);
    assert_eq!(progress, Progress::Arrived);
    assert!(length(&trail) > 6.0, "{}", length(&trail));
}
