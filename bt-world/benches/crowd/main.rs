//! How the cost of a crowd grows with its size, and whose cost it is.
//!
//! `cargo bench -p bt-world`

#![expect(clippy::cast_precision_loss, reason = "the counts are small")]

mod tape;

use std::time::{Duration, Instant};

use bt_core::ObjectId;
use bt_core::host::{Body, Find, Locate, Navigate, Random};
use bt_core::prelude::*;
use bt_world::{Action, Cue, ObjectSpec, Obstacle, Scene, World};
use tape::Tape;

const DT: f32 = 1.0 / 30.0;
const WARM_UP: usize = 90;
const FRAMES: usize = 90;
const ROUNDS: usize = 9;
const SIZES: [usize; 2] = [1_000, 10_000];
const AREA_PER_AGENT: f32 = 25.0;

behavior_tree! {
    #[derive(Clone, PartialEq)]
    struct Walker;

    fn tick<C: Body + Find + Locate + Navigate + Random>(&mut self, cx: &mut C, dt: f32) {
        reactive_selector {
            sequence {
                near("#Target", 12.0),
                nav_target("target", speed = 3.0, stop_distance = 0.8, follow = false),
            },
            nav_wander(5.0, 2.0),
        }
    }
}

#[derive(Clone)]
struct Crowd {
    world: World,
    walkers: Vec<(ObjectId, Walker)>,
}

impl Crowd {
    /// For each 100 agents there are 5 walls and a target that walks about. If `mutual`, every
    /// agent is a target too.
    fn new(size: usize, mutual: bool) -> Self {
        let width = (size as f32 * AREA_PER_AGENT).sqrt();
        let mut dice = World::new(&Scene::sample()).unwrap();
        let mut random = || dice.agent(ObjectId(0)).random();
        let mut spot = || [random() - 0.5, 0.0, random() - 0.5].map(|it| it * width);

        let mut scene = Scene::new(width, width);
        for wall in 0..size / 20 {
            let turn = (wall % 180) as f32;
            scene = scene.with_obstacle(Obstacle::new(spot(), [1.0, 3.0, 6.0]).facing(turn));
        }
        for number in 0..size / 100 {
            let (name, [x, y, z]) = (format!("Target {number}"), spot());
            let beat = Action::patrol([[x - 20_f32.copysign(x), y, z], [x, y, z]], 1.5);
            scene = scene
                .with_object(ObjectSpec::new(&name, [x, y, z]).with_tag("Target"))
                .with_cue(Cue::new(0.0, name, beat));
        }
        let mut world = World::new(&scene).unwrap();
        let tag = if mutual { "Target" } else { "Crowd" };
        let mut spawn = || world.spawn(&ObjectSpec::new("Walker", spot()).with_tag(tag));
        let walkers = (0..size)
            .map(|_| (spawn().unwrap(), Walker::new()))
            .collect();

        let mut crowd = Self { world, walkers };
        crowd.run(WARM_UP);
        crowd
    }

    /// Returns the time spent in the world's steps, and in the ticks with all that they ask of it.
    fn run(&mut self, frames: usize) -> [Duration; 2] {
        let mut spent = [Duration::ZERO; 2];
        for _ in 0..frames {
            spent[0] += time(|| self.world.step(DT));
            spent[1] += time(|| {
                for (id, walker) in &mut self.walkers {
                    walker.tick(&mut self.world.agent(*id), DT);
                }
            });
        }
        spent
    }

    /// Runs the crowd and writes down the world's answers.
    fn record(mut self) -> Tape {
        let mut tape = Tape::default();
        for _ in 0..FRAMES {
            self.world.step(DT);
            for (id, walker) in &mut self.walkers {
                walker.tick(&mut tape.recording(self.world.agent(*id)), DT);
            }
        }
        tape
    }

    /// Runs the trees alone: they get the same answers, from the tape.
    fn replay(&mut self, tape: &Tape) -> Duration {
        let mut player = tape.player();
        time(|| {
            for _ in 0..FRAMES {
                for (_, walker) in &mut self.walkers {
                    walker.tick(player.next_agent(), DT);
                }
            }
        })
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Milliseconds a frame: in all, in the trees, in the world's answers, and in its steps.
fn measure(crowd: &Crowd, tape: &Tape) -> [f64; 4] {
    let (mut live, mut replayed) = (crowd.clone(), crowd.clone());
    let [steps, ticks] = live.run(FRAMES);
    let trees = replayed.replay(tape);
    assert!(live.walkers == replayed.walkers, "the replay went astray");
    [steps + ticks, trees, ticks.saturating_sub(trees), steps]
        .map(|spent| spent.as_secs_f64() * 1000.0 / FRAMES as f64)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    println!("Milliseconds a frame, the median of {ROUNDS} interleaved rounds of {FRAMES} frames.");
    for (title, mutual) in [
        ("1 target to 100 agents", false),
        ("Everyone a target", true),
    ] {
        let cases = SIZES.map(|size| {
            let crowd = Crowd::new(size, mutual);
            (crowd.clone().record(), crowd)
        });
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| cases.each_ref().map(|(tape, crowd)| measure(crowd, tape)))
            .collect();

        println!(
            "\n{title:<24}{:>9}{:>9}{:>16}{:>14}",
            "total", "trees", "world: answers", "world: steps"
        );
        let row = |name: &str, figure: &dyn Fn(&[[f64; 4]; 2], usize) -> f64| {
            let [total, trees, answers, steps] =
                [0, 1, 2, 3].map(|column| median(rounds.iter().map(|round| figure(round, column))));
            println!("{name:<24}{total:>9.3}{trees:>9.3}{answers:>16.3}{steps:>14.3}");
        };
        for (case, size) in SIZES.iter().enumerate() {
            row(&format!("{size} agents"), &|round, column| {
                round[case][column]
            });
        }
        row("ratio", &|[small, large], column| {
            large[column] / small[column]
        });
    }
}
