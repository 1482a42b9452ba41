//! Random edits of the files that [`random`] writes. Each leaves a valid tree.

use std::collections::BTreeMap;
use std::fmt::Write;

use bt_compiler::catalog::{Arity, Family, Kind};
use fastrand::Rng;

use crate::random::{self, Recipe};

/// The texts of a tree's files, by name.
pub type Files = BTreeMap<String, String>;

const WRAPPERS: [&str; 6] = [
    "once",
    "cooldown 3",
    "timeout 2",
    "invert",
    "repeat 2",
    "sequence",
];

/// A random tree that any struct with the game's kinds can interpret.
pub fn shipped(seed: u64, with_rust: bool) -> Files {
    let recipe = Recipe {
        size: 24,
        with_rust,
        waits: seed % 3 == 2,
    };
    random::files(seed, recipe).into_iter().collect()
}

/// A file after one to three edits.
pub fn patched(text: &str, with_rust: bool, rng: &mut Rng) -> String {
    let seed = rng.u64(..);
    let mut donor = Node::parse(&shipped(seed, with_rust)[&random::top_file(seed)]);
    let mut spares = Vec::new();
    donor.each_editable(&mut |node| {
        if node.is_movable() && !node.text().contains("subtree") && node.text().lines().count() < 12
        {
            spares.push(node.clone());
        }
    });
    spares.push(Node::new("wait 1", Vec::new()));
    let (mut root, mut edits) = (Node::parse(text), rng.u8(1..4));
    while edits > 0 || root.text() == Node::parse(text).text() {
        let mut count = 0;
        root.each_editable(&mut |_| count += 1);
        let mut turn = rng.i32(0..count);
        root.each_editable(&mut |node| {
            if turn == 0 && node.edit(&mut spares, rng) {
                edits = edits.saturating_sub(1);
            }
            turn -= 1;
        });
    }
    root.text()
}

#[derive(Clone)]
struct Node {
    key: String,
    settings: String,
    children: Vec<Node>,
}

impl Node {
    fn new(head: &str, children: Vec<Self>) -> Self {
        let (key, settings) = head.split_once(' ').unwrap_or((head, ""));
        Self {
            key: key.into(),
            settings: settings.into(),
            children,
        }
    }

    /// Returns the root. Each node is followed by its link, and comes after its parent.
    fn parse(text: &str) -> Self {
        let lines: Vec<_> = text.lines().skip(1).collect();
        let mut children = BTreeMap::<&str, Vec<Self>>::new();
        for pair in lines.rchunks(2) {
            let words: Vec<_> = pair[0].splitn(6, ' ').collect();
            let own = children.remove(words[1]).unwrap_or_default();
            let node = Self::new(&format!("{} {}", words[2], words[5]), own);
            let parent = pair[1].split(' ').nth(1).unwrap();
            children.entry(parent).or_default().insert(0, node);
        }
        Self::new("root", children.remove("1").unwrap())
    }

    /// The file that has this node as its root.
    fn text(&self) -> String {
        let mut text = format!("node 1 {} 0 0\n", self.key);
        self.write_children(&mut text, &mut 1);
        text
    }

    fn write_children(&self, text: &mut String, id: &mut usize) {
        let parent = *id;
        for child in &self.children {
            *id += 1;
            let Self { key, settings, .. } = child;
            writeln!(
                text,
                "node {id} {key} {id} 0 {settings}\nlink {parent} {id}"
            )
            .unwrap();
            child.write_children(text, id);
        }
    }

    /// Leaves out the branches that must answer at once.
    fn each_editable(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        let at_once = Kind::by_key(&self.key).is_some_and(Kind::takes_a_branch);
        for child in self.children.iter_mut().skip(at_once.into()) {
            child.each_editable(visit);
        }
    }

    fn is_movable(&self) -> bool {
        let observes =
            self.settings.starts_with("lower_priority") || self.settings.starts_with("both");
        let has_one_place =
            ["root", "score", "state", "game.alarm", "game.glance"].contains(&&*self.key);
        !observes && !has_one_place && !self.needs_states()
    }

    fn needs_states(&self) -> bool {
        self.key == "goto" || self.key != "states" && self.children.iter().any(Self::needs_states)
    }

    /// Tries a random edit of its children.
    fn edit(&mut self, spares: &mut Vec<Self>, rng: &mut Rng) -> bool {
        let (kind, children) = (Kind::by_key(&self.key), &mut self.children);
        if children.is_empty() {
            return false;
        }
        let is_list = kind.is_some_and(|kind| {
            kind.arity() == Arity::Composite && kind.key != "branch" && !kind.takes_a_branch()
        });
        let is_scored = kind.is_some_and(|kind| matches!(kind.family, Family::Scored(_)));
        let (index, gap) = (rng.usize(..children.len()), rng.usize(..=children.len()));
        let child = children[index].clone();
        if index == 0 && kind.is_some_and(Kind::takes_a_branch) {
            let condition = ["bb.flag alert", "bb.compare heat < 2"][rng.usize(..2)];
            children[0] = Self::new(condition, Vec::new());
            return true;
        }
        // A branch that has been taken out is the likeliest to be put in.
        let spare = spares[rng.usize(..spares.len() * 2).min(spares.len() - 1)].clone();
        match rng.u8(..9) {
            // Its children have names that a `goto` needs.
            _ if self.key == "states" => rng.shuffle(children),
            0 | 1 if is_list && children.len() > 1 && self.key != "quorum" => {
                spares.extend(Some(children.remove(index)).filter(Self::is_movable));
            }
            2 | 3 if is_list => rng.shuffle(children),
            4 if is_list => children.insert(gap, child),
            5 | 6 if is_list && !is_scored => children.insert(gap, spare),
            7 if !is_scored => children[index] = spare,
            8 if child.is_movable() => {
                children[index] = Self::new(WRAPPERS[rng.usize(..WRAPPERS.len())], vec![child]);
            }
            _ => return false,
        }
        true
    }
}
