use bt_core::ObjectId;
use bt_core::host::{Body, Destination, Facing, Locate, Navigate, Progress, Random, Waypoints};
use bt_world::{Object, ObjectSpec, Scene, World};

use crate::{DT, distance, story, yard};

fn nearby(world: &mut World, pattern: &str, center: [f32; 3], range: f32) -> Vec<ObjectId> {
    let found = world.nearby(pattern, center, range);
    found.into_iter().map(Object::id).collect()
}

#[test]
fn names_prefixes_and_tags_find_objects_nearest_first() {
    let (mut world, _) = yard(&[], [0.0; 3]);
    let mut spawn = |spec| world.spawn(&spec).unwrap();
    let chief = spawn(ObjectSpec::new("Orc Chief", [5.0, 0.0, 0.0]).with_tag("Boss"));
    let orc = spawn(ObjectSpec::new("Orc", [3.0, 0.0, 0.0]).facing(270.0));
    let bat = spawn(ObjectSpec::new("Bat", [0.0, 6.0, 0.0]).with_tag("Boss"));
    assert_eq!(nearby(&mut world, "Orc", [0.0; 3], 9.0), [orc]);
    assert_eq!(nearby(&mut world, "Orc*", [0.0; 3], 9.0), [orc, chief]);
    assert_eq!(nearby(&mut world, "#Boss", [0.0; 3], 5.0), [chief]);
    assert_eq!(
        nearby(&mut world, "#Boss", [0.0; 3], f32::INFINITY),
        [chief, bat]
    );
    assert_eq!(nearby(&mut world, "#Boss", [f32::NAN; 3], f32::NAN), []);
    assert_eq!(
        (world.first("Orc*"), world.first("Elf")),
        (Some(chief), None)
    );
    assert_eq!(world.agent(orc).yaw(), -90_f32.to_radians());
}

#[test]
fn the_index_keeps_up_with_walks_jumps_spawns_and_removals() {
    let (mut world, rng_agent) = yard(&[], [0.0; 3]);
    let spot = |world: &mut World| {
        [1.0, 0.0, 1.0].map(|axis| axis * (world.agent(rng_agent).random() * 40.0 - 20.0))
    };
    let (mut ants, mut found) = (Vec::new(), 0);
    for round in 0..600 {
        let place = spot(&mut world);
        let ant = ants.get(round * 7 % (ants.len() + 1)).copied();
        match (round % 6, ant) {
            (0, Some(ant)) => _ = world.remove(ant),
            (1, Some(ant)) => _ = world.teleport(ant, place),
            (2 | 3, Some(ant)) => {
                let destination = Destination::new(place, 5.0, 0.3);
                world.agent(ant).set_destination(destination);
            }
            _ => ants.push(world.spawn(&ObjectSpec::new("Ant", place)).unwrap()),
        }
        world.step(DT);

        let center = spot(&mut world);
        let expected: Vec<_> = (world.objects())
            .filter(|object| object.name() == "Ant" && distance(object.position(), center) <= 8.0)
            .map(Object::id)
            .collect();
        let mut actual = nearby(&mut world, "Ant", center, 8.0);
        actual.sort();
        assert_eq!(actual, expected, "round {round}");
        found += actual.len();
    }
    assert!(found > 1000);
}

#[test]
fn waypoints_are_the_children_that_still_exist() {
    let (mut world, id) = yard(&[], [0.0; 3]);
    let points = [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0]];
    let route = world.spawn(&ObjectSpec::route("Beat", points)).unwrap();
    let waypoints = |world: &mut World| -> Vec<_> {
        (0..)
            .map_while(|index| world.agent(id).waypoint("Beat", index))
            .collect()
    };
    assert_eq!(waypoints(&mut world), points);
    assert_eq!(world.agent(id).waypoint("Be*", 0), None);

    let children = world.object(route).unwrap().children().to_vec();
    assert!(world.remove(children[1]));
    assert_eq!(waypoints(&mut world), [points[0], points[2]]);
    assert!(world.remove(route));
    assert!(waypoints(&mut world).is_empty() && world.object(children[0]).is_none());
}

#[test]
fn a_removed_object_is_gone_but_its_tree_can_still_be_aborted() {
    let (mut world, id) = yard(&[], [1.0, 0.0, 2.0]);
    assert!(world.remove(id));
    assert!(!world.remove(id) && !world.teleport(id, [0.0; 3]) && !world.send_event(id, "Hit"));
    assert_ne!(world.spawn(&ObjectSpec::new("Walker", [0.0; 3])), Ok(id));
    assert_eq!(story(&world), ["0.00s  Walker is removed"]);

    let mut agent = world.agent(id);
    assert_eq!(
        (agent.position_of(id), agent.position()),
        (None, [1.0, 0.0, 2.0])
    );
    assert_eq!(agent.position_of(ObjectId(u64::MAX)), None);
    agent.set_destination(Destination::new([5.0, 0.0, 0.0], 1.0, 0.3));
    assert_eq!(agent.progress(), Progress::Failed);
}

#[test]
fn nothing_is_put_off_the_ground() {
    let (mut world, id) = yard(&[], [0.0; 3]);
    assert!(!world.teleport(id, [21.0, 0.0, 0.0]) && !world.teleport(id, [0.0, f32::NAN, 0.0]));
    let route = ObjectSpec::route("Beat", [[0.0; 3], [0.0, 0.0, -21.0]]);
    assert_eq!(
        world.spawn(&route).unwrap_err().to_string(),
        "children[1].position: [0, 0, -21] is off the ground, \
         where x is from -20 to 20 and z from -20 to 20"
    );
    assert_eq!(world.objects().count(), 1);
}

#[test]
fn each_object_has_dice_of_its_own() {
    let draws = |seed, of: u64, meddle: bool| {
        let mut world = World::new(&Scene::sample().with_seed(seed)).unwrap();
        [(); 3].map(|()| {
            if meddle {
                world.agent(ObjectId(2)).random();
            }
            world.agent(ObjectId(of)).random()
        })
    };
    assert_eq!(draws(1, 0, false), draws(1, 0, true));
    assert_ne!(draws(1, 0, false), draws(2, 0, false));
    assert_ne!(draws(1, 0, false), draws(0, 1, false));
    assert_ne!(draws(1, 0, false), draws(1, 1, false));
}

#[test]
fn noises_expire_and_their_serials_go_on_counting() {
    let (mut world, id) = yard(&[], [0.0; 3]);
    let heard = |world: &World| -> Vec<_> {
        world
            .noises()
            .map(|noise| (noise.serial, noise.age))
            .collect()
    };
    world.agent(id).make_noise(5.0);
    world.step(4.0);
    world.make_noise([1.0, 0.0, 0.0], 5.0, None);
    world.step(6.0);
    assert_eq!(heard(&world), [(1, 6.0), (0, 10.0)]);
    world.step(0.5);
    assert_eq!(heard(&world), [(1, 6.5)]);
    world.forget_noises();
    world.make_noise([0.0; 3], 5.0, None);
    assert_eq!(heard(&world), [(2, 0.0)]);
    assert_eq!(
        story(&world)[..2],
        [
            "0.00s  Walker makes a noise",
            "4.00s  Something makes a noise"
        ]
    );
}

#[test]
fn the_clock_is_as_exact_after_a_year() {
    let (mut world, _) = yard(&[], [0.0; 3]);
    world.step(365.0 * 86_400.0);
    world.make_noise([0.0; 3], 5.0, None);
    world.step(0.01);
    assert_eq!(world.noises().next().unwrap().age, 0.01);
}
