//! A boss fight whose trees are all files. The boss has three phases, a wind-up that nothing
//! interrupts, and a stun after which its attack goes on. It shares `AI/Attack.tbt` and one set of
//! kinds with its minions, and sleeps in a `Crowd` whenever it only waits.
//!
//! `cargo run --example boss`

mod fight;
#[cfg(all(test, feature = "proofs"))]
mod proofs;

use bt_core::Crowd;
use bt_core::prelude::*;

use fight::{Arena, fighting};

include_tree! {
    "AI/Boss.tbt",
    #[derive(Clone, serde::Serialize)]
    #[tree(kinds(fighting))]
    struct Boss;

    fn tick(&mut self, arena: &mut Arena, dt: f32);
}

include_tree! {
    "AI/Imp.tbt",
    #[tree(kinds(fighting))]
    struct Imp;

    fn tick(&mut self, arena: &mut Arena, dt: f32);
}

include_tree! {
    "AI/Brute.tbt",
    #[tree(kinds(fighting))]
    struct Brute;

    fn tick(&mut self, arena: &mut Arena, dt: f32);
}

/// The length of a frame, in seconds.
const DT: f32 = 0.25;
const FRAMES: u16 = 80;

/// When the players do something, and the event and the damage that the boss gets from it.
const PLAYERS: [(f32, &str, Value); 4] = [
    // Two hits in one frame both count, and start the second phase once the swipe has landed.
    (1.0, "Hit", Value::Number(30.0)),
    (1.0, "Hit", Value::Number(15.0)),
    (10.0, "Stun", Value::Empty),
    (13.0, "Hit", Value::Number(60.0)),
];

struct Fight {
    story: Vec<String>,
    boss_ticks: u16,
}

fn fight() -> Fight {
    let (mut arena, mut bosses) = (Arena::default(), Crowd::new());
    let id = bosses.insert(Boss::new());
    let (mut imp, mut brute) = (Imp::new(), Brute::new());
    let (mut story, mut boss_ticks) = (Vec::new(), 0);

    for time in (0..FRAMES).map(|frame| f32::from(frame) * DT) {
        for &(_, event, value) in PLAYERS
            .iter()
            .filter(|deed| (time..time + DT).contains(&deed.0))
        {
            let boss = bosses.get_mut(id).expect("the boss is never removed");
            boss.send_event_with(event, value);
            arena.news.push(format!("Boss gets a {event}"));
        }

        arena.fighter = "Boss";
        bosses.tick(DT, |_, boss, dt| {
            boss_ticks += 1;
            boss.tick(&mut arena, dt)
        });
        if arena.has_minions {
            arena.fighter = "Imp";
            imp.tick(&mut arena, DT);
            arena.fighter = "Brute";
            brute.tick(&mut arena, DT);
        }
        story.extend(
            arena
                .news
                .drain(..)
                .map(|news| format!("{time:5.2}s {news}")),
        );
    }
    Fight { story, boss_ticks }
}

fn main() {
    let Fight { story, boss_ticks } = fight();
    println!("{}", story.join("\n"));
    println!("The boss was ticked in {boss_ticks} of {FRAMES} frames.");
}

#[test]
fn story() {
    let story = [
        " 0.00s Boss winds up a swipe",
        " 1.00s Boss gets a Hit",
        " 1.00s Boss gets a Hit",
        " 1.75s Boss lands the swipe",
        " 2.50s Boss summons its minions",
        " 2.50s Brute roars",
        " 2.50s Brute winds up a club",
        " 3.25s Imp winds up a bite",
        " 4.00s Imp lands the bite",
        " 5.25s Brute lands the club",
        " 7.50s Boss winds up a slam",
        "10.00s Boss gets a Stun",
        "10.00s Boss freezes in mid-slam",
        "12.25s Boss goes on with the slam",
        "12.50s Boss lands the slam",
        "13.00s Boss gets a Hit",
        "13.00s Boss falls",
    ];
    assert_eq!(fight().story, story);
}

#[test]
fn the_boss_sleeps_through_its_waits() {
    assert_eq!(fight().boss_ticks, 14);
}
