//! The outcomes of random draws are choices.

use std::collections::BTreeSet;
use std::sync::Mutex;

use bt_core::prelude::*;
use bt_explore::Explorer;
use serde::Serialize;

use crate::{Dice, never_started, tree};

impl Dice {
    fn fails(&mut self, mark: u8) -> bool {
        self.log.push(mark);
        false
    }
}

/// The logs that a tree can write in one tick, each as often as it comes.
fn logs<T: Task<Dice> + Clone + Serialize + Send>(tree: T) -> Vec<Vec<u8>> {
    let logs = Mutex::new(Vec::new());
    Explorer::new(tree, (), |tree, (), _| {
        let mut dice = Dice::default();
        let _ = tree.tick(&mut dice, 0.25);
        logs.lock().unwrap().push(dice.log);
    })
    .run()
    .assert_ok();
    let mut logs = logs.into_inner().unwrap();
    logs.sort();
    logs
}

const ORDERS: [[u8; 3]; 6] = [
    [1, 2, 3],
    [1, 3, 2],
    [2, 1, 3],
    [2, 3, 1],
    [3, 1, 2],
    [3, 2, 1],
];

tree!(Shuffled, |dice: Dice| random_selector { dice.fails(1), dice.fails(2), dice.fails(3) });
tree!(Weighted, |dice: Dice| weighted_selector {
    1000.0 => dice.fails(1),
    0.0 => dice.fails(9),
    0.001 => dice.fails(2),
    1.0 => dice.fails(3),
});

#[test]
fn each_order_comes_once() {
    assert_eq!(logs(Shuffled::new()), ORDERS);
    assert_eq!(logs(Weighted::new()), ORDERS);
}

tree!(Gambler, |dice: Dice| selector {
    sequence { chance(0.0), dice.fails(0) },
    sequence { chance(0.000_001), dice.fails(1) },
    chance(1.0),
    dice.fails(2),
});

#[test]
fn a_chance_has_the_outcomes_that_can_happen() {
    assert_eq!(logs(Gambler::new()), [vec![], vec![1]]);
    let report = Explorer::new(Gambler::new(), (), |gambler, (), _| {
        _ = gambler.tick(&mut Dice::default(), 0.25);
    });
    assert_eq!(
        never_started(&report.run()),
        ["dice.fails(0)", "dice.fails(2)"]
    );
}

tree!(Idler, |dice: Dice| sequence { wait(0.6, up_to = 1.3), dice.fails(1) });
tree!(Watcher, |dice: Dice| service(dice.log.push(1), every = 1.0, deviation = 0.25) { idle() });

/// How many frames can pass from one mark to the next.
fn gaps<T: Task<Dice> + Clone + Serialize + Send>(tree: T) -> Vec<u32> {
    let gaps = Mutex::new(BTreeSet::new());
    Explorer::new(tree, None, |tree, since: &mut Option<u32>, _| {
        let mut dice = Dice::default();
        let _ = tree.tick(&mut dice, 0.25);
        *since = since.map(|frames| frames + 1);
        if !dice.log.is_empty() {
            gaps.lock().unwrap().extend(since.replace(0));
        }
    })
    .run()
    .assert_ok();
    Vec::from_iter(gaps.into_inner().unwrap())
}

#[test]
fn a_drawn_time_ends_on_each_tick_that_it_can() {
    assert_eq!(gaps(Idler::new()), [3, 4, 5, 6]);
    assert_eq!(gaps(Watcher::new()), [3, 4, 5]);
}
