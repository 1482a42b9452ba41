//! Refuses a save that names a state which the tree could never be in.

use serde::de::Error;

use crate::NodeInfo;
use crate::machine::{self, FAILED, Role, SUCCEEDED, State};
use crate::patch::{Run, Stage};

pub(super) fn impossible<E: Error>(node: &NodeInfo, why: &str) -> E {
    E::custom(crate::patch::Damage {
        node: Some(node),
        why,
    })
}

/// Checks that `node` can come next in a list of running nodes.
pub(super) fn may_follow<E: Error>(
    nodes: &[NodeInfo],
    previous: Option<&NodeInfo>,
    node: &NodeInfo,
) -> Result<(), E> {
    if previous.is_some_and(|previous| previous.id >= node.id) && node.role != Role::Instant {
        return Err(impossible(node, "is out of order"));
    }

    if node.role == Role::Instant {
        return Err(impossible(node, "never runs for more than a tick"));
    }
    let (previous, parent) = match (previous, node.parent()) {
        (None, None) => return Ok(()),
        (Some(previous), Some(parent)) if nodes[parent].contains(previous.id) => {
            (previous, &nodes[parent])
        }
        _ => return Err(impossible(node, "runs without its parent")),
    };
    if previous.id == parent.id {
        Ok(())
    } else if matches!(parent.role, Role::Parallel | Role::Race) {
        may_be_deepest(previous)
    } else {
        Err(impossible(parent, "has two running children"))
    }
}

/// Checks that a node can run while none of its children does.
pub(super) fn may_be_deepest<E: Error>(node: &NodeInfo) -> Result<(), E> {
    match node.role {
        Role::Leaf | Role::Task | Role::Decorate | Role::Loop => Ok(()),
        _ => Err(impossible(node, "runs without a running child")),
    }
}

/// Checks what only the whole state shows. After a patch, a parallel may have a child yet to start.
pub(super) fn whole<E: Error>(run: &dyn Run, may_be_patched: bool) -> Result<(), E> {
    let (nodes, is_at) = (run.rows(), |node: &NodeInfo, stage| {
        run.stage(node.id()) == stage
    });
    for node in machine::running_in(nodes, |node| is_at(node, Stage::Running)) {
        let children = node.children(nodes);
        if matches!(node.role, Role::Parallel | Role::Race)
            && !may_be_patched
            && children.clone().any(|child| is_at(child, Stage::Idle))
        {
            return Err(impossible(
                node,
                "has a child that neither runs nor has finished",
            ));
        }
        if !run.matches_pattern(node.id()) {
            return Err(impossible(
                node,
                "runs with a value that its pattern does not match",
            ));
        }
        let Some(own) = run.node_state(node.id()) else {
            continue;
        };
        if let Some(flaw) = own.flaw() {
            return Err(impossible(node, flaw));
        }
        let running = children
            .clone()
            .position(|child| is_at(child, Stage::Running));
        if running.is_some_and(|running| !own.allows(running, children.count())) {
            return Err(impossible(node, "runs a child whose turn it is not"));
        }
    }
    Ok(())
}

/// Checks that a node about to be marked as running has not been marked as finished.
pub(super) fn unfinished<E: Error>(state: &impl State, node: &NodeInfo) -> Result<(), E> {
    match state.place(node.lane) {
        SUCCEEDED | FAILED => Err(impossible(node, "both runs and has finished")),
        _ => Ok(()),
    }
}
