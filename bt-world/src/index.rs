//! Finds the objects near a point without looking at the others.

use std::collections::HashMap;

use bt_core::ObjectId;
use bt_core::host::Pattern;
use flat_spatial::Grid;
use flat_spatial::grid::GridHandle;
use glam::Vec2;

use crate::{Object, flat};

/// The side of a cell, twice the range of a typical search. A grid, unlike a tree, costs no more
/// to search as the crowd grows.
const CELL: i16 = 24;

/// How far an object may stray from where it is filed. Searches reach that much farther, and in
/// return a walker is filed anew once in many steps.
const SLACK: f32 = 1.0;

/// A grid for each pattern that has been searched for, so that a search for the one player does
/// not wade through the crowd.
#[derive(Clone, Default)]
pub(crate) struct Index {
    groups: Vec<Group>,
    /// Where each object is filed, by id.
    anchors: Vec<Vec2>,
}

#[derive(Clone)]
struct Group {
    /// A pattern borrows its text, so it is kept as its constructor and a copy of the text.
    sort: fn(&str) -> Pattern<'_>,
    text: String,
    /// Holds the members' places in the world's list.
    grid: Grid<usize, [f32; 2]>,
    handles: HashMap<ObjectId, GridHandle>,
}

impl Index {
    /// Files the next object. They must come in order of id.
    pub(crate) fn add(&mut self, object: &Object) {
        let anchor = flat(object.position);
        self.anchors.push(anchor);
        for group in &mut self.groups {
            group.admit(object, anchor);
        }
    }

    pub(crate) fn remove(&mut self, object: &Object) {
        for group in &mut self.groups {
            if let Some(handle) = group.handles.remove(&object.id) {
                group.grid.remove_maintain(handle);
            }
        }
    }

    pub(crate) fn moved(&mut self, object: &Object) {
        let (position, anchor) = (flat(object.position), &mut self.anchors[object.slot()]);
        if anchor.distance_squared(position) <= SLACK * SLACK {
            return;
        }
        *anchor = position;
        for group in &mut self.groups {
            if let Some(handle) = group.handles.get_mut(&object.id) {
                group.grid.remove_maintain(*handle);
                *handle = group.grid.insert(position.into(), object.slot());
            }
        }
    }

    /// Visits every match within `range` of `center`, and some beyond, in no particular order.
    pub(crate) fn around<'a>(
        &mut self,
        objects: &'a [Object],
        pattern: Pattern<'_>,
        center: [f32; 3],
        range: f32,
        mut visit: impl FnMut(&'a Object),
    ) {
        let grid = &self.group(objects, pattern).grid;
        // The extra hundredth covers rounding.
        let (center, reach) = (flat(center), range + SLACK + 0.01);
        let cells = (2.0 * reach / f32::from(CELL)).powi(2);
        #[expect(clippy::cast_precision_loss, reason = "it is only an estimate")]
        let is_local = cells < grid.len() as f32 && center.abs().cmplt(Vec2::splat(1e6)).all();
        if !is_local {
            return grid.objects().for_each(|(_, &slot)| visit(&objects[slot]));
        }
        let (min, max) = (center - reach, center + reach);
        grid.query_visitor(min.into(), max.into(), |(handle, anchor)| {
            if center.distance_squared(anchor.into()) <= reach * reach
                && let Some((_, &slot)) = grid.get(handle)
            {
                visit(&objects[slot]);
            }
        });
    }

    fn group(&mut self, objects: &[Object], pattern: Pattern<'_>) -> &Group {
        let known = self.groups.iter().position(|it| it.pattern() == pattern);
        let place = known.unwrap_or_else(|| {
            let mut group = Group::new(pattern);
            for (object, &anchor) in objects.iter().zip(&self.anchors) {
                group.admit(object, anchor);
            }
            self.groups.push(group);
            self.groups.len() - 1
        });
        &self.groups[place]
    }
}

impl Group {
    fn new(pattern: Pattern<'_>) -> Self {
        let (sort, text): (fn(&str) -> Pattern<'_>, _) = match pattern {
            Pattern::Name(name) => (|text| Pattern::Name(text), name),
            Pattern::Prefix(prefix) => (|text| Pattern::Prefix(text), prefix),
            Pattern::Tag(tag) => (|text| Pattern::Tag(text), tag),
            other => unreachable!("the pinned version of bt-core has no pattern {other:?}"),
        };
        Self {
            sort,
            text: text.to_owned(),
            grid: Grid::new(CELL.into()),
            handles: HashMap::new(),
        }
    }

    fn pattern(&self) -> Pattern<'_> {
        (self.sort)(&self.text)
    }

    fn admit(&mut self, object: &Object, anchor: Vec2) {
        if object.matches(self.pattern()) {
            let handle = self.grid.insert(anchor.into(), object.slot());
            self.handles.insert(object.id, handle);
        }
    }
}
