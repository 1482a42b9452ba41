//! What causes need to know of a tree.

use std::iter::successors;
use std::sync::Arc;

use bt_compiler::catalog::{Kind, SettingType};

use crate::watch::view::frame::{Node, Tree};

pub(in crate::watch::view) struct Shape {
    pub tree: Arc<Tree>,
    /// Each node's children, in their order.
    pub children: Vec<Vec<usize>>,
}

impl Shape {
    pub fn new(tree: Arc<Tree>) -> Self {
        let mut children = vec![Vec::new(); tree.nodes.len()];
        for (row, node) in tree.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(row);
            }
        }
        for siblings in &mut children {
            siblings.sort_by_key(|&row| tree.nodes[row].order);
        }
        Self { tree, children }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.tree.nodes
    }

    pub fn kind(&self, row: usize) -> &str {
        &self.nodes()[row].kind
    }

    pub fn label(&self, row: usize) -> &str {
        &self.nodes()[row].label
    }

    pub fn parent(&self, row: usize) -> Option<usize> {
        self.nodes()[row].parent
    }

    /// Iterates over a node, its parent, and so on.
    pub fn upward(&self, row: usize) -> impl Iterator<Item = usize> {
        successors(Some(row), |&row| self.parent(row))
    }

    /// A setting as it was written, or its default, without quotes.
    pub fn setting(&self, row: usize, name: &str) -> &str {
        let mut settings = self.nodes()[row].settings.iter();
        let found = settings.find(|setting| setting.name == name);
        found.map_or("", |setting| setting.value.trim_matches('"'))
    }

    /// Whether a node is a leaf that only acts, and so decides nothing.
    pub fn always_succeeds(&self, row: usize) -> bool {
        let kind = self.kind(row);
        let writes = ["bb.clear", "bb.set", "bb.choose", "bb.number", "bb.here"];
        writes.contains(&kind) || ["log", "event.send", "nav.stop"].contains(&kind)
    }

    /// Whether a node is a `when` that aborts `own_branch` or `lower_priority`.
    pub fn observes(&self, row: usize, what: &str) -> bool {
        self.kind(row) == "when" && ["both", what].contains(&self.setting(row, "aborts"))
    }

    /// Whether a child of a selector takes over from later ones.
    pub fn is_guard(&self, row: usize) -> bool {
        let callee = |&row: &usize| {
            let is_call = matches!(self.kind(row), "subtree" | "local");
            self.children[row].first().copied().filter(|_| is_call)
        };
        successors(Some(row), callee).any(|row| self.observes(row, "lower_priority"))
    }

    /// The `states` that a node switches, if it is a `goto`.
    pub fn switched_by(&self, goto: usize) -> Option<usize> {
        let name = (self.kind(goto) == "goto").then(|| self.setting(goto, "state"))?;
        let is_named =
            |&state: &usize| self.kind(state) == "state" && self.setting(state, "name") == name;
        self.upward(goto)
            .find(|&above| self.children[above].iter().any(is_named))
    }

    /// The keys that a node writes, as it names them. Rust may write any, which is an empty name.
    pub fn written_keys(&self, row: usize) -> impl Iterator<Item = &str> {
        let settings = Kind::by_key(self.kind(row)).map_or(&[][..], |kind| kind.settings);
        let written = settings.iter().filter(|setting| match setting.ty {
            SettingType::KeyUse(access) => access.writes(),
            other => matches!(other, SettingType::Finding(..)),
        });
        let names = written.map(move |setting| self.key_name(row, setting.name).unwrap_or(""));
        // A game's kind in a file is a `local` with nothing beneath it.
        let runs_rust = match (self.kind(row), self.children[row].len()) {
            ("local", 0) | ("service", 1) | ("decorate", _) => true,
            _ => self.nodes()[row].family == "code",
        };
        names.chain(runs_rust.then_some(""))
    }

    /// The key of the outermost tree that a setting names, unless it may stand for another.
    pub fn key_name(&self, row: usize, setting: &str) -> Option<&str> {
        let name = self.setting(row, setting);
        let renames = |above| match self.kind(above) {
            "subtree" => self.nodes()[above].settings.len() > 1,
            kind => matches!(kind, "task" | "slot"),
        };
        // A file's `local` has its own name at the end of a longer one.
        let is_local = |key: &String| {
            key.strip_suffix(name)
                .is_some_and(|start| start.ends_with(|last: char| !last.is_alphanumeric()))
        };
        let keys = &self.tree.keys;
        let is_plain = !self.upward(row).any(renames) && !keys.iter().any(is_local);
        Some(name).filter(|_| is_plain && keys.iter().any(|key| key == name))
    }
}
