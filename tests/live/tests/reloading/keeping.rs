//! What goes on through a save of the file.

use bt_core::Ticket;
use bt_core::host::{Body, Destination, MoveToken, Navigate, Progress};
use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, file, reload, switch};
use bt_live_tests::{diary, include_copy, note};

#[test]
fn a_designer_tunes_a_running_wait() {
    include_copy!(
        "Tuned.tbt",
        struct Jogger {
            laps: f32,
        }
    );
    let (file, mut tree) = (Edited::new("Tuned.tbt"), Reloading::new(Jogger::new()));
    tree.tick(&mut (), 1.0);
    // The first save leaves compiled code, and the second an interpreted version.
    for (wait, status) in [("wait 9", Status::Running), ("wait 5", Status::Success)] {
        reload::<Reloading<Jogger>>(&file, &["bb.number laps 1 true", wait]);
        assert_eq!(tree.tick(&mut (), 1.0), status);
        assert_eq!(Value::from(tree.laps), Value::Number(1.0));
    }
    let answers = [4.0, 1.0].map(|dt| tree.tick(&mut (), dt));
    assert_eq!(answers, [Status::Running, Status::Success]);
}

/// Its moves never arrive.
#[derive(Default)]
struct Yard {
    moves: u32,
    tickets: Vec<Ticket>,
}

impl Body for Yard {
    fn id(&self) -> ObjectId {
        ObjectId(0)
    }

    fn position(&self) -> [f32; 3] {
        [0.0; 3]
    }
}

impl Navigate for Yard {
    fn set_destination(&mut self, _: Destination) -> MoveToken {
        note("go");
        self.moves += 1;
        self.latest_move()
    }

    fn latest_move(&self) -> MoveToken {
        MoveToken(self.moves)
    }

    fn progress(&mut self) -> Progress {
        Progress::Moving
    }

    fn stop(&mut self) {
        note("stop");
    }

    fn reachable_point(&mut self, _: [f32; 3], _: f32) -> Option<[f32; 3]> {
        None
    }
}

/// It has none of serde's traits, and cannot be cloned.
struct Hold(&'static str);

impl Task<Yard> for Hold {
    fn start(&mut self, _: &mut Yard) {
        note(format!("take {}", self.0));
    }

    fn tick(&mut self, _: &mut Yard, _: f32) -> Status {
        Status::Running
    }

    fn end(&mut self, _: &mut Yard, aborted: bool) {
        note(format!("drop {} {aborted}", self.0));
    }
}

/// The nodes of `Kept.tbt`.
const KEPT: &str = r#"parallel
 game.hold rope
 nav.position "9 0 9"
 game.cast
 repeat
  succeed
   cooldown 100
    game.shout
 when own_branch true
  bb.compare heat < 9
  game.hold shield"#;

#[test]
fn tasks_moves_tickets_and_memory_go_on_until_their_nodes_go() {
    include_copy! {
        "Kept.tbt",
        struct Porter { heat: f32 }

        fn tick(&mut self, yard: &mut Yard, dt: f32);

        #[node("game.hold")]
        fn hold(thing: &'static str) { task(Hold(thing)) }

        #[node("game.cast")]
        fn cast() { latent(|ticket| yard.tickets.push(ticket), on_abort = note("cancel")) }

        #[node("game.shout")]
        fn shout() { note("shout") }
    }
    let (edited, yard) = (Edited::new("Kept.tbt"), &mut Yard::default());
    let save = |outline: &str| switch::<Reloading<Porter>>(|| edited.write(&file(outline)));
    let tick = |porter: &mut Reloading<Porter>, yard: &mut Yard| {
        porter.tick(yard, 1.0);
        diary()
    };
    let [mut first, mut late] = [(); 2].map(|()| Reloading::new(Porter::new()));
    let late_yard = &mut Yard::default();
    assert_eq!(
        tick(&mut first, yard),
        ["take rope", "go", "shout", "take shield"]
    );
    tick(&mut late, late_yard);

    save(&KEPT.replace("parallel", "parallel\n game.hold lamp"));
    assert_eq!(tick(&mut first, yard), ["take lamp"]);

    // Only a guard that remembers the old value can see a change.
    save(&format!("{KEPT}\n idle"));
    first.heat = 1.0;
    assert_eq!(
        tick(&mut first, yard),
        ["drop lamp true", "drop shield true", "take shield"]
    );
    assert!(first.complete(yard.tickets[0], true));
    assert_eq!(tick(&mut first, yard), [""; 0]);

    save("parallel\n game.shout\n game.hold rope");
    assert_eq!(
        tick(&mut first, yard),
        ["stop", "drop shield true", "shout"]
    );
    assert_eq!(
        tick(&mut late, late_yard),
        ["stop", "cancel", "drop shield true", "shout"]
    );
    assert!(!late.complete(late_yard.tickets[0], true));
}
