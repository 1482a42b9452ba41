//! Proves that the soldier gives its cover back however a fight ends, and never dithers.
//!
//! `cargo test --example soldier --features proofs`
//!
//! A bt-world `World` has a clock and free positions, and so endlessly many states. Here it never
//! steps. Each frame puts the soldier and the player at one of a few places instead.

use bt_core::ObjectId;
use bt_core::host::{MoveToken, Navigate, Progress, Turn};
use bt_core::prelude::*;
use bt_explore::{Choice, Counterexample, Explorer, Report};
use bt_world::World;
use serde::Serialize;

use super::{Claim, Context, Soldier, Systems, free_cover, visible_enemy};

const DT: f32 = 0.5;
const NOISE: [f32; 3] = [2.0, 0.0, -1.0];
/// These are the first waypoint, the first cover and the noise.
const PLACES: [[f32; 3]; 3] = [[-5.0, 0.0, -6.0], [0.0, 0.0, 5.0], NOISE];
const IN_THE_OPEN: [f32; 3] = [-3.0, 0.0, 0.0];
const BEHIND_THE_WALL: [f32; 3] = [13.0, 0.0, -6.0];

trait Brain: Tree + for<'a> Task<Context<'a>> + Clone + Serialize + Send + 'static {}

impl<T: Tree + for<'a> Task<Context<'a>> + Clone + Serialize + Send + 'static> Brain for T {}

/// All that a frame leaves in the world for the next is in `mover`.
#[derive(Clone, Serialize)]
struct Stage {
    #[serde(skip)]
    world: World,
    soldier: ObjectId,
    player: ObjectId,
    mover: Option<(MoveToken, bool, bool)>,
    systems: Systems,
}

impl Stage {
    fn new() -> Self {
        let world = World::new(&include_str!("scenes/soldier.toml").parse().unwrap()).unwrap();
        Self {
            soldier: world.first("Soldier").unwrap(),
            player: world.first("Player").unwrap(),
            world,
            mover: None,
            systems: Systems::default(),
        }
    }

    fn frame(&mut self, brain: &mut impl Brain, choice: Choice) {
        self.world.teleport(self.soldier, choice.among(&PLACES));
        self.world
            .teleport(self.player, choice.among(&[BEHIND_THE_WALL, IN_THE_OPEN]));
        if brain.keys().contains(&"noise") && choice.flag() {
            brain.set_key("noise", Value::Position(NOISE)).unwrap();
        }
        // An animation calls back before the throw after the next begins.
        let throws = &mut self.systems.throws;
        if throws.len() > 1 || !throws.is_empty() && choice.flag() {
            brain.complete(throws.remove(0).0, true);
        }
        let mut cx = self.world.agent(self.soldier).with(&mut self.systems);
        cx.set_yaw(0.0);
        let _ = brain.tick(&mut cx, DT);
        let progress = cx.progress();
        self.mover = Some((
            cx.latest_move(),
            progress == Progress::Moving,
            progress == Progress::Arrived,
        ));
        self.world.take_story();
    }
}

fn explore(brain: impl Brain) -> Report<'static> {
    Explorer::new(brain, Stage::new(), |brain, stage, choice| {
        stage.frame(brain, choice);
    })
    .always("cover is claimed only in combat", |brain, stage| {
        stage.systems.claimed.len() == usize::from(brain.is_doing("combat") == Ok(true))
    })
    .always("an abort releases the cover", |brain, stage| {
        stage.systems.claimed.is_empty() || {
            let (mut brain, mut stage) = (brain.clone(), stage.clone());
            brain.end(
                &mut stage.world.agent(stage.soldier).with(&mut stage.systems),
                true,
            );
            stage.systems.claimed.is_empty()
        }
    })
    .run()
}

#[test]
fn every_claim_is_released_and_no_branch_oscillates() {
    let report = explore(Soldier::new());
    report.assert_ok();
    assert!(report.never_started().is_empty(), "{report}");
}

behavior_tree! {
    /// Gives its cover back in a step, which an abort skips.
    #[derive(Clone, Serialize)]
    struct Careless { cover: Option<ObjectId> }

    fn tick(&mut self, cx: &mut Context<'_>, dt: f32) {
        reactive_sequence { visible_enemy(cx).is_some(), combat() }
    }

    fn combat() {
        sequence {
            self.cover = Some(free_cover(cx)?),
            cx.game.claimed.push(self.cover?),
            nav_target("cover"),
            cx.game.claimed.clear(),
        }
    }
}

#[test]
fn a_claim_in_steps_leaks() {
    let report = explore(Careless::new());
    let frames = |name| report.failure(name).map(Counterexample::frames);
    assert_eq!(frames("an abort releases the cover"), Some(1), "{report}");
    assert_eq!(
        frames("cover is claimed only in combat"),
        Some(2),
        "{report}"
    );
}

behavior_tree! {
    /// Fights only while nobody holds any cover, and forgets that it holds some itself.
    #[derive(Clone, Serialize)]
    struct Timid;

    fn tick(&mut self, cx: &mut Context<'_>, dt: f32) {
        reactive_selector {
            reactive_sequence { visible_enemy(cx).is_some() && cx.game.claimed.is_empty(), combat() },
            repeat { nav_patrol("Beat") },
        }
    }

    fn combat() {
        decorate(Claim(free_cover(cx)?)) { wait(2.0) }
    }
}

#[test]
fn a_claim_that_undoes_its_condition_oscillates() {
    let report = explore(Timid::new());
    assert_eq!(report.oscillations().len(), 1, "{report}");
}
