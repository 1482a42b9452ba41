//! What becomes of keys, events and tickets.

use bt_core::KeyError;
use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, reload};
use bt_live_tests::{Npc, diary, include_copy, note};

#[test]
fn keys_are_kept_and_new_ones_work() {
    include_copy!(
        "Keys.tbt",
        struct Counter {
            count: f32,
            is_alert: bool,
        }
    );
    let (file, mut tree) = (Edited::new("Keys.tbt"), Reloading::new(Counter::new()));
    tree.tick(&mut (), 1.0);
    let nodes = [
        "bb.number count 10 true",
        "bb.set isAlert",
        "bb.number fresh 1 true",
    ];
    reload::<Reloading<Counter>>(&file, &nodes);
    tree.tick(&mut (), 1.0);
    assert_eq!(tree.keys(), ["count", "isAlert", "fresh"]);
    assert_eq!(
        (Value::from(tree.count), tree.is_alert),
        (Value::Number(11.0), true)
    );
    assert_eq!(tree.get_key("fresh"), Some(Value::Number(1.0)));
    tree.set_keys("fresh 5").unwrap();
    assert!(matches!(
        tree.set_key("count", Value::Empty),
        Err(KeyError::WrongType { .. })
    ));

    // The game's own keys stay within its reach, and a key that comes back has its value.
    reload::<Reloading<Counter>>(&file, &["wait"]);
    tree.tick(&mut (), 1.0);
    assert_eq!(tree.keys(), ["count"]);
    assert_eq!(tree.set_key("fresh", Value::Empty), Err(KeyError::Unknown));
    reload::<Reloading<Counter>>(&file, &["bb.compare fresh == 5"]);
    assert_eq!(tree.tick(&mut (), 1.0), Status::Success);
}

#[test]
fn a_held_event_goes_on_aging() {
    include_copy!("Events.tbt", struct Listener;);
    let (file, mut tree) = (Edited::new("Events.tbt"), Reloading::new(Listener::new()));
    tree.tick(&mut (), 100.0);
    assert!(tree.send_event("Hit") && !tree.send_event("Alarm"));
    reload::<Reloading<Listener>>(&file, &["event.received Hit 5 false"]);
    assert_eq!(tree.tick(&mut (), 1.0), Status::Success);
    let nodes = ["event.received Hit 3 false", "event.received Alarm"];
    reload::<Reloading<Listener>>(&file, &nodes);
    assert_eq!(tree.tick(&mut (), 1.0), Status::Failure);
    assert!(tree.send_event("Alarm"));
    assert_eq!(tree.tick(&mut (), 2.0), Status::Success);
    assert!(tree.send_event("Alarm"));
    assert_eq!(tree.tick(&mut (), 0.5), Status::Failure);
}

#[test]
fn a_ticket_of_the_old_version_is_canceled_and_refused() {
    include_copy! {
        "Tickets.tbt",
        struct Caster;

        fn tick(&mut self, npc: &mut Npc, dt: f32);

        #[node("game.cast")]
        fn cast() { latent(|ticket| npc.tickets.push(ticket), on_abort = note("cancel")) }
    }
    let (file, npc) = (Edited::new("Tickets.tbt"), &mut Npc::new(0));
    let mut tree = Reloading::new(Caster::new());
    tree.tick(npc, 1.0);
    reload::<Reloading<Caster>>(&file, &["game.cast"]);
    tree.tick(npc, 1.0);
    assert_eq!(diary(), ["cancel"]);
    assert!(!tree.complete(npc.tickets[0], false));
    assert!(tree.complete(npc.tickets[1], true));
    assert_eq!(tree.tick(npc, 1.0), Status::Success);
}
