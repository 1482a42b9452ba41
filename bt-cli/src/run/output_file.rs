//! A file that `--svg` or `--record` names.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::Failure;

/// Checks that the file can be written and would replace no input, without changing anything.
pub fn check(option: &str, noun: &str, file: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    // Opening a pipe, even to look at it, would disturb its other end.
    let is_same = |input: &&PathBuf| {
        file.is_file() && input.is_file() && same_file::is_same_file(file, input).unwrap_or(false)
    };
    if let Some(input) = inputs.iter().find(is_same) {
        return Err(Failure::Usage(format!(
            "`{option} {}` would overwrite `{}`, which the run reads; give the {noun} a name of its own",
            file.display(),
            input.display()
        )));
    }
    try_writing(file).map_err(|cause| cannot_write(file, &cause))
}

fn try_writing(file: &Path) -> io::Result<()> {
    match file.metadata() {
        Ok(metadata) if metadata.is_file() || metadata.is_dir() => {
            File::options().write(true).open(file).map(drop)
        }
        Ok(_pipe_or_device) => Ok(()),
        Err(_) => {
            File::options().append(true).create(true).open(file)?;
            // Remove the file that was created, not `file` itself, which may be a link.
            fs::remove_file(file.canonicalize()?)
        }
    }
}

pub fn cannot_write(file: &Path, cause: &io::Error) -> Failure {
    Failure::Usage(format!("cannot write `{}`: {cause}", file.display()))
}
