//! Which entities have which names and tags.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Bound;

use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::prelude::*;

use super::Tags;
use crate::unfiltered::Unfiltered;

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
    /// Each entity is indexed under these labels. They are copied here, since a component that is
    /// changed in place loses its old ones.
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

/// Removes an entity from the index. This is an observer, since a paused or fixed schedule would
/// miss `RemovedComponents`.
pub(super) fn forget<L: Labels>(removal: On<Remove<L>>, index: Option<ResMut<Index<L>>>) {
    if let Some(mut index) = index {
        index.forget(removal.entity);
    }
}
