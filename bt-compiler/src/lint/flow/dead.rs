//! Reports the tests that cannot pass, and the nodes that never start because one is settled.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::facts::Blame;
use super::walk::Verdict;
use super::{spell, warning_about_two};
use crate::diagnostic::{Diagnostic, Lint};
use crate::lint::key_name;
use crate::model::{NodeId, Operation, Tree};
use crate::source::Origin;

pub fn warnings(tree: &Tree, verdicts: &[Verdict], live: &[bool]) -> Vec<Diagnostic> {
    let open_tests = LazyCell::new(|| open_tests(tree, verdicts, live));
    let (mut warnings, mut blamed) = (Vec::new(), HashSet::new());
    let mut is_negated = vec![false; verdicts.len()];
    for (id, node) in tree.nodes().iter().enumerate() {
        let is_invert = |id: NodeId| matches!(tree[id].operation, Operation::Invert { .. });
        if let Some(parent) = node.parent {
            if !live[parent] {
                continue;
            }
            is_negated[id] = is_negated[parent] != is_invert(parent);
        }
        // A test that always lets its branch go on is harmless, and often there for the reader.
        let blame = match verdicts[id] {
            Verdict::NeverStarts(Some(blame)) => blame,
            Verdict::Starts {
                never_succeeds: Some(blame),
                ..
            } if !is_negated[id] && (blame.test == id || is_invert(id)) => blame,
            _ => continue,
        };
        let is_needed_elsewhere = || {
            is_settled_by_the_caller(tree, verdicts, blame)
                && open_tests.contains(&tree[blame.test].origin)
        };
        if blamed.insert(blame.test) && !is_needed_elsewhere() {
            warnings.push(warn(tree, id, live[id], blame));
        }
    }
    warnings
}

/// Returns whether a test is in a subtree that still does its job, and is settled from outside it.
fn is_settled_by_the_caller(tree: &Tree, verdicts: &[Verdict], blame: Blame) -> bool {
    let call = tree.ancestors(blame.test).find(|&above| {
        matches!(
            tree[above].operation,
            Operation::Subtree { .. } | Operation::Local { .. }
        )
    });
    call.is_some_and(|call| is_open(verdicts[call]) && !tree.span(call).contains(&blame.cause.node))
}

/// Finds where the leaves were written that can go either way in some use of their subtree.
fn open_tests(tree: &Tree, verdicts: &[Verdict], live: &[bool]) -> HashSet<Origin> {
    let nodes = tree.nodes().iter().enumerate();
    nodes
        .filter(|&(id, node)| node.children.is_empty() && live[id] && is_open(verdicts[id]))
        .map(|(_, node)| node.origin)
        .collect()
}

fn is_open(verdict: Verdict) -> bool {
    matches!(
        verdict,
        Verdict::Starts {
            never_succeeds: None,
            never_fails: None
        }
    )
}

fn warn(tree: &Tree, id: NodeId, starts: bool, blame: Blame) -> Diagnostic {
    let Blame { test, cause, .. } = blame;
    let (tested, earlier) = (spell(tree, test), spell(tree, cause.node));
    let event = match cause.succeeded {
        Some(true) => format!("{earlier} has succeeded"),
        Some(false) => format!("{earlier} has failed"),
        None => earlier,
    };
    let reason = if cause.is_one_of_several {
        format!("every way to it settles that, such as the one after {event}")
    } else {
        format!("it runs only after {event}")
    };
    let settled = if blame.always_succeeds {
        format!("{tested} always succeeds")
    } else {
        format!("{tested} always fails")
    };
    let key = key_name(tree, blame.key);
    let remedy = match cause.succeeded {
        _ if !starts => "correct the test, or delete it and this node",
        Some(false) => "put the narrower test first, correct one of the two, or delete this branch",
        Some(true) => {
            "correct one of the two tests, or put them under a `selector` if either will do"
        }
        None => "test or use the key before it is written, or store another value first",
    };
    let help = format!("nothing changes `{key}` in between; {remedy}");
    if !starts {
        let message = format!("this node is never reached: {settled}, since {reason}");
        return warning_about_two(tree, [id, test], Lint::UnreachableNode, message).help(help);
    }
    let message = if id == test {
        format!("this {settled}: {reason}")
    } else {
        format!("this `invert` never succeeds: {settled}, since {reason}")
    };
    warning_about_two(tree, [id, cause.node], Lint::AlwaysFails, message).help(help)
}
