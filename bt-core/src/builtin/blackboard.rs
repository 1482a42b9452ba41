//! The `bb.*` kinds.

use crate::host::Body;
use crate::key::{
    Clear, FoundBy, Key, ReadNumber, ReadPlace, ReadPresence, ReadWord, WriteAny, WriteFlag,
    WriteNumber, WritePosition, WriteWord, from_key,
};
use crate::rules::Forecast;
use crate::{Value, Word};

/// Numbers that differ by no more than this are equal.
const TOLERANCE: f32 = 0.0001;

/// The `test` of `bb.compare`.
#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

#[inline]
pub fn bb_has<C: ?Sized, K: ReadPresence<Objects: FoundBy<C>>>(cx: &mut C, key: K) -> bool {
    match key.value() {
        Value::Empty => false,
        Value::Object(object) => K::Objects::position_of(cx, object).is_some(),
        _ => true,
    }
}

/// Whether an object still exists is the host's to say.
#[inline]
#[must_use]
pub fn foresee_presence(key: Value) -> Forecast {
    match key {
        Value::Object(_) => Forecast::BUSY,
        _ => Forecast::of(key != Value::Empty),
    }
}

#[inline]
pub fn bb_clear(key: &mut impl Clear) -> bool {
    key.store(Value::Empty);
    true
}

#[inline]
pub fn bb_set(key: &mut impl WriteFlag, value: bool) -> bool {
    key.store(Value::Flag(value));
    true
}

#[inline]
pub fn bb_flag(key: impl ReadNumber) -> bool {
    from_key(key.value())
}

#[inline]
pub fn bb_number(key: &mut impl WriteNumber, value: f32, add: bool) -> bool {
    let number = if add {
        from_key::<f32>(key.value()) + value
    } else {
        value
    };
    key.store(Value::Number(number));
    true
}

#[inline]
pub fn bb_compare(key: impl ReadNumber, test: Comparison, value: f32) -> bool {
    let number = match key.value() {
        Value::Empty => return false,
        held => from_key::<f32>(held),
    };
    match test {
        Comparison::Less => number < value,
        Comparison::LessOrEqual => number <= value,
        Comparison::Greater => number > value,
        Comparison::GreaterOrEqual => number >= value,
        Comparison::Equal => (number - value).abs() <= TOLERANCE,
        Comparison::NotEqual => (number - value).abs() > TOLERANCE,
    }
}

#[inline]
pub fn bb_is(key: impl ReadWord, word: Word) -> bool {
    key.value() == Value::Word(word)
}

#[inline]
pub fn bb_choose(key: &mut impl WriteWord, word: Word) -> bool {
    key.store(Value::Word(word));
    true
}

#[inline]
pub fn bb_store<K: WriteAny>(key: &mut K, value: impl Key) -> bool {
    let value = value.value();
    value != Value::Empty && K::from_value(value).map(|value| *key = value).is_ok()
}

#[inline]
pub fn bb_here<C: Body + ?Sized>(cx: &mut C, key: &mut impl WritePosition) -> bool {
    key.store(Value::Position(cx.position()));
    true
}

/// A key's position, or where its object is now.
#[inline]
pub(super) fn place<C: ?Sized, K: ReadPlace<Objects: FoundBy<C>>>(
    cx: &mut C,
    key: K,
) -> Option<[f32; 3]> {
    match key.value() {
        Value::Position(position) => Some(position),
        Value::Object(object) => K::Objects::position_of(cx, object),
        _ => None,
    }
}
