//! What `abort` does after the game has caught a panic.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bt_core::prelude::*;
use bt_core::{Decorator, Trace};

#[derive(Default)]
struct Shop {
    frame: u32,
    /// How many hooks are called before one panics.
    fuse: Option<u32>,
    broken: Option<char>,
    open: BTreeMap<char, i32>,
}

impl Shop {
    fn hook(&mut self, job: char, change: i32) {
        *self.open.entry(job).or_default() += change;
        if self.fuse == Some(0) {
            (self.fuse, self.broken) = (None, Some(job));
            resume_unwind(Box::new(()));
        }
        self.fuse = self.fuse.map(|fuse| fuse - 1);
    }
}

struct Job(char);

impl Task<Shop> for Job {
    fn start(&mut self, shop: &mut Shop) {
        shop.hook(self.0, 1);
    }

    fn tick(&mut self, shop: &mut Shop, _: f32) -> Status {
        shop.hook(self.0, 0);
        Status::Running
    }

    fn end(&mut self, shop: &mut Shop, _: bool) {
        shop.hook(self.0, -1);
    }
}

struct Plain;

impl Decorator<Shop> for Plain {}

/// Lets each hook of six frames and an abort panic in turn.
fn assert_others_end<T: Task<Shop> + Trace<Shop> + Default>() {
    for is_traced in [false, true] {
        for fuse in 0.. {
            let mut tree = T::default();
            let mut shop = Shop {
                fuse: Some(fuse),
                ..Shop::default()
            };
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                for frame in 0..6 {
                    shop.frame = frame;
                    if is_traced {
                        tree.tick_traced(&mut shop, 1.0, |_, _| {});
                    } else {
                        tree.tick(&mut shop, 1.0);
                    }
                }
                tree.end(&mut shop, true);
            }));
            if outcome.is_ok() {
                assert!(fuse > 10, "only {fuse} hooks were called");
                break;
            }
            tree.end(&mut shop, true);
            shop.open
                .retain(|&job, open| *open != 0 && Some(job) != shop.broken);
            assert_eq!(shop.open, BTreeMap::new(), "after hook {fuse}");
            assert_eq!(tree.active_path().count(), 0);
            assert_eq!(tree.tick(&mut shop, 1.0), Status::Running);
        }
    }
}

macro_rules! assert_others_end {
    (|$this:ident, $cx:ident| $($node:tt)*) => {{
        behavior_tree! {
            struct Subject { #[allow(dead_code)] pair: Pair }
            fn tick(&mut $this, $cx: &mut Shop, dt: f32) { $($node)* }
        }
        assert_others_end::<Subject>();
    }};
}

behavior_tree! {
    struct Pair;
    fn tick(&mut self, shop: &mut Shop, dt: f32) { parallel { task(Job('x')), task(Job('y')) } }
}

#[test]
fn siblings_end() {
    assert_others_end!(|self, shop| parallel {
        task(Job('a')),
        true,
        race { task(Job('b')), decorate(Plain) { parallel { task(Job('c')), task(Job('d')) } } },
        timeout(2) { parallel { task(Job('e'), with = *shop), task(Job('f')) } },
    });
}

#[test]
fn a_branch_and_its_rival_end() {
    assert_others_end!(|self, shop| reactive_selector {
        sequence { shop.frame > 4, task(Job('a')) },
        sequence { shop.frame > 3, parallel { task(Job('b')), race { task(Job('c')), task(Job('d')) } } },
        sequence { shop.frame > 2, parallel { task(Job('e')), false } },
        sequence {
            shop.frame > 1,
            parallel { task(Job('f')), reactive_selector { race { false, task(Job('g')) }, race { task(Job('h')) } } },
        },
        sequence { shop.frame > 0, parallel { task(Job('i')), parallel { task(Job('j')), task(Job('k')) } } },
        task(Job('l')),
    });
}

#[test]
fn the_tasks_of_a_nested_tree_end() {
    assert_others_end!(|self, shop| task(Pair::new()));
    assert_others_end!(|self, shop| task(Pair::new(), with = *shop));
    assert_others_end!(|self, shop| slot(self.pair));
}
