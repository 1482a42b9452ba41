//! Searches a grid outward from a place.

use bt_core::ObjectId;
use bt_core::host::ObjectSearch;
use glam::Vec3;

use crate::grid::{Grid, Point};
use crate::nearest::Nearest;

/// The greatest distance, and the greatest id at that distance, that a search still cares for.
pub type Reach = (f32, ObjectId);

/// Pads a distance to allow for the rounding of its square, which may underflow.
#[inline]
fn padded(distance: f32) -> f32 {
    distance * 1.000_01 + 1e-18
}

struct Search<V> {
    center: [f32; 3],
    reach: Reach,
    visit: V,
}

impl<V> Search<V> {
    #[inline]
    fn reach_squared(&self) -> f32 {
        padded(self.reach.0).powi(2)
    }
}

impl Grid {
    /// Offers `search` every point that could be its answer, of those that `admits` accepts.
    #[inline]
    pub fn offer(&self, search: &mut ObjectSearch<'_>, mut admits: impl FnMut(ObjectId) -> bool) {
        self.around(search.center(), search.__reach(), |point| {
            if admits(point.id) {
                search.offer(point.id, point.position);
            }
            search.__reach()
        });
    }

    /// Visits each point within reach of `center` once, and perhaps some beyond. Near ones tend to
    /// come first, and `visit` returns the reach from then on, which must not grow.
    #[inline]
    pub fn around(&self, center: [f32; 3], reach: Reach, visit: impl FnMut(Point) -> Reach) {
        if reach.0 >= 0.0 && !self.ids.is_empty() {
            self.search(&mut Search {
                center,
                reach,
                visit,
            });
        }
    }

    #[inline]
    fn search(&self, search: &mut Search<impl FnMut(Point) -> Reach>) {
        let mut visited = -1.0;
        if let Some(nearest) = Nearest::find(self, search.center, search.reach_squared()) {
            nearest.for_each(|index| search.reach = (search.visit)(self.entry(index)));
            visited = nearest.radius_squared;
            if search.reach_squared() <= visited {
                return;
            }
        }
        self.search_rows(search, visited);
    }

    /// Goes outward row by row, and passes over the points up to the squared distance `visited`.
    #[inline(never)]
    fn search_rows(&self, search: &mut Search<impl FnMut(Point) -> Reach>, visited: f32) {
        let center = Vec3::from(search.center);
        let gap_squared = self.bounds.distance_squared(center);
        if center.is_nan() || gap_squared > search.reach_squared() {
            return;
        }
        if self.bounds.is_one_spot() {
            // All the points are equally far, and are in order of id.
            for point in (0..self.ids.len()).map(|index| self.entry(index)) {
                let is_beaten = gap_squared.sqrt() >= search.reach.0 && point.id > search.reach.1;
                if is_beaten || gap_squared <= visited {
                    break;
                }
                search.reach = (search.visit)(point);
            }
            return;
        }
        let [column, home] = self.layout.cell(search.center);
        self.search_row(search, visited, [column, home], 0.0);
        for step in 1.. {
            let below = Some(home + step).filter(|&row| row < self.layout.rows);
            let mut goes_on = false;
            for row in [home.checked_sub(step), below].into_iter().flatten() {
                let gap = self.layout.distance_to_row(search.center, row);
                if gap <= padded(search.reach.0) {
                    self.search_row(search, visited, [column, row], gap);
                    goes_on = true;
                }
            }
            if !goes_on {
                break;
            }
        }
    }

    /// Searches a row that is `gap` away, in both directions from a cell.
    fn search_row(
        &self,
        search: &mut Search<impl FnMut(Point) -> Reach>,
        visited: f32,
        [column, row]: [usize; 2],
        gap: f32,
    ) {
        let center = search.center;
        let in_reach = |reach_squared: f32| {
            let half_chord = (reach_squared - gap * gap).max(0.0).sqrt();
            let [first, _, last, _] = self.layout.square(center, padded(half_chord));
            self.span(row, first, last)
        };
        let mut reach_squared = search.reach_squared();
        let mut span = in_reach(reach_squared);
        let mut right = self.span(row, column, column).start;
        let mut left = right;
        loop {
            let goes_right =
                right < span.end && (right + left).is_multiple_of(2) || left <= span.start;
            let index = if !goes_right {
                left -= 1;
                left
            } else if right < span.end {
                right += 1;
                right - 1
            } else {
                return;
            };
            let point = self.entry(index);
            let square = Vec3::from(point.position).distance_squared(center.into());
            if square <= visited || square > reach_squared {
                continue;
            }
            if square.is_nan() {
                #[expect(clippy::cast_possible_truncation, reason = "it was an index")]
                self.inner[point.id.0 as usize].search(search);
            } else {
                search.reach = (search.visit)(point);
            }
            if search.reach_squared() < reach_squared {
                reach_squared = search.reach_squared();
                span = in_reach(reach_squared);
            }
        }
    }
}
