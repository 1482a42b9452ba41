//! A typical enemy: five branches by priority, 25 nodes.

use bt_core::prelude::*;

use super::agent::{Agent, Move};

behavior_tree! {
    pub struct Guard;

    fn tick(&mut self, cx: &mut Agent, dt: f32) {
        reactive_selector {
            reactive_sequence { cx.clear(0x7), sequence { task(Move::new(1)), wait(5) } },
            reactive_sequence {
                cx.clear(0x38),
                sequence { selector { cx.attempt(2), cx.act(3) }, wait(3) },
            },
            reactive_sequence { cx.clear(0xc0), task(Move::new(4)) },
            reactive_sequence { cx.clear(0x300), sequence { task(Move::new(5)), wait(4) } },
            sequence { cx.act(6), task(Move::new(7)), wait(6) },
        }
    }
}

include_tree! {
    "Guard.tbt",
    pub struct FromFile;

    fn tick(&mut self, cx: &mut Agent, dt: f32);

    #[node("clear")]
    fn clear(mask: u32) { cx.clear(mask) }

    #[node("act")]
    fn act(id: u32) { cx.act(id) }

    #[node("attempt")]
    fn attempt(id: u32) { cx.attempt(id) }

    #[node("move")]
    fn walk(id: u8) { task(Move::new(id)) }
}

/// The states are the running leaves.
#[derive(Clone, Copy, Default)]
pub enum HandWritten {
    #[default]
    Idle,
    Flee(u8),
    Hide(f32),
    Reload(f32),
    Chase(u8),
    Search(u8),
    Look(f32),
    Patrol(u8),
    Rest(f32),
}

impl HandWritten {
    #[inline]
    fn interrupt(self, agent: &mut Agent) {
        if let Self::Flee(_) | Self::Chase(_) | Self::Search(_) | Self::Patrol(_) = self {
            agent.aborts += 1;
        }
    }

    #[inline]
    fn start_move(self, agent: &mut Agent) -> u8 {
        self.interrupt(agent);
        agent.move_length()
    }

    #[inline]
    fn wait(&mut self, state: impl Fn(f32) -> Self, left: f32) -> Status {
        if left <= 0.0 {
            *self = Self::Idle;
            return Status::Success;
        }
        *self = state(left);
        Status::Running
    }

    /// Takes one step, and tells whether there are more.
    #[inline]
    fn walk(&mut self, state: impl Fn(u8) -> Self, left: u8, id: u32, agent: &mut Agent) -> bool {
        agent.act(id);
        *self = if left > 1 {
            state(left - 1)
        } else {
            Self::Idle
        };
        left > 1
    }
}

impl Task<Agent> for HandWritten {
    #[inline]
    fn tick(&mut self, agent: &mut Agent, dt: f32) -> Status {
        if agent.clear(0x7) {
            let left = match *self {
                Self::Hide(left) => return self.wait(Self::Hide, left - dt),
                Self::Flee(left) => left,
                _ => self.start_move(agent),
            };
            if self.walk(Self::Flee, left, 1, agent) {
                Status::Running
            } else {
                self.wait(Self::Hide, 5.0 - dt)
            }
        } else if agent.clear(0x38) {
            if let Self::Reload(left) = *self {
                return self.wait(Self::Reload, left - dt);
            }
            self.interrupt(agent);
            if !agent.attempt(2) {
                agent.act(3);
            }
            self.wait(Self::Reload, 3.0 - dt)
        } else if agent.clear(0xc0) {
            let left = if let Self::Chase(left) = *self {
                left
            } else {
                self.start_move(agent)
            };
            if self.walk(Self::Chase, left, 4, agent) {
                Status::Running
            } else {
                Status::Success
            }
        } else if agent.clear(0x300) {
            let left = match *self {
                Self::Look(left) => return self.wait(Self::Look, left - dt),
                Self::Search(left) => left,
                _ => self.start_move(agent),
            };
            if self.walk(Self::Search, left, 5, agent) {
                Status::Running
            } else {
                self.wait(Self::Look, 4.0 - dt)
            }
        } else {
            let left = match *self {
                Self::Rest(left) => return self.wait(Self::Rest, left - dt),
                Self::Patrol(left) => left,
                _ => {
                    agent.act(6);
                    self.start_move(agent)
                }
            };
            if self.walk(Self::Patrol, left, 7, agent) {
                Status::Running
            } else {
                self.wait(Self::Rest, 6.0 - dt)
            }
        }
    }
}
