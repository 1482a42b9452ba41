//! The folders that a search begins in.

use std::fs;
use std::path::{Path, PathBuf};

use path_clean::clean;

/// Where files are looked for.
#[derive(Clone, Debug)]
pub struct Search {
    /// The crate's root or, for the command, the highest folder to search.
    pub root: PathBuf,
    /// The folder of the calling Rust file. rust-analyzer does not tell it.
    pub caller: Option<PathBuf>,
    /// The game's asset folder. A file in it wins over any other.
    pub assets: Option<PathBuf>,
}

impl Search {
    /// Makes the search for a file that no Rust source names, given its canonical path. The search
    /// ends at the root of the file's crate. Outside a crate, any folder above may hold the assets.
    #[must_use]
    pub fn around(file: &Path, assets: Option<PathBuf>) -> Self {
        let crate_root = file
            .ancestors()
            .find(|folder| folder.join("Cargo.toml").is_file());
        let root = crate_root.or(file.ancestors().last()).unwrap_or(file);
        Self {
            root: root.to_owned(),
            caller: None,
            assets,
        }
    }
}

/// The root of the crate that is being compiled.
#[must_use]
pub fn crate_root() -> PathBuf {
    let root = std::env::var_os("CARGO_MANIFEST_DIR");
    absolute(root.as_ref().map_or(Path::new("."), Path::new))
}

/// Returns a file's name in a built game, which does not reveal where the crate was built.
#[must_use]
pub fn shipped_name(name: &str, root: &Path) -> String {
    let path = Path::new(name);
    if path.is_relative() {
        return name.to_owned();
    }
    let path = absolute(path);
    let above = root.ancestors().filter(|folder| folder.parent().is_some());
    let (up, rest) = (above.enumerate())
        .find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)))
        .unwrap_or((0, path.file_name().unwrap_or_default().as_ref()));
    "../".repeat(up) + &rest.to_string_lossy().replace('\\', "/")
}

/// The folders of the crate's Rust files that may have called the macro with this path.
pub(super) fn callers(folder: &Path, path: &Path, found: &mut Vec<PathBuf>) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let names_it = |file: &Path| fs::read_to_string(file).is_ok_and(|text| text.contains(&*name));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let within = entry.path();
        if entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            let is_anothers =
                ["Cargo.toml", "CACHEDIR.TAG"].map(|marker| within.join(marker).exists());
            if !is_hidden && !is_anothers.contains(&true) {
                callers(&within, path, found);
            }
        } else if within.extension() == Some("rs".as_ref())
            && folder.join(path).is_file()
            && names_it(&within)
        {
            found.push(folder.to_owned());
        }
    }
}

/// Returns an absolute path without `..` or Windows' `\\?\`. Links are followed only if a `..`
/// depends on one, so that a linked file keeps the folder and the name that the game knows it by.
#[must_use]
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through_link = path.ancestors().find_map(|above| {
        let real = above.ends_with("..").then(|| above.canonicalize().ok())??;
        let rest = path.strip_prefix(above).ok()?;
        (real != canonical(&clean(above))).then(|| real.join(rest))
    });
    dunce::simplified(&clean(through_link.unwrap_or(path))).to_owned()
}

/// Returns the one path that all of a file's names lead to or, if there is no such file, the path
/// made absolute.
#[must_use]
pub fn canonical(path: &Path) -> PathBuf {
    let real = path.canonicalize().or_else(|_| std::path::absolute(path));
    real.unwrap_or_else(|_| path.to_owned())
}
