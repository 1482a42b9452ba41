//! A typical enemy: five branches by priority, 25 nodes.

use bt_core::prelude::*;

use super::agent::{Agent, Move};

macro_rules! guard {
    ($(#[$derive:meta])* $name:ident) => {
        behavior_tree! {
            $(#[$derive])*
            pub struct $name;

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
    };
}

guard!(Guard);
guard!(
    #[derive(serde::Serialize, serde::Deserialize)]
    Saved
);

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

/// Every branch is a move and then a wait, either of which may be empty, so tables describe them.
/// That is faster than an enum with a variant for each leaf.
pub struct HandWritten {
    branch: u8,
    steps: u8,
    timer: f32,
}

const MOVES: [u32; 5] = [1, 0, 4, 5, 7];
const WAITS: [f32; 5] = [5.0, 3.0, 0.0, 4.0, 6.0];
const NO_BRANCH: u8 = u8::MAX;

impl Default for HandWritten {
    fn default() -> Self {
        Self {
            branch: NO_BRANCH,
            steps: 0,
            timer: 0.0,
        }
    }
}

impl Task<Agent> for HandWritten {
    #[inline]
    fn tick(&mut self, agent: &mut Agent, dt: f32) -> Status {
        let branch = if agent.clear(0x7) {
            0
        } else if agent.clear(0x38) {
            1
        } else if agent.clear(0xc0) {
            2
        } else if agent.clear(0x300) {
            3
        } else {
            4
        };
        if branch != self.branch {
            agent.aborts += u32::from(self.steps > 0);
            *self = Self {
                branch,
                steps: agent.move_length(),
                timer: WAITS[branch as usize],
            };
            if branch == 1 {
                self.steps = 0;
                if !agent.attempt(2) {
                    agent.act(3);
                }
            } else if branch == 4 {
                agent.act(6);
            }
        }
        if self.steps > 0 {
            agent.act(MOVES[branch as usize]);
            self.steps -= 1;
            if self.steps > 0 {
                return Status::Running;
            }
        }
        self.timer -= dt;
        if self.timer > 0.0 {
            return Status::Running;
        }
        self.branch = NO_BRANCH;
        Status::Success
    }
}
