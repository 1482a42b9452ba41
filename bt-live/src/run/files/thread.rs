//! The one thread that notices saves and reloads, for every tree of the process.
//!
//! It watches folders, not files: an editor that saves by renaming replaces the file.
//! A watch stays with its folder when one above is swapped, and some mounts send no notices at
//! all, so it also polls.
//!
//! notify's debouncers will not do: one hides whether a file is still open, and the other reports a
//! file that is still being written.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{LazyLock, Weak};
use std::time::{Duration, Instant};

use bt_compiler::limits::MAX_FILE_BYTES;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::watched::Watched;

/// The files must have been left alone for this long before they are read.
const QUIET: Duration = Duration::from_millis(60);
/// The wait is this long while a writer has yet to close a file, whose first half can be a valid
/// tree.
const QUIET_WHILE_OPEN: Duration = Duration::from_secs(3);
/// A change that sends no notice can go unseen for this long.
const POLL: Duration = Duration::from_secs(1);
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
    trees: Vec<Followed>,
}

#[derive(Default)]
struct Followed {
    watched: Weak<Watched>,
    /// The files whose saving calls for another look.
    names: Vec<PathBuf>,
    /// A hash of where they were and what they held, when last looked at.
    digest: u64,
    /// Whether that has changed without a notice.
    is_unnoticed: bool,
    /// When to read them again.
    due: Option<Instant>,
}

impl Followed {
    /// Looks at the files. Dates would not do: archives keep them, and some drives round them.
    fn has_changed(&mut self, watched: &Watched) -> bool {
        let mut hasher = DefaultHasher::new();
        for path in watched.paths() {
            let (mut bytes, limit) = (Vec::new(), MAX_FILE_BYTES as u64);
            _ = File::open(&path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
            (path.canonicalize().ok(), bytes).hash(&mut hasher);
        }
        std::mem::replace(&mut self.digest, hasher.finish()) != self.digest
    }
}

impl Follower {
    fn new(notices: Sender<Message>) -> Self {
        let watcher =
            notify::recommended_watcher(move |event| _ = notices.send(Message::Files(event)));
        let watcher = watcher.inspect_err(|cause| {
            log::warn!(target: "bt", "polling for saved trees, since watching failed: {cause}");
        });
        Self {
            watcher: watcher.ok(),
            folders: BTreeSet::new(),
            open: BTreeSet::new(),
            trees: Vec::new(),
        }
    }

    fn run(mut self, inbox: &Receiver<Message>) {
        let mut next_poll = Instant::now() + POLL;
        loop {
            let due = self.trees.iter().filter_map(|tree| tree.due);
            let next = due.fold(next_poll, Instant::min);
            match inbox.recv_timeout(next.saturating_duration_since(Instant::now())) {
                Ok(Message::Follow(watched)) => self.trees.push(Followed {
                    watched,
                    due: Some(Instant::now()),
                    ..Followed::default()
                }),
                Ok(Message::Files(Ok(event))) => self.notice(&event),
                // The poll makes up for lost notices.
                Ok(Message::Files(Err(_))) | Err(_) => {}
            }
            if next_poll <= Instant::now() {
                self.poll();
                next_poll = Instant::now() + POLL;
            }
            for index in 0..self.trees.len() {
                let due = &mut self.trees[index].due;
                if due.take_if(|due| *due <= Instant::now()).is_some() {
                    self.reload(index);
                }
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
                event.paths.iter().any(|path| self.open.contains(path))
            }
            _ => false,
        };
        for path in &event.paths {
            // A folder that has moved or gone takes its watch with it.
            self.unwatch(path);
            self.open.remove(path);
            for tree in &mut self.trees {
                if tree.names.iter().any(|file| file.starts_with(path)) {
                    self.open.extend(writing.then(|| path.clone()));
                    tree.is_unnoticed = false;
                    let open = tree.names.iter().any(|file| self.open.contains(file));
                    tree.due = Some(Instant::now() + if open { QUIET_WHILE_OPEN } else { QUIET });
                }
            }
        }
    }

    fn poll(&mut self) {
        self.trees.retain_mut(|tree| {
            let Some(watched) = tree.watched.upgrade() else {
                return false;
            };
            if tree.due.is_none() {
                tree.is_unnoticed = tree.has_changed(&watched);
                // A missing file may turn up in any folder.
                let is_due = tree.is_unnoticed || watched.versions.error().is_some();
                tree.due = is_due.then(|| Instant::now() + QUIET);
            }
            true
        });
        // A watch keeps its folder open, which on Windows can keep it from being deleted.
        self.update_folders();
    }

    fn reload(&mut self, index: usize) {
        let tree = &mut self.trees[index];
        let Some(watched) = tree.watched.upgrade() else {
            return;
        };
        if tree.has_changed(&watched) && tree.is_unnoticed {
            tree.due = Some(Instant::now() + QUIET);
            return;
        }
        watched.reload();
        let names: Vec<_> = watched
            .paths()
            .iter()
            .flat_map(|path| names_of(path))
            .collect();
        self.open.retain(|file| !names.contains(file));
        // A save before a file's watch began went unseen.
        tree.due = (names != tree.names).then(|| Instant::now() + QUIET);
        tree.names = names;
        // The watches are on folders that have made way for others, if they work at all.
        if std::mem::take(&mut tree.is_unnoticed) {
            for folder in folders_of(&tree.names) {
                self.unwatch(&folder);
            }
        }
        self.update_folders();
    }

    fn update_folders(&mut self) {
        let wanted = folders_of(self.trees.iter().flat_map(|tree| &tree.names));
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
        if let (true, Some(watcher)) = (self.folders.remove(folder), &mut self.watcher) {
            // It fails if the folder is gone, and then so is the watch.
            _ = watcher.unwatch(folder);
        }
    }
}

/// Where a file's name is and, if that is a link, where its content is. Either may be replaced.
/// Each folder has one spelling, since a second watch on it would take the place of the first.
fn names_of(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = file.parent().and_then(|parent| parent.canonicalize().ok());
    let name = folder
        .zip(file.file_name())
        .map(|(folder, name)| folder.join(name));
    name.into_iter().chain(file.canonicalize())
}

fn folders_of<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> BTreeSet<PathBuf> {
    let folders = files.into_iter().filter_map(|file| file.parent());
    folders.map(Path::to_owned).collect()
}
