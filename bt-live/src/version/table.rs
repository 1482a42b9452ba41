//! Lays a checked tree out for running.

use bt_compiler::label;
use bt_compiler::model::{Behavior, Node, NodeId, Tree};
use bt_compiler::source::{Origin, Sources};
use bt_core::__private::{self, Role, Spelling};
use bt_core::NodeInfo;

use super::bind::{Bound, Key, KindUse};
use super::intern::intern;

pub(crate) struct Version {
    pub name: &'static str,
    pub tree: Tree,
    /// The nodes as a compiled tree would list them, with the bodies of the game's kinds.
    pub nodes: &'static [NodeInfo],
    /// Where each of the model's nodes is in `nodes`, and then where those end.
    pub rows: Vec<usize>,
    /// For each `call` the index of its method, and for each of the game's kinds that of its use.
    pub bound: Vec<usize>,
    /// The model's keys, and then those that only compiled code uses.
    pub keys: Vec<Key>,
    pub key_names: &'static [&'static str],
    /// The model's events, and then those that only the game's kinds listen for.
    pub events: Vec<&'static str>,
    pub groups: Vec<&'static str>,
    pub uses: Vec<KindUse>,
}

impl Version {
    pub(super) fn new(name: &'static str, tree: Tree, bound: Bound, sources: &Sources) -> Self {
        let Bound {
            keys,
            indices,
            uses,
        } = bound;
        let mut events: Vec<_> = tree.events().iter().map(|event| intern(event)).collect();
        for event in uses.iter().flat_map(|it| it.build.events) {
            if !events.contains(event) {
                events.push(event);
            }
        }
        let key_names = keys.iter().map(|key| key.name).collect::<Vec<_>>().leak();
        let mut version = Self {
            name,
            groups: tree.groups().iter().map(|group| intern(group)).collect(),
            tree,
            nodes: &[],
            rows: vec![0],
            bound: indices,
            keys,
            key_names,
            events,
            uses,
        };
        for id in 0..version.tree.nodes().len() {
            version
                .rows
                .push(version.rows[id] + 1 + version.body(id).len());
        }
        version.nodes = version.table(sources).leak();
        version
    }

    pub fn info(&self, id: NodeId) -> &'static NodeInfo {
        &self.nodes[self.rows[id]]
    }

    pub fn key(&self, name: &str) -> Option<Key> {
        self.keys.iter().copied().find(|key| key.name == name)
    }

    pub fn event(&self, name: &str) -> Option<usize> {
        self.events.iter().position(|event| *event == name)
    }

    /// Which use of a game's kind a node is, if any.
    pub fn kind_use(&self, id: NodeId) -> Option<(usize, &KindUse)> {
        matches!(self.tree[id].behavior, Behavior::Compiled { .. })
            .then(|| (self.bound[id], &self.uses[self.bound[id]]))
    }

    /// The model's node that a row is, or is in the body of, and how many rows further on it is.
    pub fn locate(&self, row: usize) -> Option<(NodeId, usize)> {
        let id = self.rows.partition_point(|&first| first <= row) - 1;
        (row < self.nodes.len()).then(|| (id, row - self.rows[id]))
    }

    fn body(&self, id: NodeId) -> &'static [NodeInfo] {
        self.kind_use(id)
            .map_or(&[], |(_, it)| &it.build.nodes[1..])
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "a tree has at most 10,000 nodes"
    )]
    fn table(&self, sources: &Sources) -> Vec<NodeInfo> {
        let mut table = Vec::new();
        for (id, node) in self.tree.nodes().iter().enumerate() {
            let [row, end, parent] =
                [id, node.end, node.parent.unwrap_or(0)].map(|it| self.rows[it] as u16);
            let Origin::File(span) = node.origin else {
                unreachable!("all of its nodes are in files")
            };
            let (source, label) = (&sources[span.file], intern(&label::of(node)));
            let (file, line) = (intern(&source.name), source.line(span.start) as u32);
            // A lane and a role say where compiled code keeps a node's state.
            let (role, key) = (Role::Branch, node.kind.key);
            let info = __private::node(row, end, parent, 0, role, key, label, file, line);
            let name = intern(&label::part(node).unwrap_or_default());
            table.push(info.__named(name).__spelled(spelling(node)));
            table.extend(self.body(id).iter().map(|inner| inner.__moved(row)));
        }
        table
    }
}

fn spelling(node: &Node) -> Spelling {
    let settings = label::settings(node)
        .map(|(name, is_named, value)| (intern(name), is_named, intern(&value)));
    Spelling {
        head: intern(&node.head),
        settings: settings.collect::<Vec<_>>().leak(),
    }
}
