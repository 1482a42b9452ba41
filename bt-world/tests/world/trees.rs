//! The built-in nodes, against the real world.

use bt_core::host::{Body, Facing};
use bt_core::prelude::*;
use bt_world::{Agent, ObjectSpec, Obstacle, View};

use crate::{DT, closed_room, distance, story, wall, yard};

behavior_tree! {
    struct Watcher {
        points: u32 = 1,
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        see("#Foe", 12.0, 90.0, sight_points = self.points)
    }
}

fn foe(x: f32, z: f32) -> ObjectSpec {
    ObjectSpec::new("Foe", [x, 0.0, z]).with_tag("Foe")
}

#[test]
fn see_finds_the_nearest_that_is_ahead_in_range_and_in_the_open() {
    let (mut world, id) = yard(&[wall(2.0, 3.0, 3.0, 0.5)], [0.0; 3]);
    let mut watcher = Watcher::new();
    // More are hidden than one search keeps.
    let hidden = std::iter::repeat_n(foe(2.0, 4.0), 20);
    for unseen in hidden.chain([foe(0.0, -1.0), foe(0.0, 12.1)]) {
        world.spawn(&unseen).unwrap();
    }
    assert_eq!(watcher.tick(&mut world.agent(id), DT), Status::Failure);

    assert_eq!(
        world.object(id).unwrap().view(),
        Some(View::new(12.0, 90.0))
    );

    let [far, near] = [11.0, 9.0].map(|z| world.spawn(&foe(-1.0, z)).unwrap());
    for expected in [near, far] {
        assert_eq!(watcher.tick(&mut world.agent(id), DT), Status::Success);
        assert_eq!(watcher.target, Value::Object(expected));
        world.remove(expected);
    }
}

#[test]
fn low_cover_hides_from_one_sight_point_but_not_from_three() {
    let cover = Obstacle::new([0.0, 0.0, 7.0], [4.0, 1.2, 0.5]);
    let (mut world, id) = yard(&[cover], [0.0; 3]);
    world.spawn(&foe(0.0, 8.0)).unwrap();
    let mut watcher = Watcher::new();
    assert_eq!(watcher.tick(&mut world.agent(id), DT), Status::Failure);
    watcher.points = 3;
    assert_eq!(watcher.tick(&mut world.agent(id), DT), Status::Success);
}

#[test]
fn each_noise_is_heard_once_unless_it_is_own_old_far_or_forgotten() {
    behavior_tree! {
        struct Listener;

        fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) { hear(1.0) }
    }

    let (mut world, id) = yard(&closed_room(), [0.0; 3]);
    let (mut listener, outside) = (Listener::new(), [9.0, 0.0, 0.0]);
    world.make_noise(outside, 10.0, None);
    world.step(1.5);
    world.make_noise(outside, 8.0, None);
    world.agent(id).make_noise(10.0);
    assert_eq!(listener.tick(&mut world.agent(id), DT), Status::Failure);

    world.make_noise(outside, 10.0, None);
    assert_eq!(listener.tick(&mut world.agent(id), DT), Status::Success);
    assert_eq!(listener.tick(&mut world.agent(id), DT), Status::Failure);
    assert_eq!(listener.noise, Value::Position(outside));

    world.make_noise(outside, 10.0, None);
    world.forget_noises();
    assert_eq!(listener.tick(&mut world.agent(id), DT), Status::Failure);
    world.make_noise(outside, 10.0, None);
    assert_eq!(listener.tick(&mut world.agent(id), DT), Status::Success);
}

#[test]
fn a_patrol_skips_a_waypoint_that_it_cannot_reach() {
    behavior_tree! {
        struct Patroller;

        fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) { nav_patrol("Beat", 9.0) }
    }

    let (mut world, id) = yard(&closed_room(), [-9.0, 0.0, 9.0]);
    let beat = [[9.0, 0.0, 0.0], [0.0; 3], [-9.0, 0.0, 0.0]];
    world.spawn(&ObjectSpec::route("Beat", beat)).unwrap();
    let mut patroller = Patroller::new();
    let legs = [
        (Status::Success, 0),
        (Status::Failure, 0),
        (Status::Success, 2),
        (Status::Success, 0),
    ];
    for (expected, waypoint) in legs {
        let mut ticks = (0..500).map(|_| {
            world.step(DT);
            patroller.tick(&mut world.agent(id), DT)
        });
        assert_eq!(
            ticks.find(|&status| status != Status::Running),
            Some(expected)
        );
        assert!(distance(world.agent(id).position(), beat[waypoint]) <= 0.3);
    }
}

#[test]
fn a_wander_in_a_small_room_never_fails() {
    behavior_tree! {
        struct Prisoner;

        fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) { nav_wander(15.0, 8.0) }
    }

    let (mut world, id) = yard(&closed_room(), [0.0; 3]);
    let (mut prisoner, mut arrivals) = (Prisoner::new(), 0);
    for _ in 0..1000 {
        world.step(DT);
        let status = prisoner.tick(&mut world.agent(id), DT);
        assert_ne!(status, Status::Failure);
        arrivals += u32::from(status == Status::Success);
    }
    assert!(arrivals > 50, "{arrivals}");
}

#[test]
fn an_agent_passes_events_both_ways_and_shows_the_running_leaf() {
    behavior_tree! {
        struct Echo {
            caller: [f32; 3] = [-5.0, 0.0, 0.0],
        }

        fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
            sequence { event_received("Ping"), nav_face("caller"), event_send("Pong"), wait(1.0) }
        }
    }

    let (mut world, id) = yard(&[], [0.0; 3]);
    let mut echo = Echo::new();
    world.send_event(id, "Ping");
    let mut agent = world.agent(id);
    assert_eq!(agent.tick(&mut echo, 0.5), Status::Running);
    assert_eq!(agent.sent(), ["Pong"]);
    assert_eq!(agent.object().activity(), "wait(1.0)");
    assert_eq!(agent.yaw(), -std::f32::consts::FRAC_PI_2);
    assert_eq!(agent.tick(&mut echo, 0.5), Status::Success);
    assert_eq!(agent.object().activity(), "");
    assert_eq!(
        story(&world),
        ["0.00s  Walker receives Ping", "0.00s  Walker sends Pong"]
    );
}
