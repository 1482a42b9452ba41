//! What a blackboard key holds.

use core::fmt;

use crate::Word;

#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;

/// An object in the game's scene. What the number means is up to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Clone, Debug, Default, PartialEq)
)]
pub struct ObjectId(pub u64);

/// The content of a blackboard key, and the type of the field for a key that a tree does not declare.
///
/// ```
/// use bt_core::Value;
///
/// assert_eq!(Value::from(2.5), Value::Number(2.5));
/// assert_eq!(Value::from(None::<bool>), Value::Empty);
/// assert_eq!(Value::Position([4.0, 0.0, -2.0]).to_string(), "4 0 -2");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Clone, Debug, Default, PartialEq)
)]
#[non_exhaustive]
pub enum Value {
    /// Nothing.
    #[default]
    Empty,
    /// A number.
    Number(#[cfg_attr(feature = "serde", serde(with = "crate::save::float"))] f32),
    /// A flag.
    Flag(bool),
    /// A point in the world.
    Position(#[cfg_attr(feature = "serde", serde(with = "crate::save::float::position"))] [f32; 3]),
    /// An object, which may no longer exist.
    Object(ObjectId),
    /// A word, such as a variant of one of the game's enums.
    Word(Word),
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<[f32; 3]> for Value {
    fn from(position: [f32; 3]) -> Self {
        Self::Position(position)
    }
}

impl From<ObjectId> for Value {
    fn from(object: ObjectId) -> Self {
        Self::Object(object)
    }
}

impl From<Word> for Value {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Position([x, y, z]) => write!(f, "{x} {y} {z}"),
            Self::Object(ObjectId(id)) => write!(f, "object {id}"),
            Self::Word(word) => word.fmt(f),
        }
    }
}
