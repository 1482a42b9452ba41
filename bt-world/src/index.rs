//! Finds the objects near a point without looking at the others.

use bt_core::ObjectId;
use bt_core::host::Pattern;
use glam::Vec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::{Object, flat};

/// How far an object may stray from where it is filed. Searches reach that much farther, and in
/// return a walker is filed anew once in many steps.
const SLACK: f32 = 2.0;

type Filed = GeomWithData<[f32; 2], ObjectId>;

/// An R-tree for each pattern that has been searched for, so that a search for the one player
/// does not wade through the crowd.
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
    members: RTree<Filed>,
}

impl Group {
    fn new(pattern: Pattern<'_>, members: Vec<Filed>) -> Self {
        let (sort, text): (fn(&str) -> Pattern<'_>, _) = match pattern {
            Pattern::Name(name) => (|text| Pattern::Name(text), name),
            Pattern::Prefix(prefix) => (|text| Pattern::Prefix(text), prefix),
            Pattern::Tag(tag) => (|text| Pattern::Tag(text), tag),
            other => unreachable!("the pinned version of bt-core has no pattern {other:?}"),
        };
        Self {
            sort,
            text: text.to_owned(),
            members: RTree::bulk_load(members),
        }
    }

    fn pattern(&self) -> Pattern<'_> {
        (self.sort)(&self.text)
    }
}

impl Index {
    /// Files the next object. They must come in order of id.
    pub(crate) fn add(&mut self, object: &Object) {
        let anchor = flat(object.position);
        self.anchors.push(anchor);
        for members in self.groups_of(object) {
            members.insert(Filed::new(anchor.into(), object.id));
        }
    }

    pub(crate) fn remove(&mut self, object: &Object) {
        let filed = Filed::new(self.anchors[object.slot()].into(), object.id);
        for members in self.groups_of(object) {
            members.remove(&filed);
        }
    }

    pub(crate) fn moved(&mut self, object: &Object) {
        let position = flat(object.position);
        if self.anchors[object.slot()].distance_squared(position) > SLACK * SLACK {
            self.remove(object);
            self.anchors[object.slot()] = position;
            for members in self.groups_of(object) {
                members.insert(Filed::new(position.into(), object.id));
            }
        }
    }

    /// Every match within `range` of `center`, and some beyond, in no particular order.
    pub(crate) fn around<'a>(
        &'a mut self,
        objects: &'a [Object],
        pattern: Pattern<'_>,
        center: [f32; 3],
        range: f32,
    ) -> impl Iterator<Item = &'a Object> + use<'a> {
        // The extra hundredth covers rounding.
        let reach = range + SLACK + 0.01;
        self.group(objects, pattern)
            .locate_within_distance(flat(center).into(), reach * reach)
            .filter_map(|filed| objects.get(usize::try_from(filed.data.0).ok()?))
    }

    fn group(&mut self, objects: &[Object], pattern: Pattern<'_>) -> &RTree<Filed> {
        let known = (self.groups.iter()).position(|group| group.pattern() == pattern);
        let place = known.unwrap_or_else(|| {
            let members = (objects.iter().zip(&self.anchors))
                .filter(|(object, _)| object.matches(pattern))
                .map(|(object, anchor)| Filed::new(anchor.to_array(), object.id));
            self.groups.push(Group::new(pattern, members.collect()));
            self.groups.len() - 1
        });
        &self.groups[place].members
    }

    fn groups_of(&mut self, object: &Object) -> impl Iterator<Item = &mut RTree<Filed>> {
        (self.groups.iter_mut())
            .filter(|group| object.matches(group.pattern()))
            .map(|group| &mut group.members)
    }
}
