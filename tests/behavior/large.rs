//! Trees that are too large for one function, or for one enum of places.

use crate::run::*;

/// A [`Trial`] of one composite with 384 copies of some children between a first and a last.
macro_rules! wide {
    (|$cx:ident| $kind:ident { $first:tt $each:tt $last:tt }) => {
        wide!(@double [x x x x x x x] $cx $kind $first $each $last)
    };
    (@double [x $($more:tt)*] $cx:ident $kind:ident $first:tt [$($each:tt)*] $last:tt) => {
        wide!(@double [$($more)*] $cx $kind $first [$($each)* $($each)*] $last)
    };
    (@double [] $cx:ident $kind:ident [$($first:tt)*] [$($each:tt)*] [$($last:tt)*]) => {
        run!(|$cx| $kind { $($first)* $($each)* $($each)* $($each)* $($last)* })
    };
}

const COPIES: usize = 384;

#[test]
fn a_long_sequence_resumes_and_aborts_at_every_child() {
    let mut run = wide!(|cx| sequence { [] [task(Second(false)),] [] });
    run.expect(Running, "+");
    for id in 1..COPIES {
        assert_eq!(run.tree.active_path().last().unwrap().id(), id);
        let mut copy = Trial::new(run.tree.clone());
        copy.abort("!").expect(Running, "+");
        run.expect(Running, "+");
    }
    run.expect(Success, "");
}

/// Succeeds on its second tick.
#[derive(Clone, Debug)]
struct Second(bool);

impl Task<Game> for Second {
    fn start(&mut self, game: &mut Game) {
        game.note("+");
    }

    fn tick(&mut self, _: &mut Game, _: f32) -> Status {
        if std::mem::replace(&mut self.0, true) {
            Success
        } else {
            Running
        }
    }

    fn end(&mut self, game: &mut Game, aborted: bool) {
        if aborted {
            game.note("!");
        }
    }
}

#[test]
fn a_reactive_selector_preempts_from_another_function() {
    let mut run = wide!(|cx| reactive_selector {
        [timeout(9.0) { parallel { task(Job('a')) } },]
        [{ cx.seed += 1; false },]
        [timeout(3.0) { parallel { task(Job('z')) } }]
    });
    run.given("a=F").expect(Running, "+a a -a +z z");
    run.answers("RR").expect(Failure, "+a a -a !z");
    assert_eq!(run.game.seed, 4 * COPIES as u64);
    run.answers("R").given("a=R").expect(Running, "+a a !z");
    run.given("a=F").answers("R");
    run.given("a=S").expect(Success, "+a a -a !z");
}

#[test]
fn a_guard_takes_over_from_another_function() {
    let mut run = wide!(|cx| selector {
        [when(cx.check('c'), aborts = both) { task(Job('a')) },]
        [{ cx.seed += 1; false },]
        [when(cx.check('d'), aborts = lower_priority) { task(Job('b')) }, task(Job('z'))]
    });
    run.expect(Running, "c d +z z").expect(Running, "c d z");
    run.given("d=S").expect(Running, "c d !z +b b");
    run.given("c=S").expect(Running, "c !b +a a");
    assert_eq!(run.game.seed, COPIES as u64);
    run.given("c=F").expect(Running, "c !a d +b b");
    assert_eq!(run.game.seed, 2 * COPIES as u64);
}

#[test]
fn a_wide_parallel_ticks_every_function_before_it_decides() {
    let mut run = wide!(|cx| parallel { [task(Job('a')),] [cx.seed += 1,] [task(Job('z'))] });
    run.expect(Running, "+a a +z z");
    run.given("a=F").expect(Failure, "a -a z !z");
    assert_eq!(run.game.seed, COPIES as u64, "finished children rest");
    run.given("a=S")
        .given("z=S")
        .expect(Success, "+a a -a +z z -z");
}

#[test]
fn a_wide_race_is_decided_from_any_function() {
    let mut run =
        wide!(|cx| race { [task(Job('a')),] [{ cx.seed += 1; Running },] [task(Job('z'))] });
    run.expect(Running, "+a a +z z");
    run.given("z=F").expect(Failure, "a z -z !a");
    assert_eq!(run.game.seed, 2 * COPIES as u64);
    run.given("a=S").expect(Success, "+a a -a");
    assert_eq!(run.game.seed, 2 * COPIES as u64);
}
