//! Which file a written path means.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::search::{Search, absolute, callers};
use crate::suggest;

/// Longer paths are refused, since no system has them and searching for one could take long.
const MAX_PATH_BYTES: usize = 4096;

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
}

/// Finds a path that is written in the file `includer`, or else in Rust source.
pub fn find(
    search: &Search,
    includer: Option<&Path>,
    spellings: &[&str],
    listings: &mut Listings,
) -> Result<PathBuf, Miss> {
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
                        exactly(folder, path)
                    }
                };
                if let Some(file) = only_match(folders, matches)? {
                    return Ok(file);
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
            return Ok(absolute(&folder.join(path)));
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
    mut matches: impl FnMut(&Path) -> Vec<PathBuf>,
) -> Result<Option<PathBuf>, Miss> {
    let mut files = Vec::new();
    for folder in folders {
        let here = distinct(matches(folder).iter().map(|file| absolute(file)));
        if here.len() > 1 {
            return Err(Miss::InSeveralCases(here));
        }
        files.extend(here);
    }
    let mut files = distinct(files);
    if files.len() > 1 {
        return Err(Miss::InSeveralFolders(files));
    }
    Ok(files.pop())
}

fn exactly(folder: &Path, path: &Path) -> Vec<PathBuf> {
    let file = Some(folder.join(path)).filter(|file| file.is_file());
    file.into_iter().collect()
}

fn in_any_case(folder: &Path, path: &Path, listings: &mut Listings) -> Vec<PathBuf> {
    let mut found = vec![folder.to_owned()];
    for component in path.components() {
        let step = |folder: &PathBuf| match component {
            Component::Normal(name) => {
                let name = name.to_string_lossy().to_lowercase();
                let entries = listings.of(folder).iter();
                let same = entries.filter(|entry| entry.to_lowercase() == name);
                same.map(|entry| folder.join(entry)).collect()
            }
            other => vec![folder.join(other)],
        };
        found = distinct(found.iter().flat_map(step));
    }
    found.retain(|file| file.is_file());
    found
}

/// Returns the path of a file under `folder` that differs from `path` by a typo.
fn similar(folder: &Path, path: &Path, listings: &mut Listings) -> Option<String> {
    let mut mended = PathBuf::new();
    for component in path.components() {
        let here = folder.join(&mended);
        if here.join(component).exists() {
            mended.push(component);
            continue;
        }
        let (name, entries) = (component.as_os_str().to_str()?, listings.of(&here));
        let nearest = suggest::nearest(stem(name), entries.iter().map(|entry| stem(entry)))?;
        mended.push(entries.iter().rfind(|entry| stem(entry) == nearest)?);
    }
    let is_file = folder.join(&mended).is_file();
    is_file.then(|| mended.to_string_lossy().replace('\\', "/"))
}

/// Strips a name's extension. The name is then suggested to someone who left the extension out, and
/// the shared extension does not make unrelated names look alike.
fn stem(name: &str) -> &str {
    name.strip_suffix(".tbt").unwrap_or(name)
}

/// The folders that have been listed, so that many bad paths do not list them again and again.
#[derive(Debug, Default)]
pub struct Listings(HashMap<PathBuf, Vec<String>>);

impl Listings {
    /// The names in a folder, sorted so that messages are the same on every system.
    fn of(&mut self, folder: &Path) -> &[String] {
        self.0.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries
                .filter_map(|entry| entry.file_name().into_string().ok())
                .collect();
            names.sort();
            names
        })
    }
}

/// Keeps the first of several paths that lead to one place.
fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let is_new = |path: &PathBuf| seen.insert(fs::canonicalize(path).unwrap_or(path.clone()));
    paths.into_iter().filter(is_new).collect()
}
