//! A grid for each pattern that is searched for, shared by all threads and types of tree.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use bt_core::host::Pattern;
use bt_spatial::{Grid, Neighbors, Point};

/// How many runs of the schedules a grid is kept for after its last search.
const KEPT_FOR: u32 = 600;

/// A search key says what a search looks for, and so which grid answers it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SearchKey {
    kind: Discriminant<Pattern<'static>>,
    text: String,
    nearest: bool,
}

impl SearchKey {
    pub(super) fn of(pattern: Pattern<'_>, nearest: bool) -> Self {
        let (kind, text) = split(pattern);
        let text = text.to_owned();
        Self {
            kind,
            text,
            nearest,
        }
    }

    #[inline]
    pub(super) fn is_of(&self, pattern: Pattern<'_>, nearest: bool) -> bool {
        let (kind, text) = split(pattern);
        self.kind == kind && self.nearest == nearest && self.text == text
    }
}

#[inline]
fn split(pattern: Pattern<'_>) -> (Discriminant<Pattern<'static>>, &str) {
    let (kind, text) = match pattern {
        Pattern::Name(text) => (Pattern::Name(""), text),
        Pattern::Prefix(text) => (Pattern::Prefix(""), text),
        Pattern::Tag(text) => (Pattern::Tag(""), text),
        other => unreachable!("the pinned version of bt-core has no pattern {other:?}"),
    };
    (discriminant(&kind), text)
}

/// The entities that match a pattern.
#[derive(Default)]
pub(super) struct Matches {
    pub(super) grid: Grid,
    pub(super) neighbors: Neighbors,
    /// This is the most matches that have asked for their neighbor in one batch, since the matches
    /// last moved.
    askers: AtomicUsize,
}

impl Matches {
    pub(super) fn note_askers(&self, askers: usize) {
        self.askers.fetch_max(askers, Ordering::Relaxed);
    }
}

#[derive(Resource, Default)]
pub struct Groups {
    by_key: Mutex<HashMap<SearchKey, Group>>,
    moments: AtomicU64,
}

#[derive(Default)]
struct Group {
    matches: Arc<Matches>,
    /// The grid was built from `points`. The current positions are listed in `latest`, to compare
    /// the two.
    points: Vec<Point>,
    latest: Vec<Point>,
    checked_at: Option<u64>,
    idle_runs: u32,
}

impl Group {
    fn take_in_latest(&mut self) {
        // One thread finds all the neighbors, which pays if one batch would ask for many of them.
        let wants_neighbors = self.matches.askers.load(Ordering::Relaxed) > self.latest.len() / 3;
        let has_moved = self.latest != self.points;
        if !(has_moved || wants_neighbors && self.matches.neighbors.is_clear()) {
            return;
        }
        if Arc::get_mut(&mut self.matches).is_none() {
            self.matches = Arc::default();
        }
        let matches = Arc::get_mut(&mut self.matches).expect("nothing else has it");
        std::mem::swap(&mut self.latest, &mut self.points);
        matches.grid.rebuild(&self.points);
        matches.neighbors.clear();
        if wants_neighbors {
            matches.neighbors.rebuild(&matches.grid);
        }
        *matches.askers.get_mut() = 0;
    }
}

#[derive(SystemParam)]
pub struct Grids<'w, 's> {
    groups: Res<'w, Groups>,
    /// The moment numbers this fetch of the system parameter, during which nothing can move.
    moment: Local<'s, u64>,
    /// Bevy sets this to `Some` on each fetch. The change tick alone would not tell fetches apart,
    /// since a system with a `ParamSet` can move things between two of them.
    is_new_fetch: Option<SystemChangeTick>,
}

impl Grids<'_, '_> {
    pub(super) fn prepare(&mut self) {
        if self.is_new_fetch.take().is_some() {
            *self.moment = self.groups.moments.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Returns the matches for a key. The first call in each moment runs `list`, and the grid is
    /// rebuilt only if the points differ. Change detection would read as many entities, and miss a
    /// parent that moves.
    pub(super) fn get(&self, key: &SearchKey, list: impl FnOnce(&mut Vec<Point>)) -> Arc<Matches> {
        let mut groups = (self.groups.by_key.lock()).unwrap_or_else(PoisonError::into_inner);
        let group = groups.entry(key.clone()).or_default();
        group.idle_runs = 0;
        if group.checked_at != Some(*self.moment) {
            let latest = &mut group.latest;
            latest.clear();
            list(latest);
            if !key.nearest && latest.len() > 2 {
                // The lowest id wins, or the next if that is the agent's own.
                latest.select_nth_unstable_by_key(1, |point| point.id);
                latest.truncate(2);
            }
            group.take_in_latest();
            group.checked_at = Some(*self.moment);
        }
        Arc::clone(&group.matches)
    }
}

/// Drops the grids that have gone unused, since a game may make up new patterns as it runs.
pub(super) fn forget_unused(mut groups: ResMut<Groups>) {
    let groups = (groups.by_key.get_mut()).unwrap_or_else(PoisonError::into_inner);
    groups.retain(|_, group| {
        group.idle_runs += 1;
        group.idle_runs <= KEPT_FOR
    });
}
