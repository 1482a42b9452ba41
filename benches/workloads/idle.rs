//! An agent that patrols under watched guards, whose fields change about once in 4,000 ticks.

use bt_core::prelude::*;

use super::agent::{Agent, Move};

behavior_tree! {
    struct Watchful {
        alarms: u8,
        noises: u8,
    }

    fn tick(&mut self, cx: &mut Agent, dt: f32) {
        selector {
            when(cx.clear(0x1), aborts = lower_priority, watch = [self.alarms]) { task(Move::new(1)) },
            when(cx.clear(0x2), aborts = lower_priority, watch = [self.noises]) { task(Move::new(2)) },
            repeat { sequence { task(Move::new(3)), wait(20) } },
        }
    }
}

/// Changes the watched fields, as a game would between ticks.
#[inline]
fn stir(agent: &Agent, alarms: &mut u8, noises: &mut u8) {
    if agent.rng >> 20 == 0 {
        let field = if agent.rng & 1 << 10 == 0 {
            alarms
        } else {
            noises
        };
        *field = field.wrapping_add(1);
    }
}

#[derive(Default)]
pub struct Idle(Watchful);

impl Task<Agent> for Idle {
    #[inline]
    fn tick(&mut self, agent: &mut Agent, dt: f32) -> Status {
        stir(agent, &mut self.0.alarms, &mut self.0.noises);
        self.0.tick(agent, dt)
    }
}

#[derive(Default)]
pub struct HandWritten {
    alarm: Watch,
    noise: Watch,
    state: State,
}

#[derive(Default)]
struct Watch {
    value: u8,
    seen: u8,
    held: bool,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Idle,
    Fight(u8),
    Search(u8),
    Walk(u8),
    Rest(f32),
    Rested,
}

impl Watch {
    #[inline]
    fn evaluate(&mut self, agent: &Agent, mask: u32) -> bool {
        (self.seen, self.held) = (self.value, agent.clear(mask));
        self.held
    }

    #[inline]
    fn turns_true(&mut self, agent: &Agent, mask: u32) -> bool {
        let held = self.held;
        self.seen != self.value && self.evaluate(agent, mask) && !held
    }
}

impl HandWritten {
    /// Returns the state that this tick begins in.
    #[inline]
    fn choose(&mut self, agent: &mut Agent) -> State {
        let state = match self.state {
            State::Idle if self.alarm.evaluate(agent, 0x1) => {
                return State::Fight(agent.move_length());
            }
            State::Idle if self.noise.evaluate(agent, 0x2) => {
                return State::Search(agent.move_length());
            }
            State::Idle | State::Fight(_) => return self.state,
            _ if self.alarm.turns_true(agent, 0x1) => State::Fight(agent.move_length()),
            State::Search(_) => return self.state,
            _ if self.noise.turns_true(agent, 0x2) => State::Search(agent.move_length()),
            _ => return self.state,
        };
        agent.aborts += u32::from(matches!(self.state, State::Search(_) | State::Walk(_)));
        state
    }
}

impl Task<Agent> for HandWritten {
    #[inline]
    fn tick(&mut self, agent: &mut Agent, dt: f32) -> Status {
        stir(agent, &mut self.alarm.value, &mut self.noise.value);
        let rest = |left: f32| {
            if left <= 0.0 {
                State::Rested
            } else {
                State::Rest(left)
            }
        };
        let walk = |agent: &mut Agent, left: u8| {
            agent.act(3);
            if left > 1 {
                State::Walk(left - 1)
            } else {
                rest(20.0 - dt)
            }
        };
        self.state = match self.choose(agent) {
            State::Rest(left) => rest(left - dt),
            State::Walk(left) => walk(agent, left),
            State::Idle | State::Rested => walk(agent, agent.move_length()),
            State::Fight(left) => {
                agent.act(1);
                if left > 1 {
                    State::Fight(left - 1)
                } else {
                    State::Idle
                }
            }
            State::Search(left) => {
                agent.act(2);
                if left > 1 {
                    State::Search(left - 1)
                } else {
                    State::Idle
                }
            }
        };
        if let State::Idle = self.state {
            Status::Success
        } else {
            Status::Running
        }
    }
}
