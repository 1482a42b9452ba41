//! When a tree is quiet, and that leaving its ticks out then changes nothing.

use bt_core::{Crowd, Quiet, Runner};

use crate::run::*;

/// For how long a tree is quiet after a tick of one second.
macro_rules! quiet {
    ($($node:tt)*) => { run!($($node)*).answers("R").tree.quiet_for() };
}

#[test]
fn a_tree_is_quiet_until_its_first_deadline() {
    assert_eq!(quiet!(wait(5)), 4.0);
    assert_eq!(quiet!(wait(5000)), 4999.0);
    assert_eq!(quiet!(idle), f64::INFINITY);
    assert_eq!(quiet!(latent(|_| ())), f64::INFINITY);
    assert_eq!(quiet!(timeout(3) { idle }), 2.0);
    assert_eq!(quiet!(service((), every = 2) { wait(5) }), 2.0);
    assert_eq!(
        quiet!(parallel { true, wait(5), race { idle, wait(3) } }),
        2.0
    );
    assert_eq!(
        quiet!(|cx| @for _ in 0..2 { when(cx.yaw == 0.0) { cooldown { wait(5) } } }),
        4.0
    );
    assert_eq!(
        quiet!(reactive_selector { bb_flag, invert { invert { bb_has } }, event_received, wait(5) }),
        4.0
    );
    assert_eq!(
        quiet!(reactive_sequence { once { true }, throttle(3) { true }, wait(5) }),
        3.0
    );
    assert_eq!(
        quiet!(|cx| reactive_selector { cooldown(2) { cx.check('a') }, wait(5) }),
        2.0
    );
}

#[test]
fn a_games_kind_is_quiet_by_the_keys_that_a_file_gives_it() {
    include_tree! {
        "trees/Doze.tbt",
        #[derive(Clone)]
        struct Dozer { patience: f32 = 4.0, limit: f32 = 2.0, noise: f32 }

        fn tick(&mut self, cx: &mut Game, dt: f32);

        #[node("game.doze")]
        fn doze(seconds: f32, limit: f32) {
            reactive_selector { bb_compare("noise", ">", limit), timeout(seconds) { wait(9) } }
        }
    }
    let mut run = Trial::new(Dozer::new());
    assert_eq!(run.answers("R").tree.quiet_for(), 3.0);
    run.tree.noise = 3.0;
    assert_eq!(run.tree.quiet_for(), 0.0);
}

#[test]
fn a_tree_is_not_quiet_if_a_tick_would_run_rust_or_change_something() {
    assert_eq!(quiet!(Running), 0.0);
    assert_eq!(quiet!(task(Job('a'))), 0.0);
    assert_eq!(quiet!(repeat { true }), 0.0);
    assert_eq!(quiet!(nav_position([9, 0, 0])), 0.0);
    assert_eq!(quiet!(decorate(Wrap('a')) { wait(5) }), 0.0);
    assert_eq!(quiet!(reactive_selector { false, wait(5) }), 0.0);
    assert_eq!(
        quiet!(reactive_sequence { bb_number(add = true), wait(5) }),
        0.0
    );
    assert_eq!(quiet!(|cx| timeout(cx.yaw + 9.0) { wait(5) }), 0.0);
    assert_eq!(quiet!(when(true, aborts = own_branch) { wait(5) }), 0.0);
    assert_eq!(
        quiet!(selector { when(false, aborts = lower_priority) { true }, wait(5) }),
        0.0
    );
    assert_eq!(quiet!(reactive_utility { 1 => wait(5) }), 0.0);
    assert_eq!(run!(wait(1)).answers("S").tree.quiet_for(), 0.0);
}

#[test]
fn whatever_changes_a_tree_ends_its_quiet() {
    let mut run = run!(|cx| reactive_selector { bb_flag, event_received, latent(|ticket| cx.begin('a', ticket)) });
    let ticket = run.answers("R").game.tickets[0];
    let changes: [Change<'_>; 3] = [
        &|tree| tree.set_key("alert", Value::Flag(true)).is_ok(),
        &|tree| tree.send_event("Hit"),
        &|tree| tree.complete(ticket, true),
    ];
    for change in changes {
        let mut tree = run.tree.clone();
        assert!(tree.quiet_for() > 0.0 && change(&mut tree));
        assert_eq!(tree.quiet_for(), 0.0);
    }
}

#[derive(Clone, Debug)]
struct Nap(f64);

impl Task<Game> for Nap {
    fn tick(&mut self, game: &mut Game, dt: f32) -> Status {
        self.0 -= f64::from(dt);
        if self.0 > 0.0 {
            return Running;
        }
        game.note("rested");
        Success
    }
}

impl Quiet for Nap {
    fn quiet_for(&self) -> f64 {
        self.0
    }

    fn sleep(&mut self, seconds: f64) {
        self.0 -= seconds;
    }
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Chore;

    fn tick(&mut self, game: &mut Game, dt: f32) {
        reactive_selector {
            sequence { event_received("Hit", 0.5), game.note("flinch") },
            cooldown_on(end, 3) { sequence { wait(0.5, up_to = 4), game.note("done") } },
            timeout(2.25) { latent(|ticket| game.begin('l', ticket), on_abort = game.note("cancel")) },
        }
    }
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Sleeper { alarm: bool, chore: Chore }

    fn tick(&mut self, game: &mut Game, dt: f32) {
        selector {
            when(self.alarm, aborts = both, watch = [self.alarm]) {
                race { nav_position([game.position[0] + 2.0, 0.0, 0.0]), wait(1.5) }
            },
            service(game.note("look"), every = 5) {
                round_robin {
                    slot(self.chore),
                    task(Chore::new()),
                    parallel { task(Nap(2.5)), sequence { wait(70), game.note("late") } },
                    reactive_sequence { throttle(2) { game.note("glance") }, invert { bb_flag }, wait(6) },
                }
            },
        }
    }
}

/// What a game does to its agent before a frame, and how long that frame is.
fn meddle<'a>(
    dice: &mut fastrand::Rng,
    game: &mut Game,
    tree: impl FnOnce() -> &'a mut Sleeper,
    is_exact: bool,
) -> f32 {
    match dice.u8(..100) {
        0 => tree().alarm = dice.u8(..3) == 0,
        1 => _ = tree().send_event("Hit"),
        2 => tree().alert = Value::Flag(dice.bool()),
        3 if !game.tickets.is_empty() => {
            _ = tree().complete(*game.tickets.last().unwrap(), dice.bool());
        }
        _ => {}
    }
    let dt = if is_exact {
        f32::from(dice.u8(..20)) / 64.0
    } else {
        dice.f32() * 0.3
    };
    game.walk(dt);
    dt
}

#[test]
fn a_crowd_and_a_sleeping_runner_do_what_plain_ticks_do() {
    for seed in 0..8 {
        let is_exact = seed % 2 == 0;
        let mut dice = [(); 3].map(|()| fastrand::Rng::with_seed(seed));
        let mut games = [(); 3].map(|()| Game {
            seed,
            ..Game::default()
        });
        let (mut plain, mut runner, mut crowd) =
            (Sleeper::new(), Runner::new(Sleeper::new()), Crowd::new());
        let (id, mut ticks) = (crowd.insert(Sleeper::new()), [0; 2]);
        for frame in 0..10_000 {
            let [a, b, c] = &mut games;
            let dt = meddle(&mut dice[0], a, || &mut plain, is_exact);
            plain.tick(a, dt);
            let dt = meddle(&mut dice[1], b, || runner.tree_mut(), is_exact);
            ticks[0] += runner
                .tick_unless_quiet(dt, |tree, dt| tree.tick(b, dt))
                .map_or(0, |_| 1);
            let dt = meddle(&mut dice[2], c, || crowd.get_mut(id).unwrap(), is_exact);
            crowd.tick(dt, |_, tree, dt| {
                ticks[1] += 1;
                tree.tick(c, dt)
            });
            let [a, b, c] = games.each_mut().map(Game::take_log);
            assert_eq!((&b, &c), (&a, &a), "seed {seed}, frame {frame}");
        }
        assert!(
            ticks.iter().all(|ticks| (500..5500).contains(ticks)),
            "{ticks:?}"
        );
        let explained = crowd.get(id).unwrap().explain().to_string();
        assert!(
            !is_exact || explained == plain.explain().to_string(),
            "{explained}"
        );
    }
}

type Change<'a> = &'a dyn Fn(&mut dyn Tree) -> bool;
