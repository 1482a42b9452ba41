//! `bt fmt`

use std::path::{Path, PathBuf};

use bt_compiler::files::{self, Listings};

use crate::load::{Options, load_with};
use crate::output::count;
use crate::project::{Project, Projects};
use crate::{Failure, disk, engine, output};

#[derive(clap::Args)]
pub struct Fmt {
    /// Files, or folders to search for .tbt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Also start subtrees' paths at the asset folder, as the engine needs
    #[arg(long)]
    engine: bool,
    #[command(flatten)]
    options: Options,
}

impl Fmt {
    pub fn run(&self) -> Result<(), Failure> {
        let (mut changed, mut unreadable, mut refused) = (0, 0, 0);
        let (mut projects, listings) = (Projects::default(), Listings::default());
        let files = disk::trees(&self.paths)?;
        for file in &files {
            let mut project = self.options.project_among(&mut projects, file)?;
            project.is_for_engine |= self.engine;
            match self.rewrite(file, &project, &listings) {
                Ok(true) => {
                    changed += 1;
                    output::result(&format!("{}\n", file.display()))?;
                }
                Ok(false) => {}
                Err(Failure::Mistakes) => unreadable += 1,
                Err(Failure::Usage(reason)) => {
                    refused += 1;
                    output::error(&reason);
                }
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
        if refused > 0 {
            let files = count(refused, "file");
            return Err(Failure::Usage(format!("{files} could not be formatted")));
        }
        (unreadable == 0 && !(self.check && changed > 0))
            .then_some(())
            .ok_or(Failure::Mistakes)
    }

    /// Formats one file, and returns whether it differs from its formatted text.
    fn rewrite(
        &self,
        path: &Path,
        project: &Project,
        listings: &Listings,
    ) -> Result<bool, Failure> {
        let cannot =
            |verb, cause| Failure::Usage(format!("cannot {verb} `{}`: {cause}", path.display()));
        let loaded = load_with(project, path, &[], |files| files.sharing(listings))?;
        let bytes = files::read(path).map_err(|error| cannot("read", error))?;
        let file = loaded.files.sources().ids().next();
        let Some(formatted) =
            file.and_then(|file| engine::format(&bytes, file, &loaded.files, project))
        else {
            _ = loaded.report();
            return Err(Failure::Mistakes);
        };
        let differs = formatted.text.as_bytes() != bytes;
        if differs && !self.check {
            disk::write(path, formatted.text.as_bytes()).map_err(|error| cannot("write", error))?;
        }
        Ok(differs)
    }
}
