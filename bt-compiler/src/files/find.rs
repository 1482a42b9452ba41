//! Which file a written path means.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::listings::Listings;
use super::search::{Search, absolute, callers};

/// Longer paths are refused, since no system has them and searching for one could take long.
const MAX_PATH_BYTES: usize = 4096;

/// The file that a path means.
#[derive(Clone, Debug)]
pub struct Found {
    /// The file's absolute path.
    pub file: PathBuf,
    /// The written path, with `/` and in the file's own letter case.
    pub spelling: String,
    /// Whether it was written in that letter case.
    pub has_exact_case: bool,
}

impl Found {
    fn new(folder: &Path, path: &Path, has_exact_case: bool) -> Self {
        let tidy: PathBuf = path.components().collect();
        Self {
            file: absolute(&folder.join(path)),
            spelling: tidy.to_string_lossy().replace('\\', "/"),
            has_exact_case,
        }
    }
}

/// Why a path does not mean one file.
#[derive(Clone, Debug)]
pub enum Miss {
    Empty,
    Absent {
        folders: Vec<PathBuf>,
        similar: Option<String>,
    },
    InSeveralFolders(Vec<PathBuf>),
    InSeveralCases(Vec<PathBuf>),
    WrongCase(String),
}

/// Finds a path that is written in the file `includer`, or else in Rust source.
pub fn find(
    search: &Search,
    includer: Option<&Path>,
    spellings: &[&str],
    listings: &Listings,
) -> Result<Found, Miss> {
    if spellings.iter().all(|spelling| spelling.trim().is_empty()) {
        return Err(Miss::Empty);
    }
    let mut paths: Vec<_> = spellings
        .iter()
        .filter(|spelling| spelling.len() <= MAX_PATH_BYTES)
        .map(|spelling| PathBuf::from(spelling.trim().replace('\\', "/")))
        .collect();
    paths.dedup();
    let usual = match includer {
        Some(file) => folders_above(file, &search.root),
        None => folders_of_crate(search),
    };
    for folders in [search.assets.as_slice(), &usual] {
        for any_case in [false, true] {
            for path in &paths {
                let matches = |folder: &Path| {
                    if any_case {
                        in_any_case(folder, path, listings)
                    } else {
                        exactly(folder, path, listings)
                    }
                };
                if let Some(found) = only_match(folders, matches)? {
                    return Ok(found);
                }
            }
        }
    }
    if let (None, None, Some(path)) = (includer, &search.caller, paths.last()) {
        let mut folders = Vec::new();
        callers(&search.root, path, &mut folders);
        // In an editor, picking one of several files is better than an error that the build would
        // not give.
        if let Some(folder) = folders.into_iter().min() {
            return Ok(Found::new(&folder, path, true));
        }
    }
    let mut folders = distinct(search.assets.iter().cloned().chain(usual));
    let similar = paths.last().and_then(|path| {
        folders
            .iter()
            .find_map(|folder| similar(folder, path, listings))
    });
    if paths.iter().all(|path| path.is_absolute()) {
        folders.clear();
    }
    Err(Miss::Absent { folders, similar })
}

fn folders_of_crate(search: &Search) -> Vec<PathBuf> {
    let root = &search.root;
    let fixed = [root.clone(), root.join("assets"), root.join("src")];
    search.caller.iter().cloned().chain(fixed).collect()
}

/// Returns the folders above a file, up to the root or, for a file outside the root, to the first
/// folder that holds both.
fn folders_above(file: &Path, root: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for folder in file.ancestors().skip(1) {
        folders.push(folder.to_owned());
        if root.starts_with(folder) {
            break;
        }
    }
    folders
}

fn only_match(
    folders: &[PathBuf],
    matches: impl Fn(&Path) -> Vec<Found>,
) -> Result<Option<Found>, Miss> {
    let files_of = |found: &[Found]| distinct(found.iter().map(|found| found.file.clone()));
    let mut all = Vec::new();
    for folder in folders {
        let here = matches(folder);
        let files = files_of(&here);
        if files.len() > 1 {
            return Err(Miss::InSeveralCases(files));
        }
        all.extend(here);
    }
    let files = files_of(&all);
    if files.len() > 1 {
        return Err(Miss::InSeveralFolders(files));
    }
    Ok(all.into_iter().next())
}

fn exactly(folder: &Path, path: &Path, listings: &Listings) -> Vec<Found> {
    // Windows and macOS open a file by any letter case, so only its folder's list tells its own.
    let is_miscased = |part: &Path| {
        part.parent()
            .zip(part.file_name())
            .is_some_and(|(above, name)| {
                let same = listings.in_any_case(&folder.join(above), &name.to_string_lossy());
                !same.is_empty() && same.iter().all(|entry| name != &**entry)
            })
    };
    let is_exact = folder.join(path).is_file()
        && (cfg!(target_os = "linux") || !path.ancestors().any(is_miscased));
    Vec::from_iter(is_exact.then(|| Found::new(folder, path, true)))
}

fn in_any_case(folder: &Path, path: &Path, listings: &Listings) -> Vec<Found> {
    let mut paths = vec![PathBuf::new()];
    for component in path.components() {
        let step = |so_far: &PathBuf| match component {
            Component::Normal(name) => {
                let same = listings.in_any_case(&folder.join(so_far), &name.to_string_lossy());
                same.iter().map(|entry| so_far.join(entry)).collect()
            }
            other => vec![so_far.join(other)],
        };
        paths = distinct_in(folder, paths.iter().flat_map(step));
    }
    let files = paths.iter().filter(|path| folder.join(path).is_file());
    files.map(|path| Found::new(folder, path, false)).collect()
}

/// Returns the path of a file under `folder` that differs from `path` by a typo.
fn similar(folder: &Path, path: &Path, listings: &Listings) -> Option<String> {
    let mut mended = PathBuf::new();
    for component in path.components() {
        let here = folder.join(&mended);
        if here.join(component).exists() {
            mended.push(component);
            continue;
        }
        mended.push(listings.nearest(&here, component.as_os_str().to_str()?)?);
    }
    let is_file = folder.join(&mended).is_file();
    is_file.then(|| mended.to_string_lossy().replace('\\', "/"))
}

/// Keeps the first of several absolute paths that lead to one place.
fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    distinct_in(Path::new(""), paths)
}

fn distinct_in(folder: &Path, paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let is_new =
        |path: &PathBuf| seen.insert(fs::canonicalize(folder.join(path)).unwrap_or(path.clone()));
    paths.into_iter().filter(is_new).collect()
}
