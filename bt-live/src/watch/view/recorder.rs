//! Writes a run to a file. `docs/live-view.md` has the format.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use bt_core::__private::Listener as OnEvent;
use bt_core::{ObjectId, Status};
use serde_json::{Map, Value as Json, json};

use super::frame::{FRAME, Frame, Tree};
use super::tracer::{NameOf, Tracer};
use crate::watch::listener::{Action, Listener, Subject};

pub(super) const FORMAT: &str = "bt recording";
pub(super) const VERSION: u64 = 1;
/// A chapter, which can be read with none before it, begins after this many seconds.
const CHAPTER: f64 = 15.0;

/// A [`Listener`] that writes one agent's run to a file, for `bt replay`.
///
/// ```
/// # use bt_core::prelude::*;
/// # behavior_tree! { struct Sleeper; fn tick(&mut self, cx: &mut (), dt: f32) { wait(2.0) } }
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("sleeper.btrec");
/// use bt_live::{Listener, Recorder};
///
/// let (mut sleeper, mut recorder) = (Sleeper::new(), Recorder::create(path)?);
/// recorder.tick(&mut sleeper, &mut (), 0.5);
/// recorder.finish()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Recorder {
    /// The first write that fails ends the recording.
    writer: io::Result<Box<Writer>>,
    names: Option<NameOf>,
    pub(super) ground: Option<Arc<Json>>,
}

impl Recorder {
    /// Begins a recording, in place of what the file held. Each frame is written as the next
    /// begins, so a crash loses only the last.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut writer = Writer {
            file: File::create(path)?,
            tracer: Tracer::default(),
            clock: 0.0,
            chapter: f64::NEG_INFINITY,
            version: 0,
            open: None,
            written: Map::new(),
        };
        writer.write(&json!({ "format": FORMAT, "version": VERSION }))?;
        Ok(Self {
            writer: Ok(Box::new(writer)),
            names: None,
            ground: None,
        })
    }

    /// Ends the file, as dropping the recorder does too.
    ///
    /// # Errors
    ///
    /// If a write has failed. The recording ended there, and the tree went on.
    pub fn finish(self) -> io::Result<()> {
        self.writer?.end_chapter()
    }

    /// Shows objects by the names that this gives them.
    pub fn name_objects(
        &mut self,
        name_of: impl Fn(ObjectId) -> Option<String> + Send + Sync + 'static,
    ) {
        self.names = Some(Arc::new(name_of));
    }

    #[cfg(feature = "reload")]
    pub(super) fn last_mut(&mut self) -> Option<&mut Frame> {
        self.writer.as_mut().ok()?.open.as_mut()
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.writer.as_ref().map(|writer| &writer.file);
        f.debug_tuple("Recorder").field(&file).finish()
    }
}

impl Listener for Recorder {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        let Ok(writer) = &mut self.writer else {
            return subject.act(action, on_event);
        };
        // What the tree slept before the first frame is no part of the recording.
        let slept = writer.open.as_ref().map(|_| action.slept);
        let times = [slept, action.dt].into_iter().flatten();
        writer.clock += times
            .filter(|time| (0.0..f32::INFINITY).contains(time))
            .map(f64::from)
            .sum::<f64>();
        // Before the tick, so that a chapter's summary counts nothing of the next.
        let turned = writer.turn_chapter();
        let status = writer.tracer.profile.trace(subject, action, &[], on_event);
        let (tree, frame) = (writer.tracer).capture_frame(
            subject.tree().__as_dyn(),
            self.names.as_ref(),
            self.ground.as_deref(),
        );
        if let Err(error) = turned.and_then(|()| writer.add(&tree, frame)) {
            // Nothing may follow a line that is cut short.
            (writer.open, writer.version) = (None, 0);
            self.writer = Err(error);
        }
        status
    }
}

struct Writer {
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

impl Writer {
    fn turn_chapter(&mut self) -> io::Result<()> {
        if self.clock < self.chapter + CHAPTER {
            return Ok(());
        }
        self.end_chapter()?;
        self.chapter = self.clock;
        self.written.clear();
        self.write(&json!({ "chapter": self.clock }))
    }

    fn add(&mut self, tree: &Tree, mut frame: Frame) -> io::Result<()> {
        frame.time = self.clock;
        let shares =
            |open: &&mut Frame| open.version == frame.version && frame.time < open.time + FRAME;
        if let Some(open) = self.open.as_mut().filter(shares) {
            open.absorb(frame);
            return Ok(());
        }
        self.close_frame()?;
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
        if std::mem::take(&mut self.version) == 0 {
            return Ok(());
        }
        self.write(&json!({ "summary": self.tracer.summary() }))
    }

    fn write(&mut self, line: &Json) -> io::Result<()> {
        self.file.write_all(format!("{line}\n").as_bytes())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        _ = self.end_chapter();
    }
}
