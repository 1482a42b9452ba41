//! No mod that loads panics the game, whatever its keys hold and whatever the context lacks.

use std::collections::BTreeSet;

use bt_compiler::catalog::{Arity, Availability, Family, KINDS, Kind, Setting, SettingType};
use bt_core::host::{
    Body, Events, Facing, Find, Hearing, Locate, Navigate, Random, Sight, Turn, Waypoints,
};
use bt_core::prelude::*;
use bt_core::{Crowd, Quiet};
use bt_live::{Listener, Mod, Profile};
use bt_live_tests::{Npc, diary};
use bt_world::{Scene, World};
use fastrand::Rng;

use crate::{Boxer, Ring, file, load};

const NUMBERS: [f32; 10] = [
    0.0,
    -0.0,
    0.5,
    3.0,
    -1.0,
    1e-40,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NAN,
];

fn number(rng: &mut Rng) -> f32 {
    let number = rng.choice(NUMBERS).unwrap();
    if rng.u8(..4) == 0 { -number } else { number }
}

fn value(rng: &mut Rng) -> Value {
    match rng.u8(..8) {
        0 => Value::Empty,
        1 => Value::Flag(rng.bool()),
        2 => Value::Object(ObjectId(rng.choice([0, 1, 2, u64::MAX]).unwrap())),
        3 | 4 => Value::Position([(); 3].map(|()| number(rng))),
        _ => Value::Number(number(rng)),
    }
}

fn setting(rng: &mut Rng, setting: &Setting) -> &'static str {
    let reads_a_key = rng.bool();
    let choices: &[_] = match setting.ty {
        SettingType::Number | SettingType::Count | SettingType::Flag if reads_a_key => {
            &["$a", "$b", "$heat", "$rounds"]
        }
        SettingType::Position if reads_a_key => &["$a", "$post"],
        SettingType::Number => &["0", "0", "0.25", "2", "-1", "1e-40", "3e38", "-3e38"],
        SettingType::Count => &["0", "1", "2", "4294967295"],
        SettingType::Flag => &["true", "false"],
        SettingType::Position => &["1 0 2", "3e38 -3e38 3e38"],
        SettingType::Text if setting.name == "word" => &["calm", "a word of more than 18 letters"],
        SettingType::Text => &["Player", "Waypoints", "*", "#", ""],
        SettingType::Event | SettingType::Group => &["Hit", "Alarm"],
        SettingType::KeyUse(_) => &["a", "a", "a", "b", "b", "heat", "post", "foe"],
        SettingType::Finding(..) => &["a", "b", ""],
        SettingType::StateName => &["a", "a", "b"],
        SettingType::Path => &["Part.tbt"],
        ty => ty.words().unwrap(),
    };
    rng.choice(choices).copied().unwrap()
}

/// `call` needs a context of a known type, and the others have only one place.
fn kinds() -> Vec<&'static Kind> {
    let in_files = |kind: &&Kind| {
        kind.availability != Availability::RustOnly
            && !["call", "root", "score", "state"].contains(&kind.key)
    };
    KINDS.iter().filter(in_files).collect()
}

/// The lines of a random node and of all beneath it, for [`file`]. Many have mistakes.
fn outline(rng: &mut Rng, kinds: &[&Kind], depth: usize) -> Vec<String> {
    let is_leaf = depth >= rng.usize(..5);
    let under = |lines: Vec<String>| lines.into_iter().map(|line| format!(" {line}"));
    if rng.u8(..10) == 0 {
        if is_leaf {
            let uses = ["pause $a", "drift $a $b", "drift", "seek"];
            return vec![rng.choice(uses).unwrap().into()];
        }
        let child = under(outline(rng, kinds, depth + 1));
        return ["hurry $a $b".into()].into_iter().chain(child).collect();
    }
    let mut fitting = kinds.to_vec();
    fitting.retain(|kind| (kind.arity() == Arity::Leaf) == is_leaf);
    let kind = rng.choice(fitting).unwrap();
    let given = if rng.bool() { 1 } else { usize::MAX };
    let settings = kind.settings_in_files().take(given);
    let settings: Vec<_> = settings
        .map(|it| format!("{:?}", setting(rng, it)))
        .collect();
    let mut lines = vec![format!("{} {}", kind.key, settings.join(" "))];
    let children = match kind.arity() {
        Arity::Leaf => 0,
        _ if kind.key == "branch" => 3,
        _ if kind.takes_a_branch() => 2,
        Arity::Composite => rng.usize(1..4),
        Arity::Decorator => 1,
    };
    for index in 0..children {
        // Few nodes with children finish at once, as a condition must.
        let is_condition = index == 0 && kind.takes_a_branch();
        let mut child = outline(rng, kinds, depth + if is_condition { 3 } else { 1 });
        if let Family::Scored(_) = kind.family {
            let score = format!("score {}", rng.choice(["1", "$a", "$b"]).unwrap());
            child = [score].into_iter().chain(under(child)).collect();
        }
        if kind.key == "states" {
            let state = format!("state {}", ["a", "b", "c"][index]);
            child = [state].into_iter().chain(under(child)).collect();
        }
        lines.extend(under(child));
    }
    lines
}

/// A tree that knows only these host traits of its context.
macro_rules! tree {
    ($name:ident: $($host:ident)*) => {
        behavior_tree! {
            #[tree(mods)]
            struct $name {
                #[key]
                heat: f32,
                #[key]
                rounds: u8,
                #[key]
                post: Option<[f32; 3]>,
                #[key]
                foe: Option<ObjectId>,
            }

            fn tick<C: $($host +)* Sized>(&mut self, cx: &mut C, dt: f32) { idle }

            #[node("pause")]
            fn pause(seconds: f32) { cooldown(seconds) { wait(seconds) } }

            #[node("drift")]
            fn drift(least: f32 = 1, most: f32 = 0) { wait(least, most) }

            #[node("seek")]
            fn seek() { sequence { bb_has("foe"), nav_target("post") } }

            #[node("hurry")]
            fn hurry(seconds: f64, times: i8) { timeout(seconds) { repeat(times) { @child } } }
        }
    };
}

/// Plays random mods for a tree, and checks that they had all of the `$offered` kinds and no other.
/// `$step` ticks an agent.
macro_rules! play {
    ($tree:ident, $context:ty, $offered:expr, |$agent:ident, $dt:ident| $step:expr) => {{
        let mut played = BTreeSet::new();
        let (all, offered) = (kinds(), $offered);
        for seed in 0..1000 {
            let kinds = if seed % 4 == 0 { &all } else { &offered };
            let rng = &mut Rng::with_seed(seed);
            let [top, part] = [0, 2].map(|depth| outline(rng, kinds, depth).join("\n"));
            let read = |path: &str| Ok(file(if path == "Top.tbt" { &top } else { &part }).into());
            let Ok(loaded) = Mod::<$tree>::load::<$context>("Top.tbt", read) else {
                continue;
            };
            // A test's output shows only when it fails.
            println!("{}, seed {seed}:\n{top}", stringify!($tree));
            let mut crowd = Crowd::new();
            let id = crowd.insert(loaded.spawn($tree::new()));
            for _ in 0..20 {
                let agent = crowd.get_mut(id).unwrap();
                played.extend(agent.nodes().iter().map(|node| node.kind()));
                for key in agent.keys() {
                    if rng.u8(..3) == 0 {
                        _ = agent.set_key(key, value(rng));
                    }
                }
                agent.send_event_with(rng.choice(["Hit", "Alarm"]).unwrap(), value(rng));
                assert!(!agent.explain().to_string().is_empty());
                for _ in 0..2 {
                    crowd.tick(
                        rng.choice([0.0, 0.1, 0.1, 5.0]).unwrap(),
                        |_, $agent, $dt| $step,
                    );
                }
                assert!(crowd.peek(id).unwrap().quiet_for() >= 0.0);
            }
            drop(diary());
        }
        for kind in all {
            let is_offered = offered.iter().any(|it| it.key == kind.key);
            assert_eq!(played.contains(kind.key), is_offered, "{}", kind.key);
        }
    }};
}

macro_rules! contexts {
    ($($test:ident: $($host:ident)*;)*) => {$(
        #[test]
        fn $test() {
            tree!(Agent: $($host)*);
            let (mut npc, mut profile) = (Npc::new(0), Profile::new());
            let mut rng = Rng::with_seed(0);
            let hosts: &[&str] = &[$(stringify!($host)),*];
            let mut offered = kinds();
            offered.retain(|kind| kind.needs.iter().all(|it| hosts.contains(&&*format!("{it:?}"))));
            play!(Agent, Npc, offered, |agent, dt| {
                if rng.u8(..10) == 0 {
                    agent.abort(&mut npc);
                }
                if rng.bool() {
                    profile.tick(agent, &mut npc, dt)
                } else {
                    agent.tick(&mut npc, dt)
                }
            });
        }
    )*};
}

// Each trait is missing from two or more of these.
contexts! {
    with_no_host_trait: ;
    with_every_host_trait: Random Events Body Facing Turn Locate Find Sight Hearing Navigate Waypoints;
    with_no_random_or_locate: Events Body Facing Turn Find Sight Hearing Navigate Waypoints;
    with_no_body: Random Events Facing Turn Locate Find Sight Hearing Navigate Waypoints;
    with_no_navigate_or_facing: Random Body Turn Locate Find Sight Hearing Waypoints;
    with_no_sight_turn_or_waypoints: Random Events Body Facing Locate Find Navigate;
    with_no_find: Events Body Facing Turn Locate Sight Hearing Navigate;
}

#[test]
fn in_a_world_with_real_paths_and_rays() {
    tree!(Walker: Random Events Body Facing Turn Locate Find Sight Hearing Navigate Waypoints);
    let mut world = World::new(&Scene::sample()).unwrap();
    let walker = world.first("Agent").unwrap();
    play!(Walker, bt_world::Agent<'_>, kinds(), |agent, dt| {
        world.step(dt);
        world.agent(walker).tick(agent, dt)
    });
    let position = world.object(walker).unwrap().position();
    assert!(position.iter().all(|it| it.is_finite()));
}

#[test]
fn a_wait_for_a_negative_key_is_over_at_once_and_draws_nothing() {
    let hasty = load(&[("Hasty.tbt", "sequence\n bb.number pause -1\n wait $pause")]);
    let mut boxer = hasty.unwrap().spawn(Boxer::new());
    assert_eq!(boxer.tick(&mut Ring, 0.1), Status::Success);
}
