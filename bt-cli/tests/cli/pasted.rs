//! What `bt show` prints compiles: here it is, pasted.

use bt_core::host::{
    Body, Events, Facing, Find, Hearing, Locate, Navigate, Random, Sight, Turn, Waypoints,
};
use bt_core::prelude::*;

use crate::support::Game;

#[allow(dead_code, reason = "the tree is only compiled")]
trait Npc:
    Body + Events + Facing + Find + Hearing + Locate + Navigate + Random + Sight + Turn + Waypoints
{
    fn has_ammo(&self) -> bool;
    fn shoot(&mut self, rounds: u32, spread: f32, order: &str);
}

behavior_tree! {
    #[allow(dead_code, reason = "the tree is only compiled")]
    struct Pasted;

    fn tick(&mut self, cx: &mut impl Npc, dt: f32) {
        parallel(require_all = false) {
            invert {
                succeed {
                    fail {
                        retry(times = 3) {
                            until_success {
                                cooldown(seconds = 2.0) {
                                    timeout(seconds = 5.0) {
                                        once {
                                            repeat(times = 2) {
                                                until_fail {
                                                    selector {
                                                        reactive_selector {
                                                            reactive_sequence {
                                                                random_selector {
                                                                    race {
                                                                        chance(probability = 0.5),
                                                                    },
                                                                },
                                                            },
                                                        },
                                                    },
                                                },
                                            },
                                        },
                                    },
                                },
                            },
                        },
                    },
                },
            },
            sequence {
                wait(seconds = 0.5, up_to = 2.0),
                log(text = "{0} \"é\" */ \\ \n"),
                call(method = "has_ammo"),
                chance(probability = 1e-7),
                event_received(event = "Hit", within_seconds = 1.0, consume = true),
                event_send(event = "Alarm"),
                bb_has(key = "self"),
                bb_clear(key = "2nd"),
                bb_set(key = "тревога", value = false),
                bb_flag(key = "alert"),
                bb_number(key = "count", value = -1e30, add = true),
                bb_compare(key = "count", test = "!=", value = 0.0),
                bb_here(key = "post"),
                see(object = "#Enemy", range = 9.0, field_of_view = 90.0, eye_height = 1.5, store_as = "", sight_points = 3),
                near(object = "Guard*", distance = 3.0, store_as = "target"),
                within(key = "post", distance = 2.0),
                hear(within_seconds = 1.0, hearing = 1.0, store_as = "noise"),
                nav_position(position = [4.0, 0.0, -2.0], speed = 3.0, stop_distance = 0.3),
                nav_object(object = "Player", speed = 3.0, stop_distance = 1.0),
                nav_target(key = "target", speed = 4.0, stop_distance = 1.0, follow = true),
                nav_patrol(waypoints = "Waypoints", speed = 2.0, stop_distance = 0.3),
                nav_wander(radius = 6.0, speed = 2.0),
                nav_stop,
                nav_face(key = "target", turn_speed = 360.0),
                game_shoot(2, 1, "at will"),
            },
        }
    }

    fn game_shoot(rounds: u32, spread: f32, order: &'static str) {
        cx.shoot(rounds, spread, order)
    }
}

behavior_tree! {
    #[allow(dead_code, reason = "the tree is only compiled")]
    struct Observing;

    fn tick(&mut self, cx: &mut impl Npc, dt: f32) {
        selector {
            when(aborts = "both", restart = false) {
                bb_compare(key = "health", test = "<", value = "$fear"),
                nav_position(position = "$home", speed = "$speed", stop_distance = 0.3),
            },
            service(every = 0.5, deviation = 0.0) {
                see(object = "Player", range = 12.0, field_of_view = 110.0, eye_height = 1.6, store_as = "target", sight_points = 1),
                reactive_utility(inertia = 0.0) {
                    score(value = "$hunger") {
                        repeat(times = "$bites") {
                            event_take(event = "Fed", store_as = "food", within_seconds = 1.0),
                        },
                    },
                    score(value = 1.0) {
                        bb_set(key = "alert", value = "$is_night"),
                    },
                },
            },
        }
    }
}

#[test]
fn the_trees_above_are_what_show_prints() {
    let files = [
        include_str!("Everything.tbt"),
        include_str!("Observing.tbt"),
    ];
    let bodies = include_str!("pasted.rs").split("dt: f32) {").skip(1);
    for (file, body) in files.into_iter().zip(bodies) {
        let shown = Game::with(&[("A.tbt", file)])
            .bt("show A.tbt --kind Game.Shoot")
            .out;
        let pasted = body
            .lines()
            .skip(1)
            .map_while(|line| line.strip_prefix("        "));
        assert_eq!(
            shown.lines().collect::<Vec<_>>(),
            pasted.collect::<Vec<_>>()
        );
    }
}
