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
const ROUNDS: usize = 7;
/// How many agents are ticked in one lap.
const BATCH: usize = 250;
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
        let mut rng_world = World::new(&Scene::sample()).unwrap();
        let mut random = || rng_world.agent(ObjectId(0)).random();
        let mut spot = || [random() - 0.5, 0.0, random() - 0.5].map(|fraction| fraction * width);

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
        crowd.run(
            WARM_UP,
            &mut Stopwatch::default(),
            &mut Stopwatch::default(),
        );
        crowd
    }

    /// Times the world's steps, and the ticks with all that they ask of it.
    fn run(&mut self, frames: usize, steps: &mut Stopwatch, ticks: &mut Stopwatch) {
        for _ in 0..frames {
            steps.lap(|| self.world.step(DT));
            for batch in self.walkers.chunks_mut(BATCH) {
                ticks.lap(|| {
                    for (id, walker) in batch {
                        walker.tick(&mut self.world.agent(*id), DT);
                    }
                });
            }
        }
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

    /// Times the trees alone: they get the same answers, from the tape.
    fn replay(&mut self, tape: &Tape, ticks: &mut Stopwatch) {
        let mut player = tape.player();
        for _ in 0..FRAMES {
            for batch in self.walkers.chunks_mut(BATCH) {
                ticks.lap(|| {
                    for (_, walker) in batch {
                        walker.tick(player.next_agent(), DT);
                    }
                });
            }
        }
    }
}

/// Every round does the same work, so each lap's best time is its cost without interruptions.
/// Timing whole rounds on a busy machine would favor the small crowd, whose rounds are shorter.
#[derive(Default)]
struct Stopwatch {
    best: Vec<Duration>,
    lap: usize,
}

impl Stopwatch {
    fn lap(&mut self, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        let spent = start.elapsed();
        match self.best.get_mut(self.lap) {
            Some(best) => *best = spent.min(*best),
            None => self.best.push(spent),
        }
        self.lap += 1;
    }

    fn new_round(&mut self) -> &mut Self {
        self.lap = 0;
        self
    }

    fn milliseconds_a_frame(&self) -> f64 {
        self.best.iter().sum::<Duration>().as_secs_f64() * 1000.0 / FRAMES as f64
    }
}

struct Case {
    crowd: Crowd,
    tape: Tape,
    steps: Stopwatch,
    ticks: Stopwatch,
    trees: Stopwatch,
}

impl Case {
    fn new(crowd: Crowd) -> Self {
        Self {
            tape: crowd.clone().record(),
            crowd,
            steps: Stopwatch::default(),
            ticks: Stopwatch::default(),
            trees: Stopwatch::default(),
        }
    }

    fn round(&mut self) {
        let (mut live, mut replayed) = (self.crowd.clone(), self.crowd.clone());
        live.run(FRAMES, self.steps.new_round(), self.ticks.new_round());
        replayed.replay(&self.tape, self.trees.new_round());
        assert!(live.walkers == replayed.walkers, "the replay went astray");
    }

    /// Returns the time spent in total, in the trees, in the world's answers, and in its steps.
    fn figures(&self) -> [f64; 4] {
        let [steps, ticks, trees] =
            [&self.steps, &self.ticks, &self.trees].map(Stopwatch::milliseconds_a_frame);
        [steps + ticks, trees, ticks - trees, steps]
    }
}

fn print_row(name: &str, [total, trees, answers, steps]: [f64; 4], digits: usize) {
    println!(
        "{name:<24}{total:>9.digits$}{trees:>9.digits$}{answers:>16.digits$}{steps:>14.digits$}"
    );
}

fn main() {
    println!("Milliseconds a frame, over {FRAMES} frames, from {ROUNDS} interleaved rounds.");
    for (title, mutual) in [
        ("1 target to 100 agents", false),
        ("Everyone a target", true),
    ] {
        let mut cases = SIZES.map(|size| Case::new(Crowd::new(size, mutual)));
        for _ in 0..ROUNDS {
            cases.iter_mut().for_each(Case::round);
        }
        let [small, large] = cases.map(|case| case.figures());
        println!("\n{title:<28}total    trees  world: answers  world: steps");
        print_row(&format!("{} agents", SIZES[0]), small, 3);
        print_row(&format!("{} agents", SIZES[1]), large, 3);
        print_row(
            "ratio",
            std::array::from_fn(|column| large[column] / small[column]),
            1,
        );
    }
}
