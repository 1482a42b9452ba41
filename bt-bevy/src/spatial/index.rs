//! Which entities have which names and tags.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::ops::Bound;

use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;

use crate::unfiltered::Unfiltered;

/// The tags by which `#Tag` finds an entity.
///
/// ```
/// let mut tags = bt_bevy::Tags::new(["Enemy", "Flying"]);
/// tags.remove("Flying");
/// assert!(tags.contains("Enemy") && !tags.contains("Flying"));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)
)]
pub struct Tags(BTreeSet<Cow<'static, str>>);

impl Tags {
    /// These tags, written without the `#`.
    pub fn new(tags: impl IntoIterator<Item: Into<Cow<'static, str>>>) -> Self {
        Self(tags.into_iter().map(Into::into).collect())
    }

    /// Whether it has this tag.
    #[must_use]
    pub fn contains(&self, tag: &str) -> bool {
        self.0.contains(tag)
    }

    /// Adds a tag, and returns whether it is new.
    pub fn insert(&mut self, tag: impl Into<Cow<'static, str>>) -> bool {
        self.0.insert(tag.into())
    }

    /// Takes a tag away, and returns whether it was there.
    pub fn remove(&mut self, tag: &str) -> bool {
        self.0.remove(tag)
    }

    /// The tags, sorted.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(AsRef::as_ref)
    }
}

/// A component that entities are looked up by.
pub trait Labels: Component {
    fn labels(&self) -> impl Iterator<Item = &str>;
}

impl Labels for Name {
    fn labels(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.as_str())
    }
}

impl Labels for Tags {
    fn labels(&self) -> impl Iterator<Item = &str> {
        self.iter()
    }
}

#[derive(Resource)]
pub struct Index<L: Labels> {
    entities: BTreeMap<String, EntityIndexSet>,
    /// What each entity is filed under, since a component changed in place no longer says.
    labels: EntityHashMap<Vec<String>>,
    component: PhantomData<L>,
}

impl<L: Labels> Default for Index<L> {
    fn default() -> Self {
        Self {
            entities: BTreeMap::new(),
            labels: EntityHashMap::new(),
            component: PhantomData,
        }
    }
}

impl<L: Labels> Index<L> {
    pub(super) fn exactly(&self, label: &str) -> impl Iterator<Item = Entity> {
        let entities = self.entities.get(label).map(EntityIndexSet::iter);
        entities.unwrap_or_default().copied()
    }

    pub(super) fn starting_with(&self, prefix: &str) -> impl Iterator<Item = Entity> {
        self.entities
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .take_while(move |(label, _)| label.starts_with(prefix))
            .flat_map(|(_, entities)| entities.iter().copied())
    }

    fn file(&mut self, entity: Entity, component: &L) {
        self.forget(entity);
        let labels: Vec<_> = component.labels().map(str::to_owned).collect();
        for label in &labels {
            let entities = self.entities.entry(label.clone()).or_default();
            entities.insert(entity);
        }
        self.labels.insert(entity, labels);
    }

    fn forget(&mut self, entity: Entity) {
        for label in self.labels.remove(&entity).into_iter().flatten() {
            if let Some(entities) = self.entities.get_mut(&label) {
                entities.swap_remove(&entity);
                if entities.is_empty() {
                    self.entities.remove(&label);
                }
            }
        }
    }
}

pub(super) fn update<L: Labels>(
    mut index: ResMut<Index<L>>,
    changed: Unfiltered<(Entity, &L), Changed<L>>,
) {
    for (entity, component) in &changed.query {
        index.file(entity, component);
    }
}

/// An observer, since a paused or fixed schedule would miss `RemovedComponents`.
pub(super) fn forget<L: Labels>(removal: On<Remove<L>>, index: Option<ResMut<Index<L>>>) {
    if let Some(mut index) = index {
        index.forget(removal.entity);
    }
}
