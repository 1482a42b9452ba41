//! A game that is up to anything, and plays the same with every form.

use bt_core::prelude::*;
use bt_core::{NodePath, TraceEvent};
use bt_live::{Listener, Profile, Recorder};
use bt_live_tests::{Npc, diary, note};
use fastrand::Rng;

use crate::code::{Boxed, Code, Engine, Format};
use crate::driver::{Driver, Ticking};
use crate::nesting::{InSlot, InTask, Nesting, Outermost};
use crate::story::{Story, note_explanation, note_parts, note_what_runs};

const FRAMES: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listening {
    Nobody,
    Closure,
    ProfileAndRecorder,
}

impl Listening {
    pub const ALL: [Self; 3] = [Self::Nobody, Self::Closure, Self::ProfileAndRecorder];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub engine: Engine,
    pub nesting: Nesting,
    pub ticking: Ticking,
    pub listening: Listening,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pace {
    /// The game meddles on every frame, and sums of `dt` round.
    Hectic,
    /// It seldom meddles, and sums are exact, so that sleep moves no timer by a frame.
    Calm,
    /// The same under an interval, and the agent is switched off at times.
    Distant,
}

#[derive(Debug)]
pub struct Script {
    seed: u64,
    pace: Pace,
    keys: &'static [&'static str],
}

/// How one playing of a script differs from another.
#[derive(Clone, Copy)]
struct Setup {
    ticking: Ticking,
    listening: Listening,
    saves: bool,
    /// Each run has a new tree, which the game cannot reach until it runs, as in a `task`.
    renews: bool,
}

impl Script {
    pub fn all(seed: u64, compiled: &Code) -> [Self; 4] {
        let (keys, mut seed) = ((compiled.spawn)().keys(), seed * 4);
        [Pace::Hectic, Pace::Calm, Pace::Calm, Pace::Distant].map(|pace| {
            seed += 1;
            Self { seed, pace, keys }
        })
    }

    /// What can tick an agent in this script.
    pub fn tickings(&self) -> &'static [Ticking] {
        match self.pace {
            Pace::Hectic => &[Ticking::Plain, Ticking::Runner],
            Pace::Calm => &Ticking::ASLEEP,
            Pace::Distant => &[
                Ticking::Runner,
                Ticking::UnlessQuiet,
                Ticking::RunnerInCrowd,
            ],
        }
    }

    /// The story of a tree that is never nested, saved or left asleep.
    pub fn expected(&self, compiled: &Code, renews: bool) -> Story {
        let ticking = if self.pace == Pace::Distant {
            Ticking::Runner
        } else {
            Ticking::Plain
        };
        compiled.make_current();
        self.play_as::<Boxed>(Setup {
            ticking,
            listening: Listening::Closure,
            saves: false,
            renews,
        })
    }

    pub fn play(&self, code: &Code, form: Form) -> Story {
        let setup = Setup {
            ticking: form.ticking,
            listening: form.listening,
            saves: code.saves.is_some(),
            renews: form.nesting == Nesting::Task,
        };
        code.make_current();
        match form.nesting {
            Nesting::None => self.play_as::<Boxed>(setup),
            Nesting::Slot => self.play_as::<InSlot>(setup),
            Nesting::Task => self.play_as::<InTask>(setup),
        }
    }

    fn play_as<T: Outermost>(&self, setup: Setup) -> Story {
        let interval = if self.pace == Pace::Distant {
            0.75
        } else {
            0.0
        };
        let mut driver = Driver::<T>::new(setup.ticking, interval);
        let (mut npc, mut rng) = (Npc::new(self.seed), Rng::with_seed(!self.seed));
        let mut story = Story::default();
        let recording = concat!(env!("CARGO_TARGET_TMPDIR"), "/differential.btrec");
        let mut tools = (setup.listening == Listening::ProfileAndRecorder)
            .then(|| (Profile::new(), Recorder::create(recording).unwrap()));
        _ = diary();
        for frame in 0..FRAMES {
            self.meddle(&mut driver, &mut npc, &mut rng, setup);
            let dt = self.frame_time(&mut rng);
            note(format!("frame {frame} {dt}"));
            let mut hear =
                |path: NodePath<'_>, event: TraceEvent| story.hear(path, event, T::DEPTH);
            let aborts = rng.u8(..if self.pace == Pace::Hectic { 15 } else { 40 }) == 0;
            let mut has_ticked = aborts;
            match setup.listening {
                _ if !aborts => driver.frame(dt, &mut |tree, dt| {
                    let status = match setup.listening {
                        Listening::Nobody => tree.tick(&mut npc, dt),
                        Listening::Closure => tree.tick_traced(&mut npc, dt, &mut hear),
                        Listening::ProfileAndRecorder => {
                            tools.tick_traced(tree, &mut npc, dt, &mut hear)
                        }
                    };
                    // A tick that is left out stands for Running.
                    if status != Status::Running {
                        note(format!("{status:?}"));
                    }
                    has_ticked = true;
                    status
                }),
                Listening::Nobody => driver.tree_mut().end(&mut npc, true),
                Listening::Closure => driver.tree_mut().abort_traced(&mut npc, &mut hear),
                Listening::ProfileAndRecorder => tools.abort(driver.tree_mut(), &mut npc),
            }
            if setup.renews && T::DEPTH == 0 && !driver.tree().is_running(0) {
                *driver.tree_mut() = T::spawn();
            }
            if setup.saves && frame % 7 == 3 {
                driver.save_and_load([Format::Json, Format::Postcard][frame % 2]);
            }
            self.look(&mut driver, frame, setup);
            let is_traced = match setup.listening {
                Listening::Nobody => false,
                Listening::Closure => has_ticked,
                Listening::ProfileAndRecorder => has_ticked && !aborts,
            };
            story.end_frame(has_ticked, is_traced);
        }
        if let Some((profile, recorder)) = tools {
            assert_eq!(
                profile.nodes().iter().map(|node| node.runs).sum::<u64>(),
                story.starts
            );
            recorder.finish().unwrap();
        }
        story
    }

    fn frame_time(&self, rng: &mut Rng) -> f32 {
        let shortest = if self.pace == Pace::Hectic {
            0.1
        } else {
            0.125
        };
        [
            shortest,
            shortest,
            0.25,
            0.25,
            0.25,
            0.5,
            1.0,
            0.0,
            -1.0,
            f32::NAN,
        ][rng.usize(..10)]
    }

    fn meddle<T: Outermost>(
        &self,
        driver: &mut Driver<T>,
        npc: &mut Npc,
        rng: &mut Rng,
        setup: Setup,
    ) {
        if self.pace != Pace::Hectic && rng.u8(..5) > 0 {
            return;
        }
        let is_within_reach = !setup.renews || driver.tree().is_running(0);
        if rng.u8(..3) == 0 && is_within_reach {
            let values = [Value::Empty, Value::Number(2.0), Value::Object(ObjectId(1))];
            let (event, value) = (["Hit", "Alarm"][rng.usize(..2)], values[rng.usize(..3)]);
            note(format!(
                "listens {}",
                driver.tree_mut().send_event_with(event, value)
            ));
        }
        if let Some(key) = rng.choice(self.keys).filter(|_| !setup.renews) {
            let values = [
                Value::Empty,
                Value::Flag(rng.bool()),
                Value::Number(rng.u8(..4).into()),
                Value::Position([1.0, 0.0, rng.i8(-3..3).into()]),
                Value::Object(ObjectId(3)),
                Value::Word(bt_core::Word::new(["calm", "angry"][rng.usize(..2)])),
            ];
            let subject = driver.tree_mut().subject_mut().unwrap();
            note(format!(
                "{:?}",
                subject.set_key(key, values[rng.usize(..values.len())])
            ));
        }
        if let Some(&ticket) = npc.tickets.iter().rev().nth(rng.usize(..6)) {
            note(format!(
                "completed {}",
                driver.tree_mut().complete(ticket, rng.bool())
            ));
        }
        if self.pace == Pace::Distant {
            let runner = driver.runner_mut().unwrap();
            if rng.u8(..5) > 0 {
                runner.enable();
                return;
            }
            runner.disable(npc);
            if setup.renews {
                *runner.tree_mut() = T::spawn();
            }
        }
    }

    fn look<T: Outermost>(&self, driver: &mut Driver<T>, frame: usize, setup: Setup) {
        note_what_runs(driver.tree());
        if let Some(subject) = driver.tree().subject().filter(|_| !setup.renews) {
            let values: Vec<_> = self.keys.iter().map(|key| subject.get_key(key)).collect();
            note(format!("keys {values:?}"));
        }
        if frame.is_multiple_of(10) {
            driver.catch_up();
            let tree = driver.tree();
            note_parts(tree);
            match tree.subject() {
                _ if setup.renews && !tree.is_running(0) => {}
                Some(subject) => note_explanation(subject, 0, self.keys),
                None => note_explanation(tree, T::DEPTH, self.keys),
            }
        }
    }
}
