//! A breadth-first search of the states.
//!
//! The queue is taken in batches. Threads run the frames of a batch's chunks while the table of known
//! states stands still, and their findings are merged in order. So the result is the same with any
//! number of threads.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use hashbrown::HashTable;
use serde::Serialize;

use crate::choice::Answer;
use crate::explorer::{Frame, Progress, Property};
use crate::graph::{Graph, Set, StateId, id};
use crate::key::{Fingerprint, fingerprint};
use crate::report::Limit;
use crate::session::{self, Coverage, Note, Session};

const FRAMES_IN_A_BATCH: usize = 1 << 16;
/// Less work than this is not worth starting threads for.
const WORTH_THREADS: Duration = Duration::from_micros(500);
/// A deep tree takes much stack in a debug build.
const STACK_BYTES: usize = 16 << 20;

const MOST_COMBINATIONS: u32 = 1_000_000;
const MOST_FRAMES: usize = 1_000_000_000;

/// A target with this bit is an index into a chunk's new states.
const NEW: u32 = 1 << 31;

pub(crate) struct Model<'m, 'a, T, W> {
    pub frame: &'m Frame<'a, T, W>,
    pub invariants: &'m [Property<'a, T, W>],
    pub goals: &'m [Property<'a, T, W>],
}

/// A frame from a state.
#[derive(Clone)]
pub(crate) struct Step {
    pub from: StateId,
    pub answers: Vec<Answer>,
}

pub(crate) enum Violation {
    AtStart,
    After(Step),
}

#[derive(Default)]
pub(crate) struct Findings {
    pub graph: Graph,
    /// Each invariant has its first violation.
    pub violations: Vec<Option<Violation>>,
    /// Each goal has whether it holds in each state.
    pub goals: Vec<Vec<bool>>,
    pub coverage: Vec<Coverage>,
    pub limit: Option<Limit>,
    pub panic: Option<(Step, Box<dyn Any + Send>)>,
}

/// The fingerprints of the known states.
#[derive(Default)]
struct Known {
    by_id: Vec<Fingerprint>,
    ids: HashTable<StateId>,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "any of its bits are a hash"
)]
impl Known {
    fn find(&self, key: Fingerprint) -> Option<StateId> {
        let is_it = |&state: &StateId| self.by_id[state as usize] == key;
        self.ids.find(key as u64, is_it).copied()
    }

    fn add(&mut self, key: Fingerprint) -> StateId {
        let state = id(self.by_id.len());
        self.by_id.push(key);
        let hash = |&state: &StateId| self.by_id[state as usize] as u64;
        self.ids.insert_unique(key as u64, state, hash);
        state
    }
}

/// Some states that follow each other in the queue, and what their frames lead to.
struct Chunk<S> {
    first: StateId,
    states: Vec<S>,
    /// Each state that is done has its fan, and how many frames that has.
    done: Vec<(usize, usize)>,
    fans: Set<Vec<Note>>,
    targets: Vec<u32>,
    new: Known,
    new_states: Vec<S>,
    /// Each new state has a flag for each goal.
    new_goals: Vec<bool>,
    violations: Vec<Option<Step>>,
    limit: Option<Limit>,
    panic: Option<(Step, Box<dyn Any + Send>)>,
}

impl<T: Clone + Serialize, W: Clone + Serialize> Chunk<(T, W)> {
    fn new(first: usize, states: Vec<(T, W)>) -> Self {
        Self {
            first: id(first),
            states,
            done: Vec::new(),
            fans: Set::default(),
            targets: Vec::new(),
            new: Known::default(),
            new_states: Vec::new(),
            new_goals: Vec::new(),
            violations: Vec::new(),
            limit: None,
            panic: None,
        }
    }

    fn current_step(&self) -> Step {
        Step {
            from: self.first + id(self.done.len()),
            answers: session::with(|session| session.script.answers.clone()),
        }
    }

    fn run(&mut self, model: &Model<'_, '_, T, W>, known: &Known) {
        self.violations.resize(model.invariants.len(), None);
        let (states, mut buffer) = (std::mem::take(&mut self.states), Vec::new());
        let ended = panic::catch_unwind(AssertUnwindSafe(|| {
            (states.into_iter())
                .try_for_each(|state| self.expand(&state, model, known, &mut buffer))
        }));
        match ended {
            Ok(result) => self.limit = result.err(),
            Err(payload) => self.panic = Some((self.current_step(), payload)),
        }
    }

    fn expand(
        &mut self,
        source: &(T, W),
        model: &Model<'_, '_, T, W>,
        known: &Known,
        buffer: &mut Vec<u8>,
    ) -> Result<(), Limit> {
        session::with(Session::start_over);
        for frames in 1..=MOST_COMBINATIONS {
            let mut state = source.clone();
            session::run_frame(&mut state, model.frame);
            for (index, invariant) in model.invariants.iter().enumerate() {
                if self.violations[index].is_none() && !invariant.holds(&state) {
                    self.violations[index] = Some(self.current_step());
                }
            }
            let key = fingerprint(&state, buffer);
            let found = self.new.find(key).map(|index| index | NEW);
            let target = found.or_else(|| known.find(key)).unwrap_or_else(|| {
                (self.new_goals).extend(model.goals.iter().map(|goal| goal.holds(&state)));
                self.new_states.push(state);
                self.new.add(key) | NEW
            });
            self.targets.push(target);

            let is_done = session::with(|session| {
                session.notes.push(Note::EndOfFrame);
                let mut answers = session.script.answers.iter();
                if answers.any(|answer| answer.count > MOST_COMBINATIONS) {
                    return Err(Limit::Combinations(MOST_COMBINATIONS));
                } else if session.script.advance() {
                    return Ok(false);
                }
                let fan = self.fans.get_index_of(&session.notes);
                let fan = fan.unwrap_or_else(|| self.fans.insert_full(session.notes.clone()).0);
                self.done.push((fan, frames as usize));
                Ok(true)
            });
            if is_done? {
                return Ok(());
            }
        }
        Err(Limit::Combinations(MOST_COMBINATIONS))
    }
}

pub(crate) struct Search<'m, 'a, T, W> {
    model: Model<'m, 'a, T, W>,
    findings: Findings,
    known: Known,
    queue: VecDeque<(T, W)>,
    /// Each thread has one.
    sessions: Vec<Session>,
}

impl<'m, 'a, T, W> Search<'m, 'a, T, W>
where
    T: Clone + Serialize + Send,
    W: Clone + Serialize + Send,
{
    pub fn new(model: Model<'m, 'a, T, W>, start: (T, W), threads: usize) -> Self {
        let (mut findings, mut known) = (Findings::default(), Known::default());
        known.add(fingerprint(&start, &mut Vec::new()));
        findings.graph.parents.push(0);
        for invariant in model.invariants {
            let is_broken = !invariant.holds(&start);
            (findings.violations).push(is_broken.then_some(Violation::AtStart));
        }
        for goal in model.goals {
            findings.goals.push(vec![goal.holds(&start)]);
        }
        Self {
            model,
            findings,
            known,
            queue: VecDeque::from([start]),
            sessions: (0..threads).map(|_| Session::default()).collect(),
        }
    }

    /// `most_states` is told whether an invariant has failed.
    pub fn run(
        mut self,
        most_states: impl Fn(bool) -> usize,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Findings {
        let (began, mut time_a_state, mut frames_a_state) = (Instant::now(), Duration::ZERO, 1);
        while !self.queue.is_empty()
            && self.findings.limit.is_none()
            && self.findings.panic.is_none()
        {
            let (batch_began, frames_before) = (Instant::now(), self.findings.graph.frames());
            // Until some states have been seen, nothing says how many frames each has.
            let size = (FRAMES_IN_A_BATCH / frames_a_state).max(16);
            let size = size
                .min(self.queue.len())
                .min(self.findings.graph.expanded() + 1);
            let chunks = self.run_batch(size, time_a_state * id(size) > WORTH_THREADS);
            time_a_state = batch_began.elapsed() / id(size);

            let has_failed = self.findings.violations.iter().any(Option::is_some);
            let most_states = most_states(has_failed).min(NEW as usize);
            for chunk in chunks {
                self.merge(chunk, most_states);
            }
            let graph = &self.findings.graph;
            frames_a_state = (graph.frames() - frames_before).div_ceil(size).max(1);
            on_progress(Progress {
                states: graph.states(),
                waiting: graph.states() - graph.expanded(),
                frames: graph.frames(),
                elapsed: began.elapsed(),
            });
        }
        let mut total = Session::default();
        for own in self
            .sessions
            .into_iter()
            .flat_map(|session| session.coverage)
        {
            let has_started = total.coverage_of(own.tree, own.nodes);
            for (in_any, in_own) in has_started.iter_mut().zip(own.has_started) {
                *in_any |= in_own;
            }
        }
        self.findings.coverage = total.coverage;
        self.findings
    }

    fn run_batch(&mut self, size: usize, is_shared: bool) -> Vec<Chunk<(T, W)>> {
        let threads = if is_shared {
            self.sessions.len().min(size)
        } else {
            1
        };
        // With several chunks for each thread, one that is held up does not keep the others waiting.
        let chunk_size = size.div_ceil(if threads > 1 { threads * 4 } else { 1 });
        let first = self.findings.graph.expanded();
        let mut chunks = Vec::new();
        for taken in (0..size).step_by(chunk_size) {
            let states = self.queue.drain(..chunk_size.min(size - taken));
            chunks.push(Chunk::new(first + taken, states.collect()));
        }
        let (model, known, waiting) = (&self.model, &self.known, Mutex::new(chunks.iter_mut()));
        let work = &|session: &mut Session| {
            let next = || waiting.lock().ok()?.next();
            session.enter(|| std::iter::from_fn(next).for_each(|chunk| chunk.run(model, known)));
        };
        let (own, others) = self.sessions[..threads].split_at_mut(1);
        thread::scope(|scope| {
            for session in others {
                // Where a thread cannot be started, the rest do its work.
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                _ = builder.spawn_scoped(scope, move || work(session));
            }
            work(&mut own[0]);
        });
        chunks
    }

    fn merge(&mut self, mut chunk: Chunk<(T, W)>, most_states: usize) {
        let findings = &mut self.findings;
        if findings.panic.is_some() {
            return;
        }
        for (first, own) in findings
            .violations
            .iter_mut()
            .zip(chunk.violations.drain(..))
        {
            if first.is_none() {
                *first = own.map(Violation::After);
            }
        }
        findings.panic = chunk.panic.take();
        if findings.limit.is_none() {
            let limit = chunk.limit;
            self.findings.limit = self.add_states(chunk, most_states).err().or(limit);
        }
    }

    fn add_states(&mut self, mut chunk: Chunk<(T, W)>, most_states: usize) -> Result<(), Limit> {
        let Findings { graph, goals, .. } = &mut self.findings;
        let fans: Vec<_> = chunk.fans.iter().map(|notes| graph.fan(notes)).collect();
        let mut new = chunk.new.by_id.iter().zip(chunk.new_states);
        let (mut ids, mut rest) = (Vec::new(), chunk.targets.as_mut_slice());
        for (source, (fan, frames)) in (chunk.first..).zip(chunk.done) {
            let (targets, states_before);
            ((targets, rest), states_before) = (rest.split_at_mut(frames), graph.states());
            for target in targets.iter_mut().filter(|target| **target & NEW != 0) {
                let index = (*target & !NEW) as usize;
                // New states are first met in their order, and another chunk may have had them too.
                if index == ids.len()
                    && let Some((&key, state)) = new.next()
                {
                    ids.push(self.known.find(key).unwrap_or_else(|| {
                        let flags = &chunk.new_goals[index * goals.len()..];
                        for (goal, &holds) in goals.iter_mut().zip(flags) {
                            goal.push(holds);
                        }
                        graph.parents.push(source);
                        self.queue.push_back(state);
                        self.known.add(key)
                    }));
                }
                *target = ids[index];
            }
            let is_too_many = graph.states() > most_states.max(states_before);
            if is_too_many || graph.frames() > MOST_FRAMES {
                graph.parents.truncate(states_before);
                for goal in goals {
                    goal.truncate(states_before);
                }
                return Err(if is_too_many {
                    Limit::States(most_states)
                } else {
                    Limit::Frames(MOST_FRAMES)
                });
            }
            graph.expand(fans[fan], targets);
        }
        Ok(())
    }
}
