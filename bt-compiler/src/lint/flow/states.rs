//! Finds the states that no chain of `goto` nodes leads to from the first.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::lint::warning;
use crate::model::{NodeId, Operation, Tree};

pub fn unreachable_states(tree: &Tree, live: &[bool]) -> Vec<Diagnostic> {
    let nodes = || tree.nodes().iter().enumerate();
    if !nodes().any(|(_, node)| matches!(node.operation, Operation::States)) {
        return Vec::new();
    }
    let reached = reached(tree, live);
    let gotos = nodes().rev().filter_map(|(id, node)| match node.operation {
        Operation::Goto { target, .. } => Some((target, id)),
        _ => None,
    });
    let first_gotos: HashMap<_, _> = gotos.collect();
    let warn = |id: NodeId| {
        let Operation::State { name, .. } = &tree[id].operation else {
            return None;
        };
        if reached[id] || !reached[tree[id].parent?] {
            return None;
        }
        let (name, goto) = (excerpt(name), first_gotos.get(&id));
        let message = match goto {
            None => format!("no `goto` leads to the state `{name}`"),
            Some(_) => format!("every `goto` that leads to the state `{name}` is never reached"),
        };
        let help = "a `states` begins in its first state; add a `goto` to one that runs, or delete this state";
        Some(Diagnostic {
            other: goto.map(|&goto| Box::new(tree[goto].origin)),
            ..warning(tree, id, Lint::UnreachableState, message).help(help)
        })
    };
    (0..reached.len()).filter_map(warn).collect()
}

fn reached(tree: &Tree, live: &[bool]) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; live.len()], vec![0]);
    while let Some(id) = pending.pop() {
        if live[id] && !std::mem::replace(&mut reached[id], true) {
            match tree[id].operation {
                Operation::States => pending.push(id + 1),
                Operation::Goto { target, .. } => pending.push(target),
                _ => pending.extend(&tree[id].children),
            }
        }
    }
    reached
}
