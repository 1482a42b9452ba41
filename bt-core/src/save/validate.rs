//! Refuses a save that names a state which the tree could never be in.

use serde::de::Error;

use super::children;
use crate::builtin::Mailbox;
use crate::machine::{self, FAILED, IDLE, Role, SUCCEEDED, State};
use crate::{NodeInfo, Status};

pub(super) fn impossible<E: Error>(node: &NodeInfo, why: &str) -> E {
    E::custom(format_args!(
        "the save is impossible: node {} (`{node}`) {why}",
        node.id
    ))
}

/// Checks that `node` can come next in a list of running nodes.
pub(super) fn may_follow<E: Error>(
    nodes: &[NodeInfo],
    previous: Option<&NodeInfo>,
    node: &NodeInfo,
) -> Result<(), E> {
    if matches!(node.role, Role::Instant | Role::Hear(_)) {
        return Err(impossible(node, "never runs for more than a tick"));
    }
    let (previous, parent) = match (previous, node.parent()) {
        (None, None) => return Ok(()),
        (Some(previous), _) if previous.id >= node.id => {
            return Err(impossible(node, "is out of order"));
        }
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
        Role::Leaf | Role::Task | Role::Patrol(_) | Role::Decorate | Role::Loop(_) => Ok(()),
        _ => Err(impossible(node, "runs without a running child")),
    }
}

/// Checks what only the whole state shows.
pub(super) fn whole<S: State, E: Error>(state: &S) -> Result<(), E> {
    let memory = state.memory();
    let so_far = 0.0..=memory.clock.map_or(0.0, |now| now.0);
    for (name, held) in S::EVENTS.iter().zip(memory.events) {
        if matches!(held, Mailbox::Since(then) if !so_far.contains(&then.0)) {
            return Err(E::custom(format_args!(
                "the save is impossible: event `{name}` came at a time that the clock has not shown"
            )));
        }
    }
    for node in machine::running(state) {
        let mut places = children(S::NODES, node).map(|child| state.place(child.lane));
        match node.role {
            Role::Parallel | Role::Race if places.any(|place| place == IDLE) => {
                return Err(impossible(
                    node,
                    "has a child that neither runs nor has finished",
                ));
            }
            Role::Timeout(timer) if !(0.0..).contains(&memory.timers[usize::from(timer)]) => {
                return Err(impossible(
                    node,
                    "has used a time that is negative or not a number",
                ));
            }
            Role::Once(index) if memory.onces[usize::from(index)].0 != Status::Running => {
                return Err(impossible(node, "runs although it has a result"));
            }
            _ => {}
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
