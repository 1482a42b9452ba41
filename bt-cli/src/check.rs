//! `bt check`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::source::{Origin, Sources};
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use crate::load::Options;
use crate::{Failure, output};

/// Raised when a field of the JSON report changes its meaning or goes away.
const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Check {
    /// Files, or folders to search for .tbt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Check {
    pub fn run(&self) -> Result<(), Failure> {
        let files = self.files()?;
        let (mut errors, mut warnings, mut entries) = (0, 0, Vec::new());
        // A subtree is checked alone and with each tree that runs it, but reported once.
        let mut reported = HashSet::new();
        for file in &files {
            let loaded = self.options.load(file)?;
            let sources = loaded.files.sources();
            for diagnostic in &loaded.diagnostics {
                if !reported.insert(identity(diagnostic, sources)) {
                    continue;
                }
                errors += usize::from(diagnostic.is_error());
                warnings += usize::from(!diagnostic.is_error());
                match self.format {
                    Format::Text => output::message(&(diagnostic.render(sources, true) + "\n")),
                    Format::Json => entries.push(entry(diagnostic, sources)),
                }
            }
        }
        match self.format {
            Format::Text => output::message(&format!(
                "checked {}: {}, {}",
                count(files.len(), "file"),
                count(errors, "error"),
                count(warnings, "warning"),
            )),
            Format::Json => {
                let report = json!({
                    "version": JSON_VERSION,
                    "files": files.len(),
                    "errors": errors,
                    "warnings": warnings,
                    "diagnostics": entries,
                });
                output::result(&format!("{report:#}\n"))?;
            }
        }
        if errors > 0 || (self.deny_warnings && warnings > 0) {
            return Err(Failure::Mistakes);
        }
        Ok(())
    }

    fn files(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut files = Vec::new();
        for path in &self.paths {
            if path.is_dir() {
                files.extend(trees_in(path)?);
            } else if path.exists() {
                files.push(path.clone());
            } else {
                let reason = format!("there is no file or folder `{}`", path.display());
                return Err(Failure::Usage(reason));
            }
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(canonical(file)));
        Ok(files)
    }
}

fn trees_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let is_tree = |path: &Path| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("tbt"))
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_searched) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_tree(entry.path()) => {
                files.push(entry.into_path());
            }
            // A link that leads in a circle or nowhere hides no tree, unless it is named like one.
            Err(error)
                if error
                    .path()
                    .is_none_or(|it| is_tree(it) || !it.is_symlink()) =>
            {
                return Err(Failure::Usage(error.to_string()));
            }
            _ => {}
        }
    }
    // A CI job that points at the wrong folder must not pass.
    if files.is_empty() {
        let reason = format!("there are no .tbt files in `{}`", folder.display());
        return Err(Failure::Usage(reason));
    }
    Ok(files)
}

/// Leaves out hidden entries and caches such as cargo's `target`, unless they were asked for.
fn is_searched(entry: &DirEntry) -> bool {
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() == 0 || !(is_hidden || is_cache)
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn identity(diagnostic: &Diagnostic, sources: &Sources) -> (Option<(PathBuf, usize)>, String) {
    let place = match diagnostic.origin {
        Origin::File(span) => Some((canonical(&sources[span.file].path), span.start)),
        Origin::Token(_) => None,
    };
    (place, diagnostic.message.clone())
}

fn entry(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let place = |origin: &Origin| {
        let Origin::File(span) = origin else {
            return None;
        };
        let file = &sources[span.file];
        Some(json!({
            "file": file.name,
            "line": file.line(span.start),
            "column": file.column(span.start),
            "end_column": file.column(span.end),
        }))
    };
    let mut entry = place(&diagnostic.origin).unwrap_or_default();
    entry["severity"] = json!(diagnostic.lint.map_or("error", |_| "warning"));
    entry["lint"] = json!(diagnostic.lint.map(Lint::name));
    entry["message"] = json!(diagnostic.message);
    entry["help"] = json!(diagnostic.help);
    entry["chain"] = diagnostic.chain.iter().filter_map(place).collect();
    entry["rendered"] = json!(diagnostic.render(sources, false));
    entry
}

fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}
