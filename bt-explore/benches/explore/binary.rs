//! A large tree with few states: 2,055 nodes over one number from 0 to 1,024.

#![allow(
    clippy::erasing_op,
    clippy::identity_op,
    reason = "the macro spells each number by its bits"
)]

use bt_core::prelude::*;
use bt_explore::Explorer;
use serde::Serialize;

const TOP: u32 = 1 << 10;

/// Doubles a list of numbers once for each `x`, and then joins their tests in pairs.
macro_rules! binary {
    ($v:ident [x $($more:tt)*] $($k:tt)*) => {
        binary!($v [$($more)*] $(($k * 2) ($k * 2 + 1))*);
    };
    ($v:ident [] $($k:tt)*) => {
        binary!($v join $([*$v == $k])*);
    };
    ($v:ident join [$($balanced:tt)*]) => {
        behavior_tree! {
            #[derive(Clone, Serialize)]
            struct Binary;

            fn tick(&mut self, $v: &mut u32, dt: f32) {
                sequence {
                    selector { *$v == 0, *$v == TOP, *$v -= 1 },
                    $($balanced)*,
                    selector { *$v == TOP, *$v += 1 },
                }
            }
        }
    };
    ($v:ident join $([$($left:tt)*] [$($right:tt)*])*) => {
        binary!($v join $([selector { $($left)*, $($right)* }])*);
    };
}

binary!(v [x x x x x x x x x x] 0);

/// The first frame chooses the number.
pub fn explore() -> (usize, usize) {
    let report = Explorer::new(Binary::new(), None, |binary, v, choice| {
        let _ = binary.tick(v.get_or_insert_with(|| choice.below(TOP + 1)), 0.25);
    })
    .always("in range", |_, v| *v <= Some(TOP))
    .can_always_reach("above 0", |_, v| *v > Some(0))
    .run();
    report.assert_ok();
    assert_eq!(Binary::new().nodes().len(), 2_055);
    (report.states(), report.frames())
}
