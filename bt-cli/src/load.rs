//! Reads and checks a file as `include_tree!` does.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use bt_compiler::catalog::Kind;
use bt_compiler::diagnostic::{Diagnostic, Lint, excerpt};
use bt_compiler::files::{Files, Search};
use bt_compiler::limits::MAX_SETTINGS;
use bt_compiler::model::Tree;
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use bt_compiler::syntax::{Local, Sort};
use clap::builder::PossibleValuesParser;

use crate::{Failure, output};

/// What the game's Rust source would tell the macro.
#[derive(clap::Args)]
pub struct Options {
    /// Accept a kind that the game defines, with any settings (repeatable)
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
    /// What its `tree` line calls it, or else the file's name.
    pub name: String,
    pub tree: Tree,
    pub diagnostics: Vec<Diagnostic>,
    pub files: Files,
}

impl Options {
    /// For a tree that has no game around it.
    pub fn with_assets(assets: Option<PathBuf>) -> Self {
        Self {
            kinds: Vec::new(),
            assets,
            allow: Vec::new(),
        }
    }

    pub fn load(&self, path: &Path) -> Result<Loaded, Failure> {
        let search = match path.canonicalize() {
            Ok(file) if file.is_file() => Search::around(&file, self.assets.clone()),
            Ok(_) => {
                return Err(Failure::Usage(format!(
                    "`{}` is not a file",
                    path.display()
                )));
            }
            Err(cause) => {
                let reason = format!("cannot read `{}`: {cause}", path.display());
                return Err(Failure::Usage(reason));
            }
        };
        let mut files = Files::new(search).named_from(Path::new("."));
        let keys: BTreeSet<_> = self.kinds.iter().collect();
        let locals: Vec<_> = keys.into_iter().map(|key| game_kind(key)).collect();
        let game = Game {
            locals: &locals,
            ..Game::default()
        };
        let Resolved {
            tree,
            mut diagnostics,
        } = resolve(Top::Exactly(path), game, &mut files);
        diagnostics.retain(|it| !it.lint.is_some_and(|lint| self.allows(lint)));
        self.offer_kind_option(&tree, &mut diagnostics);

        Ok(Loaded {
            name: files.tree_name(path),
            tree,
            diagnostics,
            files,
        })
    }

    /// Loads a file and reports on it, for a command that needs a tree without errors.
    pub fn load_valid(&self, path: &Path) -> Result<Loaded, Failure> {
        let loaded = self.load(path)?;
        for diagnostic in &loaded.diagnostics {
            output::message(&(diagnostic.render(loaded.files.sources(), true) + "\n"));
        }
        if loaded.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Failure::Mistakes);
        }
        Ok(loaded)
    }

    /// The compiler's hint for an unknown kind speaks of the macro, or guesses at a slip.
    fn offer_kind_option(&self, tree: &Tree, diagnostics: &mut [Diagnostic]) {
        let is_unknown = |key: &String| {
            !key.is_empty() && Kind::by_key(key).is_none() && !self.kinds.contains(key)
        };
        let keys = tree.nodes().iter().map(|it| (it.origin, &it.head));
        let unknown: HashMap<_, _> = keys.filter(|(_, key)| is_unknown(key)).collect();
        for error in diagnostics.iter_mut().filter(|it| it.is_error()) {
            if let (Some(key), Some(help)) = (unknown.get(&error.origin), &mut error.help) {
                _ = write!(
                    help,
                    "\n`--kind {}` accepts it as the game's own",
                    excerpt(key)
                );
            }
        }
    }

    fn allows(&self, lint: Lint) -> bool {
        self.allow.iter().any(|name| name == lint.name())
    }
}

pub fn folder(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| path.is_dir());
    path.ok_or("there is no such folder")
}

/// What `#[node("key")]` would offer, with room for any settings, since only the game knows them.
fn game_kind(key: &str) -> Local {
    let parameters = (0..MAX_SETTINGS).map(|index| (format!("setting {index}"), Sort::Text, true));
    Local::compiled(key, &[key], parameters)
}
