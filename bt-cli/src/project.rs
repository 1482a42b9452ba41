//! Reads the project file and the manifests, which tell the command what the game's Rust source
//! tells the macro.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};

use bt_compiler::diagnostic::Lint;
use bt_compiler::files::{absolute, canonical};
use bt_compiler::limits::MAX_SETTINGS;
use bt_compiler::manifest::{FOLDER, GameKind, Manifest, PROJECT_FILE};
use bt_compiler::palette::Palette;
use bt_compiler::suggest::nearest;
use bt_compiler::syntax::{Local, Parameter, Sort};
use serde::Deserialize;
use toml::Spanned;

use crate::Failure;

const VERSION: u32 = 1;

#[derive(Clone, Default)]
pub struct Project {
    pub assets: Option<PathBuf>,
    pub allowed: Vec<Lint>,
    pub is_for_engine: bool,
    /// What the game offers to the file, if any manifest says.
    pub manifest: Option<Manifest>,
    /// The keys of kinds about which nothing more is known.
    pub open_kinds: Vec<String>,
    /// The files that all this was read from.
    pub inputs: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    #[serde(rename = "version")]
    _version: u32,
    assets: Option<Spanned<String>>,
    #[serde(default)]
    allow: Vec<Spanned<String>>,
    #[serde(default)]
    engine: bool,
}

/// The projects that have been read, by their folders.
#[derive(Default)]
pub struct Projects(HashMap<PathBuf, Known>);

struct Known {
    /// It has no manifest.
    project: Project,
    /// The manifest of each file that a tree includes.
    by_file: HashMap<PathBuf, Manifest>,
    for_others: Option<Manifest>,
}

impl Projects {
    /// Returns the project of the nearest project file in or above a path.
    pub fn of(&mut self, path: &Path) -> Result<Project, Failure> {
        let path = canonical(path);
        let Some(root) = path
            .ancestors()
            .find(|folder| folder.join(PROJECT_FILE).is_file())
        else {
            return Ok(Project::default());
        };
        let known = match self.0.entry(root.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Known::read(root).map_err(Failure::Usage)?),
        };
        Ok(Project {
            manifest: known
                .by_file
                .get(&path)
                .or(known.for_others.as_ref())
                .cloned(),
            ..known.project.clone()
        })
    }
}

impl Known {
    fn read(root: &Path) -> Result<Self, String> {
        let mut project = Project::read(root)?;
        let manifests = project.manifests(root)?;
        let mut by_file = HashMap::new();
        for manifest in &manifests {
            if let Some(file) = &manifest.file {
                let file = canonical(&root.join(file));
                let earlier = by_file.remove(&file).unwrap_or_default();
                by_file.insert(file, merged(earlier, manifest.clone()));
            }
        }
        Ok(Self {
            project,
            by_file,
            for_others: manifests.into_iter().reduce(merged),
        })
    }
}

impl Project {
    fn read(root: &Path) -> Result<Self, String> {
        let file = root.join(PROJECT_FILE);
        let text = read(&file)?;
        let at = |offset: usize, message: &str| {
            let line = 1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count();
            format!("{}:{line}: {message}", shown(&file))
        };
        let worded =
            |error: toml::de::Error| at(error.span().map_or(0, |span| span.start), error.message());
        toml::from_str::<toml::Table>(&text).map_err(worded)?;
        let Versioned { version } = toml::from_str(&text).map_err(|_| {
            at(
                0,
                &format!("a project file must begin with `version = {VERSION}`"),
            )
        })?;
        if *version.get_ref() != VERSION {
            let message =
                format!("it has version {version}, but this `bt` reads version {VERSION}");
            return Err(at(version.span().start, &message));
        }
        let written: ProjectFile = toml::from_str(&text).map_err(worded)?;
        let lint = |name: &Spanned<String>| {
            let lint = Lint::ALL
                .into_iter()
                .find(|lint| lint.name() == name.get_ref());
            let hint = nearest(name.get_ref(), Lint::ALL.map(Lint::name))
                .map(|meant| format!("; did you mean `{meant}`?"));
            lint.ok_or_else(|| {
                at(
                    name.span().start,
                    &format!("there is no lint `{name}`{}", hint.unwrap_or_default()),
                )
            })
        };
        let folder = |name: &Spanned<String>| {
            let folder =
                Some(root.join(name.get_ref().replace('\\', "/"))).filter(|folder| folder.is_dir());
            folder.ok_or_else(|| {
                at(
                    name.span().start,
                    &format!("there is no folder `{name}` beside this file"),
                )
            })
        };
        Ok(Self {
            assets: written.assets.as_ref().map(folder).transpose()?,
            allowed: written.allow.iter().map(lint).collect::<Result<_, _>>()?,
            is_for_engine: written.engine,
            inputs: vec![file.clone()],
            ..Self::default()
        })
    }

    fn manifests(&mut self, root: &Path) -> Result<Vec<Manifest>, String> {
        let entries = fs::read_dir(root.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
        files.retain(|file| file.extension() == Some("txt".as_ref()));
        files.sort();
        self.inputs.extend(files.iter().cloned());
        let parse = |file: &PathBuf| {
            read(file)?.parse().map_err(|(line, cause)| {
                format!(
                    "{}:{line}: {cause}; `BT_UPDATE_MANIFESTS=1 cargo check` writes it afresh",
                    shown(file)
                )
            })
        };
        files.iter().map(parse).collect()
    }

    pub fn kinds(&self) -> &[GameKind] {
        self.manifest
            .as_ref()
            .map_or(&[], |manifest| &manifest.kinds)
    }

    pub fn palette(&self) -> Palette {
        Palette::new(self.kinds())
    }

    /// The game's kinds, those of the manifests first.
    pub fn locals(&self) -> Vec<Local> {
        let mut locals: Vec<_> = self.kinds().iter().map(GameKind::local).collect();
        for key in &self.open_kinds {
            if locals.iter().all(|local| local.name != *key) {
                locals.push(open_kind(key));
            }
        }
        locals
    }
}

/// Makes a kind as `#[node("key")]` would. It accepts any settings, since only the game knows them.
fn open_kind(key: &str) -> Local {
    let parameter =
        |index| Parameter::compiled(&format!("setting {index}"), Sort::Text, true, Vec::new());
    Local {
        lasts: false,
        ..Local::compiled(key, &[key], (0..MAX_SETTINGS).map(parameter))
    }
}

/// Merges two manifests, for a file that no tree includes directly and so may serve any. Where they
/// differ, the first wins.
fn merged(mut all: Manifest, mut other: Manifest) -> Manifest {
    other
        .kinds
        .retain(|kind| all.kinds.iter().all(|known| known.key != kind.key));
    all.kinds.extend(other.kinds);
    all.methods.extend(other.methods);
    all.keys.extend(other.keys);
    all
}

fn read(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|cause| format!("cannot read `{}`: {cause}", shown(file)))
}

fn shown(file: &Path) -> String {
    let here = canonical(Path::new("."));
    let inside = file.strip_prefix(here).map(Path::to_owned);
    inside
        .unwrap_or_else(|_| absolute(file))
        .display()
        .to_string()
}
