//! The other objects in the scene.

use crate::{ObjectId, space};

/// Looks up an object that a key holds.
#[diagnostic::on_unimplemented(
    message = "a node's key may hold an object, but `{Self}` cannot say where objects are",
    label = "needs `bt_core::host::Locate`",
    note = "a key declared as `[f32; 3]` or `Option<[f32; 3]>` needs no such look-up"
)]
pub trait Locate {
    /// Where the object is now, or `None` if it no longer exists. It must accept any id.
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]>;
}

/// Finds objects by name or tag.
///
/// ```
/// use bt_core::ObjectId;
/// use bt_core::host::{Find, ObjectSearch};
///
/// struct Thing {
///     name: String,
///     tags: Vec<String>,
///     position: [f32; 3],
/// }
///
/// struct Level(Vec<Thing>);
///
/// impl Find for Level {
///     fn find(&mut self, search: &mut ObjectSearch<'_>) {
///         for (id, thing) in (0..).zip(&self.0) {
///             if search.pattern().matches(&thing.name, &thing.tags) {
///                 search.offer(ObjectId(id), thing.position);
///             }
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node looks for objects, but `{Self}` cannot find any",
    label = "needs `bt_core::host::Find`"
)]
pub trait Find {
    /// Offers `search` every object that matches its pattern, in any order. Those out of its range
    /// may be left out, which is where a spatial index pays off. Leave out the agent's descendants
    /// if it [wants the nearest](ObjectSearch::wants_nearest).
    ///
    /// A node may search more than once in a tick, and must be offered the same objects each time.
    fn find(&mut self, search: &mut ObjectSearch<'_>);

    /// The one match that is nearest to the agent, and where it is, if that is known with no search.
    #[doc(hidden)]
    #[inline]
    fn __neighbor(&mut self, _: Pattern<'_>) -> Option<(ObjectId, [f32; 3])> {
        None
    }
}

/// Casts rays for `see`.
#[diagnostic::on_unimplemented(
    message = "a node needs a line of sight, but `{Self}` cannot cast a ray",
    label = "needs `bt_core::host::Sight`"
)]
pub trait Sight {
    /// Whether nothing blocks the ray. The bodies of its viewer and its target do not count.
    fn is_clear(&mut self, ray: Ray) -> bool;
}

/// A line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The viewer's eye.
    pub from: [f32; 3],
    /// A point on the target.
    pub to: [f32; 3],
    /// The viewer is the object that is looking.
    pub viewer: ObjectId,
    /// What is looked at.
    pub target: ObjectId,
}

impl Ray {
    /// A ray for a leaf of your own to cast.
    #[must_use]
    pub const fn new(viewer: ObjectId, from: [f32; 3], target: ObjectId, to: [f32; 3]) -> Self {
        Self {
            from,
            to,
            viewer,
            target,
        }
    }
}

/// Which objects a node looks for.
///
/// ```
/// use bt_core::host::Pattern;
///
/// assert_eq!(Pattern::new("#Enemy"), Pattern::Tag("Enemy"));
/// assert!(Pattern::new("Orc*").matches("Orc Chief", ["Enemy"]));
/// assert!(!Pattern::new("Orc").matches("Orc Chief", ["Orc"]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pattern<'a> {
    /// `Name`: those with exactly this name.
    Name(&'a str),
    /// `Name*`: those whose name begins with this.
    Prefix(&'a str),
    /// `#Tag`: those with this tag.
    Tag(&'a str),
}

impl<'a> Pattern<'a> {
    /// Reads a node's `object` setting.
    #[inline]
    #[must_use]
    pub fn new(text: &'a str) -> Self {
        if let Some(tag) = text.strip_prefix('#') {
            Self::Tag(tag)
        } else {
            text.strip_suffix('*')
                .map_or(Self::Name(text), Self::Prefix)
        }
    }

    /// Whether an object with this name and these tags matches.
    pub fn matches(self, name: &str, tags: impl IntoIterator<Item: AsRef<str>>) -> bool {
        match self {
            Self::Name(exact) => name == exact,
            Self::Prefix(prefix) => name.starts_with(prefix),
            Self::Tag(wanted) => tags.into_iter().any(|tag| tag.as_ref() == wanted),
        }
    }
}

/// How many candidates one pass keeps. `see` asks again only if all of them are hidden.
const SHORTLIST: usize = 8;

/// A node's search for the best of the objects that match a pattern.
#[derive(Debug)]
pub struct ObjectSearch<'a> {
    pattern: Pattern<'a>,
    seeker: ObjectId,
    center: [f32; 3],
    range: f32,
    order: Preference,
    /// The last candidate of the pass before.
    after: Option<Candidate>,
    best: [Candidate; SHORTLIST],
    count: usize,
}

/// What makes one candidate better than another, before the lower id does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Preference {
    Id,
    Nearest,
    /// The nearest in a cone of `degrees` around `yaw`.
    NearestInView {
        yaw: f32,
        degrees: f32,
    },
}

#[derive(Clone, Copy, Debug, Default)]
struct Candidate {
    id: ObjectId,
    position: [f32; 3],
    rank: f32,
}

impl Candidate {
    #[inline]
    fn beats(&self, other: &Self) -> bool {
        (self.rank, self.id) < (other.rank, other.id)
    }
}

impl<'a> ObjectSearch<'a> {
    /// What to look for.
    #[must_use]
    pub fn pattern(&self) -> Pattern<'a> {
        self.pattern
    }

    /// Where the agent is.
    #[must_use]
    pub fn center(&self) -> [f32; 3] {
        self.center
    }

    /// The distance from the center beyond which objects need not be offered. It may be infinite.
    #[must_use]
    pub fn range(&self) -> f32 {
        self.range
    }

    /// The full angle of the view cone in degrees, if it is `see` that searches.
    #[must_use]
    pub fn field_of_view(&self) -> Option<f32> {
        match self.order {
            Preference::NearestInView { degrees, .. } => Some(degrees),
            Preference::Id | Preference::Nearest => None,
        }
    }

    /// Whether the nearest match wins, as for `see` and `near`. They never find the agent's
    /// descendants, such as a sword in its hand, so do not offer them those.
    ///
    /// Otherwise it is `nav_object` that searches. The lowest id but the agent's own wins, and
    /// descendants count.
    #[inline]
    #[must_use]
    pub fn wants_nearest(&self) -> bool {
        !matches!(self.order, Preference::Id)
    }

    /// The greatest distance, and the greatest id at that distance, that could still change the
    /// answer. It shrinks as objects are offered.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn __reach(&self) -> (f32, ObjectId) {
        match self.shortlist().last() {
            Some(last) if self.is_full() && self.wants_nearest() => (last.rank, last.id),
            _ => (self.range, ObjectId(u64::MAX)),
        }
    }

    /// Considers an object that matches the pattern. It may be the agent itself, or out of range.
    #[inline]
    pub fn offer(&mut self, id: ObjectId, position: [f32; 3]) {
        if id == self.seeker {
            return;
        }
        let distance = space::distance(self.center, position);
        let rank = if self.wants_nearest() { distance } else { 0.0 };
        let candidate = || Candidate { id, position, rank };
        if distance <= self.range {
            if self.casts_rays() {
                self.insert_if_in_view(candidate());
            } else if self.count == 0 || candidate().beats(&self.best[0]) {
                // Field by field, since a copy of the whole would wait for them to be stored.
                let best = &mut self.best[0];
                (best.id, best.position, best.rank, self.count) = (id, position, rank, 1);
            }
        }
    }

    #[inline]
    pub(crate) fn new(
        pattern: &'a str,
        seeker: ObjectId,
        center: [f32; 3],
        range: f32,
        order: Preference,
    ) -> Self {
        Self {
            pattern: Pattern::new(pattern),
            seeker,
            center,
            range,
            order,
            after: None,
            best: [Candidate::default(); SHORTLIST],
            count: 0,
        }
    }

    /// The best candidate that `accept` takes. It sees them best first, so that `see` casts as few
    /// rays as it can.
    #[inline]
    pub(crate) fn best<C: Find + ?Sized>(
        mut self,
        cx: &mut C,
        mut accept: impl FnMut(&mut C, (ObjectId, [f32; 3])) -> bool,
    ) -> Option<(ObjectId, [f32; 3])> {
        loop {
            cx.find(&mut self);
            let mut found = self
                .shortlist()
                .iter()
                .map(|candidate| (candidate.id, candidate.position));
            let accepted = found.find(|&candidate| accept(cx, candidate));
            if accepted.is_some() || self.count < SHORTLIST {
                return accepted;
            }
            (self.after, self.count) = (Some(self.best[SHORTLIST - 1]), 0);
        }
    }

    /// Returns whether the search casts rays. Only a ray can reject the best candidate, so that the
    /// next is needed.
    #[inline]
    fn casts_rays(&self) -> bool {
        matches!(self.order, Preference::NearestInView { .. })
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.count == if self.casts_rays() { SHORTLIST } else { 1 }
    }

    fn insert_if_in_view(&mut self, candidate: Candidate) {
        if self.after.is_some_and(|after| !after.beats(&candidate)) {
            return;
        }
        let place = self
            .shortlist()
            .partition_point(|kept| kept.beats(&candidate));
        if place < SHORTLIST && self.in_view(candidate.position) {
            self.count = SHORTLIST.min(self.count + 1);
            self.best.copy_within(place..self.count - 1, place + 1);
            self.best[place] = candidate;
        }
    }

    #[inline]
    fn shortlist(&self) -> &[Candidate] {
        &self.best[..self.count]
    }

    fn in_view(&self, position: [f32; 3]) -> bool {
        match self.order {
            Preference::NearestInView { yaw, degrees } if degrees < 360.0 => {
                let limit = (degrees / 2.0).to_radians() + space::ANGLE_TOLERANCE;
                space::turn_toward(self.center, yaw, position)
                    .is_none_or(|turn| turn.abs() <= limit)
            }
            _ => true,
        }
    }
}
