//! The events of one tick, and which result led to which.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::{Cause, Shape, reasons};
use crate::watch::view::frame::{ABORTED, FAILED, Frame, RUNNING, STARTED};

pub(super) struct Tick<'a> {
    pub shape: &'a Shape,
    pub frame: &'a Frame,
    pub events: &'a [usize],
    /// The frame's values are those that its last tick left.
    is_last: bool,
    /// For each result, the events of the children's results that led to it.
    pub inputs: Vec<Vec<usize>>,
    /// For each result, the deepest event that led to it with the same result, and the deepest of all.
    origins: Vec<(usize, usize)>,
    /// For each name of a key, the last event of a node that may have written it.
    writes: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> Tick<'a> {
    pub fn new(shape: &'a Shape, frame: &'a Frame, events: &'a [usize], is_last: bool) -> Self {
        let mut tick = Self {
            shape,
            frame,
            events,
            is_last,
            inputs: Vec::new(),
            origins: Vec::new(),
            writes: OnceCell::new(),
        };
        let mut results = HashMap::<Option<usize>, Vec<usize>>::new();
        for index in 0..events.len() {
            let (row, code) = (tick.row(index), tick.code(index));
            let mut inputs = results.remove(&Some(row)).unwrap_or_default();
            if tick.is_result(index) {
                results.entry(shape.parent(row)).or_default().push(index);
                tick.keep_deciding(index, &mut inputs);
            } else {
                inputs.clear();
            }
            tick.origins.push(match inputs.last() {
                Some(&last) if tick.code(last) == code => tick.origins[last],
                Some(&last) => (index, tick.origins[last].1),
                None => (index, index),
            });
            tick.inputs.push(inputs);
        }
        tick
    }

    /// Leaves those of the children's results that count toward this one.
    fn keep_deciding(&self, index: usize, inputs: &mut Vec<usize>) {
        let (node, code) = (&self.shape.nodes()[self.row(index)], self.code(index));
        let tries_all = node.family == "selector" && node.kind != "branch" && code == FAILED;
        if tries_all || node.family == "parallel" {
            inputs.retain(|&input| self.code(input) == code);
        } else {
            inputs.drain(..inputs.len().saturating_sub(1));
        }
    }

    pub fn row(&self, index: usize) -> usize {
        self.events[index] / 4
    }

    pub fn code(&self, index: usize) -> u8 {
        self.events[index].to_le_bytes()[0] % 4
    }

    pub fn is_result(&self, index: usize) -> bool {
        !matches!(self.code(index), STARTED | ABORTED)
    }

    /// Whether a node runs at the end of the frame.
    pub fn runs(&self, row: usize) -> bool {
        let state = self.frame.states.as_bytes().get(row);
        state.is_some_and(|state| state & RUNNING != 0)
    }

    /// The first `goto` before an event that switches this `states`.
    pub fn goto_of(&self, states: usize, before: usize) -> Option<usize> {
        let starts = (0..before).filter(|&index| self.code(index) == STARTED);
        let mut rows = starts.map(|index| self.row(index));
        rows.find(|&row| self.shape.switched_by(row) == Some(states) && !self.is_forced(row))
    }

    pub fn is_forced(&self, row: usize) -> bool {
        self.frame.forced.contains(&row)
    }

    /// What the node of an event found in its `key`, unless that may have changed since.
    pub fn value_read(&self, index: usize) -> Option<&str> {
        let key = self.shape.key_name(self.row(index), "key")?;
        let writes = self.writes.get_or_init(|| {
            let events = (0..self.events.len()).map(|index| (self.row(index), index));
            let running = (0..self.shape.nodes().len()).filter(|&row| self.runs(row));
            let turns = events.chain(running.map(|row| (row, usize::MAX)));
            let names = |(row, at)| self.shape.written_keys(row).map(move |name| (name, at));
            turns.flat_map(names).collect()
        });
        // A node that finds something also writes keys that begin with its own.
        let is_stale = |(name, &at): (&&str, &usize)| at > index && key.starts_with(name);
        let place = self.shape.tree.keys.iter().position(|name| name == key)?;
        let value = self.frame.values.get(place)?;
        (self.is_last && !writes.iter().any(is_stale)).then_some(value)
    }

    /// Explains a failure, for the node that failed.
    pub fn failure(&self, index: usize) -> Cause {
        let (origin, deepest) = self.origins[index];
        let text = if deepest == index {
            let reason = reasons::of(self, index, "was");
            reason.map_or_else(|| "failed".to_owned(), |reason| format!("failed: {reason}"))
        } else if origin == index {
            format!("failed because {}", self.told(deepest))
        } else {
            format!("failed because {}", self.decision(index).text)
        };
        let node = self.row(deepest);
        Cause { node, text }
    }

    /// Tells where a result came from, as a clause.
    pub fn decision(&self, index: usize) -> Cause {
        let (origin, deepest) = self.origins[index];
        let mut text = self.told(origin);
        if origin != deepest {
            text = format!("{text} when {}", self.told(deepest));
        }
        let node = self.row(deepest);
        Cause { node, text }
    }

    fn told(&self, index: usize) -> String {
        let label = self.shape.label(self.row(index));
        let has_failed = self.code(index) == FAILED;
        let verb = if has_failed { "failed" } else { "succeeded" };
        let is_own = self.inputs[index].is_empty();
        match is_own.then(|| reasons::of(self, index, "was")).flatten() {
            Some(reason) => format!("{label} {verb} ({reason})"),
            None => format!("{label} {verb}"),
        }
    }
}
