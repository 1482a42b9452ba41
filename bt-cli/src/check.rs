//! `bt check`

use std::collections::HashSet;
use std::path::PathBuf;

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::files::{Listings, canonical};
use bt_compiler::resolve::UNKNOWN_STATE;
use bt_compiler::source::{Origin, Sources};
use serde_json::{Value, json};

use crate::disk;
use crate::load::{Options, load_with};
use crate::output::count;
use crate::project::Projects;
use crate::{Failure, output};

/// Raise this version when a field of the JSON report changes its meaning or goes away.
const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Check {
    /// Files, or folders to search for .tbt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Warn of all that the engine would read otherwise, or lacks
    #[arg(long)]
    engine: bool,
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

/// A diagnostic that no longer needs its files.
struct Finding {
    identity: (Option<(PathBuf, usize)>, String),
    is_error: bool,
    shown: Shown,
}

enum Shown {
    Text(String),
    Json(Value),
}

impl Finding {
    fn new(diagnostic: &Diagnostic, sources: &Sources, format: Format) -> Self {
        Self {
            identity: identity(diagnostic, sources),
            is_error: diagnostic.is_error(),
            shown: match format {
                Format::Text => Shown::Text(diagnostic.render(sources, true) + "\n"),
                Format::Json => Shown::Json(entry(diagnostic, sources)),
            },
        }
    }
}

impl Check {
    pub fn run(&self) -> Result<(), Failure> {
        let files = disk::trees(&self.paths)?;
        let (mut errors, mut warnings, mut entries) = (0, 0, Vec::new());
        // A subtree is checked alone and with each tree that runs it, but reported once.
        let mut reported = HashSet::new();
        let mut report = |finding: Finding| {
            if reported.insert(finding.identity) {
                errors += usize::from(finding.is_error);
                warnings += usize::from(!finding.is_error);
                match finding.shown {
                    Shown::Text(text) => output::message(&text),
                    Shown::Json(entry) => entries.push(entry),
                }
            }
        };
        let (mut subtrees, mut held_back) = (HashSet::new(), Vec::new());
        let (mut projects, listings) = (Projects::default(), Listings::default());
        for file in &files {
            let mut project = self.options.project_among(&mut projects, file)?;
            project.is_for_engine |= self.engine;
            // Any file may be loaded as a mod.
            let loaded = load_with(&project, file, &[], |files| {
                files.sharing(&listings).in_exact_case()
            })?;
            let sources = loaded.files.sources();
            let run = sources.files().iter().skip(1);
            subtrees.extend(run.map(|subtree| canonical(&subtree.path)));
            for diagnostic in &loaded.diagnostics {
                let finding = Finding::new(diagnostic, sources, self.format);
                if depends_on_caller(diagnostic) {
                    held_back.push((canonical(file), finding));
                } else {
                    report(finding);
                }
            }
        }
        for (file, finding) in held_back {
            if !subtrees.contains(&file) {
                report(finding);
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
}

/// A file that runs a subtree may write the keys that it reads, and have the states that it goes to.
fn depends_on_caller(diagnostic: &Diagnostic) -> bool {
    diagnostic.lint == Some(Lint::UnknownKey) || diagnostic.message.starts_with(UNKNOWN_STATE)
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
