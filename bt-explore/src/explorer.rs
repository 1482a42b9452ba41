//! Sets a search up, and makes a report of what it finds.

use std::io::Write;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, io, thread};

use serde::Serialize;

use crate::counterexample::Replay;
use crate::graph::Graph;
use crate::report::Verdict;
use crate::search::{Findings, Model, Search, Step, Violation};
use crate::{Choice, Counterexample, Oscillation, Report, oscillation, story};

const DEFAULT_LIMIT: usize = 10_000_000;
/// A leak makes endlessly many states, and a test should not take minutes to report one.
const DEFAULT_LIMIT_AFTER_A_FAILURE: usize = 500_000;
const BETWEEN_PROGRESS_LINES: Duration = Duration::from_secs(5);

pub(crate) type Frame<'a, T, W> = dyn Fn(&mut T, &mut W, Choice) + Send + Sync + 'a;
type Predicate<'a, T, W> = dyn Fn(&T, &W) -> bool + Sync + 'a;

pub(crate) struct Property<'a, T, W> {
    name: String,
    predicate: Box<Predicate<'a, T, W>>,
}

impl<T, W> Property<'_, T, W> {
    pub fn holds(&self, (tree, world): &(T, W)) -> bool {
        (self.predicate)(tree, world)
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// This many states have been found.
    pub states: usize,
    /// This many of those have yet to have their frames run.
    pub waiting: usize,
    /// This many frames have been run.
    pub frames: usize,
    /// The search has taken this long.
    pub elapsed: Duration,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, waiting, seconds) = (self.states, self.waiting, self.elapsed.as_secs());
        write!(
            f,
            "{states} states after {seconds} s, of which {waiting} are yet to be explored"
        )
    }
}

/// Visits every state that a tree and its world can reach.
///
/// `T` is a tree, or anything that holds trees, such as a `Runner` or a pair of agents. States are
/// told apart by what `T` and `W` serialize, so that must be all that a later frame depends on.
#[must_use = "an explorer does nothing until it is run"]
pub struct Explorer<'a, T, W> {
    start: (T, W),
    frame: Box<Frame<'a, T, W>>,
    invariants: Vec<Property<'a, T, W>>,
    goals: Vec<Property<'a, T, W>>,
    limit: Option<usize>,
    threads: usize,
    on_progress: Box<dyn FnMut(Progress) + 'a>,
}

impl<'a, T, W> Explorer<'a, T, W>
where
    T: Clone + Serialize + Send + 'a,
    W: Clone + Serialize + Send + 'a,
{
    /// Explores from this tree and world. The closure is one frame of the game: it makes its choices,
    /// and ticks the tree.
    pub fn new(
        tree: T,
        world: W,
        frame: impl Fn(&mut T, &mut W, Choice) + Send + Sync + 'a,
    ) -> Self {
        let mut next_line = BETWEEN_PROGRESS_LINES;
        let print = move |progress: Progress| {
            if progress.elapsed >= next_line {
                next_line = progress.elapsed + BETWEEN_PROGRESS_LINES;
                // The test harness would hold back what `eprintln!` prints until the test is over.
                let thread = thread::current();
                _ = writeln!(
                    io::stderr(),
                    "{}: {progress}",
                    thread.name().unwrap_or("bt-explore")
                );
            }
        };
        Self {
            start: (tree, world),
            frame: Box::new(frame),
            invariants: Vec::new(),
            goals: Vec::new(),
            limit: None,
            threads: thread::available_parallelism().map_or(1, NonZero::get),
            on_progress: Box::new(print),
        }
    }

    /// Adds an invariant, which must hold at the start and after each frame.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn always(
        mut self,
        name: impl Into<String>,
        holds: impl Fn(&T, &W) -> bool + Sync + 'a,
    ) -> Self {
        self.invariants
            .push(self.property(name.into(), Box::new(holds)));
        self
    }

    /// Adds a goal. It fails at a state from which no run gets to one where it holds.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[track_caller]
    pub fn can_always_reach(
        mut self,
        name: impl Into<String>,
        holds: impl Fn(&T, &W) -> bool + Sync + 'a,
    ) -> Self {
        self.goals.push(self.property(name.into(), Box::new(holds)));
        self
    }

    /// Stops with an incomplete report where there are more states than this. The default is ten
    /// million, and half a million once an invariant has failed.
    pub fn limit(mut self, states: usize) -> Self {
        self.limit = Some(states);
        self
    }

    /// Uses this many threads at most, in place of one for each core. The report stays the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.max(1);
        self
    }

    /// Calls this many times a second, in place of a line on standard error every five seconds.
    pub fn on_progress(mut self, report: impl FnMut(Progress) + 'a) -> Self {
        self.on_progress = Box::new(report);
        self
    }

    /// Visits the states, nearest first.
    ///
    /// # Panics
    ///
    /// If a frame or a property panics, or a state cannot be serialized. The message has a shortest
    /// run that gets there.
    #[must_use = "the report says whether the properties hold"]
    #[track_caller]
    pub fn run(mut self) -> Report<'a> {
        let model = Model {
            frame: &*self.frame,
            invariants: &self.invariants,
            goals: &self.goals,
        };
        let most_states = |has_failed| match self.limit {
            Some(limit) => limit,
            None if has_failed => DEFAULT_LIMIT_AFTER_A_FAILURE,
            None => DEFAULT_LIMIT,
        };
        let search = Search::new(model, self.start.clone(), self.threads);
        let Findings {
            graph,
            violations,
            goals,
            coverage,
            limit,
            panic,
        } = search.run(most_states, &mut *self.on_progress);

        let (start, frame) = (Mutex::new(self.start), self.frame);
        let replay: Replay<'a> = Arc::new(move |frames, narrator| {
            let start = start.lock().unwrap_or_else(PoisonError::into_inner).clone();
            story::replay(start, &*frame, frames, narrator)
        });
        let counterexample = |frames, loop_start| Counterexample::new(&replay, frames, loop_start);
        if let Some((step, payload)) = panic {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied());
            let run = counterexample(run_through(&graph, step), None);
            panic!(
                "{}\nThe panic came in the last frame of this run:\n{run}",
                text.unwrap_or_default()
            );
        }

        let broken = violations.into_iter().map(|violation| match violation? {
            Violation::AtStart => Some(Vec::new()),
            Violation::After(step) => Some(run_through(&graph, step)),
        });
        let lost =
            (goals.into_iter()).map(|holds| Some(graph.run_to(graph.first_dead_end(holds)?)));
        let invariants = self
            .invariants
            .into_iter()
            .map(|invariant| (invariant.name, false));
        let names = invariants.chain(self.goals.into_iter().map(|goal| (goal.name, true)));
        let verdicts = names
            .zip(broken.chain(lost))
            .map(|((name, is_goal), frames)| Verdict {
                name,
                is_goal,
                failure: frames.map(|frames| counterexample(frames, None)),
            });
        let oscillations = oscillation::find(&graph).into_iter().map(|found| {
            let mut frames = graph.run_to(found.start);
            let frames_before_loop = frames.len();
            frames
                .extend((found.labels.iter()).map(|&label| graph.labels()[label].answers.clone()));
            Oscillation {
                branches: found.branches,
                run: counterexample(frames, Some(frames_before_loop)),
                frames_before_loop,
            }
        });
        Report::new(
            &graph,
            limit,
            verdicts.collect(),
            oscillations.collect(),
            coverage,
        )
    }

    #[track_caller]
    fn property(&self, name: String, predicate: Box<Predicate<'a, T, W>>) -> Property<'a, T, W> {
        let mut others = self.invariants.iter().chain(&self.goals);
        assert!(
            others.all(|other| other.name != name),
            "two properties are named {name:?}"
        );
        Property { name, predicate }
    }
}

fn run_through(graph: &Graph, step: Step) -> Vec<Vec<crate::choice::Answer>> {
    let mut frames = graph.run_to(step.from);
    frames.push(step.answers);
    frames
}

impl<T, W> fmt::Debug for Explorer<'_, T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let properties = self.invariants.iter().chain(&self.goals);
        let names: Vec<_> = properties.map(|property| &property.name).collect();
        f.debug_tuple("Explorer").field(&names).finish()
    }
}
