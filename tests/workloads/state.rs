//! State grows with what can run at once, not with the tree.

use bt_core::prelude::*;

struct Bytes<const N: usize>([u8; N]);

impl<const N: usize> Task<()> for Bytes<N> {
    fn tick(&mut self, (): &mut (), _: f32) -> Status {
        Status::Running
    }
}

/// A composite with the given children once for each `x`.
macro_rules! repeated {
    ($name:ident, $this:ident, $composite:ident, [$($x:tt)*], $children:tt) => {
        repeated!(@gather $name $this $composite [] [$($x)*] $children);
    };
    (@gather $name:ident $this:ident $composite:ident [$($all:tt)*] [x $($x:tt)*] { $($children:tt)* }) => {
        repeated!(@gather $name $this $composite [$($all)* $($children)*] [$($x)*] { $($children)* });
    };
    (@gather $name:ident $this:ident $composite:ident [$($all:tt)*] [] $children:tt) => {
        behavior_tree! {
            struct $name { level: u8 }

            fn tick(&mut $this, cx: &mut (), dt: f32) { $composite { $($all)* } }

            fn above(limit: u8) { sequence { $this.level > limit, task(Bytes::<8>([0; 8])) } }
        }
    };
}

#[test]
fn two_hundred_tasks_in_a_sequence_take_the_room_of_the_largest() {
    repeated!(Long, self, sequence, [x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x], {
        task(Bytes::<1>([0])), task(Bytes::<100>([0; 100])), task(Bytes::<7>([0; 7])), above(3),
    });
    // The pacing is aligned to four bytes, and so the other two are padded.
    let (largest, counter, level) = (100, 4, 4);
    assert_eq!(size_of::<Long>(), largest + counter + level + crate::PACING);
}

#[test]
fn branches_that_preempt_each_other_share_their_storage() {
    macro_rules! branches {
        ($name:ident, $($x:tt)*) => {
            repeated!($name, self, reactive_selector, [$($x)*], {
                timeout(9) { repeat(2) { parallel { wait(1), above(self.level) } } },
            });
        };
    }
    branches!(One, x);
    branches!(Twenty, x x x x x x x x x x x x x x x x x x x x);
    assert_eq!(size_of::<Twenty>(), size_of::<One>());
}

#[test]
fn a_tree_of_stateless_leaves_takes_one_byte() {
    behavior_tree! {
        struct Plain;

        fn tick(&mut self, ready: &mut bool, dt: f32) {
            sequence { *ready, repeat { invert { Status::Running } } }
        }
    }
    assert_eq!(size_of::<Plain>(), 1);
}

#[test]
fn trees_cross_threads() {
    let mut guard = crate::guard::Guard::new();
    let mut agent = <crate::Agent as crate::Game>::new(0);
    let status = std::thread::scope(|scope| scope.spawn(|| guard.tick(&mut agent, 1.0)).join());
    assert_eq!(status.unwrap(), Status::Running);
    let running = std::thread::scope(|scope| scope.spawn(|| guard.is_running(0)).join());
    assert!(running.unwrap());
}
