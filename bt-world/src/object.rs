//! A thing in the running world.

use bt_core::ObjectId;
use bt_core::host::Pattern;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::ObjectSpec;
use crate::mover::{Mover, amount};

/// An object in a [`World`](crate::World): an agent, a prop or a waypoint, which differ only in
/// what is done with them.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) id: ObjectId,
    pub(crate) position: [f32; 3],
    pub(crate) yaw: f32,
    /// A removed object keeps its place, so that its tree can still be aborted.
    pub(crate) removed: bool,
    pub(crate) mover: Mover,
    pub(crate) details: Box<Details>,
}

/// These fields of an object are not read by steps and searches. They are kept apart so that a
/// large crowd fits the cache.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Details {
    name: String,
    tags: Vec<String>,
    #[serde(with = "crate::saved_ids::list")]
    pub(crate) children: Vec<ObjectId>,
    #[serde(skip)]
    pub(crate) parent: Option<ObjectId>,
    #[serde(rename = "dice")]
    rng: Pcg32,
    pub(crate) inbox: Vec<String>,
    #[serde(skip)]
    pub(crate) activity: String,
    #[serde(skip)]
    pub(crate) view: Option<View>,
}

/// The cone in which an object looks. It is only drawn: what a tree sees is up to its nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The object sees this far.
    pub range: f32,
    /// The full angle, in degrees.
    pub field_of_view: f32,
}

impl View {
    /// A cone of this range and full angle, in degrees.
    #[must_use]
    pub fn new(range: f32, field_of_view: f32) -> Self {
        Self {
            range: amount(range),
            field_of_view: amount(field_of_view),
        }
    }
}

impl Object {
    /// Returns the object's id, which is never given to another object.
    #[must_use]
    pub fn id(&self) -> ObjectId {
        self.id
    }

    /// Returns the object's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.details.name
    }

    /// Returns the object's tags.
    #[must_use]
    pub fn tags(&self) -> &[String] {
        &self.details.tags
    }

    /// Returns where the object's feet are.
    #[must_use]
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// Returns which way the object faces, in radians: 0 is +z, and π/2 is +x.
    #[must_use]
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Returns the object's children, in order.
    #[must_use]
    pub fn children(&self) -> &[ObjectId] {
        &self.details.children
    }

    /// Returns what the object is doing, as last set by
    /// [`World::set_activity`](crate::World::set_activity).
    #[must_use]
    pub fn activity(&self) -> &str {
        &self.details.activity
    }

    /// Returns the cone that pictures show for the object.
    #[must_use]
    pub fn view(&self) -> Option<View> {
        self.details.view
    }

    /// Makes an object from its spec, without its children.
    pub(crate) fn new(
        id: ObjectId,
        parent: Option<ObjectId>,
        spec: &ObjectSpec,
        seed: u64,
    ) -> Self {
        Self {
            id,
            position: spec.position,
            yaw: libm::remainderf(spec.facing, 360.0).to_radians(),
            removed: false,
            mover: Mover::default(),
            details: Box::new(Details {
                name: spec.name.clone(),
                tags: spec.tags.clone(),
                children: Vec::new(),
                parent,
                rng: Pcg32::seed_from_u64(seed.rotate_left(32) ^ id.0),
                inbox: Vec::new(),
                activity: String::new(),
                view: None,
            }),
        }
    }

    pub(crate) fn matches(&self, pattern: Pattern<'_>) -> bool {
        !self.removed && pattern.matches(&self.details.name, &self.details.tags)
    }

    #[expect(clippy::cast_precision_loss, reason = "24 bits fit")]
    pub(crate) fn random(&mut self) -> f32 {
        (self.details.rng.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}

/// Returns an object's index in the world's list. The id must be one that the world gave out.
#[expect(clippy::cast_possible_truncation, reason = "ids are made from indexes")]
pub(crate) fn slot_of(id: ObjectId) -> usize {
    id.0 as usize
}
