//! Finds a browser, and starts it through its driver.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fmt, thread};

use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

/// Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(90);
const CHROMIUM_FLAGS: &str = "--headless --window-size=1280,800 --disable-gpu --disable-quic \
    --disable-component-update --disable-dev-shm-usage --no-proxy-server \
    --blink-settings=preferredColorScheme=1";

/// Returns the driver of the browser that `BT_BROWSER` names, if it is on the `PATH`.
pub fn find() -> Result<PathBuf, String> {
    let name = match env::var("BT_BROWSER").as_deref() {
        Ok("chromium") | Err(_) => "chromedriver",
        Ok("firefox") => "geckodriver",
        Ok(other) => panic!("BT_BROWSER is `{other}`, but must be chromium or firefox"),
    };
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(name))
        .find(|candidate| candidate.is_file())
        .ok_or_else(|| format!("no {name} on PATH"))
}

/// Returns the driver to test with. A missing one is an error only in CI.
pub fn wanted() -> Option<PathBuf> {
    let found = find().inspect_err(|reason| {
        assert!(env::var_os("CI").is_none(), "{reason}");
        // Unlike `eprintln!`, this gets past the test harness.
        _ = writeln!(std::io::stderr(), "skipped a browser test: {reason}");
    });
    found.ok()
}

pub struct Browser {
    pub client: Client,
    runtime: Runtime,
    _driver: Driver,
}

impl Browser {
    /// Starts it headless, with light colors whatever the desktop's are.
    pub fn start(program: &Path) -> Self {
        // ChromeDriver quits if the port that it got for IPv6 is taken for IPv4.
        let (driver, port) = (0..3)
            .find_map(|_| Driver::start(program))
            .expect("the driver starts");
        let is_root = driver.folder.path().metadata().unwrap().uid() == 0;
        let flags = CHROMIUM_FLAGS
            .split_whitespace()
            .chain(is_root.then_some("--no-sandbox"));
        let mut wishes = json!({
            "timeouts": { "script": TIMEOUT.as_millis() },
            "goog:chromeOptions": { "args": flags.collect::<Vec<_>>() },
            "moz:firefoxOptions": {
                "args": ["--headless", "--width=1280", "--height=800"],
                "prefs": {
                    "layout.css.prefers-color-scheme.content-override": 1,
                    // Spare processes, and painting without a GPU, would take most of the time.
                    "dom.ipc.processPrelaunch.enabled": false,
                    "layout.frame_rate": 20,
                },
            },
        });
        if let Ok(binary) = env::var("BT_CHROMIUM") {
            wishes["goog:chromeOptions"]["binary"] = binary.into();
        }
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(wishes).unwrap());
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}")));
        Self {
            client: client.unwrap(),
            runtime,
            _driver: driver,
        }
    }

    /// Waits for a command of the client.
    #[track_caller]
    pub fn run<T>(&self, command: impl Future<Output = Result<T, impl fmt::Debug>>) -> T {
        let answer = self
            .runtime
            .block_on(async { tokio::time::timeout(TIMEOUT, command).await });
        answer.expect("the browser answers").unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let close = self.client.clone().close();
        _ = self
            .runtime
            .block_on(async { tokio::time::timeout(TIMEOUT, close).await });
    }
}

struct Driver {
    process: Child,
    /// The browser's profile goes here.
    folder: TempDir,
}

impl Driver {
    /// Returns it with its port.
    fn start(program: &Path) -> Option<(Self, u16)> {
        let folder = TempDir::new().unwrap();
        let mut process = Command::new(program)
            .arg("--port=0")
            .env("TMPDIR", folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let driver = Self { process, folder };
        let port = lines.find_map(|line| {
            let words = ["successfully on port ", "Listening on 127.0.0.1:"];
            let (_, port) = words.iter().find_map(|words| line.split_once(words))?;
            port.trim_end_matches('.').parse().ok()
        })?;
        thread::spawn(|| lines.count());
        Some((driver, port))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
