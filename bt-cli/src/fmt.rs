//! `bt fmt`

use std::path::{Path, PathBuf};

use bt_compiler::files;

use crate::load::{Options, load};
use crate::output::count;
use crate::{Failure, disk, engine, output};

#[derive(clap::Args)]
pub struct Fmt {
    /// Files, or folders to search for .tbt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    options: Options,
}

impl Fmt {
    pub fn run(&self) -> Result<(), Failure> {
        let (mut changed, mut unreadable) = (0, 0);
        let files = disk::trees(&self.paths)?;
        for file in &files {
            match self.rewrite(file)? {
                Some(true) => {
                    changed += 1;
                    output::result(&format!("{}\n", file.display()))?;
                }
                Some(false) => {}
                None => unreadable += 1,
            }
        }
        let verb = if self.check {
            "would change"
        } else {
            "changed"
        };
        output::message(&format!(
            "{verb} {} of {}",
            count(changed, "file"),
            files.len()
        ));
        if unreadable > 0 {
            output::error(&format!(
                "{} could not be read in full, and stayed as before",
                count(unreadable, "file")
            ));
        }
        (unreadable == 0 && !(self.check && changed > 0))
            .then_some(())
            .ok_or(Failure::Mistakes)
    }

    /// Formats one file. Returns whether it differs from its formatted text, or `None` if it cannot
    /// be read in full.
    fn rewrite(&self, path: &Path) -> Result<Option<bool>, Failure> {
        let cannot =
            |verb, cause| Failure::Usage(format!("cannot {verb} `{}`: {cause}", path.display()));
        let project = self.options.project(path)?;
        let mut loaded = load(&project, path, &[])?;
        let bytes = files::read(path).map_err(|error| cannot("read", error))?;
        let file = loaded.files.sources().ids().next();
        let Some(formatted) =
            file.and_then(|file| engine::format(&bytes, file, &mut loaded.files, &project))
        else {
            _ = loaded.report();
            return Ok(None);
        };
        let differs = formatted.text.as_bytes() != bytes;
        if differs && !self.check {
            disk::write(path, formatted.text.as_bytes()).map_err(|error| cannot("write", error))?;
        }
        Ok(Some(differs))
    }
}
