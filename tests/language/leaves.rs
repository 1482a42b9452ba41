//! Any Rust expression is a leaf.

use std::cell::RefCell;
use std::fmt::Write;

use bt_core::prelude::*;

use crate::support::{Chore, Diary, answers};

/// The answer of a tree of one leaf.
macro_rules! answer {
    ($($leaf:tt)*) => {{
        behavior_tree! {
            struct Leaf;
            fn tick(&mut self, cx: &mut (), dt: f32) { $($leaf)* }
        }
        answers(&mut Leaf::new(), &mut (), 1)
    }};
}

#[test]
fn a_value_converts_to_a_status() {
    assert_eq!(answer!(true), "S");
    assert_eq!(answer!(false), "F");
    assert_eq!(answer!(()), "S");
    assert_eq!(answer!({}), "S");
    assert_eq!(answer!(Status::Running), "R");
    assert_eq!(answer!(Some(false)), "F");
    assert_eq!(answer!(None::<()>), "F");
    assert_eq!(answer!("true".parse::<bool>()), "S");
    assert_eq!(answer!("maybe".parse::<bool>()), "F");
    assert_eq!(answer!(Ok::<_, ()>(Some(Status::Running))), "R");
}

#[test]
fn a_game_may_convert_its_own_types() {
    struct Busy;
    impl bt_core::IntoStatus for Busy {
        fn into_status(self) -> Status {
            Status::Running
        }
    }
    assert_eq!(answer!(Some(Busy)), "R");
}

#[test]
fn a_question_mark_fails_only_its_leaf() {
    behavior_tree! {
        struct Reader;
        fn tick(&mut self, words: &mut Vec<&str>, dt: f32) {
            selector { words.pop()?.parse::<u8>()? > 1, Status::Running }
        }
    }
    assert_eq!(
        answers(&mut Reader::new(), &mut vec!["x", "1", "2"], 1),
        "S"
    );
    assert_eq!(answers(&mut Reader::new(), &mut vec!["x"], 1), "R");
    assert_eq!(answers(&mut Reader::new(), &mut vec![], 1), "R");
}

#[test]
fn each_return_converts_on_its_own_and_leaves_only_its_leaf() {
    behavior_tree! {
        struct Early;
        fn tick(&mut self, step: &mut u8, dt: f32) {
            invert {{
                *step += 1;
                match *step {
                    1 => return,
                    2 => return false,
                    3 => return Status::Running,
                    _ => {}
                }
                let Some(left) = 4_u8.checked_sub(*step) else { return None::<()> };
                left == 0
            }}
        }
    }
    assert_eq!(answers(&mut Early::new(), &mut 0, 5), "FSRFS");
}

#[test]
fn a_leaf_may_end_in_return() {
    assert_eq!(answer!(invert { return false }), "S");
    assert_eq!(answer!(invert { { return false; } }), "S");
}

#[test]
fn closures_and_functions_in_a_leaf_keep_their_own_escapes() {
    let answer = answer!({
        fn half(text: &str) -> Option<u8> {
            Some(text.parse::<u8>().ok()? / 2)
        }
        let double = |text: &str| Some(text.parse::<u8>().ok()? * 2);
        half("x").is_none() && double("x").is_none()
    });
    assert_eq!(answer, "S");
}

#[test]
fn escapes_work_in_and_from_macros() {
    macro_rules! require {
        ($condition:expr) => {
            if !$condition {
                return Status::Failure;
            }
        };
    }
    behavior_tree! {
        struct Writer { text: String }
        fn tick(&mut self, numbers: &mut Vec<u8>, dt: f32) {
            invert {
                sequence {
                    write!(self.text, "{:?}", numbers.pop()?),
                    { require!(numbers.len() > 1); },
                    vec![numbers.first()?; 2].len() == 2,
                    matches!(numbers.get(2)?, 1 | 3 if self.text.len() == 1),
                }
            }
        }
    }
    assert_eq!(
        answers(&mut Writer::new(), &mut vec![1, 2, 3, 4], 5),
        "FSSSS"
    );
}

#[test]
#[should_panic(expected = "not yet implemented: flee")]
fn todo_is_a_leaf() {
    behavior_tree! {
        struct Draft;
        fn tick(&mut self, cx: &mut (), dt: f32) {
            selector { sequence { false, todo!(), unreachable!() }, todo!("flee"), { unimplemented!() } }
        }
    }
    Draft::new().tick(&mut (), 0.0);
}

#[test]
fn a_leaf_may_borrow_all_of_self() {
    behavior_tree! {
        struct Hoarder { coins: u32 }
        fn tick(&mut self, diary: &mut Diary, dt: f32) {
            reactive_sequence {
                self.earn(diary) < 3,
                timeout(self.patience()) { task(Chore::new("count", self.earn(diary) + 5)) },
            }
        }
    }
    impl Hoarder {
        fn earn(&mut self, diary: &mut Diary) -> u32 {
            self.coins += 1;
            diary.note("earn", self.coins)
        }

        fn patience(&mut self) -> f32 {
            self.coins = self.coins.min(9);
            5.0
        }
    }
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Hoarder::new(), &mut diary, 2), "RF");
    assert_eq!(
        diary.take(),
        "earn, earn, start count, count, earn, abort count"
    );
}

#[test]
fn a_guard_is_dropped_when_its_expression_ends() {
    behavior_tree! {
        struct Locker { own: RefCell<Vec<f32>> = RefCell::new(vec![1.0]) }
        fn tick(&mut self, shared: &mut &RefCell<Vec<f32>>, dt: f32) {
            sequence {
                shared.borrow().is_empty(),
                shared.borrow_mut().push(self.own.borrow()[0]),
                when(!shared.borrow_mut().is_empty(), aborts = own_branch) {
                    timeout(shared.borrow_mut()[0] + 5.0) { twice(shared.borrow_mut()[0], shared.borrow_mut()[0]) }
                },
                utility_selector {
                    shared.borrow_mut()[0] => self.own.borrow_mut().pop().is_some(),
                    shared.borrow_mut()[0] => false,
                },
                bb_number("sum", shared.borrow_mut().iter().sum(), shared.borrow_mut().is_empty()),
            }
        }
        fn twice(first: f32, second: f32) {
            service(shared.borrow_mut().push(first + second), shared.borrow_mut()[0]) {
                wait(shared.borrow_mut()[1] + self.own.borrow_mut()[0] - 1.0)
            }
        }
    }
    let (mut locker, shared) = (Locker::new(), RefCell::default());
    assert_eq!(answers(&mut locker, &mut &shared, 2), "RS");
    assert_eq!(locker.sum, Value::Number(5.0));
}

#[test]
fn every_form_of_expression_is_a_leaf() {
    behavior_tree! {
        struct Forms { count: u32 }
        fn tick(&mut self, list: &mut Vec<u32>, dt: f32) {
            sequence {
                for item in &*list { if *item == 0 { continue; } self.count += item },
                while self.count < 10 { self.count *= 2 },
                if let [first, ..] = list[..] { first == 1 } else { false },
                match list.len() { 0 => Status::Failure, _ => Status::Success },
                loop { self.count += 1; if self.count > 13 { break true } },
                'search: { for item in &*list { if *item == 2 { break 'search true } } false },
                list.iter().copied().collect::<std::collections::HashSet<u32, std::hash::RandomState>>().len() == 3,
                list.iter().fold(0, |sum, item| sum * 2 + item) < self.count,
                <[u32]>::contains(list, &0),
                !list.is_empty(),
                (self.count, list[0]) = (list[0], self.count),
            }
        }
    }
    let (mut forms, mut list) = (Forms::new(), vec![1, 0, 2]);
    assert_eq!(answers(&mut forms, &mut list, 1), "S");
    assert_eq!((forms.count, list[0]), (1, 14));
}

#[test]
fn a_running_leaf_is_evaluated_again_on_each_tick() {
    behavior_tree! {
        struct Poller;
        fn tick(&mut self, diary: &mut Diary, dt: f32) {
            sequence { diary.say("once"), diary.note("poll", Status::Running) }
        }
    }
    let mut diary = Diary::default();
    answers(&mut Poller::new(), &mut diary, 2);
    assert_eq!(diary.take(), "once, poll, poll");
}
