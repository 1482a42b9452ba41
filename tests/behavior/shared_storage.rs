//! Branches that cannot run together share storage. But a reactive node starts an earlier branch
//! while a later one still runs, and the later one must come to no harm if the earlier one fails.

use crate::run::*;

#[test]
fn timeouts() {
    let mut run = run!(reactive_selector {
        timeout(2.0) { task(Job('a')) },
        timeout(3.0) { task(Job('b')) },
    });
    run.given("a=F").answers("RRR");
    run.expect(Failure, "+a a -a !b").answers("RR");
    run.given("a=R").expect(Running, "+a a !b");
    run.expect(Running, "a").expect(Running, "!a +b b");
    run.given("a=F").answers("RRF");
}

#[test]
fn a_timeout_that_expires_on_start_does_not_abort_its_rival() {
    let mut run = run!(reactive_selector {
        timeout(0.5) { task(Job('a')) },
        timeout(2.0) { task(Job('b')) },
    });
    run.expect(Running, "+b b").expect(Running, "b");
    run.expect(Failure, "!b");
}

#[test]
fn a_service_and_a_timeout() {
    let mut run = run!(|cx| reactive_selector {
        service(cx.note("s"), every = 9.0) { cx.act('a') },
        timeout(2.0) { cx.act('b') },
    });
    run.given("a=F").answers("RRFR");
    run.given("a=R").expect(Running, "s a").expect(Running, "a");
}

#[test]
fn repeats() {
    let mut run = run!(reactive_selector {
        repeat(2) { task(Job('a')) },
        repeat(4) { task(Job('b')) },
    });
    run.given("a=F b=S").answers("RRRS").answers("RR");
    run.given("b=R").answers("R");
    run.given("a=S").expect(Running, "+a a -a !b").answers("S");
    run.given("a=F b=S").answers("RRRS");
}

#[test]
fn waits_under_a_reactive_sequence() {
    behavior_tree! {
        #[derive(Clone)]
        #[tree(allow(starved_siblings))]
        struct Waiter;

        fn tick(&mut self, cx: &mut Game, dt: f32) { reactive_sequence { wait(cx.yaw), wait(3.0) } }
    }
    let mut run = Trial::new(Waiter::new());
    run.answers("RRS").answers("RR").game.yaw = 2.0;
    run.answers("R").game.yaw = 0.0;
    run.answers("RRS");
}

#[test]
fn local_subtrees_with_arguments() {
    behavior_tree! {
        #[derive(Clone)]
        struct Caller { first: char = 'a', second: char = 'b' }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            reactive_selector { work(self.first), work(self.second) }
        }

        fn work(name: char) {
            sequence {
                cx.act(name),
                latent(|_| cx.note(format!("+{name}")), on_abort = cx.note(format!("!{name}"))),
            }
        }
    }
    let mut run = Trial::new(Caller::new());
    run.given("a=F").expect(Running, "a b").tree.second = 'z';
    run.expect(Running, "a b");
    run.given("b=S").expect(Running, "a b +b");
    // Each abort must see its own argument.
    run.given("a=S").expect(Running, "a +a !b").abort("!a");
}

#[test]
fn selectors_with_an_order() {
    let mut run = run!(|cx| reactive_selector {
        random_selector { cx.act('a'), cx.act('a'), cx.act('a') },
        utility_selector { 1.0 => cx.act('x'), 3.0 => cx.act('y'), 2.0 => cx.act('z') },
    });
    run.given("a=F").expect(Running, "a a a y");
    run.given("y=F").expect(Running, "a a a y z");
    run.given("z=F").expect(Running, "a a a z x");
    run.given("a=R").expect(Running, "a");
    run.given("a=F").expect(Running, "a a a y z x");
}

#[test]
fn watched_conditions() {
    behavior_tree! {
        #[derive(Clone)]
        struct Watcher { first: u32 = 1, second: u32 = 2 }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            reactive_selector {
                when(cx.check('c'), aborts = own_branch, watch = [self.first]) { task(Job('a')) },
                when(cx.check('d'), aborts = own_branch, watch = [self.second]) { task(Job('b')) },
            }
        }
    }
    let mut run = Trial::new(Watcher::new());
    run.given("d=S").expect(Running, "c d +b b");
    run.expect(Running, "c b").tree.second = 1;
    run.expect(Running, "c d b").tree.second = 2;
    run.given("c=S").expect(Running, "c +a a !b");
    run.expect(Running, "a");
}

#[test]
fn guards_of_two_selectors() {
    let mut run = run!(|cx| reactive_selector {
        selector { when(cx.check('c'), aborts = lower_priority) { false }, cx.act('a') },
        selector { when(cx.check('d'), aborts = lower_priority) { false }, task(Job('b')) },
    });
    run.given("a=F d=S").expect(Running, "c a d +b b");
    run.expect(Running, "c a d b");
    run.given("c=S d=F").expect(Running, "c a d b");
    run.given("d=S").expect(Running, "c a d !b +b b");
}

#[test]
fn parallels() {
    let mut run = run!(reactive_selector {
        parallel { task(Job('a')), timeout(9.0) { task(Job('b')) } },
        parallel { task(Job('x')), timeout(3.0) { task(Job('y')) } },
    });
    run.given("a=F x=S").answers("R");
    run.expect(Running, "+a a -a +b b !b y").answers("RF");
    run.answers("R").given("a=R");
    run.expect(Running, "+a a +b b !y");
    run.expect(Running, "a b").abort("!a !b");
}

#[test]
fn races() {
    let mut run = run!(reactive_selector {
        race { task(Job('a')), task(Job('b')) },
        race { task(Job('x')), task(Job('y')), task(Job('z')) },
    });
    run.given("b=F").answers("R");
    run.expect(Running, "+a a +b b -b !a x y z");
    run.given("b=R").expect(Running, "+a a +b b !x !y !z");
    run.expect(Running, "a b").abort("!a !b");
}

#[test]
fn decorators() {
    let mut run = run!(reactive_selector {
        decorate(Wrap('d')) { task(Job('a')) },
        decorate(Wrap('e')) { task(Job('b')) },
    });
    run.given("d=F").expect(Running, "+d d -d +e e +b b");
    run.expect(Running, "+d d -d e b");
    run.given("d=_ D=F");
    run.expect(Running, "+d d +a a !a -d e b");
    run.given("D=_").expect(Running, "+d d +a a !b !e");
    run.expect(Running, "d a").abort("!a !d");
}

#[test]
fn a_leaf_preempts_a_fork_and_a_fork_a_leaf() {
    let mut run = run!(reactive_selector {
        task(Job('a')),
        race { task(Job('x')), task(Job('y')) },
        task(Job('b')),
    });
    run.given("a=F y=F").answers("R").given("y=R");
    run.expect(Running, "+a a -a +x x +y y !b");
    run.given("a=R").expect(Running, "+a a !x !y");
}

#[test]
fn three_branches_deep() {
    let mut run = run!(|cx| reactive_selector {
        timeout(9.0) {
            reactive_selector { timeout(9.0) { cx.act('a') }, timeout(1.0) { cx.act('b') } }
        },
        timeout(4.0) { timeout(3.0) { task(Job('c')) } },
    });
    run.given("a=F b=F").answers("RRRF").answers("RR");
    run.given("b=R").expect(Running, "a b !c");
    run.expect(Running, "a +c c").given("b=F").answers("RRF");
}
