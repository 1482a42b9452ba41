//! Lays a checked tree out for running.

use std::collections::{BTreeMap, BTreeSet};

use bt_compiler::inboxes::inboxes;
use bt_compiler::label;
use bt_compiler::model::{Node, NodeId, Tree, Watch};
use bt_compiler::source::{Origin, Sources};
use bt_compiler::stack::with_room;
use bt_core::__private::Inbox;
use bt_core::__private::{self, Role, Spelling};
use bt_core::NodeInfo;

use super::bind::{Bindings, Bound, Key, KindUse};
use super::intern::{Lists, intern};

pub(crate) struct Version {
    pub name: &'static str,
    /// Versions that were read from the same texts have the same one.
    pub digest: u64,
    pub tree: Tree,
    /// The nodes as a compiled tree would list them, with the bodies of the game's kinds.
    pub nodes: &'static [NodeInfo],
    /// Where each of the model's nodes is in `nodes`.
    pub rows: Vec<usize>,
    /// Each row has the model's node that it is or is in the body of, and its id in that body.
    pub places: Vec<(NodeId, usize)>,
    pub bound: Vec<Bound>,
    /// For each of the model's nodes, whether a walk makes room on the stack there.
    pub checks_stack: Vec<bool>,
    /// The model's keys, and then those that only compiled code uses.
    pub keys: Vec<Key>,
    pub key_names: &'static [&'static str],
    key_indices: BTreeMap<&'static str, usize>,
    /// The model's events, and then those that only the game's kinds listen for.
    pub events: Vec<Inbox>,
    event_indices: BTreeMap<&'static str, usize>,
    pub groups: Vec<&'static str>,
    pub uses: Vec<KindUse>,
    /// The fields that the slots in those uses name.
    pub slots: Vec<&'static str>,
    /// The names of the host traits that its nodes need.
    #[cfg_attr(
        not(feature = "reload"),
        expect(dead_code, reason = "a mod is checked when it is loaded")
    )]
    pub hosts: BTreeSet<String>,
    /// The warnings read as the compiler would print them.
    pub warnings: String,
}

impl Version {
    pub(super) fn new(
        name: &'static str,
        tree: Tree,
        Bindings {
            keys,
            nodes,
            uses,
            hosts,
        }: Bindings,
        warnings: String,
        digest: u64,
        sources: &Sources,
    ) -> Self {
        static NAMES: Lists<&str> = Lists::new();
        static TABLES: Lists<NodeInfo> = Lists::new();
        let (events, event_indices) = all_inboxes(&tree, &uses);
        let slots: BTreeSet<_> = uses
            .iter()
            .flat_map(|kind| kind.build.slots)
            .copied()
            .collect();
        let named = keys.iter().zip(0..).filter(|(key, _)| !key.is_constant);
        let mut version = Self {
            name,
            digest,
            slots: slots.into_iter().collect(),
            hosts,
            groups: tree.groups().iter().map(|group| intern(group)).collect(),
            checks_stack: stack_checks(&tree),
            rows: vec![0; tree.nodes().len()],
            tree,
            nodes: &[],
            places: Vec::new(),
            bound: nodes,
            key_names: NAMES.intern(named.clone().map(|(key, _)| key.name).collect()),
            key_indices: named.map(|(key, index)| (key.name, index)).collect(),
            keys,
            events,
            event_indices,
            uses,
            warnings,
        };
        let mut table = Vec::new();
        version.lay_out(0, 0, &mut table, sources);
        version.nodes = TABLES.intern(table);
        version
    }

    pub fn key(&self, name: &str) -> Option<Key> {
        Some(self.keys[*self.key_indices.get(name)?])
    }

    /// The keys that a `when` watches.
    pub fn watched(&self, watch: &Watch) -> impl Iterator<Item = &Key> {
        watch.iter().filter_map(|it| self.keys.get(it.key?))
    }

    pub fn inbox(&self, name: &str) -> Option<&Inbox> {
        Some(&self.events[*self.event_indices.get(name)?])
    }

    /// Which use of a game's kind a node is, if any.
    pub fn kind_use(&self, id: NodeId) -> Option<(usize, &KindUse)> {
        match self.bound[id] {
            Bound::Use(index) => Some((index, &self.uses[index])),
            _ => None,
        }
    }

    /// Adds the rows of a node and of all that is beneath it. The children of a game's kind go
    /// under the holes of its body.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a tree has at most 10,000 nodes"
    )]
    fn lay_out(&mut self, id: NodeId, parent: u16, table: &mut Vec<NodeInfo>, sources: &Sources) {
        let (row, children) = (table.len(), self.tree[id].children.clone());
        self.rows[id] = row;
        if let Bound::Use(index) = self.bound[id] {
            let (build, mut rows) = (self.uses[index].build, Vec::new());
            for inner in build.nodes {
                rows.push(table.len() as u16);
                self.places.push((id, inner.id()));
                table.push(*inner);
                if let Ok(hole) = build.holes.binary_search(&inner.id()) {
                    with_room(|| self.lay_out(children[hole], rows[inner.id()], table, sources));
                }
            }
            rows.push(table.len() as u16);
            for inner in build.nodes {
                table[usize::from(rows[inner.id()])] = inner.__moved(|id| rows[usize::from(id)]);
            }
            self.uses[index].rows = rows;
        } else {
            self.places.push((id, 0));
            table.push(__private::node(0, 0, 0, 0, Role::Branch, "", "", "", 0));
            for child in children {
                with_room(|| self.lay_out(child, row as u16, table, sources));
            }
        }
        // A shell is in no file, and its body's top node stands for it.
        let node = &self.tree[id];
        if let Origin::File(span) = node.origin {
            let (source, label) = (&sources[span.file], intern(&label::of(node)));
            let (file, line) = (intern(&source.name), source.line(span.start) as u32);
            // A lane and a role say where compiled code keeps a node's state.
            let (role, key, end) = (Role::Branch, node.kind.key, table.len() as u16);
            let info = __private::node(row as u16, end, parent, 0, role, key, label, file, line);
            let info = label::with_name(node).map_or(info, |text| info.__named(intern(&text)));
            let callee = intern(&label::part(node).unwrap_or_default());
            table[row] = info.__calling(callee).__spelled(spelling(node));
        }
    }
}

/// Picks a node in every few levels, but none near the top or the leaves, so that an ordinary tree
/// has none.
fn stack_checks(tree: &Tree) -> Vec<bool> {
    const LEVELS: usize = 8;
    let checks = |id| {
        let depth = tree.ancestors(id).count();
        depth > LEVELS && depth.is_multiple_of(LEVELS) && tree.span(id).len() > LEVELS
    };
    (0..tree.nodes().len()).map(checks).collect()
}

fn spelling(node: &Node) -> Spelling {
    static SETTINGS: Lists<(&str, bool, &str)> = Lists::new();
    let settings = label::settings(node)
        .map(|(name, is_named, value)| (intern(name), is_named, intern(&value)));
    Spelling {
        head: intern(&node.head),
        settings: SETTINGS.intern(settings.collect()),
    }
}

/// Returns inboxes with room for what the tree and its kinds listen for, and their indices by name.
fn all_inboxes(tree: &Tree, uses: &[KindUse]) -> (Vec<Inbox>, BTreeMap<&'static str, usize>) {
    let own = tree.events().iter().zip(inboxes(tree));
    let own = own.map(|(name, inbox)| Inbox {
        name: intern(name),
        first: 0,
        len: inbox.mailboxes.len(),
        lifetime: inbox.lifetime,
        is_taken: inbox.is_taken,
        is_received: inbox.is_received,
    });
    let (mut all, mut indices) = (Vec::new(), BTreeMap::new());
    for inbox in own.chain(uses.iter().flat_map(|kind| kind.build.events).copied()) {
        let index = *indices.entry(inbox.name).or_insert_with(|| {
            all.push(inbox);
            all.len() - 1
        });
        let merged = &mut all[index];
        merged.len = merged.len.max(inbox.len);
        merged.lifetime = merged.lifetime.max(inbox.lifetime);
        merged.is_taken |= inbox.is_taken;
        merged.is_received |= inbox.is_received;
    }
    let mut next = 0;
    for inbox in &mut all {
        inbox.first = next;
        next += inbox.len;
    }
    (all, indices)
}
