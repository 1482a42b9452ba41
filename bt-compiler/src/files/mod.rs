//! Finds `.tbt` files, and reads each one once.

mod find;
mod given;
mod listings;
mod search;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, excerpt};
use crate::limits::MAX_FILE_BYTES;
use crate::source::{FileId, Origin, Sources};
use crate::tbt::{self, Document};
pub use find::Found;
use find::Miss;
pub use given::Reader;
pub use listings::Listings;
pub use search::{Search, absolute, canonical, crate_root, shipped_name};

/// A file and its tree, unless it could not be read.
pub type Opened = Option<(FileId, Rc<Document>)>;

/// The files of one tree.
pub struct Files<'a> {
    search: Search,
    /// The folder that messages name files from.
    base: PathBuf,
    sources: Sources,
    /// The files that have been read are kept by canonical path.
    read: HashMap<PathBuf, (FileId, Rc<Document>)>,
    /// Search results are kept by the file that a path is written in, and the path's spellings.
    found: HashMap<(Option<FileId>, Vec<String>), Result<Found, Miss>>,
    listings: Listings,
    needs_exact_case: bool,
    /// The files that are not read from the disk.
    given: given::Given<'a>,
}

impl<'a> Files<'a> {
    /// Starts with no file read.
    #[must_use]
    pub fn new(mut search: Search) -> Self {
        search.root = absolute(&search.root);
        search.caller = search.caller.as_deref().map(absolute);
        search.assets = search.assets.as_deref().map(absolute);
        Self {
            base: search.root.clone(),
            search,
            sources: Sources::default(),
            read: HashMap::new(),
            found: HashMap::new(),
            listings: Listings::default(),
            needs_exact_case: false,
            given: given::Given::default(),
        }
    }

    /// Uses these bytes in place of the file at a path.
    #[must_use]
    pub fn with_file(mut self, path: &Path, bytes: Vec<u8>) -> Self {
        self.given.unsaved.insert(canonical(path), bytes);
        self
    }

    /// Reads every file through a function, by a relative path with no `..`, and never from the disk.
    #[must_use]
    pub fn through(reader: Reader<'a>) -> Self {
        let nowhere = Search {
            root: "/".into(),
            caller: None,
            assets: None,
        };
        let mut files = Self::new(nowhere);
        files.given.reader = Some(reader);
        files
    }

    /// Names files from this folder instead of from the root.
    #[must_use]
    pub fn named_from(self, folder: &Path) -> Self {
        Self {
            base: absolute(folder),
            ..self
        }
    }

    /// Lists no folder that the files of another tree have listed.
    #[must_use]
    pub fn sharing(mut self, listings: &Listings) -> Self {
        self.listings = listings.clone();
        self
    }

    /// Refuses a path in the wrong letter case, as a mod's reader does.
    #[must_use]
    pub fn in_exact_case(mut self) -> Self {
        self.needs_exact_case = true;
        self
    }

    /// Every file read so far, broken ones included.
    #[must_use]
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Finds and reads the file that a path means. `spellings` are the path's forms in the order
    /// to try, and `origin` is where it is written, which decides the folders to look in.
    ///
    /// A file's own diagnostics are pushed only the first time that it is read.
    pub fn open(
        &mut self,
        spellings: &[&str],
        origin: Origin,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Opened {
        let includer = match origin {
            Origin::File(span) => Some(span.file),
            Origin::Token(_) => None,
        };
        if self.given.reader.is_some() {
            return self.open_given(includer, spellings, origin, diagnostics);
        }
        let query = (
            includer,
            spellings.iter().map(|&spelling| spelling.into()).collect(),
        );
        let found = self.found.entry(query).or_insert_with(|| {
            let includer = includer.map(|file| self.sources[file].path.as_path());
            match find::find(&self.search, includer, spellings, &self.listings)? {
                found if found.has_exact_case || !self.needs_exact_case => Ok(found),
                found => Err(Miss::WrongCase(found.spelling)),
            }
        });
        match found.clone() {
            Ok(found) => self.open_exactly(&found.file, origin, diagnostics),
            Err(miss) => {
                diagnostics.push(self.explain(&miss, spellings.last().unwrap_or(&""), origin));
                None
            }
        }
    }

    /// Finds the file on disk that a path in the file `includer` means, without reading either.
    #[must_use]
    pub fn find(&self, spellings: &[&str], includer: &Path) -> Option<Found> {
        find::find(&self.search, Some(includer), spellings, &self.listings).ok()
    }

    /// Like [`open`](Self::open), for a path that is not searched for.
    pub fn open_exactly(
        &mut self,
        path: &Path,
        origin: Origin,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Opened {
        let loaded = self.load(path, diagnostics).inspect_err(|cause| {
            let message = format!("cannot read `{}`: {cause}", self.name(&absolute(path)));
            diagnostics.push(Diagnostic::error(origin, message));
        });
        loaded.ok()
    }

    fn open_given(
        &mut self,
        includer: Option<FileId>,
        spellings: &[&str],
        origin: Origin,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Opened {
        let includer = includer.map_or("", |file| &self.sources[file].name);
        let (name, bytes) = match self.given.find(includer, spellings) {
            Ok(found) => found,
            Err(message) => {
                diagnostics.push(Diagnostic::error(origin, message));
                return None;
            }
        };
        let known = self.read.entry(name.clone().into()).or_insert_with(|| {
            let (file, document) = tbt::read(
                bytes,
                name.clone().into(),
                &name,
                &mut self.sources,
                diagnostics,
            );
            (file, Rc::new(document))
        });
        Some(known.clone())
    }

    /// Returns the name in a file's `tree` line, or else the file's own name.
    pub fn tree_name(&mut self, path: &Path) -> String {
        let opened = self.open_exactly(path, Origin::OUTSIDE, &mut Vec::new());
        let written = opened.and_then(|(_, document)| document.name.clone());
        let stem = || path.file_stem().unwrap_or_default().display().to_string();
        written.filter(|name| !name.is_empty()).unwrap_or_else(stem)
    }

    fn load(
        &mut self,
        path: &Path,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> io::Result<(FileId, Rc<Document>)> {
        let identity = canonical(path);
        if let Some(known) = self.read.get(&identity) {
            return Ok(known.clone());
        }
        let bytes = self
            .given
            .unsaved
            .remove(&identity)
            .map_or_else(|| read(path), Ok)?;
        let path = absolute(path);
        let name = self.name(&path);
        let (file, document) = tbt::read(&bytes, path, &name, &mut self.sources, diagnostics);
        let entry = self.read.entry(identity);
        Ok(entry.or_insert((file, Rc::new(document))).clone())
    }

    fn explain(&self, miss: &Miss, written: &str, origin: Origin) -> Diagnostic {
        let list = |paths: &[PathBuf]| {
            let names = paths.iter().map(|path| format!("`{}`", self.name(path)));
            names.collect::<Vec<_>>().join(", ")
        };
        let written = excerpt(written);
        let (message, help) = match miss {
            Miss::Empty => (
                "this path is empty".to_owned(),
                "name a file, such as \"AI/Guard.tbt\"".to_owned(),
            ),
            Miss::Absent { folders, similar } => (
                format!("cannot find the file `{written}`"),
                match similar {
                    Some(similar) => format!("did you mean `{similar}`?"),
                    None if folders.is_empty() => "there is no file at that path".to_owned(),
                    None => format!("it was looked for in {}", list(folders)),
                },
            ),
            Miss::InSeveralFolders(files) => (
                format!("`{written}` could mean several files: {}", list(files)),
                "name the game's asset folder: `#[tree(assets = \"dir\")]` on the struct, \
                 or `--assets DIR` for the `bt` command"
                    .to_owned(),
            ),
            Miss::InSeveralCases(files) => (
                format!("`{written}` could mean several files: {}", list(files)),
                "write the path in the same letter case as one of them".to_owned(),
            ),
            Miss::WrongCase(right) => (
                format!("`{written}` is in the wrong letter case, so a mod cannot load it"),
                format!("write `{right}`, or run `bt fmt`"),
            ),
        };
        Diagnostic::error(origin, message).help(help)
    }

    /// Returns the name that messages use for a path.
    fn name(&self, path: &Path) -> String {
        match path.strip_prefix(&self.base) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
            Ok(inside) => {
                let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
                parts.join("/")
            }
            Err(_) => path.display().to_string(),
        }
    }
}

/// Reads a file's bytes. Of a file that is too large, it reads only enough to show that.
///
/// # Errors
/// If it cannot be read.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
