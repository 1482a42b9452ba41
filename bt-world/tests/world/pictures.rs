use bt_world::{Action, Cue, ObjectSpec, Recording, Scene, World};
use roxmltree::{Document, Node};

use crate::DT;

/// A recording of 8.5 seconds, which makes a loop of 10.
fn recorded(scene: &Scene, mut direct: impl FnMut(&mut World, usize)) -> String {
    let mut world = World::new(scene).unwrap();
    let mut recording = Recording::new(&world);
    for frame in 1..=170 {
        world.step(DT);
        direct(&mut world, frame);
        recording.capture(&world);
        world.take_story();
    }
    recording.to_svg()
}

/// An animation's keys, with times in seconds.
fn keys<'a>(animation: Node<'a, '_>) -> Vec<(f32, &'a str)> {
    let list = |name| animation.attribute(name).unwrap().split(';');
    assert_eq!(list("keyTimes").count(), list("values").count());
    let seconds = |time: &str| (time.parse::<f32>().unwrap() * 1000.0).round() / 100.0;
    list("keyTimes").map(seconds).zip(list("values")).collect()
}

/// The texts that show at this time.
fn texts<'a>(picture: &'a Document<'_>, time: f32) -> Vec<&'a str> {
    let is_hidden = |group: Node<'_, '_>| {
        let mut switches = group
            .children()
            .filter(|child| child.attribute("attributeName") == Some("display"));
        switches.any(|switch| keys(switch).iter().rfind(|key| key.0 <= time).unwrap().1 == "none")
    };
    (picture.descendants())
        .filter(|node| node.has_tag_name("text") && !node.ancestors().any(is_hidden))
        .map(|node| node.text().unwrap().trim())
        .collect()
}

fn lone(name: &str) -> Scene {
    Scene::new(76.0, 20.0).with_object(ObjectSpec::new(name, [0.0; 3]))
}

#[test]
fn a_walk_takes_a_key_for_each_change_of_pace() {
    let walk = Action::walk([[4.0, 0.0, 0.0], [4.0, 0.0, -2.0]], 5.0);
    let svg = recorded(
        &lone("Ann").with_cue(Cue::new(1.05, "Ann", walk)),
        |_, _| {},
    );
    let picture = Document::parse(&svg).unwrap();
    let motion = picture
        .descendants()
        .find(|element| element.attribute("type") == Some("translate"));
    let expected = [
        (0.0, "0.0 0.0"),
        (1.0, "0.0 0.0"),
        (1.8, "40.0 0.0"),
        (2.2, "40.0 -20.0"),
        (8.5, "40.0 -20.0"),
        (10.0, "40.0 -20.0"),
    ];
    assert_eq!(keys(motion.unwrap()), expected);
}

#[test]
fn names_activities_and_captions_show_in_their_time() {
    let scene = lone("Ann").with_cue(Cue::new(6.0, "Ann", Action::Remove));
    let svg = recorded(&scene, |world, frame| match (world.first("Ann"), frame) {
        (Some(ann), 20) => world.set_activity(ann, "wait"),
        (Some(ann), 60) => world.set_activity(ann, "nav_wander(radius = 4.0, speed = 2.0)"),
        _ => {}
    });
    let picture = Document::parse(&svg).unwrap();
    assert_eq!(texts(&picture, 0.5), ["Ann"]);
    assert_eq!(texts(&picture, 2.0), ["Ann", "wait"]);
    assert_eq!(texts(&picture, 5.0), ["Ann", "nav_wander(radius = 4.0, …)"]);
    assert_eq!(texts(&picture, 9.0), ["6.00s  Ann is removed"]);
}

#[test]
fn every_animation_is_valid_smil() {
    let svg = recorded(&Scene::sample(), |world, frame| {
        if frame % 85 == 0 {
            world.make_noise([0.0; 3], 9.0, None);
            world
                .spawn(&ObjectSpec::new("Late", [1.0, 0.0, 1.0]))
                .unwrap();
        }
    });
    let picture = Document::parse(&svg).unwrap();
    let class = |name| {
        picture
            .descendants()
            .filter(move |element| element.attribute("class") == Some(name))
    };
    assert_eq!(
        ["wall", "cover", "route", "noise"].map(|name| class(name).count()),
        [2, 1, 1, 3]
    );
    for animation in picture
        .descendants()
        .filter(|element| element.has_attribute("keyTimes"))
    {
        let times: Vec<_> = keys(animation).iter().map(|key| key.0).collect();
        assert!(times.is_sorted() && times[0] == 0.0 && times.last() == Some(&10.0));
    }
}

#[test]
fn names_are_text_and_never_markup() {
    let world = World::new(&lone("<script>&\u{1}")).unwrap();
    let svg = Recording::new(&world).to_svg();
    assert_eq!(texts(&Document::parse(&svg).unwrap(), 0.0), ["<script>&"]);
}

#[test]
fn one_capture_is_a_still_of_the_present() {
    let mut world = World::new(&Scene::sample()).unwrap();
    world.step(4.0);
    world.step(0.6);
    let svg = Recording::new(&world).to_svg();
    assert!(
        !svg.contains("<animate") && !svg.contains("display="),
        "{svg}"
    );
    assert!(svg.contains(r#"class="noise""#) && svg.contains(">Player<"));
}
