//! Files that do not come from the disk: an editor's unsaved ones, and a mod's.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use crate::diagnostic::excerpt;
use crate::limits::{MAX_MOD_BYTES, MAX_NAME_CHARS};

/// Gives the bytes of the file at a path.
pub type Reader<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

#[derive(Default)]
pub struct Given<'a> {
    pub unsaved: HashMap<PathBuf, Vec<u8>>,
    pub reader: Option<Reader<'a>>,
    answers: HashMap<String, io::Result<Vec<u8>>>,
    bytes: usize,
}

impl Given<'_> {
    /// Asks for a path in the includer's folder, and then in each one above it.
    pub fn find(&mut self, includer: &str, spellings: &[&str]) -> Result<(String, &[u8]), String> {
        let written = spellings.last().unwrap_or(&"");
        let (shown, path) = (excerpt(written), written.trim().replace('\\', "/"));
        let parts: Vec<_> = path
            .split('/')
            .filter(|part| !["", "."].contains(part))
            .collect();
        let is_plain =
            |part: &&str| !part.trim_matches(['.', ' ']).is_empty() && !part.contains(':');
        if path.starts_with('/') || parts.is_empty() || !parts.iter().all(is_plain) {
            return Err(format!("`{shown}` is not a path within the mod"));
        } else if path.chars().count() > MAX_NAME_CHARS {
            return Err(format!(
                "a mod's path has at most {MAX_NAME_CHARS} characters"
            ));
        }
        let mut folders: Vec<_> = includer.split('/').collect();
        let mut cause = String::new();
        while folders.pop().is_some() {
            let name = [&folders[..], &parts].concat().join("/");
            match self.ask(&name) {
                Ok(()) if self.bytes > MAX_MOD_BYTES => {
                    let most = MAX_MOD_BYTES >> 20;
                    return Err(format!(
                        "with `{shown}`, the mod is larger than the limit of {most} MiB"
                    ));
                }
                Ok(()) => {
                    let bytes = self.answers[&name].as_deref().unwrap_or_default();
                    return Ok((name, bytes));
                }
                Err((kind, text)) => {
                    cause = text;
                    if kind != io::ErrorKind::NotFound {
                        break;
                    }
                }
            }
        }
        Err(format!("cannot read `{shown}`: {cause}"))
    }

    /// Asks the game for a file. It is asked once for each name, and not at all after the limit is
    /// reached.
    fn ask(&mut self, name: &str) -> Result<(), (io::ErrorKind, String)> {
        let Some(reader) = self.reader.as_mut().filter(|_| self.bytes <= MAX_MOD_BYTES) else {
            return Ok(());
        };
        let answer = self
            .answers
            .entry(name.to_owned())
            .or_insert_with(|| reader(name).inspect(|bytes| self.bytes += bytes.len()));
        answer
            .as_ref()
            .map(|_| ())
            .map_err(|error| (error.kind(), error.to_string()))
    }
}
