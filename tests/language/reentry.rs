//! A leaf may tick, abort or replace its own tree. What runs next is unspecified, but nothing
//! panics, and an abort puts the tree right again.

use bt_core::{Decorator, prelude::*};

use crate::support::{Chore, Diary, answers};

struct Passive;

impl Decorator<Diary> for Passive {}

#[derive(Clone, Copy)]
enum Meddling {
    Tick,
    Abort,
    Replace,
}

behavior_tree! {
    struct Meddler {
        /// What to do, and after how many more chances.
        plan: Option<(Meddling, u32)>,
        level: u8,
        chore: Chore = Chore::new("kept", 2),
    }

    fn tick(&mut self, cx: &mut Diary, dt: f32) {
        reactive_selector {
            sequence { !self.meddle(cx), wait(2) },
            sequence {
                parallel { work(self.meddle(cx)), decorate(Passive) { work(self.meddle(cx)) } },
                utility_selector {
                    f32::from(self.meddle(cx)) => fail { work(self.meddle(cx)) },
                    0 => repeat(1 + u32::from(self.meddle(cx))) { self.meddle(cx) },
                },
                selector {
                    when(!self.meddle(cx), aborts = both, watch = [self.level]) { true },
                    race { slot(self.chore), service(self.meddle(cx), 1) { wait(3) } },
                },
            },
        }
    }

    fn work(flag: bool) {
        timeout(8.0 + f32::from(self.meddle(cx))) {
            sequence {
                self.meddle(cx) && flag,
                task(Chore::new("lent", 2), with = *{ _ = flag && self.meddle(cx); &mut *cx }),
                cooldown(f32::from(!self.meddle(cx))) { wait(1.0 + f32::from(self.meddle(cx))) },
            }
        }
    }
}

impl Meddler {
    fn meddle(&mut self, diary: &mut Diary) -> bool {
        self.level = self.level.wrapping_add(1);
        match self.plan.take() {
            Some((Meddling::Tick, 0)) => _ = self.tick(diary, 1.0),
            Some((Meddling::Abort, 0)) => self.abort(diary),
            Some((Meddling::Replace, 0)) => *self = Self::new(),
            plan => self.plan = plan.map(|(what, chances)| (what, chances - 1)),
        }
        true
    }
}

#[test]
fn a_tree_survives_meddling_at_every_point() {
    let diary = &mut Diary::default();
    let undisturbed = answers(&mut Meddler::new(), diary, 8);
    assert!(undisturbed.contains('S'), "{undisturbed}");
    for what in [Meddling::Tick, Meddling::Abort, Meddling::Replace] {
        for chances in 0..60 {
            let mut meddler = Meddler::new();
            meddler.plan = Some((what, chances));
            for _ in 0..20 {
                meddler.tick(diary, 1.0);
                assert!(meddler.explain().to_string().contains("Meddler"));
            }
            assert!(meddler.plan.is_none());
            meddler.abort(diary);
            meddler.chore.ticks = 2;
            assert_eq!(answers(&mut meddler, diary, 8), undisturbed);
        }
    }
}
