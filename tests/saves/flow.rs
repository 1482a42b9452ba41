//! Control flow, the composites with memory, nested trees and crowds.

use bt_core::Crowd;

use crate::formats::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Order {
    #[default]
    Rest,
    Haul(String, char),
}

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Busy { order: Order = Order::Haul("wood".into(), 'a'), posts: Vec<f32> = vec![1.5, 90.0] }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        quorum(6) {
            @match self.order {
                Order::Haul(item, to) => task(Job(to), with = *{ cx.note(item); &mut *cx }),
                Order::Rest => true,
            },
            @for post in self.posts { @for turn in 1..3 { sequence { wait(post), cx.note(turn.to_string()) } } },
            @while true { round_robin { wait(2), cooldown_on(end, 9, "rest") { wait(1) } } },
            retry(0) { resuming_sequence { wait(1), random_sequence { wait(1), wait(2) }, cx.draws.pop().is_some() } },
            reactive_utility { 1 => branch { wait(1), idle, false }, 2 => false },
            sequence { wait(3), event_take("Hit", "damage", 9), idle },
        }
    }
}

fn busy(frames: u32) -> (Busy, Game) {
    let (mut tree, mut game) = (Busy::new(), Game::default());
    tree.send_event_with("Hit", Value::Number(4.0));
    for _ in 0..frames {
        assert_eq!(tree.tick(&mut game, 0.5), Running);
    }
    game.log.clear();
    (tree, game)
}

#[test]
fn it_goes_on_from_any_frame_in_any_format() {
    for frames in 0..12 {
        let (mut tree, mut game) = busy(frames);
        let saves = Format::ALL.map(|format| (format.round_trip(&tree), game.clone()));
        assert!(saves.iter().all(|(loaded, _)| *loaded == tree));
        tree.tick(&mut game, 2.0);
        tree.abort(&mut game);
        for (mut loaded, mut theirs) in saves {
            loaded.tick(&mut theirs, 2.0);
            loaded.abort(&mut theirs);
            assert_eq!((&loaded, &theirs.log), (&tree, &game.log));
        }
    }
}

#[test]
fn a_save_that_contradicts_itself_is_refused() {
    let save = serde_json::to_string(&busy(1).0).unwrap();
    let damaged = |old: &str, new: &str| {
        assert!(save.contains(old), "{save}");
        Format::Json
            .load::<Busy>(save.replacen(old, new, 1).as_bytes())
            .unwrap_err()
    };
    assert!(
        damaged(r#"{"Haul":["wood","a"]}"#, r#""Rest""#).contains("its pattern does not match")
    );
}

fn like<T: serde::de::DeserializeOwned>(_: &T, save: &[u8]) -> T {
    Format::Json.load(save).unwrap()
}

#[test]
fn a_new_pattern_for_a_binding_restarts_the_tree() {
    let before = ticked(tree!(@match (1, 2) as (u8, u8) { (a, _) => wait(f32::from(a) + 9.0) }));
    let save = Format::Json.save(&before);
    let tuned = tree!(@match (3, 4) as (u8, u8) { (a, _) => wait(f32::from(a) + 5.0) });
    let moved = tree!(@match (1, 2) as (u8, u8) { (_, a) => wait(f32::from(a) + 9.0) });
    assert!(!like(&tuned, &save).lost_on_load().run);
    assert!(like(&moved, &save).lost_on_load().run);
}

#[test]
fn a_game_can_ask_whether_a_nested_tree_has_restarted() {
    macro_rules! game {
        ($name:ident, $($node:tt)*) => {
            mod $name {
                use crate::formats::*;

                behavior_tree! {
                    #[derive(Serialize, Deserialize)]
                    struct Inner;
                    fn tick(&mut self, cx: &mut Game, dt: f32) { $($node)* }
                }

                behavior_tree! {
                    #[derive(Serialize, Deserialize)]
                    pub struct Outer;
                    fn tick(&mut self, cx: &mut Game, dt: f32) { task(Inner::new()) }
                }
            }
        };
    }
    game!(shipped, wait(9));
    game!(patched, succeed { wait(9) });
    let saved = ticked(shipped::Outer::new());
    let loaded: patched::Outer = Format::Json.reload(&saved);
    assert!(loaded.is_running(0) && loaded.lost_on_load().run);
    assert!(!Format::Json.round_trip(&saved).lost_on_load().run);
}

behavior_tree! {
    #[derive(Debug, Serialize, Deserialize)]
    struct Napper { #[arg] nap: f32 }
    fn tick(&mut self, cx: &mut (), dt: f32) { wait(self.nap) }
}

/// It has agents that are awake, asleep, late and gone.
fn nappers() -> Crowd<Napper> {
    let mut crowd = Crowd::new();
    let ids = [0.0, 5.0, 1.0, 0.0, 0.0, 7.0].map(|nap| crowd.insert(Napper::new(nap)));
    crowd.remove(ids[2]).unwrap();
    play(&mut crowd, 1);
    crowd.set_budget(Some(2));
    play(&mut crowd, 2);
    crowd
}

fn play(crowd: &mut Crowd<Napper>, frames: u32) -> String {
    let mut story = Vec::new();
    for frame in 0..frames {
        crowd.tick(1.0, |id, tree, dt| {
            story.push((frame, id, dt));
            tree.tick(&mut (), dt)
        });
    }
    format!("{story:?}")
}

#[track_caller]
fn assert_goes_on(mut loaded: Crowd<Napper>) {
    let mut crowd = nappers();
    assert_eq!(
        loaded.insert(Napper::new(2.0)),
        crowd.insert(Napper::new(2.0))
    );
    assert_eq!(play(&mut loaded, 20), play(&mut crowd, 20));
}

#[test]
fn a_crowd_keeps_its_ids_its_turns_and_the_time_slept() {
    for format in Format::ALL.into_iter().chain([Format::Toml]) {
        assert_goes_on(format.round_trip(&nappers()));
    }
}

#[test]
fn fixtures() {
    let crowds: [(_, &[u8]); 2] = [
        (Format::Json, include_bytes!("fixtures/v1_crowd.json")),
        (
            Format::Postcard,
            include_bytes!("fixtures/v1_crowd.postcard"),
        ),
    ];
    for (format, fixture) in crowds {
        assert_goes_on(format.load(fixture).unwrap());
    }
    let trees = Ok([0, 4, 14].map(|frames| busy(frames).0));
    assert_eq!(
        Format::Json.load(include_bytes!("fixtures/v1_flow.json")),
        trees
    );
    assert_eq!(
        Format::Postcard.load(include_bytes!("fixtures/v1_flow.postcard")),
        trees
    );
}
