//! Random `.tbt` files. The kinds and their settings come from the catalog, so that a new kind is
//! tested without a change here.

use std::fmt::Write;

use bt_compiler::catalog::{
    Access, Arity, Availability, Family, KINDS, Kind, Setting, SettingType,
};
use fastrand::Rng;

/// The kinds that `tests/differential/kinds.rs` defines, and some settings for each. `call`
/// is among them because few trees can hold it.
const GAME_KINDS: &[&[&str]] = &[
    &["call Shoot", "call Reload"],
    &["game.heat", "game.heat 2", "game.heat 0"],
    &["game.work", "game.work 1 dig", "game.work 4 saw"],
    &["game.pause 1", "game.pause 0 0.5", "game.pause 1 0.25 Yawn"],
    &["game.cast"],
    &["game.taunt"],
    &["game.dispatch", "game.doze $heat"],
    &["game.roam", "game.roam 2 \"1 0 2\"", "game.roam -1"],
    &["game.juggle", "game.juggle 0.25 false"],
    &[
        "game.mark",
        "game.mark alert false",
        "game.mark calm true",
        "game.mark any",
    ],
    &[
        "game.brood",
        "game.brood angry",
        "game.brood $mood",
        "game.brood $any",
    ],
    &[
        "game.visit $post",
        "game.visit \"1 0 2\"",
        "game.visit $any",
    ],
    &["game.stalk foe", "game.stalk prey", "game.stalk any"],
    &[
        "game.heat $count",
        "game.roam $count $post",
        "game.pause $heat $heat",
    ],
    &["game.say", "game.say Rude"],
    &["game.commit"],
];

/// Those that take a child.
const GAME_DECORATORS: &[&str] = &[
    "game.escort",
    "game.escort $heat",
    "game.hurry 0.5",
    "game.hurry 2",
    "game.stunnable",
    "game.wary",
];

/// What a `when` watches the keys of.
const WATCHED: &[&str] = &[
    "bb.flag alert",
    "bb.compare heat > 1",
    "bb.compare count < $heat",
    "bb.is mood angry",
];
const AT_ONCE: &[&str] = &[
    "chance 0.7",
    "bb.has any",
    "bb.number count 1",
    "event.received Hit",
];

/// It may stand only under a `selector`.
const OBSERVER: &[&str] = &["game.alarm 1", "game.alarm 2", "game.glance"];

/// The conditions that let a tree sleep while it keeps checking them.
const QUIET_CONDITIONS: &[&str] = &[
    "bb.flag alert",
    "bb.compare heat > 1",
    "event.received Hit 0.5",
    "event.received Alarm 1 false",
    "event.take Hit any",
    "bb.is mood angry",
];

/// Most leaves of a tree that mostly waits.
const WAITS: &[&str] = &["wait 0.75", "wait 2", "wait 1 3", "wait $heat", "wait 9"];
const GAME_WAITS: &[&str] = &[
    "game.pause 3",
    "game.cast",
    "game.doze 2",
    "game.doze $heat",
    "game.dispatch",
];

/// What sort of tree to write.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// How many nodes its files have between them.
    pub size: usize,
    pub with_rust: bool,
    pub waits: bool,
}

pub fn top_file(seed: u64) -> String {
    format!("Top{seed}.tbt")
}

/// The name and the text of the top file and of its subtrees.
pub fn files(seed: u64, recipe: Recipe) -> Vec<(String, String)> {
    let mut writer = Writer {
        seed,
        rng: Rng::with_seed(seed),
        with_rust: recipe.with_rust,
        waits: recipe.waits,
        files: Vec::new(),
        nodes: 1,
        deck: Vec::new(),
    };
    writer.file(top_file(seed), recipe.size, true);
    writer.files
}

struct Writer {
    seed: u64,
    rng: Rng,
    with_rust: bool,
    waits: bool,
    files: Vec<(String, String)>,
    nodes: usize,
    /// Kinds are dealt, not drawn, so that none is left out.
    deck: Vec<&'static Kind>,
}

impl Writer {
    fn file(&mut self, name: String, size: usize, is_top: bool) {
        let mut text = String::from("node 1 root 0 0\n");
        if is_top && self.waits {
            self.waiting_top(&mut text, size);
        } else if is_top {
            // Otherwise a branch near the top that never ends would keep the rest from running.
            let key = self.pick(&["parallel false", "reactive.selector", "random.selector"]);
            let top = self.line(&mut text, 1, key);
            for _ in 0..size / 10 {
                let gate = self.line(&mut text, top, "sequence");
                self.line(&mut text, gate, "chance 0.6");
                self.node(&mut text, gate, 8, false);
            }
        } else {
            self.node(&mut text, 1, size, false);
        }
        self.files.push((name, text));
    }

    /// Two branches that may interrupt, above others that take turns.
    fn waiting_top(&mut self, text: &mut String, size: usize) {
        let top = self.line(text, 1, "reactive.selector");
        for _ in 0..2 {
            let (gate, condition) = (
                self.line(text, top, "sequence"),
                self.pick(QUIET_CONDITIONS),
            );
            self.line(text, gate, condition);
            let limit = self.line(text, gate, "timeout 3");
            self.node(text, limit, 4, false);
        }
        let turns = self.line(text, top, "round.robin");
        for _ in 0..size / 10 {
            if self.with_rust {
                // One tree in two slots would be ticked twice in a frame, so these never run at once.
                self.line(text, turns, "game.delegate");
            }
            let mut limit = self.line(text, turns, "timeout 4");
            let hold = self.pick(&["pause.while", "pause.while", "uninterruptible", "succeed"]);
            limit = self.line(text, limit, hold);
            if hold == "pause.while" {
                self.at_once(text, limit, QUIET_CONDITIONS);
            }
            self.node(text, limit, 6, false);
        }
    }

    /// Writes a node, given as its key and settings, to the right of all before it.
    fn line(&mut self, text: &mut String, parent: usize, node: &str) -> usize {
        self.nodes += 1;
        let (id, (key, settings)) = (self.nodes, node.split_once(' ').unwrap_or((node, "")));
        writeln!(
            text,
            "node {id} {key} {id} 0 {settings}\nlink {parent} {id}"
        )
        .unwrap();
        id
    }

    fn node(&mut self, text: &mut String, parent: usize, size: usize, may_observe: bool) {
        if size == 1 && self.waits && self.rng.u8(..5) > 0 {
            let is_games = self.with_rust && self.rng.bool();
            let node = self.pick(if is_games { GAME_WAITS } else { WAITS });
            self.line(text, parent, node);
            return;
        }
        if size == 1 && self.with_rust && (may_observe || self.rng.bool()) {
            let uses = self.pick(GAME_KINDS);
            let uses = if may_observe && self.rng.u8(..4) > 0 {
                OBSERVER
            } else {
                uses
            };
            let node = self.pick(uses);
            self.line(text, parent, node);
            return;
        }
        if size > 1 && self.with_rust && self.rng.u8(..8) == 0 {
            let node = self.pick(GAME_DECORATORS);
            let id = self.line(text, parent, node);
            return self.node(text, id, size - 1, false);
        }
        let is_observer = size > 1 && may_observe && self.rng.bool();
        let kind = Kind::by_key("when")
            .filter(|_| is_observer)
            .unwrap_or_else(|| self.deal(size));
        if kind.key == "when" {
            let id = self.when(text, parent, may_observe);
            return self.node(text, id, size - 1, false);
        }
        if kind.key == "states" {
            return self.states(text, parent, size);
        }
        if kind.key == "subtree" {
            let name = format!("Part{}_{}.tbt", self.seed, self.nodes);
            self.line(text, parent, &format!("subtree {name}"));
            return self.file(name, size - 1, false);
        }
        let given = if self.rng.u8(..8) == 0 { 1 } else { usize::MAX };
        let settings = kind.settings_in_files().take(given);
        let settings: Vec<_> = settings
            .map(|setting| format!("{:?}", self.value(setting)))
            .collect();
        let id = self.line(
            text,
            parent,
            &format!("{} {}", kind.key, settings.join(" ")),
        );
        if kind.key == "pause.while" {
            let conditions = self.pick(&[AT_ONCE, QUIET_CONDITIONS, &["chance 0.3"]]);
            self.at_once(text, id, conditions);
        } else if kind.takes_a_branch() {
            self.at_once(text, id, AT_ONCE);
        }
        let mut left = size - 1;
        for child in 0.. {
            let share = match kind.arity() {
                _ if left == 0 => break,
                _ if kind.key == "branch" => left / (3 - child),
                Arity::Composite => self.rng.usize(1..=left.min(size / 2)),
                _ => left,
            };
            let parent = match kind.family {
                Family::Scored(_) => {
                    let score = self.pick(&[
                        "score 1",
                        "score 0",
                        "score 2",
                        "score $heat",
                        "score $count",
                    ]);
                    self.line(text, id, score)
                }
                _ => id,
            };
            self.node(text, parent, share, kind.key == "selector");
            left -= share;
        }
    }

    /// Writes a `states` in which each state leads to another in some way.
    fn states(&mut self, text: &mut String, parent: usize, size: usize) {
        let (id, count) = (self.line(text, parent, "states"), 2 + usize::from(size > 6));
        for index in 0..count {
            let state = self.line(text, id, &format!("state phase{index}"));
            let way = self.pick(&[
                "sequence",
                "sequence",
                "selector",
                "reactive.sequence",
                "race",
            ]);
            let way = self.line(text, state, way);
            self.node(text, way, (size - 1) / count, false);
            let next = (index + self.rng.usize(1..=count)) % count;
            self.line(text, way, &format!("goto phase{next}"));
        }
    }

    /// Writes a `when` and its condition.
    fn when(&mut self, text: &mut String, parent: usize, may_observe: bool) -> usize {
        let modes = ["none", "own_branch", "lower_priority", "both", "both"];
        let aborts = self.pick(&modes[..if may_observe { 5 } else { 2 }]);
        let is_watched = self.rng.bool();
        let restarts = is_watched && matches!(aborts, "own_branch" | "both") && self.rng.bool();
        let id = self.line(text, parent, &format!("when {aborts} {restarts}"));
        self.at_once(text, id, if is_watched { WATCHED } else { AT_ONCE });
        id
    }

    fn at_once(&mut self, text: &mut String, parent: usize, leaves: &[&str]) {
        let top = self.pick(&["selector", "sequence"]);
        let top = self.line(text, parent, top);
        for _ in 0..self.rng.usize(1..3) {
            let leaf = self.pick(leaves);
            self.line(text, top, leaf);
        }
    }

    fn deal(&mut self, size: usize) -> &'static Kind {
        let fits = |kind: &Kind| match kind.arity() {
            Arity::Leaf if kind.key != "subtree" => size == 1,
            Arity::Composite => size > 2 + usize::from(kind.key == "branch"),
            _ => size > 1 && (size < 4 || size.is_multiple_of(3)),
        };
        if self.with_rust && size > 2 && self.rng.u8(..3) == 0 {
            return Kind::by_key("selector").unwrap();
        }
        loop {
            if let Some(at) = self.deck.iter().position(|kind| fits(kind)) {
                return self.deck.remove(at);
            }
            let in_files = KINDS.iter().filter(|kind| {
                kind.availability != Availability::RustOnly
                    && !["root", "score", "state", "goto"].contains(&kind.key)
                    && (self.with_rust || kind.key != "call")
            });
            self.deck.extend(in_files.filter(|kind| fits(kind)));
            self.rng.shuffle(&mut self.deck);
        }
    }

    fn value(&mut self, setting: &Setting) -> &'static str {
        let reads_a_key = self.rng.u8(..5) == 0;
        self.pick(match (setting.ty, setting.name) {
            (SettingType::Number | SettingType::Count, _) if reads_a_key => &["$heat", "$count"],
            (SettingType::Flag, _) if reads_a_key => &["$alert", "$any"],
            (SettingType::Position, _) if reads_a_key => &["$post", "$any"],
            (SettingType::Number, "field_of_view" | "turn_speed") => &["90", "200", "360"],
            (SettingType::Number, "range" | "distance" | "radius") => &["2", "5", "9"],
            (SettingType::Number, "probability") => &["0.3", "0.7"],
            (SettingType::Number, _) => &["0", "0.25", "0.3", "0.5", "1", "1", "2"],
            (SettingType::Count, "successes") => &["1", "2", "2"],
            (SettingType::Count, _) => &["0", "1", "2", "2", "3"],
            (SettingType::Flag, _) => &["true", "false"],
            (SettingType::Position, _) => &["1 0 2", "-3 0.5 0"],
            (SettingType::Text, "word") => &["calm", "Angry"],
            (SettingType::Text, _) => &["Player", "Crate*", "#Enemy"],
            (SettingType::Event, _) => &["Hit", "Alarm"],
            (SettingType::Method, _) => &["Shoot", "Reload"],
            (SettingType::Group, _) => &["", "voice", "voice"],
            (ty @ (SettingType::Comparison | SettingType::Trigger), _) => ty.words().unwrap(),
            // With Rust, `alert`, `heat`, `post`, `foe` and `mood` have types of their own.
            (SettingType::KeyUse(Access::WriteFlag), _) => &["alert", "any"],
            (SettingType::KeyUse(Access::WriteNumber), _) => &["heat", "count", "any"],
            (SettingType::KeyUse(Access::ReadNumber), _) => &["alert", "heat", "count", "any"],
            (SettingType::KeyUse(Access::WritePosition), _) => &["post", "any"],
            (SettingType::KeyUse(Access::ReadWord | Access::WriteWord), _) => {
                &["mood", "mood", "any"]
            }
            (SettingType::KeyUse(_), _) => &["post", "foe", "any", "noise", "foe.position"],
            (SettingType::Finding(Access::WriteObject, ..), _) => &["foe", "any", ""],
            (SettingType::Finding(..), _) => &["noise", "post", ""],
            (ty, _) => unreachable!("no value for {ty:?}"),
        })
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
