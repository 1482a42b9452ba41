//! The same frames give the same save, and a ticket is still refused where it must be.

use bt_core::host::Body;
use bt_core::{ObjectId, Runner, Ticket};
use serde::de::DeserializeOwned;

use crate::everything::Story;
use crate::formats::*;

#[derive(Default)]
struct Desk {
    agent: u64,
    tickets: Vec<Ticket>,
}

impl Body for Desk {
    fn id(&self) -> ObjectId {
        ObjectId(self.agent)
    }

    fn position(&self) -> [f32; 3] {
        [0.0; 3]
    }
}

macro_rules! caster {
    ($name:ident $fields:tt |$this:ident, $desk:ident| $($node:tt)*) => {
        behavior_tree! {
            #[derive(Clone, Serialize, Deserialize)]
            struct $name $fields
            fn tick(&mut $this, $desk: &mut Desk, dt: f32) { $($node)* }
        }
    };
}

caster!(
    Caster {} | self,
    desk | latent(|ticket| desk.tickets.push(ticket))
);
caster!(InTask {} | self, desk | task(Caster::new()));
caster!(InSlot { caster: Caster } | self, desk | slot(self.caster));
caster!(Deeper { inner: InTask } | self, desk | slot(self.inner));
caster!(InTwo { caster: Caster } |self, desk| parallel { slot(self.caster), task(Caster::new()), task(InSlot::new()) });

fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    through_json(value)
}

/// Ticks, and returns the newest ticket.
fn issue<T: Task<Desk> + Tree>(runner: &mut Runner<T>, desk: &mut Desk) -> Ticket {
    desk.tickets.clear();
    runner.tick(desk, 1.0);
    desk.tickets[0]
}

/// Whether a ticket is accepted, which must be the same once the agent and the ticket are saved.
#[track_caller]
fn accepts<T: Clone + Tree + Serialize + DeserializeOwned>(
    runner: &Runner<T>,
    ticket: Ticket,
) -> bool {
    let is_accepted = runner.tree().clone().complete(ticket, true);
    let (mut loaded, saved) = round_trip(&(runner.tree().clone(), ticket));
    assert_eq!(loaded.complete(saved, true), is_accepted, "after a load");
    is_accepted
}

fn keeps_every_refusal<T>(new: &T)
where
    T: Task<Desk> + Tree + Clone + Default + Serialize + DeserializeOwned,
{
    let (mut runner, desk) = (Runner::new(new.clone()), &mut Desk::default());
    let first = issue(&mut runner, desk);
    assert!(accepts(&runner, first));

    let elsewhere = &mut Desk {
        agent: 1,
        ..Desk::default()
    };
    let foreign = issue(&mut Runner::new(new.clone()), elsewhere);
    assert!(!accepts(&runner, foreign), "another agent's");

    let older = serde_json::to_vec(&runner).unwrap();
    assert!(runner.tree_mut().complete(first, true));
    assert!(!accepts(&runner, first), "it has come back");

    runner.disable(desk);
    runner.enable();
    let second = issue(&mut runner, desk);
    runner.disable(desk);
    runner.enable();
    let third = issue(&mut runner, desk);
    assert!(!accepts(&runner, second), "its run was aborted");

    let mut stale = vec![first, second, third];
    for _ in 0..3 {
        runner = round_trip(&runner);
        runner.reset(desk, "").unwrap();
        let fresh = issue(&mut runner, desk);
        assert!(accepts(&runner, fresh));
        assert!(
            !stale.iter().any(|&ticket| accepts(&runner, ticket)),
            "from before a reset"
        );
        stale.push(fresh);
    }

    runner = serde_json::from_slice(&older).unwrap();
    assert!(
        accepts(&runner, first) && !accepts(&runner, second),
        "issued after the save"
    );
}

#[test]
fn in_a_tree() {
    keeps_every_refusal(&Caster::new());
}

#[test]
fn in_a_tree_that_is_a_task() {
    keeps_every_refusal(&InTask::new());
}

#[test]
fn in_a_tree_in_a_slot() {
    keeps_every_refusal(&InSlot::new());
}

#[test]
fn in_a_task_in_a_slot() {
    keeps_every_refusal(&Deeper::new());
}

#[test]
fn nested_trees_that_run_at_once_have_different_numbers() {
    let (mut tree, mut desk) = (InTwo::new(), Desk::default());
    tree.tick(&mut desk, 1.0);
    let (mut tree, tickets) = round_trip(&(tree, desk.tickets));
    for ticket in tickets {
        assert!(tree.complete(ticket, true) && !tree.complete(ticket, true));
    }
    assert_eq!(tree.tick(&mut Desk::default(), 1.0), Success);
}

#[test]
fn the_same_frames_give_the_same_bytes() {
    let (mut one, mut other) = (Story::new(1), Story::new(1));
    for _ in 0..200 {
        one.play(1);
        other.play(1);
        for format in [Format::Json, Format::Postcard] {
            assert_eq!(format.save(&one.save()), format.save(&other.save()));
        }
        // A rollback game runs some of its frames from a save.
        other = other.with(Format::Postcard.round_trip(&other.save()));
    }
    assert!(one.game.tickets.len() > 3);
}
