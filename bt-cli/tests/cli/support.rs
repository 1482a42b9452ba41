use std::fmt::Write;
use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// A crate with trees in it.
pub struct Game(pub TempDir);

#[derive(Debug)]
pub struct CommandOutput {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Game {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (path, text) in files.iter().chain(&[("Cargo.toml", "")]) {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bt"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn bt(&self, arguments: &str) -> CommandOutput {
        run(&mut self.command(arguments))
    }
}

pub fn run(command: &mut Command) -> CommandOutput {
    let output = command.output().unwrap();
    CommandOutput {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A file with a sequence of leaves, each a kind and its settings. The first is on line 4.
pub fn sequence(leaves: &[&str]) -> String {
    let mut text = "node 1 root 0 0\nnode 2 sequence 0 0\nlink 1 2\n".to_owned();
    for (id, leaf) in (3..).zip(leaves) {
        let (key, settings) = leaf.split_once(' ').unwrap_or((leaf, ""));
        writeln!(text, "node {id} {key} {id} 0 {settings}\nlink 2 {id}").unwrap();
    }
    text
}
