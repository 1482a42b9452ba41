//! Checks a resolved tree against the game's Rust, as rustc would for `include_tree!`.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::files::Files;
use bt_compiler::model::Node;
use bt_compiler::resolve::Resolved;

use super::bind;
use super::rust::Rust;
use super::table::Version;
use crate::run::error::LoadError;

pub(crate) fn check(
    name: &'static str,
    resolved: Resolved,
    rust: &Rust,
    files: &mut Files<'_>,
) -> Result<Version, LoadError> {
    let (tree, mut diagnostics) = (resolved.tree, resolved.diagnostics);
    let bindings = bind::bind(rust, &tree, files, &mut diagnostics);
    let (errors, mut warnings): (Vec<_>, _) =
        diagnostics.into_iter().partition(Diagnostic::is_error);
    let render = |diagnostics: &[Diagnostic]| {
        let texts = diagnostics.iter();
        let texts = texts.map(|diagnostic| diagnostic.render(files.sources(), false));
        texts.collect::<Vec<_>>().join("\n\n")
    };
    if !errors.is_empty() {
        return Err(LoadError(render(&errors)));
    }
    // The lints cannot see the keys that the game's kinds store.
    let is_blind = |warning: &Diagnostic| warning.lint == Some(Lint::SimilarKey);
    warnings.retain(|warning| bindings.uses.is_empty() || !is_blind(warning));
    // Nor do they know the struct's fields.
    let uses = tree.nodes().iter().flat_map(Node::key_uses);
    let of_fields = uses.filter(|used| !bindings.keys[used.key].is_new);
    let of_fields: HashSet<_> = of_fields.map(|used| used.origin).collect();
    warnings.retain(|warning| {
        warning.lint != Some(Lint::UnknownKey) || !of_fields.contains(&warning.origin)
    });
    let warnings = render(&warnings);
    Ok(Version::new(
        name,
        tree,
        bindings,
        warnings,
        digest(files),
        files.sources(),
    ))
}

/// A hash of the names and texts of the files that have been read.
pub(crate) fn digest(files: &Files<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in files.sources().files() {
        (&file.name, &file.text).hash(&mut hasher);
    }
    hasher.finish()
}
