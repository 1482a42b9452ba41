//! A tree with every kind, and a game that leads it everywhere.
//!
//! The fixtures are saves of this tree in this game, so neither may change.

use bt_core::host::{Noise, Random};
use bt_core::{Runner, Ticket, Trace};

use crate::formats::*;

/// A task that JSON saves as `null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unit;

impl Task<Game> for Unit {
    fn tick(&mut self, game: &mut Game, _: f32) -> Status {
        game.act('u')
    }
}

impl Game {
    fn do_something(&mut self) -> Status {
        self.act('m')
    }
}

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Nested { runs: u32 }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        cooldown(0.7) { sequence { self.runs = self.runs.wrapping_add(1), wait(0.5) } }
    }
}

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Everything {
        signal: Option<u8>,
        level: f32,
        nested: Nested,
    }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        parallel {
            once { wait(1.0) },
            until_success { fail { observe(if cx.check('c') { 'a' } else { 'b' }) } },
            until_fail { succeed { choose() } },
            repeat { succeed { work() } },
            retry(0) { fail { roam() } },
            repeat { succeed { remember() } },
        }
    }

    fn observe(name: char) {
        selector {
            guarded(self.level),
            when(cx.check('d'), aborts = lower_priority) { cx.act(name) },
            when(cx.check('e'), aborts = own_branch, watch = [self.level], restart = true) {
                latent(|ticket| cx.begin(name, ticket), on_abort = cx.note(name))
            },
            when(cx.check('f')) { wait(0.5, up_to = 2.0) },
        }
    }

    fn guarded(level: f32) {
        when(cx.check('g') && level < 0.8, aborts = both, watch = [self.signal]) { task(Unit) }
    }

    fn choose() {
        random_selector {
            invert { call },
            weighted_selector { 1.0 => task(Job('h')), 3.0 => cx.act('i'), 0.5 => chance },
            utility_selector { self.level => repeat(2) { cx.act('j') }, 0.5 => retry { cx.act('k') } },
        }
    }

    fn work() {
        reactive_selector {
            sequence { event_received(within_seconds = 2.0), event_send, task(Nested::new()) },
            timeout(1.5) {
                service(cx.note("service"), deviation = 0.2) {
                    race {
                        decorate(Wrap('w')) { slot(self.nested) },
                        parallel(false) { task(Job('n')), task(Job('o')) },
                    }
                }
            },
        }
    }

    fn roam() {
        reactive_selector {
            sequence { hear, nav_face("noise", 90.0), nav_target("noise", follow = false) },
            cooldown(3.0) {
                random_selector { nav_wander(2.0), nav_patrol, nav_object, nav_position },
            },
            nav_stop,
        }
    }

    fn remember() {
        sequence {
            reactive_sequence { invert { event_received("Stop", 0.5, false) }, subtree("trees/Lookout.tbt") },
            succeed { selector { see, near(distance = 9.0) } },
            bb_here,
            selector { sequence { bb_has, within, bb_clear }, bb_set },
            bb_flag,
            bb_compare("rounds"),
            log,
        }
    }
}

/// The tree in its runner, and its game.
#[derive(Clone)]
pub struct Story {
    pub runner: Runner<Everything>,
    pub game: Game,
    frame: u64,
}

/// All that the game must save to go on.
pub type Save = (Runner<Everything>, Vec<Ticket>);

impl Story {
    pub fn new(seed: u64) -> Self {
        let mut game = Game {
            seed,
            waypoints: vec![[2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [-2.0, 0.0, 0.0]],
            ..Game::default()
        };
        game.add(1, "Player", [1.0, 0.0, 3.0]);
        let runner = Runner::default().with_interval(0.2).with_phase(0.3);
        Self {
            runner,
            game,
            frame: 0,
        }
    }

    pub fn save(&self) -> Save {
        (self.runner.clone(), self.game.tickets.clone())
    }

    /// The same game with a loaded save in it.
    pub fn with(&self, (runner, tickets): Save) -> Self {
        let game = Game {
            tickets,
            ..self.game.clone()
        };
        Self {
            runner,
            game,
            frame: self.frame,
        }
    }

    /// Plays some frames, and tells all that the tree did.
    pub fn play(&mut self, frames: usize) -> Vec<String> {
        for _ in 0..frames {
            let dt = 0.1 + 0.2 * self.game.random();
            let (game, mut events) = (&mut self.game, Vec::new());
            let status = self.runner.tick_with(dt, |tree, dt| {
                tree.tick_traced(game, dt, |node, event| events.push((node.id(), event)))
            });
            game.note(format!("{events:?} {status:?} {:?}", game.destination));
            game.walk(dt);
            // After the tick, so that saves hold events and results that the tree has yet to see.
            self.stir();
        }
        std::mem::take(&mut self.game.log)
    }

    fn stir(&mut self) {
        let (game, tree) = (&mut self.game, self.runner.tree_mut());
        self.frame += 1;
        for name in "abcdefghijkmnou".chars() {
            let answer = match game.random() {
                ..0.1 => Success,
                ..0.2 => Failure,
                ..0.3 => Running,
                _ => continue,
            };
            game.answers.insert(name, answer);
        }
        let draw = game.random();
        match game.random() {
            ..0.1 => tree.level = draw,
            ..0.3 => tree.signal = tree.signal.xor(Some(1)),
            ..0.35 => _ = tree.send_event("Hit"),
            ..0.38 => _ = tree.send_event("Stop"),
            ..0.42 => game
                .noises
                .push(Noise::new(self.frame, [draw, 0.0, -2.0], 9.0, 0.0)),
            ..0.6 if !game.tickets.is_empty() => {
                let accepted = tree.complete(*game.tickets.last().unwrap(), draw < 0.5);
                game.note(accepted.to_string());
            }
            _ => {}
        }
    }
}
