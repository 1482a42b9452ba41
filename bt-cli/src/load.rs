//! Reads and checks a file as `include_tree!` does.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use bt_compiler::catalog::Kind;
use bt_compiler::diagnostic::{Diagnostic, Lint, excerpt};
use bt_compiler::files::{Files, Search};
use bt_compiler::model::{Backing, Key, Tree};
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use bt_compiler::syntax::Local;
use clap::builder::PossibleValuesParser;

use crate::project::{Project, Projects};
use crate::{Failure, engine, output, vocabulary};

/// What adds to the project file, or takes its place.
#[derive(Clone, clap::Args)]
pub struct Options {
    /// Accept a kind that no manifest has, with any settings (repeatable)
    #[arg(long = "kind", value_name = "KEY")]
    kinds: Vec<String>,
    /// The game's asset folder, where subtrees are looked for first
    #[arg(long, value_name = "DIR", value_parser = folder)]
    assets: Option<PathBuf>,
    /// Silence a lint (repeatable)
    #[arg(long, value_name = "LINT", value_parser = PossibleValuesParser::new(Lint::ALL.map(Lint::name)))]
    allow: Vec<String>,
}

/// A file's tree, with its subtrees expanded.
pub struct Loaded {
    /// The name comes from the file's `tree` line, or else from the file's name.
    pub name: String,
    pub tree: Tree,
    pub diagnostics: Vec<Diagnostic>,
    pub files: Files<'static>,
}

impl Options {
    /// Returns the project that a path is in, with these options applied.
    pub fn project(&self, path: &Path) -> Result<Project, Failure> {
        self.project_among(&mut Projects::default(), path)
    }

    /// Like [`project`](Self::project), for one of many paths.
    pub fn project_among(&self, known: &mut Projects, path: &Path) -> Result<Project, Failure> {
        let mut project = known.of(path)?;
        let is_allowed = |lint: &Lint| self.allow.iter().any(|name| name == lint.name());
        project
            .allowed
            .extend(Lint::ALL.into_iter().filter(is_allowed));
        project.assets = self.assets.clone().or(project.assets);
        project.open_kinds.clone_from(&self.kinds);
        Ok(project)
    }

    /// Loads a file and reports on it, for a command that needs a tree without errors.
    pub fn load_valid(&self, path: &Path) -> Result<(Loaded, Project), Failure> {
        let project = self.project(path)?;
        let loaded = load(&project, path, &[])?;
        loaded.report().map(|()| (loaded, project))
    }
}

/// Loads a file's tree. `unsaved` holds an editor's bytes, which replace some files on disk.
pub fn load(
    project: &Project,
    path: &Path,
    unsaved: &[(PathBuf, Vec<u8>)],
) -> Result<Loaded, Failure> {
    load_with(project, path, unsaved, |files| files)
}

/// Like [`load`], and `prepare` sets how files are found.
pub fn load_with(
    project: &Project,
    path: &Path,
    unsaved: &[(PathBuf, Vec<u8>)],
    prepare: impl FnOnce(Files<'static>) -> Files<'static>,
) -> Result<Loaded, Failure> {
    let name = path.display();
    let file = match path.canonicalize() {
        Ok(file) if file.is_file() => file,
        Ok(_) => return Err(Failure::Usage(format!("`{name}` is not a file"))),
        Err(_) if unsaved.iter().any(|(edited, _)| edited == path) => path.to_owned(),
        Err(cause) => return Err(Failure::Usage(format!("cannot read `{name}`: {cause}"))),
    };
    let search = Search::around(&file, project.assets.clone());
    let mut files = prepare(Files::new(search).named_from(Path::new(".")));
    for (path, bytes) in unsaved {
        files = files.with_file(path, bytes.clone());
    }
    let locals = project.locals();
    let declared = project.manifest.iter().flat_map(|manifest| &manifest.keys);
    let keys: Vec<_> = declared
        .map(|key| Key {
            name: key.field.clone(),
            field: key.field.clone(),
            first_use: 0,
            declared: None,
            backing: Backing::Field,
        })
        .collect();
    let game = Game {
        locals: &locals,
        keys: &keys,
        ..Game::default()
    };
    let Resolved {
        tree,
        mut diagnostics,
    } = resolve(Top::Alone(path), game, &mut files);
    offer_kind_option(&tree, &locals, &mut diagnostics);
    diagnostics.extend(
        project
            .manifest
            .iter()
            .flat_map(|manifest| vocabulary::check(&tree, manifest)),
    );
    let words_of = |field: &str| vocabulary::words_of(project.manifest.as_ref(), field);
    diagnostics.extend(bt_compiler::words::check(&tree, true, words_of));
    if project.is_for_engine {
        diagnostics.extend(engine::check(&tree, &files, project, unsaved));
    }
    diagnostics.retain(|diagnostic| {
        !diagnostic
            .lint
            .is_some_and(|lint| project.allowed.contains(&lint))
    });
    Ok(Loaded {
        name: files.tree_name(path),
        tree,
        diagnostics,
        files,
    })
}

impl Loaded {
    /// Prints the errors and the warnings.
    pub fn report(&self) -> Result<(), Failure> {
        for diagnostic in &self.diagnostics {
            output::message(&(diagnostic.render(self.files.sources(), true) + "\n"));
        }
        let is_valid = !self.diagnostics.iter().any(Diagnostic::is_error);
        is_valid.then_some(()).ok_or(Failure::Mistakes)
    }
}

/// Points the hint for an unknown kind at `--kind`. The compiler's own hint speaks of the macro, or
/// guesses at a typo.
fn offer_kind_option(tree: &Tree, known: &[Local], diagnostics: &mut [Diagnostic]) {
    let is_unknown = |key: &String| {
        !key.is_empty()
            && Kind::by_key(key).is_none()
            && known.iter().all(|local| local.name != *key)
    };
    let keys = tree.nodes().iter().map(|node| (node.origin, &node.head));
    let unknown: HashMap<_, _> = keys.filter(|(_, key)| is_unknown(key)).collect();
    for error in diagnostics
        .iter_mut()
        .filter(|diagnostic| diagnostic.is_error())
    {
        if let (Some(key), Some(help)) = (unknown.get(&error.origin), &mut error.help) {
            let key = excerpt(key);
            _ = write!(help, "\n`--kind {key}` accepts it as the game's own");
        }
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| path.is_dir());
    path.ok_or("there is no such folder")
}
