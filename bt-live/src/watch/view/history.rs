//! The traced agent's last 30 seconds, in a bounded number of frames however fast it ticks.

use std::collections::VecDeque;
use std::sync::Arc;

use super::frame::{FRAME, Frame, FrameWithTree, Summary, Tree};

const SPAN: f64 = 30.0;
/// A frame has the counts from before it once in this many seconds.
const COUNTS_EVERY: f64 = 1.0;

#[derive(Default)]
pub(super) struct History {
    frames: VecDeque<FrameWithTree>,
    serial: u64,
    /// When the last frame with counts was added.
    counted: f64,
}

impl History {
    pub fn wants_counts(&self, now: f64) -> bool {
        self.frames.is_empty() || now >= self.counted + COUNTS_EVERY
    }

    /// Adds a frame. Only a new frame pushes old ones out, so a game that has stopped keeps its
    /// history. A tick that hit a breakpoint shares its frame with no other, and the oldest frame has
    /// counts.
    pub fn add(&mut self, tree: Arc<Tree>, mut frame: Frame, mut before: Option<Arc<Summary>>) {
        if let Some(FrameWithTree {
            tree: last_tree,
            frame: last,
            before: last_before,
        }) = self.frames.back_mut()
            && frame.time < last.time + FRAME
        {
            let may_share = frame.hit.is_none() && last.hit.is_none();
            if may_share && last.version == frame.version {
                return Arc::make_mut(last).absorb(frame);
            } else if may_share && last_tree.epoch != tree.epoch {
                // Two trees that were given one name take turns on every tick.
                frame.time = last.time;
                before = before.or(last_before.take());
                self.frames.pop_back();
            } else {
                frame.time = frame.time.max(last.time + 1e-6);
            }
        }
        if before.is_some() {
            self.counted = frame.time;
            let old = self
                .frames
                .iter()
                .take_while(|it| it.frame.time + SPAN <= frame.time);
            let first = old.enumerate().filter(|(_, it)| it.before.is_some()).last();
            self.frames.drain(..first.map_or(0, |(index, _)| index));
        }
        self.serial += 1;
        frame.serial = self.serial;
        self.frames.push_back(FrameWithTree {
            tree,
            frame: Arc::new(frame),
            before,
        });
    }

    #[cfg(feature = "reload")]
    pub fn last_mut(&mut self) -> Option<&mut Frame> {
        self.frames
            .back_mut()
            .map(|last| Arc::make_mut(&mut last.frame))
    }

    #[cfg(feature = "reload")]
    pub fn next_serial(&self) -> u64 {
        self.serial + 1
    }

    pub fn since(&self, serial: u64) -> Vec<FrameWithTree> {
        let first = self
            .frames
            .partition_point(|entry| entry.frame.serial < serial);
        self.frames.range(first..).cloned().collect()
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(history: &mut History, milliseconds: u32, version: u64, states: &str) {
        let tree = Tree {
            version,
            epoch: version,
            name: String::new(),
            keys: Vec::new(),
            nodes: Vec::new(),
            ground: None,
        };
        let frame = Frame {
            time: f64::from(milliseconds) / 1000.0,
            version,
            states: states.to_owned(),
            ..Frame::default()
        };
        let before = history.wants_counts(frame.time).then(Arc::default);
        history.add(Arc::new(tree), frame, before);
    }

    #[test]
    fn a_thousand_ticks_a_second_leave_thirty_seconds_of_frames() {
        let mut history = History::default();
        for time in 0..=90_000 {
            add(&mut history, time, 1, "4");
        }
        let frames = history.since(0);
        assert!((1875..=2140).contains(&frames.len()));
        assert!((57.9..60.02).contains(&frames[0].frame.time));
        assert!(frames[0].before.is_some());
        assert_eq!(
            history.since(frames[frames.len() - 1].frame.serial).len(),
            1
        );
    }

    #[test]
    fn trees_that_take_turns_make_no_more_frames() {
        let mut history = History::default();
        for turn in 0..150 {
            add(&mut history, turn, turn.into(), "");
        }
        assert_eq!(history.since(0).len(), 10);
    }

    #[test]
    fn a_shared_frame_keeps_each_nodes_last_ending() {
        let mut history = History::default();
        add(&mut history, 0, 1, "1244");
        add(&mut history, 7, 1, "4130");
        assert_eq!(history.since(0)[0].frame.states, "5130");
    }
}
