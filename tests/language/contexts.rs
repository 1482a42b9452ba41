//! `fn tick` is the signature that the game calls.

use bt_core::host::{Events, Random};
use bt_core::prelude::*;

use crate::support::{Diary, answers};

struct Npc<'world, 'frame> {
    names: &'world [&'world str],
    said: &'frame mut Vec<String>,
}

struct Greet(usize);

impl Task<Npc<'_, '_>> for Greet {
    fn tick(&mut self, npc: &mut Npc<'_, '_>, _: f32) -> Status {
        npc.said.push(npc.names[self.0].to_owned());
        self.0 += 1;
        if self.0 < npc.names.len() {
            Status::Running
        } else {
            Status::Success
        }
    }
}

/// Lends a new context for each tick, as a game does.
fn greetings(mut tree: impl for<'w, 'f> Task<Npc<'w, 'f>>) -> Vec<String> {
    let mut said = Vec::new();
    for names in [["a", "b"], ["c", "d"]] {
        tree.tick(
            &mut Npc {
                names: &names,
                said: &mut said,
            },
            1.0,
        );
    }
    said
}

#[test]
fn a_context_may_have_lifetimes() {
    behavior_tree! {
        struct Elided;
        fn tick(&mut self, npc: &mut Npc<'_, '_>, dt: f32) { task(Greet(0)) }
    }
    behavior_tree! {
        struct Named;
        fn tick<'a, 'w: 'a>(&mut self, npc: &'a mut Npc<'w, '_>, dt: f32) { task(Greet(0)) }
    }
    assert_eq!(greetings(Elided::new()), ["a", "d"]);
    assert_eq!(greetings(Named::new()), ["a", "d"]);
}

#[test]
fn a_context_may_be_generic() {
    behavior_tree! {
        struct Bounded;
        fn tick<C: Events + ?Sized>(&mut self, cx: &mut C, dt: f32) { event_send("bounded") }
    }
    behavior_tree! {
        struct Claused;
        fn tick<C, const N: usize>(&mut self, cx: &mut [C; N], dt: f32)
        where
            C: Events,
        {
            cx[N - 1].on_tree_event("claused")
        }
    }
    let mut diaries = [Diary::default()];
    answers(&mut Bounded::new(), &mut diaries[0] as &mut dyn Events, 1);
    answers(&mut Claused::new(), &mut diaries, 1);
    assert_eq!(diaries[0].take(), "bounded, claused");
}

#[test]
fn a_context_may_be_impl_trait() {
    behavior_tree! {
        struct Gambler;
        fn tick(&mut self, cx: &mut (impl Events + Random), dt: f32) {
            sequence { chance(0.6), event_send("won") }
        }
    }
    behavior_tree! {
        struct Taker;
        fn tick(&mut self, cx: &mut impl Iterator<Item = impl Into<u32>>, dt: f32) {
            cx.next()?.into() > 1
        }
    }
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Gambler::new(), &mut diary, 1), "S");
    assert_eq!(diary.take(), "won");
    assert_eq!(answers(&mut Taker::new(), &mut (1..3_u8), 3), "FSF");
}

#[test]
fn a_context_may_be_a_trait_object() {
    trait Host: Events + Random {}
    impl Host for Diary {}
    behavior_tree! {
        struct Dynamic;
        fn tick(&mut self, cx: &mut dyn Host, dt: f32) {
            sequence { wait(1.0, up_to = 3.0), event_send("rested") }
        }
    }
    behavior_tree! {
        struct Caller;
        fn tick(&mut self, ask: &mut (dyn FnMut(&str) -> bool + Send), dt: f32) { ask("ready") }
    }
    let mut diary = Diary::default();
    assert_eq!(Dynamic::new().tick(&mut diary, 1.0), Status::Running);
    assert_eq!(
        answers::<dyn Host>(&mut Dynamic::new(), &mut diary, 2),
        "RS"
    );
    assert_eq!(
        Caller::new().tick(&mut |what| what == "ready", 0.0),
        Status::Success
    );
}

#[test]
fn a_context_may_be_a_slice_or_hold_references() {
    behavior_tree! {
        struct Sorter;
        fn tick(&mut self, numbers: &mut [u8], dt: f32) { numbers.sort_unstable() }
    }
    behavior_tree! {
        struct Adder;
        fn tick(&mut self, cx: &mut (&mut u8, &[u8], fn(&u8) -> u8), dt: f32) {
            *cx.0 = cx.1.iter().map(cx.2).sum()
        }
    }
    let (mut numbers, mut sum) = ([2, 1], 0);
    answers(&mut Sorter::new(), &mut numbers[..], 1);
    Adder::new().tick(&mut (&mut sum, &numbers, |number| number * 2), 0.0);
    assert_eq!((numbers, sum), ([1, 2], 6));
}

#[test]
fn parameters_may_go_unnamed() {
    behavior_tree! {
        struct Wild;
        fn tick(&mut self, _: &mut Diary, _: f32) { sequence { wait(2.0), event_send("wild") } }
    }
    behavior_tree! {
        struct Marked;
        fn tick(&mut self, _cx: &mut Diary, _dt: f32) { sequence { wait(2.0), event_send("marked") } }
    }
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Wild::new(), &mut diary, 2), "RS");
    assert_eq!(answers(&mut Marked::new(), &mut diary, 2), "RS");
    assert_eq!(diary.take(), "wild, marked");
}

#[test]
fn dt_is_never_negative_and_is_zero_during_an_abort() {
    struct Forever;
    impl Task<()> for Forever {
        fn tick(&mut self, (): &mut (), _: f32) -> Status {
            Status::Running
        }
    }
    behavior_tree! {
        struct Timed;
        fn tick(&mut self, diary: &mut Diary, seconds: f32) { nested }
        fn nested() { task(Forever, with = diary.say(seconds.to_string())) }
    }
    let (mut timed, mut diary) = (Timed::new(), Diary::default());
    for dt in [0.5, -1.0, f32::NAN, 2.0] {
        timed.tick(&mut diary, dt);
    }
    timed.abort(&mut diary);
    assert_eq!(diary.take(), "0.5, 0.5, 0, 0, 2, 0");
}
