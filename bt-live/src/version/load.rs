//! Reads a file as `include_tree!` would.

use std::path::{Path, PathBuf};

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::{Files, Search};
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use bt_compiler::source::{Origin, Sources, Token};
use bt_compiler::syntax::{Argument, Code, Form, Head, Local, Node, Parameter, Sort, Written};
use bt_core::__private::{Bindings, GameKind, ParameterSort, Source};
use bt_core::Value;

use super::{Version, bind, intern};
use crate::LoadError;

/// Stands where the macro would have a place in Rust source.
const IN_RUST: Origin = Origin::Token(Token(0));

/// The path and the text of each file that was read.
pub(crate) type Texts = Vec<(PathBuf, String)>;

/// Where a tree's files are, and what Rust they can use.
pub(crate) struct Loader {
    pub path: PathBuf,
    pub search: Search,
    /// The folder that messages name files from.
    pub base: PathBuf,
    /// The compiled tree's name and source, if there is one.
    pub compiled: Option<(&'static str, &'static Source)>,
    /// The keys that the game could reach by name in the compiled tree.
    pub keys: &'static [&'static str],
    pub hosts: Vec<&'static str>,
    pub field_accepts: fn(&str, Value) -> Option<bool>,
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
            compiled: Some((T::NAME, source)),
            keys: T::KEYS,
            hosts: T::hosts().names().collect(),
            field_accepts: T::field_accepts,
        }
    }

    pub fn kinds(&self) -> &'static [GameKind] {
        self.compiled.map_or(&[], |(_, source)| source.kinds)
    }

    /// Reads the files, and builds a version unless they say what `running` does.
    pub fn load(&self, running: &Texts) -> (Outcome, Texts) {
        let mut files = Files::new(self.search.clone()).named_from(&self.base);
        let locals: Vec<_> = self.kinds().iter().map(stand_in).collect();
        let game = Game {
            locals: &locals,
            generic_context: false,
        };
        let Resolved {
            tree,
            mut diagnostics,
        } = resolve(Top::Exactly(&self.path, IN_RUST), game, &mut files);
        let name = self.name(&mut files);
        let needs = bind::check(self, &tree, &mut files, &mut diagnostics);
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
            // The stand-ins would mislead the lints about what the game's kinds do.
            if !warnings.is_empty() && needs.uses.is_empty() {
                log::warn!(target: "bt", "{}", render(&warnings, sources));
            }
            Outcome::Changed(Box::new(Version::new(name, tree, needs, sources)))
        };
        (outcome, texts)
    }

    /// The struct's name, or else what the file's `tree` line says, or else the file's own.
    fn name(&self, files: &mut Files) -> &'static str {
        match self.compiled {
            Some((name, _)) => name,
            None => intern(&files.tree_name(&self.path, IN_RUST)),
        }
    }
}

/// Whether a file that is compiled into a game-defined kind still says what it did.
pub(super) fn is_unchanged(files: &mut Files, path: &str, text: &str) -> bool {
    let opened = files.open_exactly(Path::new(path), IN_RUST, &mut Vec::new());
    opened.is_some_and(|(file, _)| files.sources()[file].text == text)
}

fn render(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    let texts = diagnostics.iter().map(|it| it.render(sources, false));
    texts.collect::<Vec<_>>().join("\n\n")
}

/// A kind as the resolver must know it to parse its settings: all but its body.
fn stand_in(kind: &GameKind) -> Local {
    let parameters = kind.parameters.iter().map(|parameter| Parameter {
        name: parameter.name.to_owned(),
        sort: match parameter.sort {
            ParameterSort::Integer { min, max } => Sort::Integer { min, max },
            ParameterSort::F32 => Sort::F32,
            ParameterSort::F64 => Sort::F64,
            ParameterSort::Flag => Sort::Flag,
            ParameterSort::Text => Sort::Text,
            ParameterSort::Position => Sort::Position,
            ParameterSort::Other => Sort::Other,
        },
        default: parameter.default.map(|_| Argument {
            name: None,
            value: Written::Rust(Code(0), Form::Other),
            origin: IN_RUST,
        }),
        origin: IN_RUST,
    });
    let keys = kind.keys.iter().map(|&key| (key.to_owned(), IN_RUST));
    Local {
        name: kind.name.to_owned(),
        keys: keys.collect(),
        parameters: parameters.collect(),
        body: Node {
            head: Head::Expression(Code(0)),
            arguments: Vec::new(),
            children: Vec::new(),
            score: None,
            origin: IN_RUST,
        },
        origin: IN_RUST,
    }
}
