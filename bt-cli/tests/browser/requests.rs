//! Asks `bt edit` what its page would, for tests that need no browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

pub fn post(url: &str, file: Option<&str>, action: &Value) -> Value {
    let (address, query) = url.trim_start_matches("http://").split_once('/').unwrap();
    let body = json!({ "file": file, "revision": 0, "action": action }).to_string();
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST /private/edit{query} HTTP/1.0\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let body = response.split_once("\r\n\r\n").unwrap().1;
    body.parse().unwrap_or_else(|_| json!({ "refusal": body }))
}

pub fn act(url: &str, file: &str, action: &Value) -> Value {
    post(url, Some(file), &json!({ "OnFile": [file, action] }))
}
