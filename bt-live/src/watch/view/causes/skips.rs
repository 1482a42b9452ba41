//! Says why a tick left a branch out.

use std::iter::successors;

use bt_core::__private::Reading;

use super::Cause;
use super::tick::Tick;
use crate::watch::view::frame::{FAILED, STARTED};

struct Skips<'a> {
    tick: &'a Tick<'a>,
    aborts: &'a [Option<Cause>],
    /// For each node, its first and its last event in the tick.
    turns: Vec<Option<(usize, usize)>>,
    paused: Vec<usize>,
}

/// Returns a cause for the top of each branch that the frame's last tick did not enter.
pub(super) fn of<'a>(tick: &'a Tick<'a>, aborts: &'a [Option<Cause>]) -> Vec<(usize, Cause)> {
    let shape = tick.shape;
    let mut turns = vec![None; shape.nodes().len()];
    for index in 0..tick.events.len() {
        turns[tick.row(index)].get_or_insert((index, index)).1 = index;
    }
    let paused = Reading::Paused.to_string();
    let notes = tick.frame.notes.iter();
    let paused = notes.filter(|(_, name, value)| name == "now" && *value == paused);
    let skips = Skips {
        tick,
        aborts,
        turns,
        paused: paused.map(|note| note.0).collect(),
    };
    let (mut found, mut is_frozen) = (Vec::new(), vec![false; shape.nodes().len()]);
    for (row, node) in shape.nodes().iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        if is_frozen[parent] {
            is_frozen[row] = true;
        } else if skips.is_paused(parent) && shape.children[parent].last() == Some(&row) {
            is_frozen[row] = true;
            let text = format!("Paused: the condition of {} holds", shape.label(parent));
            found.push((row, Cause { node: parent, text }));
        } else if skips.is_live(parent) && !skips.is_live(row) {
            found.push((row, skips.of_child(row, parent)));
        }
    }
    found
}

impl Skips<'_> {
    fn is_live(&self, row: usize) -> bool {
        self.turns[row].is_some() || self.tick.runs(row)
    }

    fn is_paused(&self, row: usize) -> bool {
        self.tick.shape.kind(row) == "pause.while" && self.paused.contains(&row)
    }

    fn ran_before(&self, row: usize) -> bool {
        let goes_on = |(first, _)| self.tick.code(first) != STARTED;
        self.turns[row].map_or(self.tick.runs(row), goes_on)
    }

    fn running_child(&self, row: usize) -> Option<usize> {
        let mut children = self.tick.shape.children[row].iter().copied();
        children.find(|&child| self.tick.runs(child))
    }

    /// An `uninterruptible` in a branch whose child was running when the tick began.
    fn shield_in(&self, top: usize) -> Option<usize> {
        let (shape, mut left) = (self.tick.shape, vec![top]);
        while let Some(row) = left.pop() {
            let running = shape.children[row].iter().rev();
            let before = left.len();
            left.extend(running.filter(|&&child| self.ran_before(child)));
            if shape.kind(row) == "uninterruptible" && left.len() > before {
                return Some(row);
            }
        }
        None
    }

    fn of_child(&self, row: usize, parent: usize) -> Cause {
        let (tick, shape) = (self.tick, self.tick.shape);
        let label = shape.label(parent);
        let ending = self.turns[parent].filter(|_| !tick.runs(parent));
        let ending = ending.map(|(_, last)| last);
        let deciding = ending.and_then(|ending| tick.inputs[ending].last().copied());
        let (node, text) = if let Some(abort) = ending.and_then(|at| self.aborts[at].as_ref()) {
            (
                abort.node,
                format!("Not ticked: {label} was {}", abort.text),
            )
        } else if matches!(shape.kind(parent), "parallel" | "quorum") && self.ran_before(parent) {
            let text = format!("Done: it finished earlier in this run of {label}");
            (parent, text)
        } else if let Some(sibling) = deciding.map(|at| tick.row(at)) {
            self.beside(row, parent, sibling, deciding)
        } else if let Some(ending) = ending {
            let Cause { node, text } = tick.decision(ending);
            (node, format!("Not ticked: {text}"))
        } else if let Some(sibling) = self.running_child(parent) {
            self.beside(row, parent, sibling, None)
        } else if let Some(goto) = tick.goto_of(parent, tick.events.len()) {
            let text = format!("{} takes effect on the next tick", shape.label(goto));
            (goto, format!("Not ticked: {text}"))
        } else {
            (parent, format!("Not ticked by {label}"))
        };
        Cause { node, text }
    }

    /// Explains a child by the sibling that runs, or that gave the result which ended their parent.
    fn beside(
        &self,
        row: usize,
        parent: usize,
        sibling: usize,
        result: Option<usize>,
    ) -> (usize, String) {
        let (tick, shape) = (self.tick, self.tick.shape);
        let (kind, label, other) = (
            shape.kind(parent),
            shape.label(parent),
            shape.label(sibling),
        );
        let is_earlier = shape.nodes()[row].order < shape.nodes()[sibling].order;
        let is_in_order = match kind {
            "sequence" | "selector" | "reactive.sequence" | "reactive.selector"
            | "resuming.sequence" | "race" | "when" | "service" => true,
            "branch" => is_earlier && shape.children[parent][0] == row,
            _ => false,
        };
        if !is_earlier && (is_in_order || kind == "branch" && shape.children[parent][0] == sibling)
        {
            return self.not_reached(sibling, result);
        }
        let rechecks = kind.starts_with("reactive.")
            || kind == "selector" && shape.is_guard(row)
            || shape.observes(parent, "own_branch");
        if let Some(shield) = rechecks.then(|| self.shield_in(sibling)).flatten() {
            let text = format!("{} holds off the checks above it", shape.label(shield));
            return (shield, format!("Not asked: {text}"));
        }
        let is = if result.is_some() { "was" } else { "is" };
        let held = format!("Not asked: {label} {is} held in a later child, {other}");
        let text = match kind {
            "selector" if result.is_some() => held,
            "selector" if rechecks => format!("{held}, until this guard's condition turns true"),
            "selector" => format!("{held}, and will not ask again until it starts over"),
            "when" if rechecks => format!("Not asked: no key that {label} watches has changed"),
            "when" => format!("Not asked: {label} asks only when it starts"),
            "service" => format!("Not due: {label} waits for its interval"),
            "reactive.utility" if result.is_some_and(|at| tick.code(at) == FAILED) => {
                "Not chosen: it has no score".to_owned()
            }
            "reactive.utility" => format!("Not chosen: {other} ranks higher"),
            "states" => format!("Not chosen: {label} {is} in {other}"),
            "branch" | "if" | "match" if !is_in_order => {
                format!("Not chosen: {label} chose {other}")
            }
            _ if is_in_order => format!("Done: {label} has gone on to {other}"),
            _ => format!("Not ticked: {label} {is} at another child, {other}"),
        };
        (parent, text)
    }

    fn not_reached(&self, sibling: usize, result: Option<usize>) -> (usize, String) {
        if let Some(result) = result {
            let Cause { node, text } = self.tick.decision(result);
            return (node, format!("Not reached: {text}"));
        }
        let below = |&row: &usize| self.running_child(row).filter(|_| !self.is_paused(row));
        let tip = successors(Some(sibling), below).last().unwrap_or(sibling);
        let [label, top] = [tip, sibling].map(|row| self.tick.shape.label(row));
        let text = format!("Not reached: {label} is running");
        if tip == sibling {
            (tip, text)
        } else {
            (tip, format!("{text}, under {top}"))
        }
    }
}
