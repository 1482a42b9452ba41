//! Which states count as one.

use std::collections::{HashMap, HashSet};

use bt_core::Ticket;
use bt_core::host::{Destination, MoveToken, Navigate, Progress};
use bt_core::prelude::*;
use bt_explore::{Choice, Explorer};
use serde::Serialize;

use crate::{frames, never_started, tree};

/// Counts the states of a tree that is ticked with no choices.
fn states<T: Task<()> + Clone + Serialize + Send>(tree: T, dt: f32) -> usize {
    let report = Explorer::new(tree, (), |tree, cx, _| _ = tree.tick(cx, dt))
        .limit(500)
        .run();
    assert!(report.is_complete(), "{report}");
    report.states()
}

tree!(Cooling, |cx: ()| cooldown(1.0) { true });
tree!(Throttled, |cx: ()| throttle(1.0) { true });
tree!(Grouped, |cx: ()| cooldown_on(seconds = 1.0, group = "gun") { true });
tree!(Slow, |cx: ()| cooldown(1.0) { wait(0.5) });
tree!(Outer, |cx: ()| task(Endless::new()));
tree!(Endless, |cx: ()| repeat { succeed { cooldown(1.0) { true } } });

#[test]
fn the_clocks_origin_does_not_count() {
    assert_eq!(states(Cooling::new(), 0.25), 5);
    assert_eq!(states(Throttled::new(), 0.25), 5);
    assert_eq!(states(Grouped::new(), 0.25), 5);
    assert_eq!(states(Slow::new(), 0.25), 6);
    assert_eq!(states(Outer::new(), 0.25), 5);
    assert_eq!(states(Cooling::new(), 1.0 / 60.0), 61);
}

tree!(Caster, |casts: Vec<Ticket>| latent(
    |ticket| casts.push(ticket)
));

#[test]
fn tickets_count_only_by_which_are_equal() {
    let report = Explorer::new(
        Caster::new(),
        (Vec::new(), false),
        |caster, (casts, is_refused), choice| match choice.below(3) {
            0 if !casts.is_empty() => *is_refused = !caster.complete(casts.remove(0), true),
            1 => caster.abort(casts),
            _ if casts.len() < 2 => _ = caster.tick(casts, 0.25),
            _ => {}
        },
    )
    .always("never late", |_, (_, is_refused)| !is_refused)
    .limit(500)
    .run();
    assert!(report.is_complete(), "{report}");
    assert_eq!(frames(&report, "never late"), Some(3));
}

#[test]
fn a_save_within_a_frame_is_an_ordinary_one() {
    let save = |mut caster: Caster| {
        let _ = caster.tick(&mut Vec::new(), 0.25);
        serde_json::to_string(&caster).unwrap()
    };
    let plain = save(Caster::new());
    let report = Explorer::new((), true, |(), is_same, _| {
        *is_same = save(Caster::new()) == plain;
    });
    report
        .always("same", |(), is_same| *is_same)
        .run()
        .assert_ok();
}

#[derive(Clone, Default, Serialize)]
struct Legs {
    latest: MoveToken,
    is_moving: bool,
}

impl Navigate for Legs {
    fn set_destination(&mut self, _: Destination) -> MoveToken {
        (self.latest, self.is_moving) = (self.latest.next(), true);
        self.latest
    }

    fn latest_move(&self) -> MoveToken {
        self.latest
    }

    fn progress(&mut self) -> Progress {
        Choice::current().among(&[Progress::Moving, Progress::Arrived])
    }

    fn stop(&mut self) {
        self.is_moving = false;
    }
}

tree!(Hiker, |legs: Legs| nav_position([1.0, 0.0, 0.0]));

#[test]
fn move_tokens_count_only_by_which_are_equal() {
    let explore = |is_pushed: bool| {
        Explorer::new(Hiker::new(), Legs::default(), move |hiker, legs, choice| {
            let _ = hiker.tick(legs, 0.25);
            if is_pushed && choice.flag() {
                legs.set_destination(Destination::new([0.0; 3], 1.0, 0.0));
            }
        })
        .limit(500)
        .run()
        .states()
    };
    // It has yet to start, has arrived, or is under way. A push makes the last two states.
    assert_eq!([explore(false), explore(true)], [3, 4]);
}

tree!(Dozer, |is_awake: bool| selector {
    sequence { *is_awake, event_received("Hit", within_seconds = 2.0), *is_awake = false },
    sequence { *is_awake, event_received("Call"), *is_awake = false },
});

#[test]
fn an_event_counts_until_it_is_too_old_for_every_node() {
    for (event, seconds) in [("Hit", 2), ("Call", 1)] {
        // The event comes on the first frame, and the tree may wake on any.
        let report = Explorer::new(Dozer::new(), (0, None), |dozer, (age, taken_at), choice| {
            if *age == 0 {
                dozer.send_event(event);
            }
            let wakes = choice.flag();
            let mut is_awake = wakes;
            let _ = dozer.tick(&mut is_awake, 0.25);
            *taken_at = (wakes && !is_awake).then_some(*age);
            *age = (*age + 1).min(20);
        })
        .always("in time", |_, (_, taken_at)| *taken_at < Some(seconds * 4))
        .always("never too late", |_, (_, taken_at)| {
            *taken_at <= Some(seconds * 4)
        })
        .limit(500)
        .run();
        assert!(report.is_complete(), "{report}");
        assert_eq!(frames(&report, "in time"), Some(seconds * 4 + 1));
        assert_eq!(frames(&report, "never too late"), None);
    }
}

tree!(Late, |cx: ()| sequence { once { wait(2.0) }, event_received("Hit", within_seconds = 1.0 + 2.0), true });

#[test]
fn an_events_computed_limit_is_not_guessed() {
    let mut late = Late::new();
    late.send_event("Hit");
    let report = Explorer::new(late, (), |late, cx, _| _ = late.tick(cx, 0.25)).run();
    assert!(
        report.is_complete() && never_started(&report).is_empty(),
        "{report}"
    );
}

fn count_of<W: Clone + Serialize + Send + Sync>(worlds: &[W]) -> usize {
    let report = Explorer::new((), worlds[0].clone(), |(), world, choice| {
        *world = choice.among(worlds);
    });
    report.run().states()
}

#[test]
fn the_order_of_a_hashed_collection_does_not_count() {
    let sets: Vec<HashSet<u32>> = (0..8).map(|_| (0..20).collect()).collect();
    let maps: Vec<HashMap<u32, u32>> = (0..8)
        .map(|value| (0..20).map(|key| (key, value % 2)).collect())
        .collect();
    assert_eq!(
        [
            count_of(&sets),
            count_of(&maps),
            count_of(&[vec![1, 2], vec![2, 1]])
        ],
        [1, 2, 2]
    );
}

#[test]
fn values_that_compact_formats_confuse_are_told_apart() {
    #[derive(Clone, Serialize)]
    #[serde(untagged)]
    enum Loose {
        Flag(bool),
        Byte(u8),
        Sparse {
            #[serde(skip_serializing_if = "Option::is_none")]
            left: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            right: Option<u8>,
        },
    }

    let sparse = |left, right| Loose::Sparse { left, right };
    let values = [
        Loose::Flag(true),
        Loose::Byte(1),
        sparse(Some(1), None),
        sparse(None, Some(1)),
    ];
    assert_eq!(count_of(&values), 4);
    assert_eq!(count_of(&[None, Some(None), Some(Some(()))]), 3);
    assert_eq!(count_of(&[("ab", ""), ("a", "b")]), 2);
}
