//! Lays a checked tree out for running.

use bt_compiler::catalog::{Memory, Rule};
use bt_compiler::label;
use bt_compiler::model::{Node, Tree};
use bt_compiler::source::{Origin, Sources};
use bt_core::__private::Role;
use bt_core::NodeInfo;

use super::bind::Bound;
use super::{KindUse, Version, intern};
use crate::machine::Machine;

impl Version {
    pub(super) fn new(name: &'static str, tree: Tree, bound: Bound, sources: &Sources) -> Self {
        let Bound {
            keys,
            methods,
            uses,
        } = bound;
        let mut events: Vec<_> = tree.events.iter().map(|event| intern(event)).collect();
        for event in uses.iter().flat_map(|it| it.build.events) {
            if !events.contains(event) {
                events.push(event);
            }
        }
        let mut start = Machine::new(tree.nodes.len(), events.len());
        let (mut methods, mut use_numbers) = (methods.into_iter(), 0..);
        let seats = tree.nodes.iter().map(|node| match node.rule() {
            Rule::Call => methods.next(),
            Rule::Local => use_numbers.next(),
            _ => start.seat(node),
        });
        let seats: Vec<_> = seats.map(Option::unwrap_or_default).collect();
        let (rows, nodes) = table(&tree, &uses, &seats, sources);
        let wanders = |node: &Node| matches!(node.rule(), Rule::Builtin(_, Some(Memory::Home)));
        Self {
            name,
            wanders: tree.nodes.iter().any(wanders) || uses.iter().any(|it| it.build.wanders),
            key_names: keys.iter().map(|key| key.name).collect::<Vec<_>>().leak(),
            nodes: nodes.leak(),
            tree,
            rows,
            seats,
            keys,
            events,
            uses,
            start,
        }
    }
}

/// Each node's row, with one more for the end, and the rows.
fn table(
    tree: &Tree,
    uses: &[KindUse],
    seats: &[usize],
    sources: &Sources,
) -> (Vec<usize>, Vec<NodeInfo>) {
    // Only the stand-in for a kind's body is not from a file.
    let body = |node: &Node| {
        let call = node.parent.filter(|_| node.rule() == Rule::Expression)?;
        Some(&uses[seats[call]].build.nodes[2..])
    };
    let mut rows = vec![0];
    for (id, node) in tree.nodes.iter().enumerate() {
        rows.push(rows[id] + body(node).map_or(1, <[_]>::len));
    }
    let mut drafts = Vec::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        let parent = node.parent.map_or(0, |parent| rows[parent]);
        if let Some(body) = body(node) {
            drafts.extend(body.iter().map(|inner| Draft {
                parent: parent + inner.parent().unwrap_or(1) - 1,
                kind: inner.kind(),
                label: inner.label(),
                file: inner.file(),
                line: inner.line(),
            }));
        } else if let Origin::File(span) = tree[id].origin {
            let file = &sources[span.file];
            // A file holds no Rust.
            let label = label::shortened(label::of(&node.written, |_| String::new()));
            drafts.push(Draft {
                parent,
                kind: node.kind.key,
                label: intern(&label),
                file: intern(&file.name),
                line: file.line(span.start).try_into().unwrap_or(u32::MAX),
            });
        }
    }
    (rows, finish(&drafts))
}

struct Draft {
    parent: usize,
    kind: &'static str,
    label: &'static str,
    file: &'static str,
    line: u32,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "a tree has at most 10,000 nodes"
)]
fn finish(drafts: &[Draft]) -> Vec<NodeInfo> {
    let mut ends: Vec<_> = (1..=drafts.len()).collect();
    for (id, draft) in drafts.iter().enumerate().rev() {
        ends[draft.parent] = ends[draft.parent].max(ends[id]);
    }
    let rows = drafts.iter().zip(ends).enumerate();
    // A lane and a role say where compiled code keeps a node's state.
    rows.map(|(id, (it, end))| {
        let [id, end, parent] = [id, end, it.parent].map(|number| number as u16);
        let role = Role::Branch;
        NodeInfo::new(
            id, end, parent, 0, role, it.kind, it.label, it.file, it.line,
        )
    })
    .collect()
}
