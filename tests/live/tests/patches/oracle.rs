//! The rules of a patch, worked out from the text of the files and with none of the compiler's hashes.

use bt_compiler::catalog::Kind;
use bt_core::{Losses, NodeInfo, TraceEvent};
use serde_json::Value as Json;

use crate::Version;
use crate::play::{Agent, running};

/// An agent between two ticks.
pub struct Snapshot {
    pub save: String,
    pub running: Vec<usize>,
    nodes: &'static [NodeInfo],
    readings: Vec<Reading>,
    /// Each is a node and what it remembers.
    memory: Vec<(usize, Json)>,
}

/// A node's texts, without their numbers.
#[derive(Clone, Default)]
struct Reading {
    own: String,
    branch: String,
    /// Its earlier siblings.
    siblings: String,
    /// Its ancestors, and the branches that it stands behind.
    entrance: String,
    /// The entrance and the node.
    way: String,
}

/// A line of a file without its numbers and its defaults.
fn read_line(line: &str) -> String {
    let words: Vec<_> = line.splitn(6, ' ').collect();
    let parts = words[5].split('"').zip([false, true].into_iter().cycle());
    let values = parts.flat_map(|(part, is_quoted)| {
        if is_quoted {
            vec![part]
        } else {
            part.split_whitespace().collect()
        }
    });
    let settings = Kind::by_key(words[2])
        .into_iter()
        .flat_map(Kind::settings_in_files);
    let defaults: Vec<_> = settings.map(|setting| setting.default).collect();
    let matters = |&(index, value): &(usize, &str)| {
        let is_number = value.split(' ').all(|word| word.parse::<f32>().is_ok());
        !is_number && defaults.get(index) != Some(&Some(value))
    };
    format!(
        "{} {:?}",
        words[2],
        values.enumerate().filter(matters).collect::<Vec<_>>()
    )
}

fn read(nodes: &[NodeInfo], version: &Version) -> Vec<Reading> {
    let mut all = vec![Reading::default(); nodes.len()];
    let mut children = vec![Vec::new(); nodes.len()];
    for node in nodes.iter().rev() {
        let (id, is_rust) = (node.id(), !node.file().contains(".tbt"));
        all[id].own = if is_rust {
            node.label().into()
        } else {
            read_line(
                version
                    .file(node.file())
                    .lines()
                    .nth(node.line() as usize - 1)
                    .unwrap(),
            )
        };
        let branches: String = children[id]
            .iter()
            .map(|&child: &usize| &*all[child].branch)
            .collect();
        all[id].branch = format!("{} {{{branches}}}", all[id].own);
        node.parent()
            .inspect(|&parent| children[parent].insert(0, id));
    }
    for (node, children) in nodes.iter().zip(&children) {
        let way = format!("{} > {}", all[node.id()].entrance, all[node.id()].own);
        let mut siblings = String::new();
        for (index, &child) in children.iter().enumerate() {
            let passed = match node.kind() {
                "sequence" | "reactive.sequence" | "resuming.sequence" => &*siblings,
                "when" | "pause.while" | "branch" if index > 0 => &all[children[0]].branch,
                _ => "",
            };
            let arm = if node.kind() == "branch" { index } else { 0 };
            all[child].entrance = format!("{way} {arm} [{passed}]");
            all[child].siblings.clone_from(&siblings);
            siblings += &all[child].branch;
        }
        all[node.id()].way = way;
    }
    all
}

impl Snapshot {
    pub fn of(agent: &dyn Agent, version: &Version) -> Self {
        let (save, nodes) = (agent.save(), agent.nodes());
        let json: Json = save.parse().unwrap();
        let state = json.get("__bt").unwrap_or(&json["__run"][5]);
        let entry = |entry: &Json| (entry[0].to_string().parse().unwrap(), entry[3].clone());
        Self {
            memory: state[9].as_array().unwrap().iter().map(entry).collect(),
            readings: read(nodes, version),
            running: running(agent),
            save,
            nodes,
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.nodes.iter().map(NodeInfo::kind)
    }

    pub fn running_tasks(&self) -> usize {
        self.running
            .iter()
            .filter(|&&id| self.nodes[id].label().contains("Work("))
            .count()
    }

    fn has_run(&self, test: impl Fn(&Reading) -> bool) -> bool {
        self.running.iter().any(|&id| test(&self.readings[id]))
    }

    fn only(&self, test: impl Fn(&Reading) -> bool) -> Option<usize> {
        let mut found = (0..self.nodes.len()).filter(|&id| test(&self.readings[id]));
        found.next().filter(|_| found.next().is_none())
    }

    /// Asserts that a load has kept no more than it may, and all that has no twin.
    pub fn assert_may_become(&self, new: &Self, losses: Losses) {
        for &id in &new.running {
            let way = &new.readings[id].way;
            assert!(
                self.has_run(|old| old.way == *way),
                "it never came to node {id}: {way}"
            );
        }
        let is_still_there = |&id: &usize| {
            let is_same = |other: &Reading| other.way == self.readings[id].way;
            self.only(is_same).and(new.only(is_same)).is_some()
        };
        assert!(
            !losses.run || !self.running.iter().all(is_still_there),
            "it has lost {:?} for no reason",
            self.running
        );

        for (id, state) in &new.memory {
            // A turn is an index, which follows its child.
            let is_turn =
                ["round.robin", "resuming.sequence", "states"].contains(&new.nodes[*id].kind());
            let own = &new.readings[*id];
            let is_heir = |(old, old_state): &(usize, Json)| {
                let old = &self.readings[*old];
                let has_same_place = (&old.way, &old.siblings) == (&own.way, &own.siblings);
                (old.branch == own.branch || has_same_place) && (is_turn || old_state == state)
            };
            let is_part_of_the_run = is_turn && self.has_run(|old| old.way == own.way);
            assert!(
                is_part_of_the_run || self.memory.iter().any(is_heir),
                "node {id} has another's memory"
            );
        }
        for (id, state) in &self.memory {
            let is_same = |other: &Reading| other.branch == self.readings[*id].branch;
            if let Some(heir) = self.only(is_same).and(new.only(is_same)) {
                let is_kept = new.memory.iter().any(|(id, _)| *id == heir);
                let is_turn = ["round.robin", "resuming.sequence", "states"]
                    .contains(&self.nodes[*id].kind());
                assert!(
                    is_kept || is_turn,
                    "node {heir} has lost the memory {state} of node {id}"
                );
            }
        }
    }

    /// Asserts that each step of a sequence that starts on the first tick has passed those before it.
    pub fn assert_passed(&self, new: &Self, events: &[(usize, TraceEvent)]) {
        for &(id, _) in events.iter().filter(|event| event.1 == TraceEvent::Started) {
            let parent = new.nodes[id].parent();
            let previous = new.nodes[..id].iter().rfind(|node| node.parent() == parent);
            if let Some((parent, previous)) = parent.zip(previous)
                && new.nodes[parent].kind() == "sequence"
            {
                let entrance = &new.readings[id].entrance;
                let has_passed = events.contains(&(previous.id(), TraceEvent::Succeeded));
                assert!(
                    has_passed || self.has_run(|old| old.entrance == *entrance),
                    "it never came to node {id}: {entrance}"
                );
            }
        }
    }
}
