use bt_core::host::{Body, Destination, Navigate};
use bt_world::{Action, Cue, ObjectSpec, Scene, World};

use crate::{closed_room, run, story};

fn staged(cues: impl IntoIterator<Item = Cue>) -> World {
    let mut scene = Scene::new(40.0, 40.0)
        .with_object(ObjectSpec::new("Ann", [10.0, 0.0, 0.0]).with_tag("Cast"))
        .with_object(ObjectSpec::new("Bob", [-10.0, 0.0, 0.0]).with_tag("Cast"));
    scene.obstacles.extend(closed_room());
    scene.cues.extend(cues);
    World::new(&scene).unwrap()
}

fn ann(world: &mut World) -> [f32; 3] {
    world.agent(world.first("Ann").unwrap()).position()
}

#[test]
fn cues_play_on_time_for_everyone_who_matches() {
    let mut world = staged([
        Cue::new(0.3, "#Cast", Action::noise(5.0)).every(0.7),
        Cue::new(0.5, "Bob", Action::Remove),
        Cue::new(1.0, "Ann", Action::Event("Hit".into())),
    ]);
    run(&mut world, 35);
    let expected = [
        "0.30s  Ann makes a noise",
        "0.30s  Bob makes a noise",
        "0.50s  Bob is removed",
        "1.00s  Ann makes a noise",
        "1.00s  Ann receives Hit",
        "1.70s  Ann makes a noise",
    ];
    assert_eq!(story(&world), expected);
    assert_eq!(world.take_story().len(), 6);
    assert_eq!(world.story(), []);
}

#[test]
fn a_long_step_plays_each_cue_once_in_order_of_time_and_keeps_the_beat() {
    let mut world = staged([
        Cue::new(2.0, "Ann", Action::noise(5.0)).every(1.0),
        Cue::new(1.0, "Bob", Action::noise(5.0)),
    ]);
    for dt in [10.5, 0.25, 0.25] {
        world.step(dt);
    }
    let expected = [
        "10.50s  Bob makes a noise",
        "10.50s  Ann makes a noise",
        "11.00s  Ann makes a noise",
    ];
    assert_eq!(story(&world), expected);
}

#[test]
fn only_the_latest_event_of_a_name_is_held() {
    let mut world = staged([]);
    let id = world.first("Ann").unwrap();
    for name in ["Hit", "Alarm", "Hit"] {
        assert!(world.send_event(id, name));
    }
    assert_eq!(world.take_events(id), ["Alarm", "Hit"]);
    assert!(world.take_events(id).is_empty());
}

#[test]
fn a_route_is_walked_once_or_over_and_over() {
    let route = [[12.0, 0.0, 0.0], [12.0, 0.0, 2.0]];
    for (action, z) in [
        (Action::walk(route, 5.0), 2.0),
        (Action::patrol(route, 5.0), 0.0),
    ] {
        let mut world = staged([Cue::new(0.0, "Ann", action)]);
        run(&mut world, 24);
        assert_eq!(ann(&mut world), [12.0, 0.0, z]);
    }
}

#[test]
fn a_route_with_no_way_says_so_and_ends() {
    let mut world = staged([Cue::new(1.0, "Ann", Action::patrol([[0.0; 3]], 5.0))]);
    run(&mut world, 60);
    assert_eq!(story(&world), ["1.00s  Ann finds no way to 0 0 0"]);
}

#[test]
fn a_tree_takes_the_mover_from_the_script() {
    let route = [[12.0, 0.0, 0.0], [12.0, 0.0, 9.0]];
    let mut world = staged([Cue::new(0.0, "Ann", Action::patrol(route, 5.0))]);
    run(&mut world, 2);
    let away = Destination::new([15.0, 0.0, -5.0], 5.0, 0.0);
    world
        .agent(world.first("Ann").unwrap())
        .set_destination(away);
    run(&mut world, 100);
    assert_eq!(ann(&mut world), away.position);
}
