//! The values that a file's settings spell.
//!
//! An error is the cause in a few words, made to follow a colon.

use std::borrow::Cow;
use std::str::FromStr;

use crate::diagnostic::excerpt;
use crate::suggest::nearest;
use crate::syntax::{KeyType, Literal};

/// Reads an `f32`, with a point or a comma before its fraction.
///
/// # Errors
/// If it is no number, is not finite, or could mean two numbers, as `1,000` can.
pub fn number(text: &str) -> Result<f32, String> {
    finite(text, f32::is_finite)
}

/// Reads an `f64`.
///
/// # Errors
/// As for [`number`].
pub fn double(text: &str) -> Result<f64, String> {
    finite(text, f64::is_finite)
}

/// Reads a whole number, which may be written as `3.0` or `1e3`.
///
/// # Errors
/// As for [`number`], and if it has a fraction.
pub fn integer(text: &str) -> Result<i128, String> {
    /// Beyond this an `f64` skips whole numbers.
    const EXACT: f64 = 9_007_199_254_740_992.0;
    if let Ok(integer) = plain(text)?.parse() {
        return Ok(integer);
    }
    match double(text)? {
        value if value.fract() != 0.0 => Err("it is not a whole number".to_owned()),
        value if value.abs() >= EXACT => Err("it is too large".to_owned()),
        #[expect(clippy::cast_possible_truncation, reason = "it is whole and in range")]
        value => Ok(value as i128),
    }
}

/// Reads `true`, `false`, `1` or `0`, in any letter case.
///
/// # Errors
/// If it is anything else.
pub fn flag(text: &str) -> Result<bool, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err("a flag is `true`, `false`, `1` or `0`".to_owned()),
    }
}

/// The `name` of `$name`.
#[must_use]
pub fn key(text: &str) -> Option<&str> {
    text.trim().strip_prefix('$')
}

/// Which of some words a text is, in any letter case.
///
/// # Errors
/// If it is none of them.
pub fn choice(words: &[impl AsRef<str>], text: &str) -> Result<usize, String> {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    let exact = words.iter().position(|word| *word == text);
    let index = exact.or_else(|| {
        words
            .iter()
            .position(|word| word.eq_ignore_ascii_case(text.trim()))
    });
    index.ok_or_else(|| match nearest(text, &words).filter(|_| text.len() > 2) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("expected one of `{}`", words.join("`, `")),
    })
}

/// Reads three numbers, such as `4 0 -2`, `4, 0, -2` or `(0,5; 0; -2)`.
///
/// # Errors
/// If there are not three, or one is no [`number`].
pub fn position(text: &str) -> Result<[f32; 3], String> {
    let text = text.trim();
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let text = inside('(', ')').or(inside('[', ']')).unwrap_or(text);
    // Where spaces separate the numbers, a comma inside one is a decimal comma.
    let mut parts: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c == ';')
        .map(|part| part.strip_suffix(',').unwrap_or(part))
        .filter(|part| !part.is_empty())
        .take(4)
        .collect();
    if let [unspaced] = parts[..] {
        parts = unspaced.splitn(4, ',').collect();
    }
    let [x, y, z] = parts[..] else {
        let form = "a position is three numbers in one pair of quotes, such as \"4 0 -2\"";
        return Err(form.to_owned());
    };
    let read = |axis, part| number(part).map_err(|cause| format!("as for its {axis}, {cause}"));
    Ok([read('x', x)?, read('y', y)?, read('z', z)?])
}

/// Reads the value of a key or a parameter.
///
/// # Errors
/// If it is no value of that type.
pub fn literal(ty: KeyType, text: &str) -> Result<Literal, String> {
    match ty {
        KeyType::Number => number(text).and_then(|_| double(text)).map(Literal::Float),
        KeyType::Flag => flag(text).map(Literal::Flag),
        KeyType::Position => position(text).map(Literal::Position),
        KeyType::Key | KeyType::Text => Ok(Literal::Text(text.to_owned())),
        KeyType::Word if text.trim().starts_with(char::is_alphabetic) => {
            Ok(Literal::Text(text.trim().to_owned()))
        }
        KeyType::Word => Err("a word begins with a letter".to_owned()),
        KeyType::Object => Err("a file cannot write an object".to_owned()),
    }
}

/// Writes a literal as a setting.
#[must_use]
pub fn spell(literal: &Literal) -> String {
    match literal {
        Literal::Integer(integer) => integer.to_string(),
        Literal::Float(float) => float.to_string(),
        Literal::Flag(flag) => flag.to_string(),
        Literal::Text(text) => text.clone(),
        Literal::Position([x, y, z]) => format!("{x} {y} {z}"),
        Literal::Other(_) => String::new(),
    }
}

fn finite<T: FromStr + Copy>(text: &str, is_finite: fn(T) -> bool) -> Result<T, String> {
    let text = plain(text)?;
    let cause = match text.parse() {
        Ok(number) if is_finite(number) => return Ok(number),
        Ok(_) if text.contains(|c: char| c.is_ascii_digit()) => "it is too large",
        Ok(_) => "NaN and infinity are not allowed",
        Err(_) if text.is_empty() => "it is empty",
        Err(_) if text.starts_with(|c: char| c.is_ascii_digit()) => {
            "it is not a plain number such as `2`, `0.5` or `1e3`"
        }
        Err(_) => "it is not a number",
    };
    Err(cause.to_owned())
}

/// Respells a number as Rust parses it.
fn plain(text: &str) -> Result<Cow<'_, str>, String> {
    let text = text.trim();
    if text.is_ascii() && !text.contains(',') {
        return Ok(text.into());
    }
    let text = text.replace('−', "-");
    let Some((whole, fraction)) = text.split_once(',') else {
        return Ok(text.into());
    };
    let digits = whole.trim_start_matches(['-', '+']);
    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if !fraction.starts_with(|c: char| c.is_ascii_digit()) {
        Ok(text.into())
    } else if whole.contains('.') || fraction.contains([',', '.']) {
        Err("it has more than one comma or point; write it without thousands separators".to_owned())
    } else if matches!(digits.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
        && fraction.len() == 3
        && all_digits(digits)
        && all_digits(fraction)
    {
        let whole = excerpt(whole);
        Err(format!(
            "its comma is ambiguous; write `{whole}{fraction}` or `{whole}.{fraction}`"
        ))
    } else {
        Ok(format!("{whole}.{fraction}").into())
    }
}
