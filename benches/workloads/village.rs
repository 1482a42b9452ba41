//! Agents that mostly wait, of whom one is alarmed on each frame.

use std::hint::black_box;
use std::mem::take;

use bt_core::AgentId;
use bt_core::prelude::*;

use super::agent::{Agent, Game, Move, Moves};
use super::{Contender, Crowd, Workload, totals};

/// A villager's shortest rest is `REST` frames.
pub struct Villager<const REST: u32>(Agent);

impl<const REST: u32> Villager<REST> {
    #[inline]
    #[expect(clippy::cast_precision_loss, reason = "it is small")]
    fn rest(&self) -> f32 {
        (REST + (self.0.rng >> 20 & 63)) as f32
    }
}

impl<const REST: u32> Game for Villager<REST> {
    fn new(index: u32) -> Self {
        Self(Agent::new(index))
    }

    fn advance(&mut self) {}

    fn checksum(&self) -> u32 {
        self.0.sum
    }

    fn aborts(&self) -> u32 {
        self.0.aborts
    }
}

impl<const REST: u32> Moves for Villager<REST> {
    #[inline]
    fn agent(&mut self) -> &mut Agent {
        &mut self.0
    }

    #[inline]
    fn step(&mut self, id: u32) {
        self.0.roll();
        self.0.act(id);
    }
}

behavior_tree! {
    struct Routine { alarm: bool }

    fn tick<const REST: u32>(&mut self, cx: &mut Villager<REST>, dt: f32) {
        selector {
            when(self.alarm, aborts = lower_priority, watch = [self.alarm]) {
                sequence { task(Move::new(1)), self.alarm = false }
            },
            sequence { cx.step(2), wait(cx.rest()), task(Move::new(3)), wait(cx.rest()) },
        }
    }
}

/// The hand-written machine takes eight bytes, and is polled on every frame.
#[derive(Default)]
struct HandWritten {
    alarm: bool,
    state: State,
    steps: u8,
    timer: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// The villager waits before the walk or after it. These two variants come first, so that one
    /// comparison finds both.
    Before,
    After,
    #[default]
    Idle,
    Walk,
    Flee,
}

impl<const REST: u32> Task<Villager<REST>> for HandWritten {
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "with two callers, a hint is not enough"
    )]
    fn tick(&mut self, cx: &mut Villager<REST>, dt: f32) -> Status {
        if self.alarm && self.state != State::Flee {
            cx.0.aborts += u32::from(self.state == State::Walk);
            (self.state, self.steps) = (State::Flee, cx.0.move_length());
        }
        if matches!(self.state, State::Before | State::After) {
            self.timer -= dt;
            if self.timer > 0.0 {
                return Status::Running;
            }
        }
        match self.state {
            State::Idle => {
                cx.step(2);
                (self.state, self.timer) = (State::Before, cx.rest() - dt);
                return Status::Running;
            }
            State::After => {
                self.state = State::Idle;
                return Status::Success;
            }
            State::Before => (self.state, self.steps) = (State::Walk, cx.0.move_length()),
            State::Walk | State::Flee => {}
        }
        cx.step(if self.state == State::Flee { 1 } else { 3 });
        self.steps -= 1;
        if self.steps == 0 && self.state == State::Flee {
            (self.state, self.alarm) = (State::Idle, false);
            return Status::Success;
        } else if self.steps == 0 {
            (self.state, self.timer) = (State::After, cx.rest() - dt);
        }
        Status::Running
    }
}

pub fn workload<const REST: u32>(name: &'static str) -> Workload {
    let polled = |agents| Village::<_, REST>::new(Polled::<Routine>::new(agents), agents);
    let by_hand = |agents| Village::<_, REST>::new(Polled::<HandWritten>::new(agents), agents);
    let asleep = |agents| Village::<_, REST>::new(Sleeping::new(agents), agents);
    let scheduled = |agents| Village::<_, REST>::new(Wheel::new(agents), agents);
    Workload {
        name,
        agents: 10_000,
        contenders: vec![
            Contender::of("bt", polled),
            Contender::of("hand-written", by_hand),
            Contender::of("hand-written, on a timing wheel", scheduled),
            Contender::of("bt, in a Crowd", asleep),
        ],
    }
}

/// This holds the trees or machines of all agents, apart from the agents themselves.
trait Brains<G> {
    fn alarm(&mut self, index: usize);

    fn tick(&mut self, agents: &mut [G], dt: f32);
}

trait HasAlarm: Default {
    fn alarm(&mut self) -> &mut bool;
}

impl HasAlarm for Routine {
    fn alarm(&mut self) -> &mut bool {
        &mut self.alarm
    }
}

impl HasAlarm for HandWritten {
    fn alarm(&mut self) -> &mut bool {
        &mut self.alarm
    }
}

struct Polled<T>(Vec<T>);

impl<T: Default> Polled<T> {
    fn new(agents: u32) -> Self {
        Self((0..agents).map(|_| T::default()).collect())
    }
}

impl<G, T: Task<G> + HasAlarm> Brains<G> for Polled<T> {
    fn alarm(&mut self, index: usize) {
        *self.0[index].alarm() = true;
    }

    fn tick(&mut self, agents: &mut [G], dt: f32) {
        for (brain, agent) in self.0.iter_mut().zip(agents) {
            brain.tick(agent, dt);
        }
    }
}

struct Sleeping {
    crowd: bt_core::Crowd<Routine>,
    ids: Vec<AgentId>,
}

impl Sleeping {
    fn new(agents: u32) -> Self {
        let mut crowd = bt_core::Crowd::new();
        let ids = (0..agents).map(|_| crowd.insert(Routine::new())).collect();
        Self { crowd, ids }
    }
}

impl<const REST: u32> Brains<Villager<REST>> for Sleeping {
    fn alarm(&mut self, index: usize) {
        let id = self.ids[index];
        self.crowd.get_mut(id).expect("nobody leaves").alarm = true;
    }

    fn tick(&mut self, agents: &mut [Villager<REST>], dt: f32) {
        (self.crowd).tick(dt, |id, tree, dt| tree.tick(&mut agents[id.index()], dt));
    }
}

/// A scheduler for the hand-written machine alone. Unlike a `Crowd`, it counts on frames of one
/// length and on short waits, and ticks its agents in any order.
struct Wheel {
    machines: Vec<HandWritten>,
    /// The slot of each agent's next tick. Its entries in other slots are left from before an alarm.
    due: Vec<u16>,
    slots: Vec<Vec<u32>>,
    now: u16,
}

impl Wheel {
    const SLOTS: u16 = 512;

    fn new(agents: u32) -> Self {
        let mut slots = vec![Vec::new(); Self::SLOTS.into()];
        slots[0].extend(0..agents);
        Self {
            machines: Polled::new(agents).0,
            due: vec![0; agents as usize],
            slots,
            now: 0,
        }
    }

    fn schedule(&mut self, index: u32, frames: u16) {
        let slot = (self.now + frames) % Self::SLOTS;
        self.due[index as usize] = slot;
        self.slots[usize::from(slot)].push(index);
    }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "they are small, whole numbers"
)]
impl<const REST: u32> Brains<Villager<REST>> for Wheel {
    fn alarm(&mut self, index: usize) {
        self.machines[index].alarm = true;
        self.schedule(index as u32, 0);
    }

    fn tick(&mut self, agents: &mut [Villager<REST>], dt: f32) {
        let mut slot = take(&mut self.slots[usize::from(self.now)]);
        for index in slot.drain(..) {
            if self.due[index as usize] == self.now {
                let machine = &mut self.machines[index as usize];
                machine.tick(&mut agents[index as usize], dt);
                // It wakes when its wait is over.
                let frames = take(&mut machine.timer) as u16;
                self.schedule(index, frames.max(1));
            }
        }
        self.slots[usize::from(self.now)] = slot;
        self.now = (self.now + 1) % Self::SLOTS;
    }
}

struct Village<M, const REST: u32> {
    brains: M,
    agents: Vec<Villager<REST>>,
    frame: usize,
}

impl<M, const REST: u32> Village<M, REST> {
    fn new(brains: M, agents: u32) -> Self {
        Self {
            brains,
            agents: (0..agents).map(Villager::new).collect(),
            frame: 0,
        }
    }
}

impl<M: Brains<Villager<REST>>, const REST: u32> Crowd for Village<M, REST> {
    fn frame(&mut self) {
        self.brains.alarm(self.frame * 7919 % self.agents.len());
        self.brains.tick(&mut self.agents, black_box(1.0));
        self.frame += 1;
    }

    fn totals(&self) -> (u32, u32) {
        totals(&self.agents)
    }
}
