//! The types of a game or its engine that can be keys.

use crate::key::{Clear, Key, ReadPresence};
use crate::{KeyError, Value};

/// A type that nodes read and write as a flag, a number, a position or an object.
///
/// A field of such a type, or of an `Option` of it, can be a key, and a kind's parameter can be a
/// setting. The features `glam` and `bevy_ecs` implement it for `Vec3`, `Vec3A`, `Vec2` and
/// `Entity`.
///
/// ```
/// use bt_core::{AsKey, prelude::*};
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// struct Handle(u32);
///
/// impl AsKey for Handle {
///     type Stored = ObjectId;
///
///     fn to_stored(self) -> ObjectId {
///         ObjectId(self.0.into())
///     }
///
///     fn from_stored(object: ObjectId) -> Option<Self> {
///         object.0.try_into().ok().map(Self)
///     }
/// }
///
/// behavior_tree! {
///     struct Guard { attacker: Option<Handle> }
///
///     fn tick(&mut self, cx: &mut (), dt: f32) { event_take("Hit", "attacker") }
/// }
///
/// let mut guard = Guard::new();
/// guard.send_event_with("Hit", Handle(7).into());
/// guard.tick(&mut (), 0.1);
/// assert_eq!(guard.attacker, Some(Handle(7)));
/// ```
pub trait AsKey: Copy {
    /// Nodes see the type as this one: `bool`, `f32`, `[f32; 3]` or [`ObjectId`](crate::ObjectId).
    type Stored: Key;

    /// Converts a value for a node to read.
    fn to_stored(self) -> Self::Stored;

    /// Converts what a node writes. For `None` the field stays as it is.
    fn from_stored(stored: Self::Stored) -> Option<Self>;
}

impl<T: AsKey> From<T> for Value {
    fn from(value: T) -> Self {
        value.value()
    }
}

#[diagnostic::do_not_recommend]
impl<T: AsKey> Key for T {
    type Objects = <T::Stored as Key>::Objects;

    #[inline(always)]
    fn value(self) -> Value {
        self.to_stored().value()
    }

    #[inline]
    fn from_value(value: Value) -> Result<Self, KeyError> {
        let expected = "only what its type can stand for";
        Self::from_stored(Key::from_value(value)?).ok_or(KeyError::WrongType { expected })
    }
}

#[diagnostic::do_not_recommend]
impl<T: AsKey> Key for Option<T> {
    type Objects = <T as Key>::Objects;

    #[inline(always)]
    fn value(self) -> Value {
        self.map_or(Value::Empty, Key::value)
    }

    #[inline]
    fn from_value(value: Value) -> Result<Self, KeyError> {
        match value {
            Value::Empty => Ok(None),
            value => T::from_value(value).map(Some),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: AsKey> Clear for Option<T> {}
#[diagnostic::do_not_recommend]
impl<T: AsKey> ReadPresence for Option<T> {}

/// What Rust can give for a setting that is a position.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a position",
    note = "a position is an `[f32; 3]`, or a type that `bt_core::AsKey` stores as one"
)]
pub trait Point {
    /// Converts the value.
    fn point(self) -> [f32; 3];
}

impl Point for [f32; 3] {
    #[inline(always)]
    fn point(self) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: AsKey<Stored = [f32; 3]>> Point for T {
    #[inline(always)]
    fn point(self) -> [f32; 3] {
        self.to_stored()
    }
}

#[cfg(feature = "glam")]
mod vectors {
    use glam::{Vec2, Vec3, Vec3A};

    use super::AsKey;

    macro_rules! as_position {
        ($($ty:ty),*) => {$(
            impl AsKey for $ty {
                type Stored = [f32; 3];

                #[inline]
                fn to_stored(self) -> [f32; 3] {
                    self.into()
                }

                #[inline]
                fn from_stored(position: [f32; 3]) -> Option<Self> {
                    Some(position.into())
                }
            }
        )*};
    }

    as_position!(Vec3, Vec3A);

    /// A `Vec2` is a point on the ground, seen from above: x stays x, and y is -z.
    impl AsKey for Vec2 {
        type Stored = [f32; 3];

        #[inline]
        fn to_stored(self) -> [f32; 3] {
            [self.x, 0.0, 0.0 - self.y]
        }

        #[inline]
        fn from_stored([x, _, z]: [f32; 3]) -> Option<Self> {
            Some(Self::new(x, 0.0 - z))
        }
    }
}

#[cfg(feature = "bevy_ecs")]
mod entities {
    use bevy_ecs::entity::{Entity, EntityGeneration, EntityIndex};

    use super::AsKey;
    use crate::ObjectId;

    impl AsKey for Entity {
        type Stored = ObjectId;

        #[inline]
        fn to_stored(self) -> ObjectId {
            // `Entity::to_bits` is opaque, and these go into saves and break ties.
            ObjectId(u64::from(self.generation().to_bits()) << 32 | u64::from(self.index_u32()))
        }

        #[inline]
        #[expect(clippy::cast_possible_truncation, reason = "it takes each half")]
        fn from_stored(ObjectId(bits): ObjectId) -> Option<Self> {
            let index = EntityIndex::from_raw_u32(bits as u32)?;
            let generation = EntityGeneration::from_bits((bits >> 32) as u32);
            Some(Self::from_index_and_generation(index, generation))
        }
    }
}
