//! The keys by which a node of one version is looked up in another.
//!
//! A key has 44 bits of a hash, and then four that say how it is used.

use std::collections::HashMap;

use super::reading::{Memory, Passed, Reading, Shape};
use super::text::mix;

/// How a key is used, as `bt_core`'s `Key` explains.
#[derive(Clone, Copy)]
enum Usage {
    Whole = 0,
    Unique = 1,
    Step = 2,
    Start = 3,
    Turn = 4,
    ByName = 8,
    ByText = 9,
    ByOrdinal = 10,
    ByPlace = 11,
}

/// What a hash is taken of.
#[derive(Clone, Copy)]
enum Of {
    Path = 0,
    PathAndBranch = 1,
    Place = 2,
    Entrance = 3,
    Branch = 4,
    Context = 5,
    Ordinal = 6,
    Position = 7,
    Siblings = 8,
    StateName = 9,
}

/// What counts as a node's text.
#[derive(Clone, Copy, PartialEq)]
enum Text {
    /// A name stands for it, and for the node's children too.
    Named,
    Plain,
    /// It has its numbers.
    Exact,
}

const HASH_BITS: u32 = 44;

/// The tables of `bt_core`'s `Identity`.
#[derive(Debug, Default)]
pub struct Identity {
    /// These hash the tree without its numbers, with them, and with them in any order.
    pub hashes: [u64; 3],
    /// Each is a node's id in the upper 16 bits and one of its keys. A node's best key is first.
    pub keys: Vec<u64>,
    /// Each is a hash and, in the lower 16 bits, a node's id. They are sorted.
    pub index: Vec<u64>,
    /// These keys tell a later version which of its nodes with memory were here already.
    pub known: Vec<u64>,
    /// This has each node's index among its siblings.
    pub positions: Vec<usize>,
    /// Each pair is two nodes whose memory only their numbers and their order tell apart.
    pub twins: Vec<[usize; 2]>,
}

/// A node's hashes for one sort of text.
#[derive(Clone, Copy, Default)]
struct Hashes {
    /// The node and its descendants.
    branch: u64,
    /// Its ancestors, and the branches that it stands behind.
    entrance: u64,
    /// The entrance and the node.
    path: u64,
    /// Its earlier siblings.
    siblings: u64,
    /// The node, its ancestors, and the earlier siblings of them all.
    position: u64,
    /// The branch of the nearest ancestor with several children.
    context: u64,
}

/// A tree's nodes, parents first and left to right.
struct Rows<'a> {
    parents: &'a [Option<usize>],
    readings: &'a [Reading],
    children: Vec<Vec<usize>>,
}

impl Rows<'_> {
    fn hashes(&self, text: Text) -> Vec<Hashes> {
        let name = |id: usize| self.readings[id].name.filter(|_| text == Text::Named);
        let own = |id: usize| match (name(id), &self.readings[id]) {
            (Some(name), reading) => mix(&[name, reading.kind]),
            (None, reading) if text == Text::Exact => reading.exact,
            (None, reading) => reading.text,
        };
        let arm = |id: usize| self.readings[id].arm[usize::from(text == Text::Exact)];
        let mut all = vec![Hashes::default(); self.readings.len()];
        for id in (0..all.len()).rev() {
            let add = |so_far, &child: &usize| mix(&[so_far, arm(child), all[child].branch]);
            let children = self.children[id].iter().filter(|_| name(id).is_none());
            all[id].branch = children.fold(own(id), add);
        }
        for id in 0..all.len() {
            let (passed, children) = (self.readings[id].passed, &self.children[id]);
            let first = children.first().map_or(0, |&child| all[child].branch);
            let has_condition = passed == Passed::Condition && name(id).is_none();
            let node = &mut all[id];
            node.path = mix(&[
                node.entrance,
                own(id),
                if has_condition { first } else { 0 },
            ]);
            node.position = mix(&[node.position, node.siblings, node.path]);
            let (parent, mut siblings) = (*node, 0);
            for &child in children {
                let behind = match passed {
                    Passed::Siblings => siblings,
                    Passed::First if child > id + 1 => first,
                    _ => 0,
                };
                all[child] = Hashes {
                    entrance: mix(&[parent.path, behind, arm(child)]),
                    siblings,
                    position: parent.position,
                    context: if children.len() > 1 {
                        parent.branch
                    } else {
                        parent.context
                    },
                    ..all[child]
                };
                siblings = mix(&[siblings, arm(child), all[child].branch]);
            }
        }
        all
    }

    fn parent(&self, id: usize) -> Option<&Reading> {
        self.parents[id].map(|parent| &self.readings[parent])
    }
}

fn hash(of: Of, parts: &[u64]) -> u64 {
    mix(&[of as u64, mix(parts)]) >> (64 - HASH_BITS)
}

/// The nodes that have each hash, by rising id.
#[derive(Default)]
struct Owners(HashMap<u64, Vec<usize>>);

impl Owners {
    fn add(&mut self, hash: u64, id: usize) {
        let owners = self.0.entry(hash).or_default();
        if owners.last() != Some(&id) {
            owners.push(id);
        }
    }

    fn is_unique(&self, hash: u64) -> bool {
        self.0[&hash].len() == 1
    }
}

struct Builder<'a> {
    rows: Rows<'a>,
    named: Vec<Hashes>,
    plain: Vec<Hashes>,
    exact: Vec<Hashes>,
}

impl Builder<'_> {
    fn run_keys(&self, id: usize) -> Vec<(Usage, u64)> {
        let (reading, parent) = (&self.rows.readings[id], self.rows.parent(id));
        let (named, plain) = (self.named[id], self.plain[id]);
        let mut keys = Vec::new();
        let mut add = |usage, of, parts: fn(Hashes) -> [u64; 2], all: &[Hashes]| {
            keys.extend(all.iter().map(|&hashes| (usage, hash(of, &parts(hashes)))));
        };
        let is_choice = parent.is_some_and(|parent| parent.passed == Passed::Choice);
        if is_choice {
            // Without a name, the first would only come before the numbers that tell twins apart.
            let all = [named, self.exact[id], plain];
            let is_named = (named.path, named.branch) != (plain.path, plain.branch);
            add(
                Usage::Whole,
                Of::PathAndBranch,
                |node| [node.path, node.branch],
                &all[usize::from(!is_named)..],
            );
        }
        if is_choice || reading.shape != Shape::Instant {
            add(
                Usage::Unique,
                Of::Path,
                |node| [node.path, 0],
                &[named, plain],
            );
        }
        if is_choice {
            add(
                Usage::Step,
                Of::Place,
                |node| [node.path, node.siblings],
                &[named, plain],
            );
        }
        if reading.may_start {
            add(
                Usage::Start,
                Of::Entrance,
                |node| [node.entrance, 0],
                &[named, plain],
            );
        }
        let parent_shape = parent.map(|parent| parent.shape);
        if parent_shape == Some(Shape::RoundRobin) {
            add(
                Usage::Turn,
                Of::Branch,
                |node| [node.branch, 0],
                &[named, self.exact[id], plain],
            );
        }
        if matches!(parent_shape, Some(Shape::RoundRobin | Shape::Resuming)) {
            add(
                Usage::Turn,
                Of::Siblings,
                |node| [node.siblings, 0],
                &[named, plain],
            );
        }
        if parent_shape == Some(Shape::States) {
            let labels = reading.name.into_iter().chain([reading.text]);
            keys.extend(labels.map(|name| (Usage::Turn, hash(Of::StateName, &[name]))));
        }
        keys
    }

    /// The hashes of a node with memory, from the least to the most that is around it.
    fn surroundings(&self, id: usize, node: Hashes) -> [u64; 3] {
        let kind = self.rows.readings[id].kind;
        [
            hash(Of::Branch, &[kind, node.branch]),
            hash(Of::PathAndBranch, &[kind, node.path, node.branch]),
            hash(Of::Context, &[node.path, node.branch, node.context]),
        ]
    }

    /// `ordinals` has the node's place among its twins, with names and without.
    fn memory_keys(&self, id: usize, ordinals: [u64; 2]) -> Vec<(Usage, u64)> {
        let [named, plain, exact] =
            [&self.named, &self.plain, &self.exact].map(|all| self.surroundings(id, all[id]));
        let by_name = named
            .into_iter()
            .zip(plain)
            .chain([(ordinals[0], ordinals[1])]);
        let by_name = by_name.filter(|(named, plain)| named != plain);
        let mut keys: Vec<_> = by_name.map(|(named, _)| (Usage::ByName, named)).collect();
        keys.extend(
            plain
                .iter()
                .chain(&exact[..2])
                .map(|&hash| (Usage::ByText, hash)),
        );
        keys.push((Usage::ByOrdinal, ordinals[1]));
        for node in [self.named[id], self.plain[id]] {
            let places = [
                hash(Of::Place, &[node.path, node.siblings, 1]),
                hash(Of::Position, &[node.position]),
            ];
            keys.extend(places.map(|hash| (Usage::ByPlace, hash)));
        }
        keys
    }

    fn all_keys(&self) -> Vec<Vec<(Usage, u64)>> {
        let ids = 0..self.rows.readings.len();
        let mut keys: Vec<_> = ids.clone().map(|id| self.run_keys(id)).collect();
        let remembering = ids.filter(|&id| self.rows.readings[id].has_memory());
        let twin_hashes =
            |id: usize| [self.named[id], self.plain[id]].map(|node| self.surroundings(id, node)[1]);
        let mut twins = Owners::default();
        for id in remembering.clone() {
            for hash in twin_hashes(id) {
                twins.add(hash, id);
            }
        }
        for id in remembering {
            let ordinals = twin_hashes(id).map(|twin| {
                let all = &twins.0[&twin];
                let ordinal = all.partition_point(|&other| other < id);
                hash(Of::Ordinal, &[twin, ordinal as u64, all.len() as u64])
            });
            keys[id].extend(self.memory_keys(id, ordinals));
        }
        keys
    }

    fn tree_hashes(&self) -> [u64; 3] {
        let [mut shape, mut in_order, mut in_any_order] = [0_u64; 3];
        for (reading, children) in self.rows.readings.iter().zip(&self.rows.children) {
            let Reading {
                text,
                exact,
                name,
                arm,
                value_type,
                ..
            } = *reading;
            shape = mix(&[
                shape,
                text,
                name.unwrap_or(0),
                arm[0],
                value_type,
                children.len() as u64,
            ]);
            in_order = mix(&[in_order, exact, arm[1]]);
            in_any_order = in_any_order.wrapping_add(mix(&[exact, arm[1]]));
        }
        // JavaScript, and tools such as `jq`, would round a longer hash.
        [shape, in_order, in_any_order].map(|hash| hash >> 16)
    }
}

impl Identity {
    /// Takes the identity of a tree, given each node's parent and reading.
    #[must_use]
    pub fn new(parents: &[Option<usize>], readings: &[Reading]) -> Self {
        let mut identity = Self::default();
        let mut children = vec![Vec::new(); readings.len()];
        for (id, parent) in parents.iter().enumerate() {
            identity
                .positions
                .push(parent.map_or(0, |parent| children[parent].len()));
            if let Some(parent) = *parent {
                children[parent].push(id);
            }
        }
        let rows = Rows {
            parents,
            readings,
            children,
        };
        let [named, plain, exact] =
            [Text::Named, Text::Plain, Text::Exact].map(|text| rows.hashes(text));
        let builder = Builder {
            rows,
            named,
            plain,
            exact,
        };
        let (keys, mut owners) = (builder.all_keys(), Owners::default());
        for (id, keys) in keys.iter().enumerate() {
            for &(_, hash) in keys {
                owners.add(hash, id);
                identity.index.push(hash << 16 | id as u64);
            }
        }
        for (id, keys) in keys.iter().enumerate() {
            identity.add_keys(&builder, id, keys, &owners);
            if readings[id].has_memory() {
                identity.add_known(&builder, id, &owners);
            }
        }
        for sorted in [&mut identity.index, &mut identity.known] {
            sorted.sort_unstable();
            sorted.dedup();
        }
        Self {
            hashes: builder.tree_hashes(),
            ..identity
        }
    }

    /// The same for a tree that is all in the model.
    #[must_use]
    pub fn of(tree: &crate::model::Tree) -> (Self, Vec<Reading>) {
        let nodes = tree.nodes();
        let parents: Vec<_> = nodes.iter().map(|node| node.parent).collect();
        let readings: Vec<_> = (0..nodes.len()).map(|id| Reading::of(tree, id)).collect();
        (Self::new(&parents, &readings), readings)
    }

    /// Lists the keys that could only be this node's. The others would lead to a twin as well.
    fn add_keys(
        &mut self,
        builder: &Builder<'_>,
        id: usize,
        keys: &[(Usage, u64)],
        owners: &Owners,
    ) {
        let is_choice =
            (builder.rows.parent(id)).is_some_and(|parent| parent.passed == Passed::Choice);
        let first = self.keys.len();
        for &(usage, hash) in keys {
            let usage = match usage {
                _ if owners.is_unique(hash) => usage,
                // These are only looked for among the children of one node.
                Usage::Whole | Usage::Step => usage,
                Usage::Unique if !is_choice => Usage::Step,
                Usage::Start | Usage::Turn if !has_sibling(builder, id, &owners.0[&hash]) => usage,
                _ => continue,
            };
            let key = (id as u64) << 48 | hash << 4 | usage as u64;
            if !self.keys[first..].contains(&key) {
                self.keys.push(key);
            }
        }
    }

    /// Each known key bars the weaker keys of other nodes from the node that has it.
    fn add_known(&mut self, builder: &Builder<'_>, id: usize, owners: &Owners) {
        let [named, plain, exact] = [&builder.named, &builder.plain, &builder.exact]
            .map(|all| builder.surroundings(id, all[id]));
        let mut know = |usage: Usage, hash: u64| self.known.push(hash << 4 | usage as u64);
        know(Usage::ByOrdinal, plain[0]);
        if named[0] != plain[0] {
            know(Usage::ByName, named[0]);
        }
        let mut telling = plain.iter().chain(&exact[..2]);
        if let Some(&hash) = telling
            .find(|&&hash| owners.is_unique(hash))
            .filter(|&&hash| hash != plain[0])
        {
            know(Usage::ByText, hash);
        }
        let is_told_apart = named
            .iter()
            .chain(&plain)
            .any(|&hash| owners.is_unique(hash));
        let first = owners.0[&named[2]][0];
        if !is_told_apart && first != id && builder.rows.readings[id].memory == Memory::Major {
            self.twins.push([first, id]);
        }
    }
}

/// Whether a sibling of the node is among these nodes, which are sorted.
fn has_sibling(builder: &Builder<'_>, id: usize, nodes: &[usize]) -> bool {
    let at = nodes.partition_point(|&other| other < id);
    let neighbors = &nodes[at.saturating_sub(1)..nodes.len().min(at + 2)];
    let parents = builder.rows.parents;
    neighbors
        .iter()
        .any(|&other| other != id && parents[other] == parents[id])
}
