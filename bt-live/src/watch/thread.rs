//! The one thread that notices saves and reloads, for every tree of the process.
//!
//! It watches folders, not files: an editor that saves by renaming replaces the file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock, Weak};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Watched, followed};

/// How long the files must have been left alone before they are read.
const QUIET: Duration = Duration::from_millis(60);
/// The same while a writer has yet to close one. The first half of a file can be a valid tree.
const QUIET_WHILE_OPEN: Duration = Duration::from_secs(3);
/// How often a tree is read when no notice can be counted on.
const POLL: Duration = Duration::from_millis(250);
/// Only inotify tells when a writer has closed a file.
const SEES_CLOSING: bool = cfg!(any(target_os = "linux", target_os = "android"));
/// Reading the deepest tree takes as much as it does in the compiler.
const STACK_BYTES: usize = 8 << 20;

enum Message {
    Follow(Weak<Watched>),
    Files(notify::Result<Event>),
}

/// Hands a tree to the thread, which starts with the first.
pub(super) fn announce(watched: Weak<Watched>) {
    static INBOX: LazyLock<Sender<Message>> = LazyLock::new(|| {
        let (sender, inbox) = mpsc::channel();
        let notices = sender.clone();
        let builder = std::thread::Builder::new().name("bt-live reload".to_owned());
        let started = builder
            .stack_size(STACK_BYTES)
            .spawn(move || Follower::new(notices).run(&inbox));
        if let Err(cause) = started {
            log::error!(target: "bt", "trees will not reload, for want of a thread: {cause}");
        }
        sender
    });
    _ = INBOX.send(Message::Follow(watched));
}

struct Follower {
    watcher: Option<RecommendedWatcher>,
    /// The folders that it watches.
    folders: BTreeSet<PathBuf>,
    /// The files that have been written to and not closed.
    open: BTreeSet<PathBuf>,
    /// The trees to read, and when.
    due: Vec<(Weak<Watched>, Instant)>,
}

impl Follower {
    fn new(notices: Sender<Message>) -> Self {
        let watcher = notify::recommended_watcher(move |it| _ = notices.send(Message::Files(it)));
        let watcher = watcher.inspect_err(|cause| {
            log::warn!(target: "bt", "polling for saved trees, since watching failed: {cause}");
        });
        Self {
            watcher: watcher.ok(),
            folders: BTreeSet::new(),
            open: BTreeSet::new(),
            due: Vec::new(),
        }
    }

    fn run(mut self, inbox: &Receiver<Message>) {
        loop {
            let next = self.due.iter().map(|&(_, when)| when).min();
            let rest = next.map(|when| when.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(rest.unwrap_or(Duration::MAX)) {
                Ok(Message::Follow(watched)) => self.due.push((watched, Instant::now())),
                Ok(Message::Files(Ok(event))) if !event.need_rescan() => self.notice(&event),
                Ok(Message::Files(_)) => {
                    for watched in followed() {
                        self.schedule(&watched, QUIET);
                    }
                }
                Err(_) => {}
            }
            let now = Instant::now();
            let due: Vec<_> = self.due.extract_if(.., |(_, when)| *when <= now).collect();
            for watched in due.iter().filter_map(|(watched, _)| watched.upgrade()) {
                self.reload(&watched);
            }
        }
    }

    fn notice(&mut self, event: &Event) {
        let writing = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => false,
            // Reading the files raises these.
            EventKind::Access(_) => return,
            EventKind::Modify(ModifyKind::Data(_)) => SEES_CLOSING,
            EventKind::Modify(ModifyKind::Metadata(_)) => {
                event.paths.iter().any(|it| self.open.contains(it))
            }
            _ => false,
        };
        for path in &event.paths {
            // A folder that has moved or gone takes its watch with it.
            if self.folders.contains(path) {
                self.unwatch(path);
            }
            self.open.remove(path);
            for watched in followed() {
                let paths = watched.paths();
                if paths.iter().any(|file| file.starts_with(path)) {
                    self.open.extend(writing.then(|| path.clone()));
                    let open = paths.iter().any(|file| self.open.contains(file));
                    self.schedule(&watched, if open { QUIET_WHILE_OPEN } else { QUIET });
                }
            }
        }
    }

    fn schedule(&mut self, watched: &Arc<Watched>, after: Duration) {
        let watched = Arc::downgrade(watched);
        self.due.retain(|(other, _)| !other.ptr_eq(&watched));
        self.due.push((watched, Instant::now() + after));
    }

    fn reload(&mut self, watched: &Arc<Watched>) {
        watched.reload();
        let paths = watched.paths();
        self.open.retain(|file| !paths.contains(file));
        let covered = |this: &Self| folders_of(&paths).is_subset(&this.folders);
        let was_covered = covered(self);
        self.update_folders();
        // A missing file may turn up in any folder, and a save before a watch began went unseen.
        if watched.error().is_some() || !covered(self) {
            self.schedule(watched, POLL);
        } else if !was_covered {
            self.schedule(watched, QUIET);
        }
    }

    fn update_folders(&mut self) {
        let paths: Vec<_> = followed().iter().flat_map(|it| it.paths()).collect();
        let wanted = folders_of(&paths);
        for folder in &self.folders - &wanted {
            self.unwatch(&folder);
        }
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        let new = (&wanted - &self.folders).into_iter();
        let mut watch = |folder: &Path| watcher.watch(folder, RecursiveMode::NonRecursive).is_ok();
        self.folders.extend(new.filter(|folder| watch(folder)));
    }

    fn unwatch(&mut self, folder: &Path) {
        self.folders.remove(folder);
        if let Some(watcher) = &mut self.watcher {
            // It fails if the folder is gone, and then so is the watch.
            _ = watcher.unwatch(folder);
        }
    }
}

fn folders_of(files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let folders = files.iter().filter_map(|file| file.parent());
    folders.map(Path::to_owned).collect()
}
