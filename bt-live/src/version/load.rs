//! Reads a file as `include_tree!` would.

use std::path::PathBuf;

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::{Files, Search};
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use bt_compiler::source::Sources;
use bt_core::__private::{Bindings, Source};

use super::bind;
use super::intern::intern;
use super::rust::Rust;
use super::table::Version;
use crate::LoadError;

/// The path and the text of each file that was read.
pub(crate) type Texts = Vec<(PathBuf, String)>;

/// Where a tree's files are, and what Rust they can use.
pub(crate) struct Loader {
    pub path: PathBuf,
    pub search: Search,
    /// The folder that messages name files from.
    pub base: PathBuf,
    pub rust: Rust,
}

pub(crate) enum Outcome {
    Unchanged,
    Changed(Box<Version>),
    Refused(LoadError),
}

impl Loader {
    pub fn new<T: Bindings<C>, C: ?Sized>(source: &'static Source) -> Self {
        Self {
            path: source.path.into(),
            search: Search {
                root: source.root.into(),
                caller: None,
                assets: source.assets.map(PathBuf::from),
            },
            base: source.root.into(),
            rust: Rust::of::<T, C>(),
        }
    }

    /// Reads the files, and builds a version unless they say what `running` does.
    pub fn load(&self, running: &Texts) -> (Outcome, Texts) {
        let mut files = Files::new(self.search.clone()).named_from(&self.base);
        let locals = self.rust.locals();
        let game = Game {
            locals: &locals,
            ..Game::default()
        };
        let Resolved {
            tree,
            mut diagnostics,
        } = resolve(Top::Exactly(&self.path), game, &mut files);
        let name = self.name(&mut files);
        let needs = bind::check(&self.rust, &tree, &mut files, &mut diagnostics);
        let (errors, warnings): (Vec<_>, _) =
            diagnostics.into_iter().partition(Diagnostic::is_error);

        let sources = files.sources();
        let texts = sources.files().iter();
        let texts: Texts = texts.map(|it| (it.path.clone(), it.text.clone())).collect();
        let outcome = if !errors.is_empty() {
            Outcome::Refused(LoadError(render(&errors, sources)))
        } else if texts.iter().all(|text| running.contains(text)) {
            Outcome::Unchanged
        } else {
            // The lints cannot see what the game's kinds do, such as the keys that they store.
            if !warnings.is_empty() && needs.uses.is_empty() {
                log::warn!(target: "bt", "{}", render(&warnings, sources));
            }
            Outcome::Changed(Box::new(Version::new(name, tree, needs, sources)))
        };
        (outcome, texts)
    }

    /// The struct's name, or else what the file's `tree` line says, or else the file's own.
    fn name(&self, files: &mut Files) -> &'static str {
        match self.rust.compiled {
            Some((name, _)) => name,
            None => intern(&files.tree_name(&self.path)),
        }
    }
}

fn render(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    let texts = diagnostics.iter().map(|it| it.render(sources, false));
    texts.collect::<Vec<_>>().join("\n\n")
}
