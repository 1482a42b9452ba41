//! `latent` and its tickets.

use bt_core::{Runner, Ticket};
use serde::{Deserialize, Serialize};

use crate::run::*;

behavior_tree! {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Caster;

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        latent(|ticket| cx.begin('a', ticket), on_abort = |ticket| cx.cancel(ticket))
    }
}

impl Game {
    fn cancel(&mut self, ticket: Ticket) {
        let index = self.tickets.iter().position(|issued| *issued == ticket);
        self.note(format!("!{}", index.unwrap()));
    }
}

impl<T: Tree> Trial<T> {
    /// Hands back the ticket that was issued in that place, counted from 0.
    fn complete(&mut self, index: usize, success: bool) -> bool {
        self.tree.complete(self.game.tickets[index], success)
    }
}

fn save(tree: &Caster) -> String {
    serde_json::to_string(tree).unwrap()
}

fn load(save: &str) -> Caster {
    serde_json::from_str(save).unwrap()
}

#[test]
fn it_runs_until_its_ticket_comes_back_from_any_thread() {
    let mut run = Trial::new(Caster::new());
    run.expect(Running, "+a").expect(Running, "");
    let ticket = run.game.tickets[0];
    let ticket = std::thread::spawn(move || ticket).join().unwrap();
    assert!(run.tree.complete(ticket, true));
    run.expect(Success, "").expect(Running, "+a");
    assert!(run.complete(1, false));
    run.expect(Failure, "");
}

#[test]
fn a_ticket_counts_once() {
    let mut run = Trial::new(Caster::new());
    assert!(run.answers("R").complete(0, false));
    assert!(!run.complete(0, true));
    assert!(!run.answers("F").complete(0, true));
    assert!(!run.answers("R").complete(0, true));
    run.answers("R");
}

#[test]
fn a_stale_ticket_cannot_finish_a_newer_run() {
    let mut run = Trial::new(Caster::new());
    assert!(!run.answers("R").abort("!0").complete(0, true));
    assert!(!run.answers("R").complete(0, true));
    assert!(run.answers("R").complete(1, true));
}

#[test]
fn a_ticket_is_refused_once_its_run_is_dropped_without_an_on_abort() {
    let mut run = run!(|cx| sequence {
        succeed { timeout(1.0) { latent(|ticket| cx.begin('a', ticket)) } },
        cx.act('b'),
    });
    run.expect(Running, "+a").expect(Running, "b");
    assert!(!run.complete(0, true));
    assert!(!run.abort("").answers("R").abort("").complete(1, true));
}

#[test]
fn on_abort_runs_only_while_the_ticket_is_outstanding() {
    let mut run = Trial::new(Caster::new());
    run.abort("").answers("R").abort("!0").abort("");
    assert!(run.answers("R").complete(1, true));
    // The result goes with the run.
    run.abort("").expect(Running, "+a");
    assert!(run.complete(2, true));
    run.answers("S").abort("");
}

#[test]
fn another_agents_ticket_is_refused() {
    let (mut one, mut other) = (Trial::new(Caster::new()), Trial::new(Caster::new()));
    let ticket = other.answers("R").game.tickets[0];
    assert!(!one.answers("R").tree.complete(ticket, true));
    one.answers("R");
}

#[test]
fn concurrent_nodes_each_take_their_own_ticket() {
    let mut run = run!(|cx| parallel {
        latent(|ticket| cx.begin('a', ticket), on_abort = cx.note("!a")),
        latent(|ticket| cx.begin('b', ticket), on_abort = cx.note("!b")),
    });
    assert!(run.expect(Running, "+a +b").complete(1, false));
    assert!(!run.expect(Failure, "!a").complete(0, true));
}

#[test]
fn a_ticket_from_before_a_reset_is_refused() {
    let (mut runner, mut game) = (Runner::new(Caster::new()), Game::default());
    runner.tick(&mut game, 1.0);
    runner.reset(&mut game, "").unwrap();
    runner.tick(&mut game, 1.0);
    assert_eq!(game.take_log(), "+a !0 +a");
    assert!(!runner.tree_mut().complete(game.tickets[0], true));
    assert!(runner.tree_mut().complete(game.tickets[1], true));
}

#[test]
fn a_ticket_and_its_result_last_through_a_save() {
    let mut run = Trial::new(Caster::new());
    run.tree = load(&save(&run.answers("R").tree));
    let ticket = serde_json::to_string(&run.game.tickets[0]).unwrap();
    let ticket = serde_json::from_str(&ticket).unwrap();
    assert!(run.expect(Running, "").tree.complete(ticket, false));
    run.tree = load(&save(&run.tree));
    assert!(!run.complete(0, true));
    run.expect(Failure, "");
}

#[test]
fn tickets_issued_after_an_older_save_are_refused_once_it_is_loaded() {
    let mut run = Trial::new(Caster::new());
    let older = save(&run.answers("R").tree);
    run.abort("!0").answers("R").tree = load(&older);
    assert!(!run.complete(1, true));
    // The same steps again, which a counter in the tree would give the same ticket.
    assert!(!run.abort("!0").answers("R").complete(1, true));
    assert!(run.complete(2, true));
}

#[test]
fn a_ticket_reaches_a_tree_nested_with_task() {
    behavior_tree! {
        #[derive(Clone, Debug)]
        struct Middle;

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            decorate(Wrap('d')) { task(Caster::new()) }
        }
    }
    let mut run = run!(parallel { task(Job('j')), task(Middle::new()) });
    run.answers("R").abort("!j !0 !d").answers("R");
    assert!(!run.complete(0, true));
    assert!(run.complete(1, false) && !run.complete(1, false));
    run.answers("F");
}

#[test]
fn a_ticket_reaches_a_tree_in_a_slot() {
    behavior_tree! {
        #[derive(Clone)]
        struct Outer { casters: [Caster; 2] }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence { slot(self.casters[0]), slot(self.casters[1]) }
        }
    }
    let mut run = Trial::new(Outer::new());
    assert!(!run.answers("R").abort("!0").answers("R").complete(0, true));
    assert!(run.complete(1, true));
    assert!(run.expect(Running, "+a").complete(2, true));
    run.expect(Success, "");
}

#[test]
fn only_a_running_slots_place_is_evaluated_for_a_ticket() {
    behavior_tree! {
        #[derive(Clone)]
        struct Outer { spells: Vec<Caster>, chosen: usize }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence {
                latent(|ticket| cx.begin('l', ticket)),
                slot(self.spells[0]),
                slot(self.spells[self.chosen]),
            }
        }
    }
    let mut run = Trial::new(Outer::new());
    assert!(run.answers("R").complete(0, true) && !run.complete(0, true));
    (run.tree.spells, run.tree.chosen) = (vec![Caster::new(); 2], 1);
    assert!(run.answers("R").complete(1, true));
    assert!(run.answers("R").complete(2, true));
    run.answers("S");
}
