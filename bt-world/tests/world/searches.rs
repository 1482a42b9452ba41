//! What `see`, `near`, `nav_object` and `hear` find.

use bt_core::ObjectId;
use bt_core::host::{Body, Random};
use bt_core::prelude::*;
use bt_world::{Agent, ObjectSpec, Scene, World};

use crate::{DT, distance, yard};

behavior_tree! {
    struct Collector;

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        sequence { see("Sword", store_as = "seen"), near("Sword", 9.0, "near") }
    }
}

behavior_tree! {
    struct Follower {
        pattern: &'static str = "",
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        selector {
            when(self.pattern == "Sword") { nav_object("Sword", 1000.0, 0.0) },
            when(self.pattern == "Orc") { nav_object("Orc", 1000.0, 0.0) },
            when(self.pattern == "Or*") { nav_object("Or*", 1000.0, 0.0) },
            when(self.pattern == "#Foe") { nav_object("#Foe", 1000.0, 0.0) },
        }
    }
}

behavior_tree! {
    struct Listener {
        hearing: f32,
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        hear(1.0, self.hearing)
    }
}

fn reloaded(world: &World) -> World {
    postcard::from_bytes(&postcard::to_allocvec(world).unwrap()).unwrap()
}

/// Where `nav_object` takes the agent, which is put back afterward.
fn followed(world: &mut World, id: ObjectId, pattern: &'static str) -> [f32; 3] {
    let (start, mut follower) = (world.agent(id).position(), Follower::new());
    follower.pattern = pattern;
    follower.tick(&mut world.agent(id), DT);
    world.step(DT);
    let end = world.agent(id).position();
    world.teleport(id, start);
    end
}

#[test]
fn see_and_near_pass_over_the_agents_descendants() {
    let sword = |z| ObjectSpec::new("Sword", [0.0, 0.0, z]);
    let hand = ObjectSpec::new("Hand", [0.0; 3]).with_child(sword(1.0));
    let knight = ObjectSpec::new("Knight", [0.0; 3])
        .with_child(sword(2.0))
        .with_child(hand);
    let mut world = World::new(&Scene::new(20.0, 20.0)).unwrap();
    let id = world.spawn(&knight).unwrap();
    let mut collector = Collector::new();
    assert_eq!(collector.tick(&mut world.agent(id), DT), Status::Failure);

    let rack = world
        .spawn(&ObjectSpec::new("Rack", [0.0; 3]).with_child(sword(5.0)))
        .unwrap();
    let spare = Value::Object(world.object(rack).unwrap().children()[0]);
    for mut world in [reloaded(&world), world] {
        assert_eq!(collector.tick(&mut world.agent(id), DT), Status::Success);
        assert_eq!((collector.seen, collector.near), (spare, spare));
        assert_eq!(followed(&mut world, id, "Sword"), [0.0, 0.0, 2.0]);
    }
}

#[test]
fn nav_object_takes_the_lowest_id_but_its_own_as_objects_come_and_go() {
    for pattern in ["Orc", "Or*", "#Foe"] {
        let mut world = World::new(&Scene::new(20.0, 20.0)).unwrap();
        let orc = |x| ObjectSpec::new("Orc", [x, 0.0, 0.0]).with_tag("Foe");
        let id = world.spawn(&orc(0.0)).unwrap();
        world.spawn(&ObjectSpec::new("Owl", [3.0; 3])).unwrap();
        assert_eq!(followed(&mut world, id, pattern), [0.0; 3]);

        let [far, _] = [9.0, 1.0].map(|x| world.spawn(&orc(x)).unwrap());
        assert_eq!(followed(&mut world, id, pattern), [9.0, 0.0, 0.0]);
        world.remove(far);
        for mut world in [reloaded(&world), world] {
            assert_eq!(followed(&mut world, id, pattern), [1.0, 0.0, 0.0]);
        }
    }
}

#[test]
fn hear_finds_what_reading_every_noise_would() {
    let (mut rng_world, rng_agent) = yard(&[], [0.0; 3]);
    let mut draw = || rng_world.agent(rng_agent).random();
    let (mut world, id) = yard(&[], [0.0; 3]);
    let mut heard = 0;
    for round in 0..600 {
        for _ in 0..8 {
            let position = [draw() * 400.0 - 200.0, 0.0, draw() * 100.0 - 50.0];
            world.make_noise(position, draw().powi(3) * 30.0, None);
        }
        world.step(DT);
        match round {
            300 => world = reloaded(&world),
            550 => world.forget_noises(),
            // Noises must expire whether or not anybody has listened to them.
            40..260 => continue,
            _ => {}
        }
        for hearing in [0.0, 0.5, 1.0, 3.0, f32::INFINITY] {
            let ear = [draw() * 40.0 - 20.0, 0.0, draw() * 40.0 - 20.0];
            world.teleport(id, ear);
            let expected = world.noises().find(|noise| {
                noise.age <= 1.0 && distance(ear, noise.position) <= noise.radius * hearing
            });
            let mut listener = Listener::new();
            listener.hearing = hearing;
            listener.tick(&mut world.agent(id), DT);
            let expected = expected.map_or(Value::Empty, |noise| Value::Position(noise.position));
            assert_eq!(listener.noise, expected, "round {round}");
            heard += usize::from(expected != Value::Empty && hearing <= 1.0);
        }
    }
    assert!(heard > 100, "{heard}");
}
