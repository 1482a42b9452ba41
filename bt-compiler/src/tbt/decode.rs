//! Turns a file's bytes into text and back.

use super::report::Fault;
use crate::limits::MAX_FILE_BYTES;

const SAVE_AS_UTF8: &str = "save it as UTF-8";

/// How a file's text is stored. `encoding_rs` would add seconds to every game's build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16 { is_big_endian: bool },
}

impl Encoding {
    /// Returns the encoding that a byte order mark names, and the bytes after that.
    fn of(bytes: &[u8]) -> (Self, &[u8]) {
        let utf16 = |is_big_endian| Self::Utf16 { is_big_endian };
        match bytes {
            [0xFF, 0xFE, rest @ ..] => (utf16(false), rest),
            [0xFE, 0xFF, rest @ ..] => (utf16(true), rest),
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Self::Utf8WithMark, rest),
            _ => (Self::Utf8, bytes),
        }
    }

    /// If the bytes are invalid, the error is their text with replacement characters.
    fn decode(self, bytes: &[u8]) -> Result<String, String> {
        let Self::Utf16 { is_big_endian } = self else {
            let text = str::from_utf8(bytes).map(str::to_owned);
            return text.map_err(|_| String::from_utf8_lossy(bytes).into_owned());
        };
        let unit = |pair: &[u8]| match *pair {
            [high, low] if is_big_endian => u16::from_be_bytes([high, low]),
            [low, high] => u16::from_le_bytes([low, high]),
            // An odd byte at the end is invalid, like half a surrogate pair.
            _ => 0xD800,
        };
        let units: Vec<_> = bytes.chunks(2).map(unit).collect();
        String::from_utf16(&units).map_err(|_| String::from_utf16_lossy(&units))
    }

    #[cfg(feature = "tools")]
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = || format!("\u{FEFF}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => marked().into(),
            Self::Utf16 { is_big_endian } => {
                let bytes = if is_big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                marked().encode_utf16().flat_map(bytes).collect()
            }
        }
    }
}

/// Returns the text with the line ends that it has, unless [`decode`] finds a fault.
#[cfg(feature = "tools")]
pub fn decode_exactly(bytes: &[u8]) -> Option<(Encoding, String)> {
    decode(bytes).1.is_none().then_some(())?;
    let (encoding, rest) = Encoding::of(bytes);
    Some((encoding, encoding.decode(rest).ok()?))
}

/// Returns as much of the text as can be shown, with `\n` for every line end, and the fault if it
/// cannot be read.
pub fn decode(bytes: &[u8]) -> (String, Option<Fault>) {
    if bytes.len() > MAX_FILE_BYTES {
        return refuse(
            "this file is larger than the limit of 4 MiB",
            "check that it is a tree; a large tree can be split with `subtree` nodes",
        );
    }
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return refuse("this file is encoded as UTF-32", SAVE_AS_UTF8);
        }
        [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => {
            let message = "this file seems to be encoded as UTF-16 without a byte order mark";
            return refuse(message, SAVE_AS_UTF8);
        }
        _ => {}
    }
    let (encoding, rest) = Encoding::of(bytes);
    let decoded = encoding.decode(rest);
    let (Ok(text) | Err(text)) = &decoded;
    if text.contains('\0') {
        return refuse(
            "this file is not text: it holds zero bytes",
            "a `.tbt` file is plain text, encoded as UTF-8",
        );
    }
    let text = with_line_feeds(text);
    let fault = decoded.is_err().then(|| Fault {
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
