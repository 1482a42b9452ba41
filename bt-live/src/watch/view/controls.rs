//! What a page has asked for: breakpoints, a stop, and changes to the traced agent.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use bt_core::Status;
use serde_json::{Value as Json, json};

use super::changes::Change;
use super::frame::{FRAME, Frame, Tree};
use super::heirs::heir;

/// At most this many changes are queued for a game that does not tick.
const MAX_CHANGES: usize = 64;
const MAX_MARKS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Going,
    /// Stops after the traced agent's next tick.
    Stepping,
    Stopped,
}

pub(super) struct Controls {
    /// Each breakpoint is an event, encoded as in `Frame::events`.
    breakpoints: BTreeSet<usize>,
    pub forced: Vec<(usize, Status)>,
    pub changes: Vec<Change>,
    pub notice: String,
    /// The breakpoints and the forced results belong to this tree.
    tree: Option<Arc<Tree>>,
    pace: Pace,
    /// This is set if the game asks whether it should pause.
    can_stop: bool,
    /// The clock has counted this many seconds. It stops while the game does, or else a long pause
    /// would push the history out.
    counted: f64,
    since: Option<Instant>,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            breakpoints: BTreeSet::new(),
            forced: Vec::new(),
            changes: Vec::new(),
            notice: String::new(),
            tree: None,
            pace: Pace::Going,
            can_stop: false,
            counted: 0.0,
            since: Some(Instant::now()),
        }
    }
}

impl Controls {
    pub fn now(&self) -> f64 {
        self.counted
            + self
                .since
                .map_or(0.0, |since| since.elapsed().as_secs_f64())
    }

    pub fn should_pause(&mut self) -> bool {
        self.can_stop = true;
        let is_stopped = self.pace == Pace::Stopped;
        if is_stopped {
            (self.counted, self.since) = (self.now(), None);
        }
        is_stopped
    }

    /// Sets the pace from `stop`, `step` or `go`, and returns false for any other word.
    pub fn set_pace(&mut self, word: &str) -> bool {
        self.pace = match word {
            "stop" => Pace::Stopped,
            "step" => Pace::Stepping,
            "go" => Pace::Going,
            _ => return false,
        };
        if self.pace != Pace::Stopped && self.since.is_none() {
            (self.counted, self.since) = (self.counted + FRAME, Some(Instant::now()));
        }
        true
    }

    pub fn set_breakpoint(&mut self, event: usize, is_on: bool) {
        self.breakpoints.remove(&event);
        if is_on && self.breakpoints.len() < MAX_MARKS {
            self.breakpoints.insert(event);
        }
    }

    pub fn force(&mut self, row: usize, result: Option<Status>) {
        self.forced.retain(|&(forced_row, _)| forced_row != row);
        if let Some(result) = result.filter(|_| self.forced.len() < MAX_MARKS) {
            self.forced.push((row, result));
        }
    }

    pub fn request(&mut self, change: Change) {
        if self.changes.len() < MAX_CHANGES {
            "Waiting for the next tick".clone_into(&mut self.notice);
            self.changes.push(change);
        } else {
            self.notice = format!("Cannot {change}: {MAX_CHANGES} changes wait for a tick already");
        }
    }

    /// Drops the breakpoints, forced results and changes, which hold for only one agent.
    pub fn forget(&mut self) {
        self.breakpoints.clear();
        self.forced.clear();
        self.tree = None;
        let dropped: Vec<_> = self
            .changes
            .drain(..)
            .map(|change| change.to_string())
            .collect();
        self.notice.clear();
        if !dropped.is_empty() {
            let dropped = dropped.join(", ");
            self.notice =
                format!("Did not {dropped}: another agent was picked before the next tick");
        }
    }

    pub fn epoch(&self) -> u64 {
        self.tree.as_ref().map_or(0, |tree| tree.epoch)
    }

    /// Moves the breakpoints and the forced results to the same nodes of a reloaded tree.
    fn follow(&mut self, new: &Arc<Tree>) {
        let old = self.tree.replace(Arc::clone(new));
        let Some(old) = old.filter(|old| old.epoch != new.epoch) else {
            return;
        };
        let mut gone = BTreeSet::new();
        let mut moved = |row| {
            heir(&old, row, new).or_else(|| {
                gone.insert(old.nodes.get(row)?.label.as_str());
                None
            })
        };
        let breakpoints = self.breakpoints.iter();
        self.breakpoints = breakpoints
            .filter_map(|event| Some(4 * moved(event / 4)? + event % 4))
            .collect();
        (self.forced).retain_mut(|(row, _)| moved(*row).map(|new| *row = new).is_some());
        if !gone.is_empty() {
            let gone = Vec::from_iter(gone).join(", ");
            self.notice = format!("The reload took away {gone}, and what was set on it");
        }
    }

    /// Sets a frame's time, and stops at a breakpoint. No other breakpoint is hit until the page
    /// lets the game go on.
    pub fn pass(&mut self, frame: &mut Frame, tree: &Arc<Tree>) {
        self.follow(tree);
        frame.time = self.now();
        // A game that stops does so at the end of its own frame.
        self.since.get_or_insert_with(Instant::now);
        if self.pace != Pace::Stopped {
            frame.hit = frame
                .events
                .iter()
                .position(|event| self.breakpoints.contains(event));
        }
        if frame.hit.is_some() || self.pace == Pace::Stepping {
            self.pace = Pace::Stopped;
        }
    }

    pub fn to_json(&self) -> Json {
        let forced = self
            .forced
            .iter()
            .map(|&(row, status)| (row, status == Status::Success));
        json!({
            "epoch": self.epoch(),
            "breakpoints": self.breakpoints,
            "forced": forced.collect::<Vec<_>>(),
            "notice": self.notice,
            "isStopped": self.pace != Pace::Going,
            "canStop": self.can_stop,
        })
    }
}
