//! What the page draws and a recording holds. Recordings are stored, so fields may only be added.

use std::sync::Arc;

use bt_core::TraceEvent;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Ticks that come closer together than this many seconds share a frame.
pub(super) const FRAME: f64 = 0.015;
/// A frame lists at most this many events, though its states show the effect of all.
pub(super) const MAX_EVENTS: usize = 2000;

/// These codes say what happened to a node.
pub(super) const STARTED: u8 = 0;
pub(super) const SUCCEEDED: u8 = 1;
pub(super) const FAILED: u8 = 2;
pub(super) const ABORTED: u8 = 3;
pub(super) const RUNNING: u8 = 4;

/// Encodes an event as [`Frame::events`] has it.
pub(super) fn event(row: usize, what: TraceEvent) -> usize {
    let code = match what {
        TraceEvent::Started => STARTED,
        TraceEvent::Succeeded => SUCCEEDED,
        TraceEvent::Failed => FAILED,
        _ => ABORTED,
    };
    4 * row + usize::from(code)
}

/// This describes a tree together with the trees nested in it. Nodes are known by their index here.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tree {
    /// The version goes up whenever anything in the description changes.
    pub version: u64,
    /// The first version that had these nodes. Later ones have only added to them.
    pub epoch: u64,
    pub name: String,
    pub keys: Vec<String>,
    pub nodes: Vec<Node>,
    /// The world of `bt run`, as `page/panels/world.js` gives its shape.
    pub ground: Option<Json>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Node {
    pub parent: Option<usize>,
    /// Siblings are drawn in this order.
    pub order: usize,
    /// The key of its kind. Early recordings have none.
    #[serde(default)]
    pub kind: String,
    pub family: String,
    pub title: String,
    pub detail: String,
    pub label: String,
    pub about: String,
    pub settings: Vec<Setting>,
    pub source: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Setting {
    pub name: String,
    pub value: String,
    pub is_default: bool,
}

/// What one tick did, or several in a row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Frame {
    pub serial: u64,
    pub time: f64,
    /// The frame belongs to this version of its tree.
    pub version: u64,
    /// A digit for each node: how it last ended within the frame, if it did, plus 4 if it runs.
    pub states: String,
    /// Each event is four times a node's index, plus the code of what happened to the node.
    pub events: Vec<usize>,
    /// Where the events of each tick after the first begin.
    #[serde(default)]
    pub ticks: Vec<usize>,
    /// The nodes whose results a page has forced.
    #[serde(default)]
    pub forced: Vec<usize>,
    /// The game's seconds so far, if `time` counts others.
    pub clock: Option<f64>,
    /// The branches that keep aborting each other just now. Early recordings do not say.
    pub warnings: Option<Vec<String>>,
    /// The index of the event that met a breakpoint.
    pub hit: Option<usize>,
    /// There is one value for each key.
    pub values: Vec<String>,
    /// The other fields and the held events, each with its name.
    pub fields: Vec<(String, String)>,
    /// What nodes hold: the node, a name and a value.
    pub notes: Vec<(usize, String, String)>,
    /// The world, as JSON text.
    pub moment: Option<String>,
}

impl Frame {
    pub fn absorb(&mut self, mut later: Self) {
        let state = |(earlier, later): (u8, u8)| {
            let has_ended = later & ABORTED != 0;
            char::from(if has_ended {
                later
            } else {
                earlier & !RUNNING | later
            })
        };
        later.states = self
            .states
            .bytes()
            .zip(later.states.bytes())
            .map(state)
            .collect();
        // Causes need whole ticks, and the last matters most.
        if self.events.len() + later.events.len() < MAX_EVENTS && self.ticks.len() < MAX_EVENTS {
            self.ticks.push(self.events.len());
            self.events.append(&mut later.events);
            later.ticks = std::mem::take(&mut self.ticks);
            later.events = std::mem::take(&mut self.events);
        }
        *self = Self {
            serial: self.serial,
            time: self.time,
            moment: self.moment.take(),
            ..later
        };
    }
}

/// A frame is kept with the version of the tree that it describes.
#[derive(Clone)]
pub(super) struct FrameWithTree {
    pub tree: Arc<Tree>,
    pub frame: Arc<Frame>,
    /// Some frames have the counts from before them, to which the page adds events.
    pub before: Option<Arc<Summary>>,
}

/// A profile, as the page shows it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Summary {
    pub epoch: u64,
    /// For each node: runs, successes, failures, aborts, seconds running, and seconds busy.
    pub counts: Vec<(u64, u64, u64, u64, f64, f64)>,
    pub warnings: Vec<String>,
}
