//! Words, which stand for the variants of a game's enums.

use core::fmt::{self, Write};

use crate::key::Key;
use crate::{KeyError, Value};

/// A word is a number whose digits are these, counted from 1.
const DIGITS: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";
const BASE: u128 = 37;
/// This many digits fit beneath the two flags.
const MOST_DIGITS: usize = 18;
/// A word that does not fit keeps this many digits, above a 32-bit hash of all of it.
const LEADING_DIGITS: usize = 11;
const IS_CUT: u128 = 1 << 94;
const IS_TRIAL: u128 = 1 << 95;

/// What `bb.choose` stores and `bb.is` tests, and what a field with `#[words(..)]` reads as.
///
/// Letter case, `_`, `-` and spaces do not count. A word of up to 18 ASCII letters and digits is
/// kept whole. Any other is known by its beginning and a hash.
///
/// ```
/// use bt_core::Word;
///
/// assert_eq!(Word::new("WindUp"), Word::new("wind_up"));
/// assert_eq!(Word::new("WindUp").to_string(), "windup");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Clone, Debug, PartialEq)
)]
pub struct Word([u32; 3]);

impl Word {
    /// A field reads as this word while it holds a variant that it does not list.
    #[doc(hidden)]
    pub const UNLISTED: Self = Self([u32::MAX, u32::MAX, u32::MAX >> 1]);

    /// Makes the word that a text spells.
    #[must_use]
    pub const fn new(text: &str) -> Self {
        let (mut whole, mut leading, mut digits, mut is_plain) = (0, 0, 0, true);
        let (mut hash, mut rest) = (0x811c_9dc5_u32, text.as_bytes());
        while let [byte, after @ ..] = rest {
            rest = after;
            let byte = byte.to_ascii_lowercase();
            let digit = match byte {
                b'_' | b'-' | b' ' => continue,
                b'a'..=b'z' => byte - b'a' + 1,
                b'0'..=b'9' => byte - b'0' + 27,
                _ => 0,
            };
            hash = (hash ^ byte as u32).wrapping_mul(0x0100_0193);
            digits += 1;
            is_plain &= digit != 0 && digits <= MOST_DIGITS;
            if is_plain {
                whole = whole * BASE + digit as u128;
                if digits <= LEADING_DIGITS {
                    leading = whole;
                }
            }
        }
        Self::from_bits(if is_plain {
            whole
        } else {
            IS_CUT | leading << 32 | hash as u128
        })
    }

    #[expect(clippy::cast_possible_truncation, reason = "it takes each third")]
    const fn from_bits(bits: u128) -> Self {
        Self([bits as u32, (bits >> 32) as u32, (bits >> 64) as u32])
    }

    fn bits(self) -> u128 {
        let [low, middle, high] = self.0.map(u128::from);
        high << 64 | middle << 32 | low
    }

    /// A field with words checks such a word and stays as it is, since it could not be given back
    /// a variant that it does not list.
    pub(crate) fn on_trial(self) -> Self {
        Self::from_bits(self.bits() | IS_TRIAL)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn spell(f: &mut fmt::Formatter<'_>, number: u128) -> fmt::Result {
            let Some(digit) = ((number % BASE) as usize).checked_sub(1) else {
                return Ok(());
            };
            spell(f, number / BASE)?;
            f.write_char(DIGITS[digit].into())
        }
        match self.bits() {
            _ if *self == Self::UNLISTED => f.write_str("an unlisted variant"),
            bits if bits & IS_CUT == 0 => spell(f, bits),
            bits => spell(f, (bits ^ IS_CUT) >> 32).and_then(|()| f.write_char('…')),
        }
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Word({self})")
    }
}

/// Returns the position of a value among some words.
#[inline(always)]
#[must_use]
pub fn word_index(value: Value, words: &[Word]) -> Option<usize> {
    words.iter().position(|&word| value == Value::Word(word))
}

/// Stores a value in a field with words, which now reads as `current`.
///
/// # Errors
///
/// It fails if no variant stands for the value.
#[inline(always)]
pub fn store_word<T>(
    current: impl Key,
    field: &mut T,
    value: Value,
    variant_of: impl Fn(Value) -> Option<T>,
    expected: &'static str,
) -> Result<(), KeyError> {
    let (value, is_trial) = match value {
        _ if value == current.value() => return Ok(()),
        Value::Word(word) if word.bits() & IS_TRIAL != 0 => {
            (Value::Word(Word::from_bits(word.bits() ^ IS_TRIAL)), true)
        }
        _ => (value, false),
    };
    let variant = variant_of(value).ok_or(KeyError::WrongType { expected })?;
    if !is_trial {
        *field = variant;
    }
    Ok(())
}
