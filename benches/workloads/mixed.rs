//! The nodes that keep state above a leaf: cooldown, timeout, parallel and repeat.

use bt_core::prelude::*;

use super::agent::{Agent, Move};

behavior_tree! {
    pub struct Mixed;

    fn tick(&mut self, cx: &mut Agent, dt: f32) {
        reactive_selector {
            reactive_sequence {
                cx.clear(0x3),
                cooldown(6) { sequence { cx.act(1), task(Move::new(2)) } },
            },
            reactive_sequence {
                cx.clear(0x8),
                timeout(8) {
                    parallel { task(Move::new(3)), sequence { wait(3), task(Move::new(4)) } }
                },
            },
            sequence { cx.act(5), repeat(3) { sequence { task(Move::new(6)), wait(2) } } },
        }
    }
}

#[derive(Default)]
pub struct HandWritten {
    clock: f64,
    ready_at: f64,
    state: State,
}

/// This is the hand-written machine's state. A move with no steps left is not running.
#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Idle,
    Strike {
        steps: u8,
    },
    Flank {
        elapsed: f32,
        legs: u8,
        aim: f32,
        arms: u8,
    },
    Patrol {
        laps: u8,
        steps: u8,
        rest: f32,
    },
}

impl HandWritten {
    #[inline]
    fn interrupt(&mut self, agent: &mut Agent) {
        agent.aborts += match self.state {
            State::Idle => 0,
            State::Strike { .. } => 1,
            State::Flank { legs, arms, .. } => u32::from(legs > 0) + u32::from(arms > 0),
            State::Patrol { steps, .. } => u32::from(steps > 0),
        };
        self.state = State::Idle;
    }

    #[inline]
    fn strike(&mut self, agent: &mut Agent) -> Status {
        let steps = if let State::Strike { steps } = self.state {
            steps
        } else {
            self.interrupt(agent);
            agent.act(1);
            agent.move_length()
        };
        agent.act(2);
        if steps > 1 {
            self.state = State::Strike { steps: steps - 1 };
            return Status::Running;
        }
        (self.state, self.ready_at) = (State::Idle, self.clock + 6.0);
        Status::Success
    }

    #[inline]
    fn flank(&mut self, agent: &mut Agent, dt: f32) -> Status {
        if !matches!(self.state, State::Flank { .. }) {
            self.interrupt(agent);
            self.state = State::Flank {
                elapsed: 0.0,
                legs: agent.move_length(),
                aim: 3.0,
                arms: 0,
            };
        }
        let State::Flank {
            elapsed,
            legs,
            aim,
            arms,
        } = &mut self.state
        else {
            unreachable!()
        };
        *elapsed += dt;
        if *elapsed > 8.0 {
            self.interrupt(agent);
            return Status::Failure;
        }
        if *legs > 0 {
            agent.act(3);
            *legs -= 1;
        }
        if *aim > 0.0 {
            *aim -= dt;
            if *aim > 0.0 {
                return Status::Running;
            }
            *arms = agent.move_length();
        }
        if *arms > 0 {
            agent.act(4);
            *arms -= 1;
        }
        if *legs > 0 || *arms > 0 {
            return Status::Running;
        }
        self.state = State::Idle;
        Status::Success
    }

    #[inline]
    fn patrol(&mut self, agent: &mut Agent, dt: f32) -> Status {
        if !matches!(self.state, State::Patrol { .. }) {
            self.interrupt(agent);
            agent.act(5);
            self.state = State::Patrol {
                laps: 0,
                steps: 0,
                rest: 0.0,
            };
        }
        let State::Patrol { laps, steps, rest } = &mut self.state else {
            unreachable!()
        };
        if *rest <= 0.0 {
            (*steps, *rest) = (agent.move_length(), 2.0);
        }
        if *steps > 0 {
            agent.act(6);
            *steps -= 1;
            if *steps > 0 {
                return Status::Running;
            }
        }
        *rest -= dt;
        *laps += u8::from(*rest <= 0.0);
        if *laps < 3 {
            return Status::Running;
        }
        self.state = State::Idle;
        Status::Success
    }
}

impl Task<Agent> for HandWritten {
    #[inline]
    fn tick(&mut self, agent: &mut Agent, dt: f32) -> Status {
        self.clock += f64::from(dt);
        if agent.clear(0x3) && self.clock >= self.ready_at {
            return self.strike(agent);
        }
        if agent.clear(0x8) {
            match self.flank(agent, dt) {
                Status::Failure => {}
                answer => return answer,
            }
        }
        self.patrol(agent, dt)
    }
}
