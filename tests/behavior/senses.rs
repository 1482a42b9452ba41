//! `see`, `near`, `within` and `hear`.

use bt_core::ObjectId;
use bt_core::Value::{Empty, Flag, Object, Position};
use bt_core::host::Noise;

use crate::host::{AGENT, Wall};
use crate::run::*;

/// The point on the ground five units away in that direction.
fn bearing(degrees: f32) -> [f32; 3] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [5.0 * sin, 0.0, 5.0 * cos]
}

fn wall(z: f32, bottom: f32, top: f32) -> Wall {
    Wall { z, bottom, top }
}

#[test]
fn see_stores_the_object_and_its_position_and_nothing_on_failure() {
    let mut run = run!(see);
    run.game.add(1, "Player", [0.0, 0.0, 12.0]);
    run.answers("S").game.objects[0].position[1] = 0.5;
    run.answers("F");
    assert_eq!(run.tree.target, Object(ObjectId(1)));
    assert_eq!(run.tree.target_position, Position([0.0, 0.0, 12.0]));
}

#[test]
fn the_view_cone_is_the_full_angle_around_the_yaw() {
    let mut run = run!(see);
    run.game.add(1, "Player", [0.0; 3]);
    for yaw in [0.0_f32, 90.0, 170.0, -135.0, 720.0] {
        run.game.yaw = yaw.to_radians();
        for (turn, answer) in [(55.0, "S"), (-55.0, "S"), (56.0, "F"), (-56.0, "F")] {
            run.game.objects[0].position = bearing(yaw + turn);
            run.answers(answer);
        }
    }
}

#[test]
fn the_view_cone_lies_on_the_ground_and_360_is_all_around() {
    let mut run = run!(see(field_of_view = 10.0));
    run.game.add(1, "Player", [0.0, 10.0, 1.0]);
    run.answers("S");
    let mut run = run!(sequence {
        see(field_of_view = 360.0),
        invert { see(field_of_view = 359.0) },
    });
    run.game.add(1, "Player", bearing(180.0));
    run.answers("S");
}

#[test]
fn see_looks_past_those_behind_a_wall_or_outside_the_cone() {
    let mut run = run!(see);
    run.game.wall = Some(wall(2.0, 0.0, 9.0));
    run.game.add(1, "Player", [0.0, 0.0, 2.1]);
    run.game.add(2, "Player", [0.0, 0.0, -1.0]);
    run.answers("F").game.add(3, "Player", [2.0, 0.0, 1.9]);
    assert_eq!(run.answers("S").tree.target, Object(ObjectId(3)));
}

#[test]
fn more_sight_points_see_over_low_cover_and_under_a_shutter() {
    let mut run = run!(|cx| sequence {
        succeed { sequence { see(sight_points = 1), cx.note("1") } },
        succeed { sequence { see(sight_points = 2), cx.note("2") } },
        succeed { sequence { see(sight_points = 3), cx.note("3") } },
    });
    run.game.add(1, "Player", [0.0, 0.0, 10.0]);
    for (bottom, top, seen) in [
        (0.0, 0.5, "1 2 3"),
        (0.0, 1.2, "2 3"),
        (0.5, 9.0, "3"),
        (0.0, 2.0, ""),
    ] {
        run.game.wall = Some(wall(9.5, bottom, top));
        run.expect(Success, seen);
    }
}

#[test]
fn rays_run_from_the_eye_to_shares_of_its_height() {
    let mut run = run!(sequence {
        invert { see(eye_height = 2.0, sight_points = 3) },
        see(eye_height = 0.5, sight_points = 3),
    });
    run.game.position = [1.0, 4.0, 0.0];
    run.game.add(1, "Player", [1.0, 0.0, 5.0]);
    run.game.wall = Some(wall(2.0, 0.0, 9.0));
    let rays = &run.answers("F").game.rays;
    let heights: Vec<_> = rays.iter().map(|ray| ray.to[1]).collect();
    assert_eq!(heights, [1.0, 1.9, 0.2, 0.25, 0.475, 0.1]);
    assert_eq!((rays[0].from, rays[0].viewer), ([1.0, 6.0, 0.0], AGENT));
    assert_eq!((rays[0].to, rays[0].target), ([1.0, 1.0, 5.0], ObjectId(1)));
}

#[test]
fn see_finds_the_nearest_visible_behind_any_number_of_hidden_ones() {
    for hidden in [7, 8, 9, 16, 17, 40] {
        let mut run = run!(see(field_of_view = 360.0));
        run.game.wall = Some(wall(1.0, 0.0, 9.0));
        for id in (0..hidden).rev() {
            // Three distances, so that ties fall across each cut of the list.
            let z = 2.0 + f32::from(id % 3_u8);
            run.game.add(id.into(), "Player", [0.0, 0.0, z]);
        }
        assert_eq!(run.answers("F").game.rays.len(), usize::from(hidden));
        run.game.add(100, "Player", [0.0, 0.0, -9.0]);
        run.game.add(101, "Player", [0.0, 0.0, -8.0]);
        assert_eq!(run.answers("S").tree.target, Object(ObjectId(101)));
    }
}

#[test]
fn near_finds_the_nearest_in_any_direction_and_through_walls() {
    let mut run = run!(near);
    run.game.wall = Some(wall(-1.0, 0.0, 9.0));
    run.game.add(1, "Player", [0.0, 3.0, 0.5]);
    assert_eq!(run.answers("F").tree.target, Empty);
    run.game.add(2, "Player", [3.0, 0.0, 0.0]);
    assert_eq!(run.answers("S").tree.target, Object(ObjectId(2)));
    run.game.add(3, "Player", [0.0, 0.0, -2.0]);
    assert_eq!(run.answers("S").tree.target, Object(ObjectId(3)));
    assert_eq!(run.tree.target_position, Position([0.0, 0.0, -2.0]));
}

#[test]
fn a_pattern_is_a_name_a_prefix_or_a_tag() {
    let mut run = run!(sequence {
        near("Orc", store_as = "name"),
        near("Orc*", store_as = "prefix"),
        near("#Orc", store_as = "tag"),
        invert { near("#Or") },
    });
    run.game.add(1, "Orc", [3.0, 0.0, 0.0]);
    run.game.add(2, "Orc Chief", [2.0, 0.0, 0.0]);
    run.game.add(3, "Half Orc", [1.0, 0.0, 0.0]).tag = "Orc";
    let tree = &run.answers("S").tree;
    let expected = [1, 2, 3].map(|id| Object(ObjectId(id)));
    assert_eq!([tree.name, tree.prefix, tree.tag], expected);
}

#[test]
fn an_agent_never_finds_itself_and_the_lower_id_wins_a_tie() {
    let mut run = run!(sequence { near, see(store_as = "seen") });
    run.game.add(AGENT.0, "Player", [0.0; 3]);
    run.answers("F");
    for (id, x) in [(8, 1.0), (4, -1.0), (6, 1.0)] {
        run.game.add(id, "Player", [x, 0.0, 2.0]);
    }
    let tree = &run.answers("S").tree;
    assert_eq!([tree.target, tree.seen], [Object(ObjectId(4)); 2]);
}

#[test]
fn an_empty_store_as_stores_nothing() {
    let mut run = run!(sequence { near(store_as = ""), see(store_as = "") });
    run.game.add(1, "Player", [0.0, 0.0, 1.0]);
    assert!(run.answers("S").tree.keys().is_empty());
}

#[test]
fn within_measures_to_a_position_or_to_where_an_object_is_now() {
    let mut run = run!(within);
    run.game.add(1, "Player", [0.0, 0.0, 2.0]);
    for (value, answer) in [
        (Position([0.0, 2.0, 0.0]), "S"),
        (Position([0.0, 2.0, 0.1]), "F"),
        (Empty, "F"),
        (Flag(true), "F"),
        (Object(ObjectId(2)), "F"),
        (Object(ObjectId(1)), "S"),
    ] {
        run.tree.target = value;
        run.answers(answer);
    }
    run.game.objects[0].position[2] = 2.1;
    run.answers("F");
}

fn noise(serial: u64, z: f32) -> Noise {
    Noise::new(serial, [0.0, 0.0, z], 10.0, 0.0)
}

#[test]
fn each_noise_is_heard_once_and_only_the_newest_of_several() {
    let mut run = run!(hear);
    run.game.wall = Some(wall(0.5, 0.0, 9.0));
    run.game.noises = vec![noise(0, 1.0)];
    run.answers("SF").abort("").answers("F");
    let later = [noise(2, 2.0), noise(3, 3.0), noise(1, 1.0)];
    run.game.noises.extend(later);
    assert_eq!(run.answers("SFF").tree.noise, Position([0.0, 0.0, 3.0]));
}

#[test]
fn each_hear_node_hears_for_itself() {
    let mut run = run!(selector { hear, hear });
    run.game.noises = vec![noise(0, 1.0)];
    run.answers("SSF");
}

#[test]
fn a_noise_must_be_recent_near_and_anothers() {
    let mut run = run!(hear(hearing = 2.0));
    run.game.noises = vec![
        noise(2, 20.5),
        noise(3, 1.0).made_by(AGENT),
        Noise::new(4, [0.0; 3], 10.0, 1.5),
    ];
    assert_eq!(run.answers("F").tree.noise, Empty);
    let at_the_limits = Noise::new(1, [0.0, 20.0, 0.0], 10.0, 1.0);
    run.game.noises.push(at_the_limits.made_by(ObjectId(7)));
    assert_eq!(run.answers("S").tree.noise, Position([0.0, 20.0, 0.0]));
    assert_eq!(run.tree.noise_source, Object(ObjectId(7)));
}
