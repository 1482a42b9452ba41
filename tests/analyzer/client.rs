//! As much of the Language Server Protocol as it takes to ask about one file at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
    root: PathBuf,
    serial: u64,
}

impl Client {
    /// Starts rust-analyzer, and returns once the crate has been loaded.
    pub fn start(root: &Path) -> Self {
        let mut server = Command::new("rust-analyzer")
            .env(
                "CARGO_TARGET_DIR",
                Path::new(env!("CARGO_TARGET_TMPDIR")).join("analyzer"),
            )
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("`rustup component add rust-analyzer rust-src` installs it");
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self {
            server,
            answers,
            root: root.to_owned(),
            serial: 0,
        };
        let start = json!({
            "rootUri": client.uri(""),
            "capabilities": { "experimental": { "serverStatusNotification": true } },
            "initializationOptions": { "checkOnSave": false, "cachePriming": { "enable": false } },
        });
        client.request("initialize", &start);
        client.send(json!({ "method": "initialized", "params": {} }));
        while client.receive()["params"]["quiescent"] != true {}
        client
    }

    /// Asks about a file's text as it is typed, with `¦` for the cursor.
    pub fn ask(&mut self, method: &str, file: &str, typed: &str) -> Value {
        let (before, after) = typed.split_once('¦').unwrap_or((typed, ""));
        let text = format!("{before}{after}");
        let document =
            json!({ "uri": self.uri(file), "languageId": "rust", "version": 1, "text": text });
        let parameters = json!({ "textDocument": document, "position": end_of(before) });
        self.send(json!({ "method": "textDocument/didOpen", "params": parameters }));
        let answer = self.request(&format!("textDocument/{method}"), &parameters);
        self.send(json!({ "method": "textDocument/didClose", "params": parameters }));
        answer
    }

    fn uri(&self, file: &str) -> String {
        format!("file://{}", self.root.join(file).display())
    }

    fn request(&mut self, method: &str, parameters: &Value) -> Value {
        self.serial += 1;
        self.send(json!({ "id": self.serial, "method": method, "params": parameters }));
        loop {
            let mut message = self.receive();
            if message["id"] == self.serial && message["method"].is_null() {
                return match message["error"]["code"].as_i64() {
                    None => message["result"].take(),
                    // The server was still taking in a change.
                    Some(-32802 | -32801) => self.request(method, parameters),
                    Some(_) => panic!("{message}"),
                };
            }
        }
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let (text, mut pipe) = (message.to_string(), self.server.stdin.as_ref().unwrap());
        write!(pipe, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let lines = self.answers.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let length = head
            .iter()
            .find_map(|header| header.strip_prefix("Content-Length: "));
        let mut body = vec![0; length.expect("the server has quit").parse().unwrap()];
        self.answers.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }
}

pub fn end_of(text: &str) -> Value {
    let last = text.rsplit('\n').next().unwrap();
    json!({ "line": text.matches('\n').count(), "character": last.len() })
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
