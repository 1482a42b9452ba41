//! A run that shows a fault.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::choice::Answer;
use crate::story::Narrator;

/// Runs some frames from the start, and hands the narrator back.
pub(crate) type Replay<'a> = Arc<dyn Fn(&[Vec<Answer>], Narrator) -> Narrator + Send + Sync + 'a>;

/// A run from the start that shows a fault. It displays as that run, told frame by frame.
pub struct Counterexample<'a> {
    frames: Vec<Vec<Answer>>,
    story: String,
    replay: Replay<'a>,
}

impl<'a> Counterexample<'a> {
    /// The frames from `loop_start` on can be repeated forever.
    pub(crate) fn new(
        replay: &Replay<'a>,
        frames: Vec<Vec<Answer>>,
        loop_start: Option<usize>,
    ) -> Self {
        Self {
            story: replay(&frames, Narrator::default()).tell(loop_start),
            frames,
            replay: Arc::clone(replay),
        }
    }

    /// How many frames it has. That is 0 if the fault is there at the start.
    #[must_use]
    pub fn frames(&self) -> usize {
        self.frames.len()
    }

    /// Writes it as a recording that `bt replay` opens. Of several trees, the recording follows the
    /// one that is ticked first.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or the run has no tick.
    pub fn record(&self, path: impl AsRef<Path>) -> io::Result<()> {
        self.record_tree(0, path)
    }

    /// Works as [`record`](Self::record) does, for any of several trees. They are counted from 0,
    /// in the order of their first ticks.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or the run ticks fewer trees. No file is touched then.
    pub fn record_tree(&self, tree: usize, path: impl AsRef<Path>) -> io::Result<()> {
        let trees = (self.replay)(&self.frames, Narrator::default()).trees();
        if tree >= trees {
            let why = format!("the run ticks {trees} trees, so it has no tree {tree} to record");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
        }
        let recorder = bt_live::Recorder::create(path)?;
        (self.replay)(&self.frames, Narrator::recording(tree, recorder)).finish_recording()
    }
}

impl fmt::Display for Counterexample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.story)
    }
}

impl fmt::Debug for Counterexample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a run of {} frames:\n{self}", self.frames())
    }
}
