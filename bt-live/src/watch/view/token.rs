//! The secret in the page's address.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub(super) fn fresh() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Returns the token that this program last had on a port, so that an open page outlives a restart.
/// The caller holds the port, and so has the file to itself.
pub(super) fn lasting(port: u16) -> io::Result<String> {
    let Some(file) = file(port) else {
        return fresh();
    };
    let is_token =
        |text: &String| text.len() == 32 && text.bytes().all(|it| it.is_ascii_hexdigit());
    if let Some(token) = fs::read_to_string(&file).ok().filter(is_token) {
        return Ok(token);
    }
    let token = fresh()?;
    // Without a place to keep it, the token is still good for this run.
    _ = keep(&file, &token);
    Ok(token)
}

fn file(port: u16) -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    let name = format!("{}-{port}.token", program.file_stem()?.display());
    Some(env::home_dir()?.join(".cache/bt").join(name))
}

fn keep(file: &Path, token: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    // A damaged file may be one that others can read.
    _ = fs::remove_file(file);
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .write(true)
        .create_new(true)
        .open(file)?
        .write_all(token.as_bytes())
}
