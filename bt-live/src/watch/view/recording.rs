//! Writes a run to a file. `docs/live-view.md` has the format.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use bt_core::__private::Listener;
use bt_core::{NodePath, ObjectId, Status, Trace};
use serde_json::{Map, Value as Json, json};

use super::frame::{FRAME, Frame, Tree};
use super::tracer::{NameOf, Tracer};
use crate::watch::profile::observed::{Observed, Observer, pass, stand_for_its_tree};

pub(super) const FORMAT: &str = "bt recording";
pub(super) const VERSION: u64 = 1;
/// A chapter, which can be read with none before it, begins after this many seconds.
const CHAPTER: f64 = 15.0;

/// A tree that can write its run to a file, for `bt replay`. It stands wherever the tree does, and
/// derefs to it.
///
/// ```
/// # use bt_core::prelude::*;
/// # behavior_tree! { struct Sleeper; fn tick(&mut self, cx: &mut (), dt: f32) { wait(2.0) } }
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("sleeper.btrec");
/// let mut sleeper = bt_live::Recorded::new(Sleeper::new());
/// sleeper.record_to(path)?;
/// sleeper.tick(&mut (), 0.5);
/// sleeper.stop_recording()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Recorded<T>(Observed<T, Recorder>);

impl<T> Recorded<T> {
    /// Records nothing yet.
    pub fn new(tree: T) -> Self {
        Self(Observed::new(tree))
    }

    /// Records from the next tick on, in place of what the file held. Each frame is written as the
    /// next begins, so a crash loses only the last.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or the one before could not.
    pub fn record_to(&mut self, path: impl AsRef<Path>) -> io::Result<()> {
        self.stop_recording()?;
        let mut tape = Tape {
            file: File::create(path)?,
            tracer: Tracer::default(),
            clock: 0.0,
            chapter: f64::NEG_INFINITY,
            version: 0,
            open: None,
            written: Map::new(),
        };
        tape.write(&json!({ "format": FORMAT, "version": VERSION }))?;
        self.0.observer.tape = Some(Box::new(tape));
        Ok(())
    }

    /// Ends the file, as dropping the tree does too.
    ///
    /// # Errors
    ///
    /// If a write has failed. The recording ended there, and the tree went on.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        self.0.observer.stop()
    }

    /// Shows objects by the names that this gives them.
    pub fn name_objects(
        &mut self,
        name_of: impl Fn(ObjectId) -> Option<String> + Send + Sync + 'static,
    ) {
        self.0.observer.names = Some(Arc::new(name_of));
    }

    #[cfg(feature = "reload")]
    pub(super) fn recorder(&mut self) -> &mut Recorder {
        &mut self.0.observer
    }
}

stand_for_its_tree!(Recorded);

#[derive(Default)]
pub(super) struct Recorder {
    tape: Option<Box<Tape>>,
    error: Option<io::Error>,
    names: Option<NameOf>,
    pub ground: Option<Arc<Json>>,
}

impl Recorder {
    #[cfg(feature = "reload")]
    pub fn last_mut(&mut self) -> Option<&mut Frame> {
        self.tape.as_mut()?.open.as_mut()
    }

    fn stop(&mut self) -> io::Result<()> {
        let ended = self
            .tape
            .take()
            .map_or(Ok(()), |mut tape| tape.end_chapter());
        self.error.take().map_or(ended, Err)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.tape.is_some() {
            "recording"
        } else {
            "not recording"
        })
    }
}

impl Observer for Recorder {
    fn observe<T: Trace<C>, C: ?Sized>(
        &mut self,
        tree: &mut T,
        cx: &mut C,
        dt: Option<f32>,
        mut listener: Option<Listener<'_>>,
    ) -> Status {
        let Some(tape) = &mut self.tape else {
            let listen = |path: NodePath<'_>, event| {
                if let Some(listener) = &mut listener {
                    listener(path, event);
                }
            };
            return pass(tree, cx, dt, listen);
        };
        let status = tape.tracer.profile.trace(tree, cx, dt, &[], listener);
        let (tree, frame) =
            (tape.tracer).shoot(tree.__as_dyn(), self.names.as_ref(), self.ground.as_deref());
        tape.clock += f64::from(dt.filter(|it| it.is_finite()).unwrap_or(0.0).max(0.0));
        if let Err(error) = tape.add(&tree, frame) {
            (self.tape, self.error) = (None, Some(error));
        }
        status
    }
}

struct Tape {
    file: File,
    tracer: Tracer,
    /// The game's seconds so far, and when the chapter began.
    clock: f64,
    chapter: f64,
    /// That of the chapter's last tree.
    version: u64,
    /// The frame that later ticks may yet share.
    open: Option<Frame>,
    /// The chapter's last frame.
    written: Map<String, Json>,
}

impl Tape {
    fn add(&mut self, tree: &Tree, mut frame: Frame) -> io::Result<()> {
        frame.time = self.clock;
        let shares =
            |open: &&mut Frame| open.version == frame.version && frame.time < open.time + FRAME;
        if let Some(open) = self.open.as_mut().filter(shares) {
            open.absorb(frame);
            return Ok(());
        }
        self.close_frame()?;
        if self.clock >= self.chapter + CHAPTER {
            self.end_chapter()?;
            (self.chapter, self.version) = (self.clock, 0);
            self.written.clear();
            self.write(&json!({ "chapter": self.clock }))?;
        }
        if std::mem::replace(&mut self.version, tree.version) != tree.version {
            self.write(&json!({ "tree": tree }))?;
        }
        self.open = Some(frame);
        Ok(())
    }

    /// Leaves out whatever is as in the frame before.
    fn close_frame(&mut self) -> io::Result<()> {
        let Json::Object(mut frame) = json!(self.open.take()) else {
            return Ok(());
        };
        frame.retain(|name, value| self.written.get(name) != Some(value));
        self.write(&json!({ "frame": frame }))?;
        self.written.append(&mut frame);
        Ok(())
    }

    fn end_chapter(&mut self) -> io::Result<()> {
        self.close_frame()?;
        if self.version == 0 {
            return Ok(());
        }
        self.write(&json!({ "summary": self.tracer.summary() }))
    }

    fn write(&mut self, line: &Json) -> io::Result<()> {
        self.file.write_all(format!("{line}\n").as_bytes())
    }
}
