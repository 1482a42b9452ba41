//! Saves of the copies of `trees/`, so that no test edits a tracked file.

#![expect(clippy::missing_panics_doc, reason = "a panic fails the test")]

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// The file that a tree was compiled from. It is put back when this is dropped.
pub struct Edited {
    path: PathBuf,
    text: String,
    modified: SystemTime,
}

impl Edited {
    /// Takes the copy of this file of `trees/`, which no other test may use.
    #[must_use]
    pub fn new(name: &str) -> Self {
        let path = Path::new(env!("OUT_DIR")).join("trees").join(name);
        Self {
            text: fs::read_to_string(&path).unwrap(),
            modified: path.metadata().unwrap().modified().unwrap(),
            path,
        }
    }

    /// Saves a `sequence` of these nodes, each a key and its settings. The first is on line 4.
    pub fn save(&self, nodes: &[&str]) {
        let mut text = String::from("node 1 root 0 0\nnode 2 sequence 0 0\nlink 1 2\n");
        for (node, id) in nodes.iter().zip(3..) {
            let (key, settings) = node.split_once(' ').unwrap_or((node, ""));
            writeln!(text, "node {id} {key} {id} 0 {settings}\nlink 2 {id}").unwrap();
        }
        self.write(&text);
    }

    /// Saves any text.
    pub fn write(&self, text: &str) {
        fs::write(&self.path, text).unwrap();
    }

    /// Saves the text that was compiled.
    pub fn restore(&self) {
        self.write(&self.text);
    }
}

impl Drop for Edited {
    fn drop(&mut self) {
        self.restore();
        // With its old date it causes no rebuild.
        let file = File::options().write(true).open(&self.path).unwrap();
        file.set_modified(self.modified).unwrap();
    }
}

/// A file of nodes, each indented by a space for each level.
#[must_use]
pub fn file(outline: &str) -> String {
    let (mut text, mut parents) = ("node 1 root 0 0\n".to_owned(), vec![1]);
    for (line, id) in outline.lines().zip(2..) {
        let node = line.trim_start();
        parents.truncate(line.len() - node.len() + 1);
        let (key, settings) = node.split_once(' ').unwrap_or((node, ""));
        let parent = parents[parents.len() - 1];
        writeln!(
            text,
            "node {id} {key} {id} 0 {settings}\nlink {parent} {id}"
        )
        .unwrap();
        parents.push(id);
    }
    text
}

/// Polls until `done`, and fails if that takes too long.
#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(
            start.elapsed() < Duration::from_secs(20),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Saves a `sequence`, and waits until the next tick of any agent of the type will switch.
#[track_caller]
pub fn reload<T: bt_core::Tree + Default>(file: &Edited, nodes: &[&str]) {
    switch::<T>(|| file.save(nodes));
}

/// Does the same for any save.
#[track_caller]
pub fn switch<T: bt_core::Tree + Default>(save: impl FnOnce()) {
    let before = T::default().nodes();
    save();
    eventually(|| !std::ptr::eq(T::default().nodes(), before));
}
