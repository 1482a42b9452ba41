//! Start values: `ammo 3; alert false; post 4 0 -2; mood "angry"`.

use core::convert::identity;
use core::fmt;

use crate::{KeyError, Value, Word};

/// The most bytes of an entry that an error keeps, having no heap to keep more.
const KEPT_BYTES: usize = 80;

/// A start value that is malformed or does not fit its key.
#[derive(Clone, PartialEq, Eq)]
pub struct StartValueError {
    entry: [u8; KEPT_BYTES],
    len: usize,
    key_error: Option<KeyError>,
}

impl StartValueError {
    fn new(text: &str, key_error: Option<KeyError>) -> Self {
        let len = (0..=KEPT_BYTES)
            .rfind(|&len| text.is_char_boundary(len))
            .unwrap_or(0);
        let mut entry = [0; KEPT_BYTES];
        entry[..len].copy_from_slice(&text.as_bytes()[..len]);
        Self {
            entry,
            len,
            key_error,
        }
    }

    /// The entry, such as `amo 3`, cut to 80 bytes.
    #[must_use]
    pub fn entry(&self) -> &str {
        str::from_utf8(&self.entry[..self.len]).unwrap_or_default()
    }

    /// What is wrong with its key, or `None` if its value is malformed.
    #[must_use]
    pub fn key_error(&self) -> Option<KeyError> {
        self.key_error
    }
}

impl fmt::Display for StartValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad start value `{}`: ", self.entry())?;
        match self.key_error {
            Some(error) => error.fmt(f),
            None => {
                f.write_str("expected a number, `true`, `false` or three numbers after the key")
            }
        }
    }
}

impl fmt::Debug for StartValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for StartValueError {}

/// Stores a value under a key, if one is given, and returns what the key held.
type Swap<'a> = &'a mut dyn FnMut(&str, Option<Value>) -> Result<Value, KeyError>;

pub(crate) fn apply(keys: &[&str], swap: Swap<'_>, text: &str) -> Result<(), StartValueError> {
    // A rehearsal, so that a bad entry leaves every key as it was.
    for entry in entries(text) {
        let (key, before) = store(keys, swap, entry, Word::on_trial)?;
        swap(key, Some(before)).map_err(|error| StartValueError::new(entry, Some(error)))?;
    }
    entries(text).try_for_each(|entry| store(keys, swap, entry, identity).map(drop))
}

pub(crate) fn apply_lenient(
    keys: &[&str],
    swap: Swap<'_>,
    text: &str,
    skipped: &mut dyn FnMut(StartValueError),
) {
    let errors = entries(text).filter_map(|entry| store(keys, swap, entry, identity).err());
    errors.for_each(skipped);
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}')
        .split([';', '\n', '\r'])
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

/// Applies one entry, and returns its key and what that held before.
fn store<'a>(
    keys: &[&'a str],
    swap: Swap<'_>,
    entry: &str,
    as_stored: fn(Word) -> Word,
) -> Result<(&'a str, Value), StartValueError> {
    let refused = |error| StartValueError::new(entry, error);
    // A key's name may hold spaces, so the longest that fits is the one meant.
    let splits = keys
        .iter()
        .filter_map(|&key| Some((key, entry.strip_prefix(key)?)));
    let (key, rest) = splits
        .filter(|(_, rest)| rest.chars().next().is_none_or(char::is_whitespace))
        .max_by_key(|(key, _)| key.len())
        .ok_or_else(|| refused(Some(KeyError::Unknown)))?;
    let holds_a_word = matches!(swap(key, None), Ok(Value::Word(_)));
    let word = word(rest.trim(), holds_a_word).map(|word| Value::Word(as_stored(word)));
    let value = (word.or_else(|| parse(rest.trim()))).ok_or_else(|| refused(None))?;
    let stored = swap(key, Some(value)).or_else(|error| match value {
        Value::Number(bit @ (0.0 | 1.0)) => swap(key, Some(Value::Flag(bit != 0.0))),
        _ => Err(error),
    });
    stored
        .map(|before| (key, before))
        .map_err(|error| refused(Some(error)))
}

/// A word needs quotes unless its key holds one, since it may be a mistyped flag or number.
fn word(text: &str, may_be_bare: bool) -> Option<Word> {
    let quoted = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.or(may_be_bare.then_some(text))?;
    text.starts_with(char::is_alphabetic)
        .then(|| Word::new(text))
}

fn parse(text: &str) -> Option<Value> {
    if let Some(flag) = ["false", "true"]
        .iter()
        .position(|word| word.eq_ignore_ascii_case(text))
    {
        return Some(Value::Flag(flag == 1));
    }
    let number = |word: &str| {
        word.trim_end_matches(',')
            .parse()
            .ok()
            .filter(|n: &f32| n.is_finite())
    };
    let mut words = text.split_whitespace();
    match [words.next(), words.next(), words.next(), words.next()] {
        [Some(only), None, ..] => number(only).map(Value::Number),
        [Some(x), Some(y), Some(z), None] => {
            Some(Value::Position([number(x)?, number(y)?, number(z)?]))
        }
        _ => None,
    }
}
