//! Checks where `states` and `state` stand, and finds the state that each `goto` leads to.

use std::collections::HashMap;

use super::report::Report;
use crate::catalog::INVALID;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::model::{Node, NodeId, Operation};
use crate::source::Origin;
use crate::suggest::nearest;

/// The states of each `states`, by their names.
type Named = HashMap<NodeId, HashMap<String, NodeId>>;

/// Links every `goto`. A node with a mistake becomes invalid.
pub fn link(nodes: &mut [Node], report: &mut Report) {
    let mut named = Named::new();
    for id in 0..nodes.len() {
        let checked = match &nodes[id].operation {
            Operation::States => by_name(nodes, id, report).map(|states| {
                named.insert(id, states);
            }),
            Operation::State { .. } => check_parent(nodes, id, report),
            Operation::Goto { state, .. } => {
                let found = find(nodes, &named, id, state, report);
                found.map(|found| {
                    if let Operation::Goto { target, .. } = &mut nodes[id].operation {
                        *target = found;
                    }
                })
            }
            _ => Some(()),
        };
        if checked.is_none() {
            (nodes[id].kind, nodes[id].operation) = (&INVALID, Operation::Invalid);
        }
    }
}

fn by_name(nodes: &[Node], id: NodeId, report: &mut Report) -> Option<HashMap<String, NodeId>> {
    let mut states = HashMap::new();
    for &child in &nodes[id].children {
        let node = &nodes[child];
        match &node.operation {
            Operation::State { name, .. } => {
                if states.insert(name.clone(), child).is_some() {
                    let message = format!("there are two states named `{}`", excerpt(name));
                    report.error(name_origin(node), message, "rename one");
                }
            }
            Operation::Invalid => {}
            _ => {
                let help = match node.origin {
                    Origin::File(_) => "put a `state` node above it",
                    Origin::Token(_) => "write the state's name before it, as in `calm => node`",
                };
                report.error(node.origin, "a child of `states` needs a name", help);
            }
        }
    }
    (states.len() == nodes[id].children.len()).then_some(states)
}

fn check_parent(nodes: &[Node], id: NodeId, report: &mut Report) -> Option<()> {
    let parent = nodes[id].parent.map(|parent| &nodes[parent].operation);
    if matches!(parent, Some(Operation::States | Operation::Invalid)) {
        return Some(());
    }
    let message = "a `state` can stand only directly under `states`";
    report.error(nodes[id].origin, message, "move it there, or remove it");
    None
}

fn find(
    nodes: &[Node],
    named: &Named,
    goto: NodeId,
    name: &str,
    report: &mut Report,
) -> Option<NodeId> {
    let above = std::iter::successors(nodes[goto].parent, |&id| nodes[id].parent);
    let (origin, shown) = (name_origin(&nodes[goto]), excerpt(name));
    let is_in_file = |id: NodeId| matches!(nodes[id].origin, Origin::File(_));
    let mut has_passed_a_file = false;
    for id in above.clone() {
        if let Some(&state) = named.get(&id).and_then(|states| states.get(name)) {
            // A reloaded file and the Rust around or within it keep their state apart.
            let is_reachable = if is_in_file(goto) {
                is_in_file(id)
            } else {
                !is_in_file(id) && !has_passed_a_file
            };
            if !is_reachable {
                let message = format!("this `goto` cannot reach `{shown}` between Rust and a file");
                let help =
                    "let the branch finish, and put the `goto` after it, beside its `states`";
                report.error(origin, message, help);
            }
            return is_reachable.then_some(state);
        } else if matches!(nodes[id].operation, Operation::Invalid) {
            // That node may be the `states` that was meant, and it has been reported.
            return None;
        }
        has_passed_a_file |= is_in_file(id);
    }
    let states = above.filter(|id| named.contains_key(id));
    let known = states.flat_map(|id| &nodes[id].children);
    let known = known.filter_map(|&state| match &nodes[state].operation {
        Operation::State { name, .. } => Some(name),
        _ => None,
    });
    let help = nearest(name, known).map_or_else(
        || "a `goto` leads to a state of a `states` that it is under".to_owned(),
        |meant| format!("did you mean `{meant}`?"),
    );
    report.add(Diagnostic::error(origin, format!("{UNKNOWN_STATE} `{shown}`")).help(help));
    None
}

/// The error for a `goto` with no state begins with this. A file that has it may be sound as a subtree.
pub const UNKNOWN_STATE: &str = "no `states` above this `goto` has a state";

fn name_origin(node: &Node) -> Origin {
    node.written.first().map_or(node.origin, |name| name.origin)
}
