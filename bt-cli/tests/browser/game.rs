//! A `bt` that serves a page, in a folder of its own.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::{fs, thread};

use tempfile::TempDir;

const SCENE: &str = r#"
version = 1
width = 20
depth = 20
object = [{ name = "Agent", position = [0, 0, 0] }, { name = "Agent", position = [5, 0, 0] }]
"#;

pub struct Game {
    process: Child,
    pub folder: Arc<TempDir>,
}

impl Game {
    /// Starts the command, and returns it with the page's URL.
    pub fn start(tree: &str) -> (Self, String) {
        Self::with(
            &[("Laps.tbt", tree), ("scene.toml", SCENE)],
            "run Laps.tbt --scene scene.toml --live",
        )
    }

    pub fn with(files: &[(&str, &str)], arguments: &str) -> (Self, String) {
        let folder = Arc::new(TempDir::new().unwrap());
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self::within(folder, arguments)
    }

    pub fn within(folder: Arc<TempDir>, arguments: &str) -> (Self, String) {
        Self::on_port(folder, arguments, "0")
    }

    pub fn on_port(folder: Arc<TempDir>, arguments: &str, port: &str) -> (Self, String) {
        let mut process = bt(folder.path(), arguments)
            .args(["--port", port])
            .env("HOME", folder.path())
            .env("APPDATA", folder.path())
            .env_remove("XDG_STATE_HOME")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let game = Self { process, folder };
        let first = lines.next().unwrap().unwrap();
        thread::spawn(|| lines.map_while(Result::ok).count());
        (game, first.split_once(" at ").unwrap().1.to_owned())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn save(&self, tree: &str) {
        fs::write(self.path("Laps.tbt"), tree).unwrap();
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn bt(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bt"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}
