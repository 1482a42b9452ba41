//! The `nav.*` kinds.

use bt_core::ObjectId;
use bt_core::Value::{Empty, Number, Object, Position};
use bt_core::host::Destination;

use crate::host::{AGENT, distance};
use crate::run::*;

const EAST: [f32; 3] = [9.0, 0.0, 0.0];
const NORTH: [f32; 3] = [0.0, 0.0, 9.0];
const WEST: [f32; 3] = [-9.0, 0.0, 0.0];

#[test]
fn a_move_asks_once_and_runs_until_it_arrives_or_the_path_fails() {
    let mut run = run!(nav_position(EAST));
    run.expect(Running, "go").expect(Running, "");
    assert_eq!(run.game.destination, Some(Destination::new(EAST, 3.0, 0.3)));
    run.game.no_path = true;
    run.expect(Failure, "").game.no_path = false;
    run.expect(Running, "go").game.walk(3.0);
    run.expect(Success, "").expect(Success, "go");
}

#[test]
fn an_aborted_move_stops_the_mover() {
    let mut run = run!(nav_position(EAST));
    run.answers("R").abort("stop").abort("");
}

#[test]
fn nav_object_follows_the_first_match_and_stops_when_it_is_gone() {
    let mut run = run!(nav_object);
    run.game.add(AGENT.0, "Player", [0.0; 3]);
    run.expect(Failure, "");
    run.game.add(1, "Player", EAST);
    run.game.add(2, "Player", [2.0, 0.0, 0.0]);
    run.expect(Running, "go");
    assert_eq!(run.game.destination, Some(Destination::new(EAST, 3.0, 1.0)));
    run.game.objects[1].position = NORTH;
    assert_eq!(run.expect(Running, "go").game.going_to(), Some(NORTH));
    run.game.objects.clear();
    run.expect(Failure, "stop").expect(Failure, "");
}

#[test]
fn nav_target_follows_the_keys_place() {
    let mut run = run!(nav_target);
    run.expect(Failure, "").tree.target = Number(1.0);
    run.expect(Failure, "").tree.target = Position(EAST);
    run.expect(Running, "go");
    assert_eq!(run.game.destination, Some(Destination::new(EAST, 4.0, 1.0)));
    run.game.add(1, "Player", NORTH);
    run.tree.target = Object(ObjectId(1));
    assert_eq!(run.expect(Running, "go").game.going_to(), Some(NORTH));
    run.abort("stop").answers("R").tree.target = Empty;
    run.expect(Failure, "stop");
}

#[test]
fn nav_target_without_follow_keeps_its_first_destination() {
    let mut run = run!(nav_target(follow = false));
    run.tree.target = Position(EAST);
    run.expect(Running, "go").tree.target = Empty;
    run.expect(Running, "").game.walk(2.0);
    run.expect(Success, "");
}

#[test]
fn a_guard_whose_wander_is_preempted_still_arrives() {
    let mut run = run!(reactive_selector { nav_target("noise", follow = false), nav_wander });
    run.expect(Running, "go").tree.noise = Position(EAST);
    run.expect(Running, "go").game.walk(1.0);
    run.expect(Running, "").game.walk(1.0);
    run.expect(Success, "");
    assert_eq!(run.game.position, [8.0, 0.0, 0.0]);
}

#[test]
fn a_move_that_is_preempted_by_no_move_stops() {
    let mut run = run!(|cx| reactive_selector { cx.act('a'), nav_position(EAST) });
    run.given("a=F").expect(Running, "a go");
    run.given("a=R").expect(Running, "a stop");
}

#[test]
fn a_patrol_walks_one_leg_a_run_and_wraps_around() {
    let mut run = run!(nav_patrol);
    run.expect(Failure, "").game.waypoints = vec![EAST, NORTH, WEST];
    for waypoint in [EAST, NORTH, WEST, EAST, NORTH] {
        run.expect(Running, "go");
        let expected = Destination::new(waypoint, 2.0, 0.3);
        assert_eq!(run.game.destination, Some(expected));
        run.game.walk(60.0);
        run.expect(Success, "");
    }
}

#[test]
fn a_patrol_walks_an_aborted_leg_again_and_skips_a_failed_one() {
    let mut run = run!(nav_patrol);
    run.game.waypoints = vec![EAST, NORTH, WEST];
    run.answers("R").game.walk(60.0);
    run.answers("SR").abort("stop");
    assert_eq!(run.answers("R").game.going_to(), Some(NORTH));
    run.game.no_path = true;
    run.answers("F").game.no_path = false;
    assert_eq!(run.answers("R").game.going_to(), Some(WEST));
}

#[test]
fn each_patrol_keeps_its_own_place() {
    let mut run = run!(sequence { nav_patrol, wait(2.0), nav_patrol });
    run.game.waypoints = vec![EAST, NORTH];
    run.answers("R").game.walk(60.0);
    assert_eq!(run.answers("RS").game.going_to(), Some(EAST));
}

#[test]
fn a_wander_is_uniform_around_where_the_agent_was_on_the_first_tick() {
    let home = [50.0, 2.0, -50.0];
    let mut run = run!(sequence { once { wait(2.0) }, nav_wander });
    run.game.position = home;
    run.answers("R").game.position = [0.0; 3];
    // The inner and the outer half of the disc's area, by quadrant.
    let mut cells = [0; 8];
    for _ in 0..8000 {
        run.tree.tick(&mut run.game, 1.0);
        let to = run.game.destination.unwrap();
        assert_eq!((to.speed, to.stop_distance), (2.0, 0.3));
        let (radius, [x, y, z]) = (distance(home, to.position), to.position);
        assert!(radius <= 6.0 && y == home[1], "{to:?}");
        let sides = [radius * radius > 18.0, x > home[0], z > home[2]].map(usize::from);
        cells[4 * sides[0] + 2 * sides[1] + sides[2]] += 1;
        run.tree.abort(&mut run.game);
    }
    assert!(cells.iter().all(|n| (880..1120).contains(n)), "{cells:?}");
}

#[test]
fn a_wander_takes_the_point_that_the_host_offers() {
    let mut run = run!(nav_wander(10.0));
    run.game.reachable = Some(EAST);
    run.expect(Running, "go").expect(Running, "");
    assert_eq!(run.game.going_to(), Some(EAST));
}

#[test]
fn nav_stop_stops_the_mover() {
    run!(nav_stop).expect(Success, "stop");
}

#[track_caller]
fn assert_yaw(game: &Game, degrees: f32) {
    let yaw = game.yaw.to_degrees();
    assert!((yaw - degrees).abs() < 0.01, "{yaw} is not {degrees}");
}

#[test]
fn nav_face_succeeds_on_the_tick_that_completes_the_turn() {
    let mut run = run!(nav_face);
    run.answers("F").tree.target = Position(EAST);
    assert_yaw(&run.dt(0.125).answers("R").game, 45.0);
    assert_yaw(&run.answers("S").game, 90.0);
    assert_yaw(&run.answers("S").game, 90.0);
}

#[test]
fn nav_face_turns_the_short_way_and_at_least_a_degree_a_second() {
    let mut run = run!(nav_face(turn_speed = 0.0));
    run.game.yaw = 170.0_f32.to_radians();
    run.tree.target = Position(WEST);
    assert_yaw(&run.dt(30.0).answers("R").game, -160.0);
    assert_yaw(&run.answers("RRS").game, -90.0);
}

#[test]
fn nav_face_does_not_turn_to_a_place_overhead() {
    let mut run = run!(nav_face);
    run.tree.target = Position([0.009, 5.0, 0.0]);
    assert_yaw(&run.dt(0.01).answers("S").game, 0.0);
    run.tree.target = Position([0.011, 5.0, 0.0]);
    run.answers("R");
}

#[test]
fn a_move_whose_destination_was_taken_fails() {
    let mut run = run!(#[tree(allow(competing_moves))] |cx| race { nav_position([-9.0, 0.0, 0.0]), nav_position([9.0, 0.0, 0.0]) });
    run.answers("R").game.position = [9.0, 0.0, 0.0];
    run.answers("F");
}

#[test]
fn a_wander_stops_as_short_as_it_is_told() {
    let mut run = run!(nav_wander(50.0, stop_distance = 12.5));
    run.tick();
    assert_eq!(run.game.destination.map(|to| to.stop_distance), Some(12.5));
}
