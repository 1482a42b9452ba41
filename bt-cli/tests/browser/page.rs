//! A page in a browser, and what it shows.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::driver::{Browser, TIMEOUT};

pub struct Page {
    pub browser: Browser,
}

impl Page {
    pub fn open(driver: &Path, url: &str) -> Self {
        let browser = Browser::start(driver);
        browser.run(browser.client.goto(url));
        Self { browser }
    }

    pub fn visit(&mut self, url: &str) {
        self.expect_nothing_thrown();
        self.browser.run(self.browser.client.goto(url));
    }

    fn expect_nothing_thrown(&mut self) {
        self.evaluate("");
    }

    /// The value of a script, or null if it throws. It panics if the page itself has thrown.
    pub fn evaluate(&mut self, script: &str) -> Value {
        // The drivers differ in how they send values other than text.
        let wrapper = "return (async () => eval(arguments[0]))().catch(() => {})
            .then((value) => JSON.stringify([value, window.thrown ?? 'thrown.js has not run']))";
        let Browser { client, .. } = &self.browser;
        let text = self
            .browser
            .run(client.execute(wrapper, vec![script.into()]));
        let (value, thrown): (Value, String) =
            serde_json::from_str(text.as_str().unwrap()).unwrap();
        assert!(thrown.is_empty(), "the page has thrown: {thrown}");
        value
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
                "expected {what}, but the page shows:\n{}",
                self.evaluate("document.body.innerText"),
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
        self.keys(key);
    }

    /// Gives an input or a list a value, as a user would.
    pub fn enter(&mut self, id: &str, value: &str) {
        self.evaluate(&format!(
            "const input = document.getElementById('{id}');
            input.value = {value};
            for (const type of ['input', 'change']) input.dispatchEvent(new Event(type));"
        ));
    }

    /// Keeps the page's requests from the server until `release`, as a slow one would.
    pub fn hold_requests(&mut self) {
        self.evaluate(
            "const [quick, gate] = [fetch, new Promise((open) => { window.release = open; })];
            window.fetch = (...it) => gate.then(() => quick(...it)); 0",
        );
    }

    pub fn release(&mut self) {
        self.evaluate("release()");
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
        if !thread::panicking() {
            self.expect_nothing_thrown();
        }
    }
}
