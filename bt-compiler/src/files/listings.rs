//! The names in folders.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::suggest;

/// A suggestion takes a pass over the folder, so only this many different typos in it get one.
const MAX_SUGGESTIONS: usize = 100;

/// The folders that have been listed, so that many bad paths do not list them again and again.
/// Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Listings(Rc<RefCell<HashMap<PathBuf, Listing>>>);

#[derive(Debug)]
struct Listing {
    /// Each name after its lowercase form, sorted so that messages are the same on every system.
    names: Vec<(String, String)>,
    suggestions: HashMap<String, Option<String>>,
}

impl Listings {
    /// Returns the names in a folder that are `name` in any letter case.
    pub(super) fn in_any_case(&self, folder: &Path, name: &str) -> Vec<String> {
        let name = name.to_lowercase();
        self.with(folder, |Listing { names, .. }| {
            let from = names.partition_point(|(lower, _)| *lower < name);
            let same = names[from..].iter().take_while(|(lower, _)| *lower == name);
            same.map(|(_, entry)| entry.clone()).collect()
        })
    }

    /// Returns the name in a folder that differs from `name` by a typo.
    pub(super) fn nearest(&self, folder: &Path, name: &str) -> Option<String> {
        self.with(folder, |Listing { names, suggestions }| {
            if suggestions.len() < MAX_SUGGESTIONS && !suggestions.contains_key(name) {
                let mut entries = names.iter().map(|(_, entry)| entry.as_str());
                let nearest = suggest::nearest(stem(name), entries.clone().map(stem));
                let entry = entries.rfind(|entry| Some(stem(entry)) == nearest);
                suggestions.insert(name.to_owned(), entry.map(str::to_owned));
            }
            suggestions.get(name)?.clone()
        })
    }

    fn with<T>(&self, folder: &Path, look: impl FnOnce(&mut Listing) -> T) -> T {
        let mut listings = self.0.borrow_mut();
        look(listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let mut names: Vec<_> = names.map(|name| (name.to_lowercase(), name)).collect();
            names.sort();
            Listing {
                names,
                suggestions: HashMap::new(),
            }
        }))
    }
}

/// Strips a name's extension. The name is then suggested to someone who left the extension out, and
/// the shared extension does not make unrelated names look alike.
fn stem(name: &str) -> &str {
    name.strip_suffix(".tbt").unwrap_or(name)
}
