//! Unsaved edits, kept in the user's own folder so that they outlive `bt edit`.
//!
//! A draft is `NAME.json`. The process that has it open holds a lock on `NAME.lock`, and the others
//! leave it alone.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::disk;

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize, Hash, PartialEq)]
pub struct Content {
    version: u32,
    /// This is the real path of the tree's file.
    file: String,
    /// This is the file as it was when the edits began, if there was one.
    pub base: Option<Bytes>,
    pub edited: Bytes,
}

/// Bytes are stored as text where they can be, so that a person can read a draft.
#[derive(Serialize, Deserialize, Hash, PartialEq)]
#[serde(untagged)]
pub enum Bytes {
    Text(String),
    Other(Vec<u8>),
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// A draft that this process holds.
pub struct Draft {
    path: PathBuf,
    lock: File,
}

/// The folder of the drafts, unless the user has no home.
pub struct Drafts(Option<PathBuf>);

impl Content {
    pub fn new(file: &Path, base: Option<Vec<u8>>, edited: Vec<u8>) -> Self {
        let bytes = |bytes| {
            String::from_utf8(bytes)
                .map_or_else(|error| Bytes::Other(error.into_bytes()), Bytes::Text)
        };
        Self {
            version: VERSION,
            file: file.to_string_lossy().into(),
            base: base.map(bytes),
            edited: bytes(edited),
        }
    }

    /// The file's path from a folder, if it is in there.
    pub fn name_in(&self, folder: &Path) -> Option<String> {
        disk::relative(Path::new(&self.file), Path::new(&*folder.to_string_lossy()))
    }

    fn read(path: &Path) -> Result<Self, String> {
        let failed = |cause: &dyn ToString| {
            format!(
                "cannot read the draft `{}`: {}",
                path.display(),
                cause.to_string()
            )
        };
        let json = fs::read(path).map_err(|cause| failed(&cause))?;
        match serde_json::from_slice(&json).map_err(|cause| failed(&cause))? {
            Versioned { version: VERSION } => {
                serde_json::from_slice(&json).map_err(|cause| failed(&cause))
            }
            Versioned { version } => Err(failed(&format!(
                "it has version {version}, but this `bt` reads version {VERSION}"
            ))),
        }
    }
}

impl Bytes {
    pub fn as_slice(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Other(bytes) => bytes,
        }
    }
}

impl Drafts {
    pub fn of_user() -> Self {
        let user = etcetera::choose_base_strategy().ok();
        let state = user.map(|user| user.state_dir().unwrap_or_else(|| user.data_dir()));
        Self(state.map(|state| state.join("bt").join("drafts")))
    }

    /// Reads every draft, the newest first.
    pub fn list(&self) -> Vec<Result<(PathBuf, Content), String>> {
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension() == Some("json".as_ref()));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let read = |path: PathBuf| Content::read(&path).map(|content| (path, content));
        paths.into_iter().rev().map(read).collect()
    }

    /// Takes the newest draft of a file that no other process holds.
    pub fn adopt(&self, file: &Path) -> Option<(Draft, Content)> {
        let mut all = self.list().into_iter().flatten();
        all.find_map(|(path, content)| {
            (content.file == file.to_string_lossy()).then_some(())?;
            let lock = File::create(path.with_extension("lock")).ok()?;
            lock.try_lock().ok()?;
            // Its holder may have changed or removed it before letting go.
            let content = Content::read(&path).ok()?;
            Some((Draft { path, lock }, content))
        })
    }

    pub fn create(&self) -> io::Result<Draft> {
        let folder = self
            .0
            .as_ref()
            .ok_or(io::Error::other("there is no home folder"))?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut lock = tempfile::Builder::new();
        let (lock, path) = lock
            .prefix("")
            .rand_bytes(12)
            .suffix(".lock")
            .tempfile_in(folder)?
            .keep()?;
        lock.lock()?;
        let path = path.with_extension("json");
        Ok(Draft { path, lock })
    }
}

impl Draft {
    pub fn write(&self, content: &Content) -> io::Result<()> {
        disk::write(&self.path, &serde_json::to_vec(content)?)
    }

    pub fn remove(self) {
        _ = fs::remove_file(&self.path);
        drop(self.lock);
        _ = fs::remove_file(self.path.with_extension("lock"));
    }
}
