//! Holds the lints that follow keys to what random trees really do, while the game changes any key
//! between ticks and its Rust changes any key within one.
//! `BT_SEED=100 cargo test -p bt-live --features mods --test lints` tries other trees.

use std::collections::HashSet;
use std::fmt::Write;

use bt_core::prelude::*;
use bt_core::{ObjectId, Trace, TraceEvent};
use bt_live::{Mod, Reloading};
use bt_world::{Agent, ObjectSpec, Scene, World};

/// A xorshift generator.
#[derive(Clone, Copy, Default)]
struct Dice(u64);

impl Dice {
    fn new(seed: u64) -> Self {
        let offset = std::env::var("BT_SEED").map_or(0, |text| text.parse::<u64>().unwrap());
        Self((seed + (offset << 32) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        usize::try_from(self.0 >> 40).unwrap() % bound
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Picks a value, often at the very edge of a test.
    fn value(&mut self) -> Value {
        match self.below(10) {
            0 | 1 => Value::Empty,
            2 | 3 => Value::Flag(self.below(2) == 0),
            4 => Value::Position([self.pick(&[0.5, 2.0, 9.0]), 0.0, 0.0]),
            // Some of these objects do not exist.
            5 => Value::Object(ObjectId(self.pick(&[0, 1, 2, 99]))),
            6 => Value::Number(self.pick(&[f32::NAN, f32::INFINITY, -0.0, 1.000_09, 0.999_91])),
            _ => Value::Number(self.pick(&[-1.0, 0.0, 0.000_05, 0.5, 1.0, 1.5, 2.0, 3.0])),
        }
    }
}

behavior_tree! {
    #[tree(mods)]
    struct Meddler {
        #[key]
        a: Value,
        #[key]
        b: Value,
        dice: Dice,
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) { idle }

    #[node("meddle")]
    fn meddle() { self.change_keys() }

    #[node("meddle.on.abort")]
    fn meddle_on_abort() { latent(|_| (), on_abort = |_| self.change_keys()) }
}

impl Meddler {
    fn change_keys(&mut self) {
        (self.a, self.b) = (self.dice.value(), self.dice.value());
    }
}

/// Writes a random file whose node `n` is on line `n`.
struct Drawing {
    dice: Dice,
    nodes: String,
    links: String,
    count: usize,
    is_in_a_state: bool,
}

impl Drawing {
    fn new(seed: u64) -> Self {
        Self {
            dice: Dice::new(seed),
            nodes: String::new(),
            links: String::new(),
            count: 0,
            is_in_a_state: false,
        }
    }

    fn text(&self) -> String {
        format!("{}{}node 0 root 0 0\n", self.nodes, self.links)
    }

    fn add(&mut self, parent: usize, node: &str) -> usize {
        self.count += 1;
        let (id, (kind, settings)) = (self.count, node.split_once(' ').unwrap_or((node, "")));
        writeln!(self.nodes, "node {id} {kind} {id} 0 {settings}").unwrap();
        writeln!(self.links, "link {parent} {id}").unwrap();
        id
    }

    /// Adds one of some nodes, with a key for `K`, a sign for `S` and a number for `N`.
    fn add_one_of(&mut self, parent: usize, nodes: &[&str]) -> usize {
        let node = (self.dice.pick(nodes))
            .replace('K', self.dice.pick(&["a", "a", "a", "b"]))
            .replace('S', self.dice.pick(&["<", "<=", ">", ">=", "==", "!="]))
            .replace('N', self.dice.pick(&["0", "1", "2"]));
        self.add(parent, &node)
    }

    /// Adds a test of which either result, if it is settled, leaves a node dead.
    fn probe(&mut self, parent: usize) {
        let id = self.add(parent, "branch");
        self.add_one_of(id, &["bb.flag a", "bb.has a", "bb.compare K S N"]);
        self.add(id, "log");
        self.add(id, "log");
    }

    /// Adds a random tree between a node that makes a key known and one that asks about it.
    fn between_write_and_probe(&mut self, depth: usize) {
        let top = self.add_one_of(0, &["sequence", "sequence", "reactive.sequence"]);
        self.add_one_of(top, &["bb.clear a", "bb.number a N", "bb.flag a"]);
        let id = self.add_one_of(top, &["sequence", "invert"]);
        self.any(id, depth);
        self.probe(top);
    }

    fn instant(&mut self, parent: usize, depth: usize) {
        match self.dice.below(if depth == 0 { 8 } else { 11 }) {
            0..4 => _ = self.add_one_of(parent, TESTS),
            4 => self.probe(parent),
            5 | 6 => _ = self.add_one_of(parent, WRITES),
            7 => _ = self.add_one_of(parent, OTHER_LEAVES),
            8 => {
                let id = self.add_one_of(parent, &["invert", "invert", "once", "throttle 0.3"]);
                self.instant(id, depth - 1);
            }
            _ => {
                let id = self.add_one_of(parent, &["sequence", "selector", "resuming.sequence"]);
                self.instant(id, depth - 1);
                self.instant(id, depth - 1);
            }
        }
    }

    fn lasting(&mut self, parent: usize) {
        let goes = self.is_in_a_state && self.dice.below(2) == 0;
        self.add_one_of(parent, if goes { &["goto sN"] } else { LASTING_LEAVES });
    }

    fn when(&mut self, parent: usize, depth: usize, kinds: &[&str]) {
        let id = self.add_one_of(parent, kinds);
        self.instant(id, 1);
        self.any(id, depth);
    }

    fn any(&mut self, parent: usize, depth: usize) {
        let Some(below) = depth.checked_sub(1) else {
            return match self.dice.below(2) {
                0 => self.instant(parent, 0),
                _ => self.lasting(parent),
            };
        };
        match self.dice.below(17) {
            0 | 1 => self.instant(parent, 1),
            2 => self.lasting(parent),
            3 | 4 => {
                let id = self.add_one_of(parent, DECORATORS);
                self.any(id, below);
            }
            5 => self.when(parent, below, WITH_A_CONDITION),
            6 => {
                let id = self.add(parent, "selector");
                for _ in 0..=self.dice.below(2) {
                    self.when(id, below.min(1), &["when lower_priority", "when both"]);
                }
                self.any(id, below);
            }
            7 => {
                let id = self.add(parent, "branch");
                (0..3).for_each(|_| self.any(id, below));
            }
            8 => {
                let id = self.add_one_of(parent, SCORED);
                for _ in 0..2 {
                    let score = self.add_one_of(id, &["score N", "score $K"]);
                    self.any(score, below);
                }
            }
            16 => {
                let id = self.add(parent, "states");
                let was_in_a_state = std::mem::replace(&mut self.is_in_a_state, true);
                for state in ["state s0", "state s1", "state s2"] {
                    let state = self.add(id, state);
                    self.any(state, below);
                }
                self.is_in_a_state = was_in_a_state;
            }
            choice => {
                let id = self.add_one_of(parent, if choice < 11 { UNORDERED } else { ORDERED });
                if self.dice.below(2) == 0 {
                    self.instant(id, 0);
                }
                (0..2).for_each(|_| self.any(id, below));
            }
        }
    }

    /// Adds a branch that tests keys, writes them and waits, in one of the ways to nest those.
    fn guarded_branch(&mut self, selector: usize, guards: &[&str]) {
        let mut id = self.add_one_of(selector, guards);
        self.add_one_of(id, &["bb.flag K", "bb.compare K S N"]);
        if self.dice.below(3) == 0 {
            id = self.add_one_of(id, DECORATORS);
        }
        id = self.add_one_of(id, &["sequence", "sequence", "reactive.sequence"]);
        for _ in 0..=self.dice.below(2) {
            self.add_one_of(id, &["bb.number K N", "bb.number K N", "bb.clear K"]);
        }
        self.add(id, "wait 9");
    }
}

const TESTS: &[&str] = &[
    "bb.flag K",
    "bb.flag K",
    "bb.has K",
    "bb.compare K S N",
    "bb.compare K S N",
    "bb.compare K S $b",
    "within K N",
];
const WRITES: &[&str] = &[
    "bb.set K true",
    "bb.set K false",
    "bb.clear K",
    "bb.number K N",
    "bb.number K 1 true",
    "bb.number K $b",
    "bb.here K",
];
const OTHER_LEAVES: &[&str] = &[
    "meddle",
    "meddle",
    "chance",
    "log",
    "event.send",
    "near Crate 5 K",
];
const LASTING_LEAVES: &[&str] = &[
    "wait 0.15",
    "wait 0.15",
    "wait 0.25",
    "wait $K",
    "idle",
    "nav.target K 20",
    "nav.position $K 20",
    "nav.face K",
    "meddle.on.abort",
    "meddle.on.abort",
];
const DECORATORS: &[&str] = &[
    "invert",
    "succeed",
    "fail",
    "repeat N",
    "retry N",
    "until.fail",
    "until.success",
    "cooldown 0.2",
    "cooldown.on end 0.2",
    "throttle 0.3",
    "timeout 0.15",
    "once",
    "uninterruptible",
    "uninterruptible",
];
const WITH_A_CONDITION: &[&str] = &["when", "when own_branch", "service 0.2", "pause.while"];
const ORDERED: &[&str] = &[
    "sequence",
    "selector",
    "reactive.sequence",
    "reactive.selector",
];
const UNORDERED: &[&str] = &[
    "parallel true",
    "parallel false",
    "quorum 2",
    "race",
    "random.selector",
    "random.sequence",
    "resuming.sequence",
    "round.robin",
];
const SCORED: &[&str] = &["weighted_selector", "utility_selector", "reactive.utility"];

struct Game {
    world: World,
    me: ObjectId,
    tree: Mod<Meddler>,
}

impl Game {
    fn new(text: &str) -> Self {
        let tree = Mod::<Meddler>::load("Main.tbt", |_| Ok(text.into()))
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        let mut world = World::new(&Scene::new(20.0, 20.0)).unwrap();
        let me = world.spawn(&ObjectSpec::new("Me", [0.0; 3])).unwrap();
        for x in [1.5, 6.0] {
            (world.spawn(&ObjectSpec::new("Crate", [x, 0.0, 0.0]))).unwrap();
        }
        Self { world, me, tree }
    }

    /// Lists the numbers that follow a mark in the warnings of one lint.
    fn lines(&self, lint: &str, mark: &str) -> Vec<u32> {
        let warnings = self.tree.warnings().split("warning[");
        let number = |warning: &str| {
            let (_, place) = warning.split_once(&format!("{mark} Main.tbt:")).unwrap();
            place.split(':').next().unwrap().parse().unwrap()
        };
        (warnings
            .filter(|warning| warning.starts_with(lint))
            .map(number))
        .collect()
    }

    fn spawn(&self, dice: Dice) -> Reloading<Meddler> {
        let mut meddler = Meddler::new();
        meddler.dice = dice;
        meddler.change_keys();
        self.tree.spawn(meddler)
    }

    /// Runs one frame, and tells what happened to the node on each line.
    fn frame(&mut self, agent: &mut Reloading<Meddler>) -> HashSet<(u32, TraceEvent)> {
        let mut events = HashSet::new();
        agent.tick_traced(&mut self.world.agent(self.me), 0.1, |path, event| {
            if path.node().file() == "Main.tbt" {
                events.insert((path.node().line(), event));
            }
        });
        self.world.step(0.1);
        events
    }
}

#[test]
fn a_node_that_is_called_dead_never_starts_and_a_test_that_always_fails_never_succeeds() {
    let (mut dead, mut failing, mut seen_to_fail) = (0, 0, 0);
    for seed in 0..3000 {
        let mut drawing = Drawing::new(seed);
        match seed % 4 {
            0 => drawing.any(0, 3),
            1 => drawing.between_write_and_probe(2),
            _ => drawing.between_write_and_probe(1),
        }
        let (text, mut dice) = (drawing.text(), drawing.dice);
        let mut game = Game::new(&text);
        let never_start = game.lines("unreachable_", "-->");
        let never_succeed = game.lines("always_fails", "-->");
        if never_start.is_empty() && never_succeed.is_empty() {
            continue;
        }
        let mut events = HashSet::new();
        for _ in 0..6 {
            dice.value();
            let mut agent = game.spawn(dice);
            for _ in 0..15 {
                events.extend(game.frame(&mut agent));
                for key in ["a", "b"] {
                    if dice.below(2) == 0 {
                        agent.set_key(key, dice.value()).unwrap();
                    }
                }
            }
        }
        let never = (never_start.iter().map(|&line| (line, TraceEvent::Started)))
            .chain((never_succeed.iter()).map(|&line| (line, TraceEvent::Succeeded)));
        for event in never {
            let warnings = game.tree.warnings();
            assert!(!events.contains(&event), "{event:?}\n{text}\n{warnings}");
        }
        dead += game.tree.warnings().matches("reached: `").count();
        failing += never_succeed.len();
        seen_to_fail += (never_succeed.iter())
            .filter(|&&line| events.contains(&(line, TraceEvent::Failed)))
            .count();
    }
    println!("{dead} dead nodes, {failing} failing tests, of which {seen_to_fail} ran");
    assert!(dead > 500 && failing > 200 && seen_to_fail > failing / 2);
}

#[test]
fn branches_that_are_said_to_oscillate_take_turns_on_every_tick() {
    let mut found = 0;
    for seed in 0..1500 {
        let mut drawing = Drawing::new(seed);
        let (selector, guards) = match seed % 2 {
            0 => (
                "selector",
                ["when both", "when both", "when lower_priority"],
            ),
            _ => (
                "reactive.selector",
                ["reactive.sequence", "when own_branch", "sequence"],
            ),
        };
        let selector = drawing.add(0, selector);
        drawing.guarded_branch(selector, &guards);
        drawing.guarded_branch(selector, &guards);
        let (text, mut dice) = (drawing.text(), drawing.dice);
        let mut game = Game::new(&text);
        let writers = ["-->", "see also"].map(|mark| game.lines("oscillation", mark).pop());
        let [Some(one), Some(other)] = writers else {
            continue;
        };
        found += 1;
        let takes_turns = (0..2000).any(|_| {
            dice.value();
            let mut agent = game.spawn(dice);
            [one, other].repeat(10).into_iter().all(|line| {
                let events = game.frame(&mut agent);
                let ran = |line| events.contains(&(line, TraceEvent::Succeeded));
                ran(line) && !ran(one + other - line)
            })
        });
        assert!(takes_turns, "{text}\n{}", game.tree.warnings());
    }
    println!("{found} oscillations");
    assert!(found > 10);
}
