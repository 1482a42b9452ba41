//! 64 guarded branches, of which only the last is ever taken. It measures the cost of a condition.

use bt_core::prelude::*;

use super::agent::Agent;

pub const MASKS: [u32; 64] = {
    let mut masks = [1 << 31; 64];
    let mut branch = 0;
    while branch < 63 {
        masks[branch] = 1 << 30 | (((branch as u64 + 1) * 2_654_435_761) >> 7 & 0xf_ffff) as u32;
        branch += 1;
    }
    masks
};

macro_rules! wide {
    ($($branch:literal)*) => {
        behavior_tree! {
            pub struct Wide;

            fn tick(&mut self, cx: &mut Agent, dt: f32) {
                reactive_selector { $(reactive_sequence { cx.clear(MASKS[$branch]), cx.work($branch) },)* }
            }
        }

        /// The hand-written machine has no state, since no leaf has any.
        #[derive(Default)]
        pub struct HandWritten;

        impl Task<Agent> for HandWritten {
            #[inline]
            fn tick(&mut self, agent: &mut Agent, _: f32) -> Status {
                $(if agent.clear(MASKS[$branch]) {
                    return agent.work($branch);
                })*
                Status::Failure
            }
        }
    };
}

wide!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
    36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
);
