//! Which file holds a tree's manifest.
//!
//! A macro cannot see its module, so trees of one name are told apart by their source files. The
//! first to be written takes `package.Name.txt`, and claims it with a comment.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use bt_compiler::manifest::{FOLDER, Manifest};

const CLAIM: &str = "# For the tree in ";

/// The manifests of a package's trees of one name.
pub struct Store<'a> {
    pub project: &'a Path,
    /// The package's name and the tree's, with a dot between.
    pub stem: String,
}

impl Store<'_> {
    /// Returns the file with this manifest if there is one, and otherwise all that could come to hold it.
    pub fn find(&self, manifest: &Manifest) -> Result<PathBuf, Vec<PathBuf>> {
        let holds_it = |file: &&PathBuf| parsed(&read(file)).as_ref() == Some(manifest);
        let plain = self.file("");
        if holds_it(&&plain) {
            return Ok(plain);
        }
        let prefix = format!("{}.", self.stem);
        let entries = fs::read_dir(self.project.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let named =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let mut files: Vec<_> = named.map(|entry| entry.path()).collect();
        files.retain(|file| file.extension() == Some("txt".as_ref()) && file.is_file());
        files.iter().find(holds_it).cloned().ok_or(files)
    }

    /// Writes the manifest of the tree that is declared in `source`, and returns its file.
    pub fn write(&self, manifest: &Manifest, source: &Path) -> io::Result<PathBuf> {
        let path = source.strip_prefix(self.project).unwrap_or(source);
        let path = path.to_string_lossy().replace('\\', "/");
        let module = path.trim_end_matches(".rs").replace('/', ".");
        let (owner, module) = match self.count(source) {
            1 => (path, module),
            nth => (format!("{path} #{nth}"), format!("{module}.{nth}")),
        };
        let (plain, qualified) = (self.file(""), self.file(&format!(".{module}")));
        let is_anothers = claim(&read(&plain)).is_some_and(|other| {
            let source = other.rsplit_once(" #").map_or(other, |(source, _)| source);
            other != owner && self.project.join(source).exists()
        });
        let file = if is_anothers || qualified.exists() {
            qualified
        } else {
            plain
        };
        let old = read(&file);
        if parsed(&old).as_ref() != Some(manifest) || claim(&old) != Some(&owner) {
            fs::create_dir_all(self.project.join(FOLDER))?;
            let text = manifest.to_string();
            fs::write(
                &file,
                text.replacen('\n', &format!("\n{CLAIM}{owner}\n"), 1),
            )?;
        }
        Ok(file)
    }

    /// Counts a tree among those of its name in its source file, from 1. rustc expands each once, in
    /// the same order every time.
    fn count(&self, source: &Path) -> usize {
        static SEEN: Mutex<Vec<(String, PathBuf)>> = Mutex::new(Vec::new());
        let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
        let tree = (self.stem.clone(), source.to_owned());
        seen.push(tree.clone());
        seen.iter().filter(|other| **other == tree).count()
    }

    fn file(&self, module: &str) -> PathBuf {
        self.project
            .join(FOLDER)
            .join(format!("{}{module}.txt", self.stem))
    }
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default()
}

fn parsed(text: &str) -> Option<Manifest> {
    text.parse().ok()
}

fn claim(text: &str) -> Option<&str> {
    let mut lines = text.split(['\r', '\n']);
    lines.find_map(|line| Some(line.strip_prefix(CLAIM)?.trim()))
}
