//! One slow leaf under many sequences and selectors. It measures the cost of resuming.

use bt_core::prelude::*;

use super::agent::Agent;

/// Wraps a node in a sequence and a selector for each even level given.
macro_rules! deep {
    ($name:ident: $($level:literal)*) => { deep!(@wrap $name cx [cx.work(1000)] $($level)*); };
    (@wrap $name:ident $cx:ident [$($inner:tt)*] $level:literal $($rest:literal)*) => {
        deep!(@wrap $name $cx [
            selector {
                $cx.clear(1 << 30 | ($level + 1)),
                sequence { $cx.act(2 * $level), $($inner)*, $cx.act(2 * $level + 1) },
                $cx.act(2 * $level + 3),
            }
        ] $($rest)*);
    };
    (@wrap $name:ident $cx:ident [$($top:tt)*]) => {
        behavior_tree! {
            pub struct $name;

            #[allow(clippy::erasing_op, clippy::identity_op)]
            fn tick(&mut self, $cx: &mut Agent, dt: f32) { $($top)* }
        }
    };
}

deep!(Deep2: 0);
deep!(Deep16: 0 2 4 6 8 10 12 14);
deep!(Deep64: 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38 40 42 44 46 48 50 52 54 56 58 60 62);

#[derive(Default)]
pub struct HandWritten<const DEPTH: u32> {
    working: bool,
}

impl<const DEPTH: u32> HandWritten<DEPTH> {
    fn ascend(agent: &mut Agent, from: u32) -> Status {
        for level in (from..DEPTH).step_by(2) {
            agent.act(2 * level + 1);
        }
        Status::Success
    }
}

impl<const DEPTH: u32> Task<Agent> for HandWritten<DEPTH> {
    #[inline]
    fn tick(&mut self, agent: &mut Agent, _: f32) -> Status {
        if !self.working {
            for level in (0..DEPTH).step_by(2).rev() {
                if agent.clear(1 << 30 | (level + 1)) {
                    return Self::ascend(agent, level + 2);
                }
                agent.act(2 * level);
            }
        }
        self.working = matches!(agent.work(1000), Status::Running);
        if self.working {
            Status::Running
        } else {
            Self::ascend(agent, 0)
        }
    }
}
