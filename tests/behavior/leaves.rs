//! `wait`, `idle`, `log`, `call`, `chance`, tasks, slots and local subtrees.

use std::rc::Rc;
use std::sync::Mutex;

use crate::run::*;

#[test]
fn a_wait_counts_its_first_tick_and_ends_at_zero() {
    run!(wait).answers("S").dt(0.25).answers("RRRSRRRS");
    run!(wait(0.0)).dt(0.0).answers("S");
    run!(wait(3.0)).answers("RR").abort("").answers("RRS");
}

#[test]
fn a_wait_draws_its_time_on_start_only_if_up_to_is_greater() {
    let mut run = run!(wait(2.0, up_to = 6.0));
    run.game.draws = vec![0.0, 0.5, 0.75];
    run.answers("RS").answers("RRRS").answers("RRRRS");

    let mut run = run!(|cx| wait(2.0, up_to = cx.yaw));
    run.game.draws = vec![0.5];
    assert_eq!(run.answers("RS").game.draws, [0.5]);
}

#[test]
fn idle_runs_until_it_is_aborted() {
    run!(idle).answers("RRR").abort("").answers("RR");
    run!(timeout(2.0) { idle }).answers("RRFRRF");
}

#[test]
fn idle_takes_over_from_a_later_branch() {
    let mut run = run!(reactive_selector { sequence { task(Job('a')), idle }, task(Job('b')) });
    run.given("a=F").answers("R");
    run.given("a=S").expect(Running, "+a a -a !b");
    run.expect(Running, "");
}

#[test]
fn a_function_named_idle_is_a_leaf_in_braces() {
    fn idle() -> bool {
        false
    }
    run!({ idle() }).answers("F");
    run!(@idle).answers("R");
}

#[test]
fn a_negative_or_nan_dt_counts_as_zero() {
    let mut run = run!(timeout(2.0) { cooldown(2.0) { wait(2.0) } });
    run.answers("R").dt(-5.0).answers("R");
    run.dt(f32::NAN).answers("R").dt(1.0).answers("S");
    run.dt(-5.0).answers("F").dt(f32::NAN).answers("F");
    run.dt(1.0).answers("FR");
}

#[test]
fn log_writes_its_text_and_succeeds() {
    struct Recorder(Mutex<Vec<String>>);

    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            self.0.lock().unwrap().push(record.args().to_string());
        }

        fn flush(&self) {}
    }

    static RECORDER: Recorder = Recorder(Mutex::new(Vec::new()));
    log::set_logger(&RECORDER).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let mut run = run!(sequence { log, log("100% {sure}") });
    assert_eq!(run.tree.tick(&mut run.game, 1.0), Success);
    assert_eq!(*RECORDER.0.lock().unwrap(), ["Hello", "100% {sure}"]);
}

impl Game {
    fn do_something(&mut self) {
        self.note("done");
    }

    fn has_ammo(&mut self) -> bool {
        self.check('a')
    }

    fn reload(&mut self) -> Status {
        self.act('r')
    }
}

#[test]
fn call_converts_its_methods_result_as_a_leaf_does() {
    let mut run = run!(sequence { call, call("HasAmmo"), call("Reload") });
    run.expect(Failure, "done a");
    run.given("a=S").expect(Running, "done a r");
    run.given("r=S").expect(Success, "r");
}

#[test]
fn chance_succeeds_on_a_draw_below_its_probability() {
    let mut run = run!(chance);
    run.game.draws = vec![0.0, 0.499, 0.5, 0.999];
    run.answers("SSFF");
    let mut run = run!(sequence { chance(1.0), invert { chance(0.0) } });
    run.game.draws = vec![0.999, 0.0];
    run.answers("S");
}

#[test]
fn a_task_is_built_on_each_start_and_dropped_after_its_end() {
    #[derive(Clone)]
    struct Claim(#[expect(dead_code, reason = "it is there to be counted")] Rc<()>);

    impl Task<Game> for Claim {
        fn tick(&mut self, game: &mut Game, _: f32) -> Status {
            game.act('a')
        }
    }

    behavior_tree! {
        #[derive(Clone)]
        struct Claimer { door: Rc<()> }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence { task(Claim(self.door.clone())), wait(9.0) }
        }
    }
    let mut run = Trial::new(Claimer::new());
    assert_eq!(Rc::strong_count(&run.answers("RR").tree.door), 2);
    assert_eq!(Rc::strong_count(&run.abort("").tree.door), 1);
    run.answers("R").given("a=S").answers("R");
    assert_eq!(Rc::strong_count(&run.tree.door), 1);
}

#[test]
fn a_slot_starts_and_ends_the_task_in_its_field() {
    behavior_tree! {
        #[derive(Clone)]
        struct Holder { ability: Job = Job('a') }

        fn tick(&mut self, cx: &mut Game, dt: f32) { slot(self.ability) }
    }
    let mut run = Trial::new(Holder::new());
    run.expect(Running, "+a a").expect(Running, "a").abort("!a");
    run.tree.ability = Job('b');
    run.given("b=F").expect(Failure, "+b b -b").abort("");
}

#[test]
fn a_boxed_slot_is_filled_at_run_time() {
    behavior_tree! {
        struct Holder { #[arg] ability: Box<dyn Task<Game>> }

        fn tick(&mut self, cx: &mut Game, dt: f32) { slot(self.ability) }
    }
    let (mut holder, mut game) = (Holder::new(Box::new(Job('a'))), Game::default());
    assert_eq!(holder.tick(&mut game, 1.0), Running);
    holder.abort(&mut game);
    holder.ability = Box::new(Inner::new());
    assert_eq!(holder.tick(&mut game, 1.0), Running);
    holder.abort(&mut game);
    assert_eq!(game.take_log(), "+a a !a +i i !i");
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Inner;

    fn tick(&mut self, cx: &mut Game, dt: f32) { cooldown(9.0) { task(Job('i')) } }
}

#[test]
fn a_nested_tree_starts_afresh_as_a_task_and_remembers_in_a_slot() {
    behavior_tree! {
        #[derive(Clone)]
        struct Outer { inner: Inner }

        fn tick(&mut self, cx: &mut Game, dt: f32) { slot(self.inner) }
    }
    let mut run = run!(task(Inner::new()));
    run.answers("R").abort("!i").given("i=S").answers("SSS");
    let mut run = Trial::new(Outer::new());
    run.answers("R").abort("!i").given("i=S").answers("SFF");
}

#[test]
fn a_local_subtrees_arguments_are_evaluated_once_on_start() {
    behavior_tree! {
        #[derive(Clone)]
        struct Caller { name: Option<char> }

        fn tick(&mut self, cx: &mut Game, dt: f32) { twice(self.name?) }

        fn twice(name: char) { repeat(2) { cx.act(name) } }
    }
    let mut run = Trial::new(Caller::new());
    run.given("a=S b=S").expect(Failure, "");
    run.tree.name = Some('a');
    run.expect(Running, "a").tree.name = Some('b');
    run.expect(Success, "a").expect(Running, "b");
}
