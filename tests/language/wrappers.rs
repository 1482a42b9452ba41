//! Trees that a game's own macros write.

use bt_core::prelude::*;

use crate::support::{Chore, Diary, answers};

#[test]
fn fragments_serve_as_names_types_leaves_and_settings() {
    macro_rules! worker {
        ($(#[$meta:meta])* $vis:vis $name:ident, $context:ty, $float:ty, $start:expr, $seconds:expr,
         $key:literal, $task:expr, $ty:path, $check:block, $kind:ident) => {
            behavior_tree! {
                $(#[$meta])*
                $vis struct $name { count: $float = $start }
                fn tick(&mut self, cx: &mut $context, dt: $float) {
                    $kind {
                        $check,
                        rest($seconds),
                        bb_number($key, 2.0 * $start, add = true),
                        task($task),
                        task(<$ty>::new("sweep", 1)),
                    }
                }
                fn rest(seconds: $float) { wait(seconds) }
            }
        };
    }
    worker!(#[derive(Clone)] pub Digger, Diary, f32, 1.0 + 2.0, 2, "count", Chore::new("dig", 1), Chore, { true }, sequence);
    let mut digger = Digger::new().clone();
    assert_eq!(answers(&mut digger, &mut Diary::default(), 2), "RS");
    assert_eq!(digger.get_key("count"), Some(Value::Number(9.0)));
}

#[test]
fn a_fragment_keeps_its_precedence() {
    macro_rules! doubler {
        ($sum:expr, $negative:expr) => {
            behavior_tree! {
                struct Doubler { start: i32 = 2 * $sum }
                fn tick(&mut self, cx: &mut Diary, dt: f32) {
                    cx.say(format!("{} {} {}", self.start, 2 * $sum, $negative.abs()))
                }
            }
        };
    }
    doubler!(1 + 2, -i32::from(true));
    let mut diary = Diary::default();
    Doubler::new().tick(&mut diary, 0.0);
    assert_eq!(diary.take(), "6 6 1");
}

#[test]
fn nodes_passed_as_expressions_are_still_nodes() {
    macro_rules! in_order {
        ($name:ident: $($node:expr),*) => {
            behavior_tree! {
                struct $name;
                fn tick(&mut self, cx: &mut Diary, dt: f32) { sequence { $($node),* } }
            }
        };
    }
    in_order!(Script: wait(2.0), 1 + 1 == 2, event_send("done"));
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Script::new(), &mut diary, 2), "RS");
    assert_eq!(diary.take(), "done");
}

#[test]
fn the_caller_of_a_macro_may_name_the_parameters() {
    macro_rules! guarded {
        ($name:ident, |$this:ident, $cx:ident| $($node:tt)*) => {
            behavior_tree! {
                struct $name { chore: Chore = Chore::new("dig", 2), runs: u8 }
                fn tick(&mut $this, $cx: &mut Diary, dt: f32) {
                    reactive_sequence { !$cx.alarm, bb_set("awake"), $($node)* }
                }
            }
        };
    }
    guarded!(Miner, |self, diary| sequence {
        self.runs += 1,
        when(self.runs > 0, aborts = own_branch, watch = [self.runs]) { slot(self.chore) },
        diary.say("done"),
    });
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Miner::new(), &mut diary, 2), "RS");
    assert_eq!(diary.take(), "start dig, dig, dig, end dig, done");
}

#[test]
fn a_path_and_a_task_type_may_be_fragments() {
    macro_rules! load {
        ($path:expr, $task:ty) => {
            include_tree!($path);
            behavior_tree! {
                struct Outer;
                fn tick(&mut self, cx: &mut (), dt: f32) {
                    sequence { subtree($path), task::<$task>(<$task>::default()) }
                }
            }
        };
    }
    load!("trees/Count.tbt", Count);
    let mut outer = Outer::new();
    assert_eq!(answers(&mut outer, &mut (), 2), "SS");
    assert_eq!(outer.count, Value::Number(2.0));
}

#[test]
fn a_ticket_reaches_a_slot_that_is_a_fragment() {
    behavior_tree! {
        struct Asker;
        fn tick(&mut self, cx: &mut Option<bt_core::Ticket>, dt: f32) { latent(|ticket| *cx = Some(ticket)) }
    }
    macro_rules! holder {
        ($this:ident, $field:expr) => {
            behavior_tree! {
                struct Holder { asker: Asker }
                fn tick(&mut $this, cx: &mut Option<bt_core::Ticket>, dt: f32) { slot($field) }
            }
        };
    }
    holder!(self, self.asker);
    let (mut holder, mut ticket) = (Holder::new(), None);
    holder.tick(&mut ticket, 0.0);
    assert!(holder.complete(ticket.unwrap(), true));
    assert_eq!(holder.tick(&mut ticket, 0.0), Status::Success);
}

#[test]
fn each_node_knows_the_file_that_it_was_written_in() {
    crate::elsewhere::with_a_nap!(Napper, wait(2.0));
    let here = line!() - 1;
    let nodes = Napper::new().nodes();
    assert!(nodes[1].file().ends_with("elsewhere.rs"), "{nodes:?}");
    assert_eq!(nodes[1].line(), 7);
    assert_eq!((nodes[2].file(), nodes[2].line()), (file!(), here));
}
