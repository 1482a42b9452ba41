//! Finds the node that aborted another, and what made it do so.

use super::Cause;
use super::tick::Tick;
use crate::watch::view::frame::{ABORTED, FAILED, STARTED};

/// Returns a cause for each event that is an abort.
pub(super) fn of(tick: &Tick<'_>) -> Vec<Option<Cause>> {
    let mut causes = vec![None; tick.events.len()];
    // A parent's abort comes after its children's.
    for index in (0..causes.len()).rev() {
        if tick.code(index) != ABORTED {
            continue;
        }
        causes[index] = match abort_of_parent(tick, index) {
            Some(above) => causes[above].clone(),
            None => {
                let Cause { node, text } = by_parent(tick, index);
                let text = format!("aborted because {text}");
                Some(Cause { node, text })
            }
        };
    }
    causes
}

/// The abort of the parent, if this one is a part of that.
fn abort_of_parent(tick: &Tick<'_>, index: usize) -> Option<usize> {
    let shape = tick.shape;
    let parent = shape.parent(tick.row(index))?;
    let mut aborts = (index + 1..tick.events.len()).take_while(|&at| tick.code(at) == ABORTED);
    let found = aborts.find(|&at| tick.row(at) == parent)?;
    // The parent may have dropped this child by itself, just before it was aborted in turn.
    let had_moved_on = match shape.kind(parent) {
        "parallel" | "quorum" | "race" => false,
        "states" => tick.goto_of(parent, index).is_some(),
        _ => (index + 1..found).any(|at| shape.parent(tick.row(at)) == Some(parent)),
    };
    (!had_moved_on).then_some(found)
}

fn by_parent(tick: &Tick<'_>, index: usize) -> Cause {
    let (shape, row) = (tick.shape, tick.row(index));
    let cause = |node, text: &str| Cause {
        node,
        text: format!("{} {text}", shape.label(node)),
    };
    let Some(parent) = shape.parent(row) else {
        let text = "the whole tree was aborted or restarted".to_owned();
        return Cause { node: row, text };
    };
    let next = (index..tick.events.len()).find(|&at| tick.code(at) != ABORTED);
    let result = next.filter(|&at| tick.row(at) == parent && tick.is_result(at));
    let started = next.filter(|&at| tick.code(at) == STARTED);
    let found = match shape.kind(parent) {
        "timeout" => Some(cause(parent, "ran out of time")),
        "states" => (tick.goto_of(parent, index)).map(|goto| cause(goto, "switched the state")),
        "selector" => started.map(|at| cause(tick.row(at), "took over, as its condition held")),
        "when" if result.is_none() => Some(cause(parent, "restarted, as what it watches changed")),
        "reactive.selector" | "reactive.sequence" | "reactive.utility" => {
            takeover(tick, parent, index)
        }
        "when" | "parallel" | "quorum" | "race" => result.map(|at| tick.decision(at)),
        _ => None,
    };
    found.unwrap_or_else(|| cause(parent, "stopped it"))
}

/// A reactive node aborts its running child after the turn of the child that it prefers.
fn takeover(tick: &Tick<'_>, parent: usize, index: usize) -> Option<Cause> {
    let shape = tick.shape;
    let last = (0..index).rfind(|&at| shape.parent(tick.row(at)) == Some(parent))?;
    let (node, is_scored) = (tick.row(last), shape.kind(parent) == "reactive.utility");
    let label = shape.label(node);
    let text = match tick.code(last) {
        FAILED if is_scored => return None,
        _ if is_scored => format!("{label} ranked higher"),
        STARTED => {
            let results = (last..index).filter(|&at| tick.is_result(at));
            let mut decisions = results.map(|at| tick.decision(at));
            match decisions.rfind(|it| !shape.always_succeeds(it.node)) {
                Some(check) => format!("{label} took over, after {}", check.text),
                None => format!("{label} took over"),
            }
        }
        _ => return Some(tick.decision(last)),
    };
    Some(Cause { node, text })
}
