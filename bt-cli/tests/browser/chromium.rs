//! Drives headless Chromium by its debugging pipe: JSON messages, each ended by a zero byte.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(90);
const NAMES: [&str; 4] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
];
const FLAGS: &str = "--headless --remote-debugging-pipe --window-size=1280,800 --disable-gpu \
    --disable-quic --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync --disable-dev-shm-usage --no-proxy-server";

/// `BT_CHROMIUM`, or else a browser on the `PATH`.
pub fn find() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut candidates =
        env::split_paths(&path).flat_map(|folder| NAMES.map(|name| folder.join(name)));
    let chosen = env::var_os("BT_CHROMIUM").map(PathBuf::from);
    chosen.or_else(|| candidates.find(|candidate| candidate.is_file()))
}

/// Returns the browser to test with. A missing browser is an error only in CI.
pub fn wanted() -> Option<PathBuf> {
    let program = find();
    if program.is_none() {
        assert!(env::var_os("CI").is_none(), "CI must have Chromium");
        // Unlike `eprintln!`, this gets past the test harness.
        _ = writeln!(
            std::io::stderr(),
            "skipped a browser test: no chromium on PATH, and no BT_CHROMIUM"
        );
    }
    program
}

pub struct Page {
    browser: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    profile: TempDir,
    /// What the page's scripts have thrown.
    pub exceptions: Vec<Value>,
}

impl Page {
    pub fn open(program: &Path, url: &str) -> Self {
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium wants the pipe on descriptors 3 and 4, where only a shell can put it without
        // `unsafe`.
        let mut browser = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(profile.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let pipe = BufReader::new(browser.stdout.take().unwrap());
        thread::spawn(move || {
            for message in pipe.split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&message).unwrap());
            }
        });
        let mut page = Self {
            browser,
            messages,
            session: None,
            calls: 0,
            profile,
            exceptions: Vec::new(),
        };
        let target = page.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        page.session = Some(page.call("Target.attachToTarget", attach)["sessionId"].take());
        page.call("Runtime.enable", json!({}));
        page.call(
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
        );
        page.call("Page.navigate", json!({ "url": url }));
        page
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method });
        call["params"] = parameters;
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        // If the browser has died, its log below tells more than this would.
        _ = write!(self.browser.stdin.as_ref().unwrap(), "{call}\0");
        loop {
            let mut message = self.messages.recv_timeout(TIMEOUT).unwrap_or_else(|_| {
                let log = fs::read_to_string(self.profile.path().join("log")).unwrap();
                panic!("the browser did not answer {method}:\n{log}")
            });
            if message["method"] == "Runtime.exceptionThrown" {
                self.exceptions.push(message);
            } else if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    /// The value of a script, or null if it throws.
    pub fn evaluate(&mut self, script: &str) -> Value {
        let script = format!("try {{ {script} }} catch {{ null }}");
        let parameters =
            json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    /// The text that an element shows, which is none if it is hidden.
    pub fn text(&mut self, id: &str) -> String {
        let script = format!(
            "const it = document.getElementById('{id}'); it.checkVisibility() && it.innerText"
        );
        self.evaluate(&script)
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(
                start.elapsed() < TIMEOUT,
                "expected {what}, but the page shows:\n{}\nand has thrown {:?}",
                self.evaluate("document.body.innerText"),
                self.exceptions,
            );
            thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub fn expect(&mut self, id: &str, words: &str) {
        self.wait_until(&format!("`{words}` in #{id}"), |page| {
            page.text(id).contains(words)
        });
    }

    /// Gives an element the focus, and presses a key.
    pub fn press(&mut self, id: &str, key: &str) {
        self.evaluate(&format!("document.getElementById('{id}').focus()"));
        self.call(
            "Input.dispatchKeyEvent",
            json!({ "type": "keyDown", "key": key }),
        );
    }

    /// Gives an input or a list a value, as a user would.
    pub fn enter(&mut self, id: &str, value: &str) {
        self.evaluate(&format!(
            "const input = document.getElementById('{id}');
            input.value = {value};
            for (const type of ['input', 'change']) input.dispatchEvent(new Event(type));"
        ));
    }

    /// How many of the tree's pixels have one of the style sheet's colors.
    pub fn pixels(&mut self, color: &str) -> u64 {
        let count = self.evaluate(&format!(
            "const tree = document.getElementById('tree');
            const rgb = parseInt(getComputedStyle(tree).getPropertyValue('--{color}').slice(1), 16);
            const {{ data }} = tree.getContext('2d').getImageData(0, 0, tree.width, tree.height);
            const all = new DataView(data.buffer);
            let count = 0;
            for (let at = 0; at < data.length; at += 4) count += all.getUint32(at) === rgb * 256 + 255;
            count"
        ));
        count.as_u64().unwrap()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let thrown = std::mem::take(&mut self.exceptions);
        // Chromium quits when its pipe closes, and takes its other processes with it.
        drop(self.browser.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        _ = self.browser.kill();
        _ = self.browser.wait();
        assert!(thrown.is_empty() || thread::panicking(), "{thrown:?}");
    }
}
