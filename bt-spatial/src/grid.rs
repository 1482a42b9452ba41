//! Sorts points into cells.

use bt_core::ObjectId;

use crate::layout::{Bounds, Layout};

/// A cell with more points than this gets a grid of its own.
const CROWDED: u32 = 24;

/// Grids nest at most this deep, which bounds the work on clusters within clusters.
const MAX_DEPTH: usize = 12;

/// How many coordinates a search reads at once, whether or not the row has so many.
pub(crate) const WINDOW: usize = 8;

/// An object and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The object.
    pub id: ObjectId,
    /// This is the object's position. Every coordinate must be finite.
    pub position: [f32; 3],
}

/// Points, sorted into cells so that those near a place are found without reading the rest.
///
/// The cells are sized by the points and not by any range, and a crowded cell is divided again. So
/// building takes linear time and memory however the points lie.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub(crate) bounds: Bounds,
    pub(crate) layout: Layout,
    /// Where each cell's entries start, row by row, and then where the last ends.
    pub(crate) starts: Vec<u32>,
    /// The entries' x, y and z, each followed by a spare window.
    pub(crate) coordinates: [Vec<f32>; 3],
    pub(crate) ids: Vec<ObjectId>,
    /// The grids of the crowded cells. Such a cell has one entry, whose position is NaN and whose
    /// id is an index of this list.
    pub(crate) inner: Vec<Grid>,
    /// This lists the cell of each point during a build. It is kept afterward only to reuse its
    /// memory.
    homes: Vec<u32>,
}

impl Grid {
    /// Replaces all the points, and reuses the memory.
    pub fn rebuild(&mut self, points: &[Point]) {
        self.build(points, 0);
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "points are fewer than 2^32"
    )]
    fn build(&mut self, points: &[Point], depth: usize) {
        self.bounds = Bounds::of(points.iter().map(|point| point.position));
        let layout = Layout::new(self.bounds, points.len(), |index| points[index].position);
        self.layout = layout;
        self.homes.clear();
        let home = |point: &Point| layout.number(layout.cell(point.position)) as u32;
        self.homes.extend(points.iter().map(home));
        self.starts.clear();
        self.starts
            .resize((layout.rows + 2) * layout.stride() + 1, 0);
        let mut most = 0;
        for &home in &self.homes {
            self.starts[home as usize] += 1;
            most = most.max(self.starts[home as usize]);
        }

        self.inner.clear();
        if self.bounds.is_one_spot() {
            self.place(points);
            self.ids.sort_unstable();
        } else if most > CROWDED && depth < MAX_DEPTH {
            let entries = self.divide_crowded_cells(points, depth);
            self.place(&entries);
        } else {
            self.place(points);
        }
    }

    /// Gives each crowded cell a grid of its own. Returns the entries that are left, and updates
    /// `homes` and the counts in `starts` to match them.
    fn divide_crowded_cells(&mut self, points: &[Point], depth: usize) -> Vec<Point> {
        let (mut entries, mut homes) = (Vec::new(), Vec::new());
        let mut crowds: Vec<Vec<Point>> = Vec::new();
        let mut crowd_of = vec![None; self.starts.len()];
        for (&point, &home) in points.iter().zip(&self.homes) {
            let (count, crowd) = (
                &mut self.starts[home as usize],
                &mut crowd_of[home as usize],
            );
            if *count > CROWDED {
                *crowd = Some(crowds.len());
                entries.push(Point {
                    id: ObjectId(crowds.len() as u64),
                    position: [f32::NAN; 3],
                });
                homes.push(home);
                crowds.push(Vec::with_capacity(std::mem::replace(count, 1) as usize));
            }
            if let Some(crowd) = *crowd {
                crowds[crowd].push(point);
            } else {
                entries.push(point);
                homes.push(home);
            }
        }
        self.homes = homes;
        self.inner.resize_with(crowds.len(), Self::default);
        for (grid, crowd) in self.inner.iter_mut().zip(crowds) {
            grid.build(&crowd, depth + 1);
        }
        entries
    }

    /// Finishes a counting sort, whose counts are in `starts`.
    fn place(&mut self, entries: &[Point]) {
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.ids.resize(entries.len(), ObjectId(0));
        let [xs, ys, zs] = self.coordinates.each_mut().map(|values| {
            values.resize(entries.len() + WINDOW, 0.0);
            let (used, spare) = values.split_at_mut(entries.len());
            spare.fill(f32::INFINITY);
            used
        });
        let (starts, ids) = (&mut self.starts[..], &mut self.ids[..]);
        for (entry, &home) in entries.iter().zip(&self.homes) {
            starts[home as usize] -= 1;
            let index = starts[home as usize] as usize;
            [xs[index], ys[index], zs[index]] = entry.position;
            ids[index] = entry.id;
        }
    }

    #[inline]
    pub(crate) fn entry(&self, index: usize) -> Point {
        let [xs, ys, zs] = &self.coordinates;
        Point {
            id: self.ids[index],
            position: [xs[index], ys[index], zs[index]],
        }
    }

    /// The entries of some cells of a row.
    #[inline]
    pub(crate) fn span(&self, row: usize, first: usize, last: usize) -> std::ops::Range<usize> {
        let start = |column| self.starts[self.layout.number([column, row])] as usize;
        start(first)..start(last + 1)
    }
}
