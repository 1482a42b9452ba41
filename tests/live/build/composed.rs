//! Random trees of files that have `param`, `key` and `local` lines, and run each other.

use std::fmt::Write;

use fastrand::Rng;

use crate::random::top_file;

/// How many subtree files a tree has. Each may run those before it.
const PARTS: usize = 3;

const PARAMETERS: &str = "param mark key
param pace number 0.5
param bold flag true
param spot position \"1 0 2\"
param prey object
param word text Hit
local tries number 1
local quarry object
key alert flag
key count number 2
key heat number
key post position
key foe object
";

/// These leaves suit a file with the lines above.
const LEAVES: &[&str] = &[
    "wait $pace",
    "wait $pace",
    "wait $tries",
    "bb.number tries 1 true",
    "bb.number tries 0",
    "bb.number $mark $pace true",
    "bb.compare mark < $pace",
    "bb.compare pace >= 1",
    "bb.flag $bold",
    "bb.set alert $bold",
    "nav.position $spot $pace",
    "nav.target $prey $pace 1 $bold",
    "nav.target spot",
    "near Player 9 quarry",
    "nav.target quarry.position",
    "log $word",
    "event.received $word $pace",
];
const GAME_LEAVES: &[&str] = &[
    "game.doze $pace",
    "game.roam $tries $spot",
    "game.heat $tries",
];
const CONDITIONS: &[&str] = &[
    "bb.compare mark > $pace",
    "bb.compare tries < 3",
    "bb.flag alert",
    "bb.flag bold",
];

/// The name and the text of the top file and of its subtrees.
pub fn files(seed: u64, with_rust: bool) -> Vec<(String, String)> {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        seed,
        with_rust,
        text: String::new(),
        nodes: 1,
    };
    let mut files = Vec::new();
    for part in 0..PARTS {
        writer.text = format!("{PARAMETERS}node 1 root 0 0\n");
        // Only the last file is never run by another, and so can count on a selector above it.
        let mut top = 1;
        if part == PARTS - 1 {
            let aborts = writer.pick(&["when lower_priority", "when both"]);
            top = writer.line(top, aborts);
            let condition = writer.pick(CONDITIONS);
            writer.line(top, condition);
        }
        let limit = writer.line(top, "timeout 4");
        writer.node(limit, 2, part);
        files.push((writer.name(part), std::mem::take(&mut writer.text)));
    }
    writer.text = String::from("local turns number 1\nnode 1 root 0 0\n");
    let both = writer.line(1, "parallel");
    for _ in 0..2 {
        let again = writer.line(both, "repeat");
        let anyway = writer.line(again, "succeed");
        let choice = writer.line(anyway, "selector");
        for part in (0..PARTS).rev() {
            writer.subtree(choice, part, false);
        }
    }
    files.push((top_file(seed), writer.text));
    files
}

struct Writer {
    rng: Rng,
    seed: u64,
    with_rust: bool,
    text: String,
    nodes: usize,
}

impl Writer {
    fn name(&self, part: usize) -> String {
        format!("Composed{}_{part}.tbt", self.seed)
    }

    fn line(&mut self, parent: usize, node: &str) -> usize {
        self.nodes += 1;
        let (id, (key, settings)) = (self.nodes, node.split_once(' ').unwrap_or((node, "")));
        writeln!(self.text, "node {id} {key} {id} 0 {settings}").unwrap();
        writeln!(self.text, "link {parent} {id}").unwrap();
        id
    }

    fn node(&mut self, parent: usize, levels: usize, part: usize) {
        if levels > 0 {
            let key = self.pick(&["sequence", "round.robin", "reactive.selector", "race"]);
            let id = self.line(parent, if levels == 2 { "random.sequence" } else { key });
            for _ in 0..2 {
                self.node(id, levels - 1, part);
            }
        } else if part > 0 && self.rng.u8(..5) == 0 {
            let callee = self.rng.usize(..part);
            self.subtree(parent, callee, true);
        } else {
            let is_games = self.with_rust && self.rng.u8(..4) == 0;
            let leaf = self.pick(if is_games { GAME_LEAVES } else { LEAVES });
            self.line(parent, leaf);
        }
    }

    /// A file with parameters of its own may pass those on.
    fn subtree(&mut self, parent: usize, part: usize, passes_on: bool) {
        let choices: [&[&str]; 6] = if passes_on {
            [
                &["$mark", "tries"],
                &["$pace", "$tries", "1"],
                &["$bold", "$alert"],
                &["$spot", "$quarry.position"],
                &["$prey", "quarry"],
                &["$word", "Alarm"],
            ]
        } else {
            [
                &["heat", "$count", "turns"],
                &["0.25", "2", "$heat", "$turns"],
                &["true", "false", "$alert"],
                &["\"-3 0 1\"", "$post"],
                &["$foe"],
                &["Hit", "Alarm", ""],
            ]
        };
        let arguments = choices.map(|choices| self.pick(choices)).join(" ");
        self.line(parent, &format!("subtree {} {arguments}", self.name(part)));
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }
}
