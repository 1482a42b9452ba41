//! An entity's tags.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;

type Tag = Cow<'static, str>;

/// The tags by which `#Tag` finds an entity.
///
/// ```
/// let mut tags = bt_bevy::Tags::new(["Enemy", "Flying"]);
/// tags.remove("Flying");
/// assert!(tags.contains("Enemy") && !tags.contains("Flying"));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, Serialize, Deserialize)
)]
// A list, since Bevy's reflection cannot see into a `BTreeSet`.
pub struct Tags(Vec<Tag>);

impl Tags {
    /// These tags, written without the `#`.
    pub fn new(tags: impl IntoIterator<Item: Into<Cow<'static, str>>>) -> Self {
        let sorted: BTreeSet<Tag> = tags.into_iter().map(Into::into).collect();
        Self(sorted.into_iter().collect())
    }

    /// Whether it has this tag.
    #[must_use]
    pub fn contains(&self, tag: &str) -> bool {
        self.0.iter().any(|held| held == tag)
    }

    /// Adds a tag, and returns whether it is new.
    pub fn insert(&mut self, tag: impl Into<Cow<'static, str>>) -> bool {
        let tag = tag.into();
        let is_new = !self.contains(&tag);
        if is_new {
            self.0
                .insert(self.0.partition_point(|held| *held < tag), tag);
        }
        is_new
    }

    /// Takes a tag away, and returns whether it was there.
    pub fn remove(&mut self, tag: &str) -> bool {
        let before = self.0.len();
        self.0.retain(|held| held != tag);
        self.0.len() < before
    }

    /// The tags, sorted unless they were edited through reflection.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(AsRef::as_ref)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Tags {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Tag>::deserialize(deserializer).map(Self::new)
    }
}
