//! Decodes a file's bytes into text.

use super::report::Fault;
use crate::limits::MAX_FILE_BYTES;

const SAVE_AS_UTF8: &str = "save it as UTF-8";

/// Returns as much of the text as can be shown, with `\n` for every line end, and the fault if it
/// cannot be read.
pub fn decode(bytes: &[u8]) -> (String, Option<Fault>) {
    if bytes.len() > MAX_FILE_BYTES {
        return refuse(
            "this file is larger than the limit of 4 MiB",
            "check that it is a tree; a large tree can be split with `subtree` nodes",
        );
    }
    let (text, valid) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return refuse("this file is encoded as UTF-32", SAVE_AS_UTF8);
        }
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => {
            let message = "this file seems to be encoded as UTF-16 without a byte order mark";
            return refuse(message, SAVE_AS_UTF8);
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => (text.to_owned(), true),
            Err(_) => (String::from_utf8_lossy(rest).into_owned(), false),
        },
    };
    if text.contains('\0') {
        return refuse(
            "this file is not text: it holds zero bytes",
            "a `.tbt` file is plain text, encoded as UTF-8",
        );
    }
    let text = with_line_feeds(&text);
    let fault = (!valid).then(|| Fault {
        span: text
            .find(char::REPLACEMENT_CHARACTER)
            .map_or(0..0, |at| at..at + char::REPLACEMENT_CHARACTER.len_utf8()),
        message: "this file is in another encoding than UTF-8, or is damaged",
        help: SAVE_AS_UTF8,
    });
    (text, fault)
}

/// The text with `\n` for every line end.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn refuse(message: &'static str, help: &'static str) -> (String, Option<Fault>) {
    let fault = Fault {
        span: 0..0,
        message,
        help,
    };
    (String::new(), Some(fault))
}

/// Decodes UTF-16, and returns the text and whether all of it was valid.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    if !odd_byte.is_empty() {
        // An odd byte at the end is invalid, like half a surrogate pair.
        units.push(0xD800);
    }
    match String::from_utf16(&units) {
        Ok(text) => (text, true),
        Err(_) => (String::from_utf16_lossy(&units), false),
    }
}
