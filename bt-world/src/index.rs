//! Finds the objects near a point without looking at the others.

use bt_core::ObjectId;
use bt_core::host::Pattern;
use bt_spatial::{Grid, Point, Reach};

use crate::Object;
use crate::name_index::NameIndex;
use crate::object::slot_of;

/// A grid for each pattern that has been searched for, so that a search for the one player does
/// not wade through the crowd.
#[derive(Clone, Default)]
pub(crate) struct Index {
    groups: Vec<Group>,
}

#[derive(Clone)]
pub(crate) struct Group {
    /// A pattern borrows its text, so it is kept as its constructor and a copy of the text.
    sort: fn(&str) -> Pattern<'_>,
    text: String,
    grid: Grid,
    /// What the grid was built from.
    points: Vec<Point>,
    /// For each object, by its index in the world's list, this says whether the grid is up to date.
    is_filed: Vec<bool>,
    /// These are the indexes of the matches that have moved, come or gone since the grid was built.
    /// Searches read them all, so that a game which changes one object between searches does not
    /// rebuild for each.
    strays: Vec<usize>,
    /// Searches have read this many strays. Once that costs as much as a new grid, one is built.
    strays_read: usize,
}

impl Index {
    pub(crate) fn add(&mut self, object: &Object) {
        for group in &mut self.groups {
            if object.matches(group.pattern()) {
                group.strays.push(slot_of(object.id));
            }
        }
    }

    /// Notes that an object has moved or gone.
    pub(crate) fn changed(&mut self, object: &Object) {
        for group in &mut self.groups {
            if let Some(is_filed @ true) = group.is_filed.get_mut(slot_of(object.id)) {
                *is_filed = false;
                group.strays.push(slot_of(object.id));
            }
        }
    }

    /// The matches of a pattern, ready for one search.
    pub(crate) fn group(
        &mut self,
        pattern: Pattern<'_>,
        objects: &[Object],
        name_index: &mut NameIndex,
    ) -> &Group {
        let known = self
            .groups
            .iter()
            .position(|group| group.pattern() == pattern);
        let place = known.unwrap_or_else(|| {
            self.groups
                .push(Group::new(pattern, name_index.matches(pattern)));
            self.groups.len() - 1
        });
        let group = &mut self.groups[place];
        group.strays_read += group.strays.len();
        if group.strays_read > group.points.len() {
            group.rebuild(objects);
        }
        group
    }
}

impl Group {
    /// Visits every match within reach of `center`, as [`Grid::around`] does.
    pub(crate) fn around(
        &self,
        objects: &[Object],
        center: [f32; 3],
        mut reach: Reach,
        mut visit: impl FnMut(Point) -> Reach,
    ) {
        for point in self.strays.iter().filter_map(|&slot| point(&objects[slot])) {
            reach = visit(point);
        }
        self.grid.around(center, reach, |point| {
            if self.strays.is_empty() || self.is_filed[slot_of(point.id)] {
                reach = visit(point);
            }
            reach
        });
    }

    fn new(pattern: Pattern<'_>, matches: impl Iterator<Item = ObjectId>) -> Self {
        let (sort, text): (fn(&str) -> Pattern<'_>, _) = match pattern {
            Pattern::Name(name) => (|text| Pattern::Name(text), name),
            Pattern::Prefix(prefix) => (|text| Pattern::Prefix(text), prefix),
            Pattern::Tag(tag) => (|text| Pattern::Tag(text), tag),
            other => unreachable!("the pinned version of bt-core has no pattern {other:?}"),
        };
        Self {
            sort,
            text: text.to_owned(),
            grid: Grid::default(),
            points: Vec::new(),
            is_filed: Vec::new(),
            strays: matches.map(slot_of).collect(),
            strays_read: 0,
        }
    }

    fn pattern(&self) -> Pattern<'_> {
        (self.sort)(&self.text)
    }

    fn rebuild(&mut self, objects: &[Object]) {
        self.points.retain(|point| self.is_filed[slot_of(point.id)]);
        self.is_filed.resize(objects.len(), false);
        for point in self
            .strays
            .drain(..)
            .filter_map(|slot| point(&objects[slot]))
        {
            self.is_filed[slot_of(point.id)] = true;
            self.points.push(point);
        }
        self.grid.rebuild(&self.points);
        self.strays_read = 0;
    }
}

fn point(object: &Object) -> Option<Point> {
    let (id, position) = (object.id, object.position);
    (!object.removed).then_some(Point { id, position })
}
