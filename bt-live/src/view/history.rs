//! The traced agent's last 30 seconds, in a bounded number of frames however fast it ticks.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bt_core::__private::{Fact, facts};
use bt_core::{NodeInfo, Status, Trace, TraceEvent, Value};

const SPAN: Duration = Duration::from_secs(30);
/// Ticks that come closer together than this share a frame.
const FRAME: Duration = Duration::from_millis(15);

/// A node's state is three bits: how it last ended within the frame, if it did, and this one.
const RUNNING: u8 = 4;
const SUCCEEDED: u8 = 1;
const FAILED: u8 = 2;
const ABORTED: u8 = 3;

/// What one tick did, or several in a row.
#[derive(Clone)]
pub(super) struct Tick {
    pub name: &'static str,
    pub nodes: &'static [NodeInfo],
    pub keys: &'static [&'static str],
    /// One for each node.
    pub states: Vec<u8>,
    /// One for each key.
    pub values: Vec<Value>,
}

impl Tick {
    pub fn trace<T: Trace<C>, C: ?Sized>(
        tree: &mut T,
        cx: &mut C,
        dt: f32,
        mut listener: impl FnMut(&'static NodeInfo, TraceEvent),
    ) -> (Status, Self) {
        let mut endings = Vec::new();
        let answer = tree.tick_traced(cx, dt, |node, event| {
            listener(node, event);
            match event {
                TraceEvent::Succeeded => endings.push((node, SUCCEEDED)),
                TraceEvent::Failed => endings.push((node, FAILED)),
                TraceEvent::Aborted => endings.push((node, ABORTED)),
                _ => {}
            }
        });
        let (nodes, keys) = (tree.nodes(), tree.keys());
        let mut states = vec![0; nodes.len()];
        for (node, ending) in endings {
            // A tick that reloads begins by aborting nodes of the old version.
            if nodes
                .get(node.id())
                .is_some_and(|it| std::ptr::eq(it, node))
            {
                states[node.id()] = ending;
            }
        }
        let mut values = Vec::new();
        for fact in facts(tree.__reflect()) {
            match fact {
                // Not taken from the events, since tracing may begin in the middle of a run.
                Fact::Running(node, _) => states[node.id()] |= RUNNING,
                Fact::Key(_, value) => values.push(value),
                Fact::Remembering(..) | Fact::Event(..) => {}
            }
        }
        let tick = Self {
            name: tree.tree_name(),
            nodes,
            keys,
            states,
            values,
        };
        (answer, tick)
    }

    fn absorb(&mut self, later: Self) {
        for (state, later) in self.states.iter_mut().zip(later.states) {
            let has_ended = later & !RUNNING != 0;
            *state = if has_ended {
                later
            } else {
                *state & !RUNNING | later
            };
        }
        self.values = later.values;
    }
}

#[derive(Clone)]
pub(super) struct Frame {
    pub serial: u64,
    pub time: Duration,
    /// Goes up whenever the nodes or the agent are others than in the frame before.
    pub version: u64,
    pub tick: Tick,
    /// The world, as JSON.
    pub moment: Option<Arc<str>>,
}

#[derive(Default)]
pub(super) struct History {
    frames: VecDeque<Arc<Frame>>,
    serial: u64,
    version: u64,
}

impl History {
    /// Only a new frame pushes old ones out, so a game that has stopped can be studied at leisure.
    pub fn add(&mut self, mut time: Duration, tick: Tick, moment: Option<Arc<str>>) {
        let is_same_tree = |last: &&mut Arc<Frame>| std::ptr::eq(last.tick.nodes, tick.nodes);
        match self.frames.back_mut().filter(is_same_tree) {
            Some(last) if time < last.time + FRAME => {
                let last = Arc::make_mut(last);
                last.tick.absorb(tick);
                last.moment = moment;
                return;
            }
            Some(_) => {}
            None => {
                self.version += 1;
                // Two trees that were given one name take turns on every tick.
                if let Some(last) = self.frames.back().filter(|last| time < last.time + FRAME) {
                    time = last.time;
                    self.frames.pop_back();
                }
            }
        }
        while self.frames.front().is_some_and(|it| it.time + SPAN < time) {
            self.frames.pop_front();
        }
        self.serial += 1;
        self.frames.push_back(Arc::new(Frame {
            serial: self.serial,
            time,
            version: self.version,
            tick,
            moment,
        }));
    }

    pub fn since(&self, serial: u64) -> Vec<Arc<Frame>> {
        let first = self.frames.partition_point(|it| it.serial < serial);
        self.frames.range(first..).cloned().collect()
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }
}

#[cfg(test)]
mod tests {
    use bt_core::__private::{Role, node};

    use super::*;

    fn tick(states: &[u8]) -> Tick {
        static NODES: [NodeInfo; 0] = [];
        Tick {
            name: "Tree",
            nodes: &NODES,
            keys: &[],
            states: states.to_vec(),
            values: Vec::new(),
        }
    }

    #[test]
    fn a_thousand_ticks_a_second_leave_thirty_seconds_of_frames() {
        let mut history = History::default();
        for time in (0..=90_000).map(Duration::from_millis) {
            history.add(time, tick(&[RUNNING]), None);
        }
        let frames = history.since(0);
        assert_eq!(frames.len(), 2001);
        assert_eq!(frames[0].time, Duration::from_secs(60));
        assert_eq!(history.since(frames[2000].serial).len(), 1);
    }

    #[test]
    fn trees_that_take_turns_make_no_more_frames() {
        static NODES: [NodeInfo; 1] = [node(0, 1, 0, 0, Role::Leaf, "", "", "", 1)];
        let mut history = History::default();
        for turn in 0..150 {
            let mut tick = tick(&[]);
            tick.nodes = &NODES[..turn % 2];
            history.add(Duration::from_millis(turn as u64), tick, None);
        }
        assert_eq!(history.since(0).len(), 10);
    }

    #[test]
    fn a_shared_frame_keeps_each_nodes_last_ending() {
        let mut history = History::default();
        history.add(
            Duration::ZERO,
            tick(&[SUCCEEDED, FAILED, RUNNING, RUNNING]),
            None,
        );
        history.add(FRAME / 2, tick(&[RUNNING, SUCCEEDED, ABORTED, 0]), None);
        let states = &history.since(0)[0].tick.states;
        assert_eq!(states, &[SUCCEEDED | RUNNING, SUCCEEDED, ABORTED, 0]);
    }
}
