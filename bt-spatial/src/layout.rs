//! Divides a plane into cells to suit the points on it.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "counts of cells are clamped, and cells need only be about the right size"
)]

use glam::{Vec3, Vec4};

/// The points in an average cell. Most then have their nearest neighbor within a cell of theirs.
const DENSITY: f64 = 1.0;

/// Up to this many points share a single cell, since a search reads that many at once.
const FEW: usize = 8;

/// How many points are looked at to tell where most of them are.
const SAMPLES: usize = 32;

/// This limit on the cells along an axis keeps rounding errors to a small part of a cell.
const MAX_CELLS_ALONG: f64 = 65_536.0;

/// Adding 2^23 rounds a number into the low bits, faster than `as` does.
const ROUNDER: f32 = 8_388_608.0;

/// This is the distance, in cells, from the middle of a 3 by 3 block to its edge, less a margin for
/// rounding.
const CLEARANCE: f32 = 1.45;

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

impl Bounds {
    pub(crate) fn of(positions: impl Iterator<Item = [f32; 3]>) -> Self {
        let (min, max) = positions.fold((Vec4::MAX, Vec4::MIN), |(min, max), [x, y, z]| {
            let position = Vec4::new(x, y, z, 0.0);
            (min.min(position), max.max(position))
        });
        let (min, max) = (min.truncate(), max.truncate());
        Self { min, max }
    }

    pub(crate) fn is_one_spot(self) -> bool {
        self.min == self.max
    }

    /// Returns a lower bound on the squared distance from `to` to any point in the box, rounding
    /// included.
    pub(crate) fn distance_squared(self, to: Vec3) -> f32 {
        (to.max(self.min).min(self.max) - to).length_squared()
    }

    /// Returns the bounds without the outliers among `count` points, which would stretch every
    /// cell.
    fn trimmed(self, count: usize, position: impl Fn(usize) -> [f32; 3]) -> Self {
        // Sampling by the golden ratio avoids any period in the order of the points.
        let pick = |turn: usize| (turn as f64 * 0.618_033_988_75).fract() * count as f64;
        let samples: [_; SAMPLES] = std::array::from_fn(|turn| position(pick(turn) as usize));
        let mut most = self;
        for axis in 0..3 {
            let mut values = samples.map(|sample| sample[axis]);
            values.sort_unstable_by(f32::total_cmp);
            let (low, high) = (values[2], values[SAMPLES - 3]);
            let margin = (high - low) / 2.0;
            most.min[axis] = self.min[axis].max(low - margin);
            most.max[axis] = self.max[axis].min(high + margin);
        }
        if most.is_one_spot() { self } else { most }
    }
}

/// Rows of square cells. The outermost cells hold all that lies beyond them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The axes along and across the rows: the two on which the points spread the most.
    axes: [usize; 2],
    /// `origin` is the middle of the first cell, and `last` is the last cell's column and row. Each
    /// holds its pair twice.
    origin: Vec4,
    last: Vec4,
    cells_per_unit: f32,
    side: f32,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Layout {
    pub(crate) fn new(bounds: Bounds, count: usize, position: impl Fn(usize) -> [f32; 3]) -> Self {
        if count <= FEW || bounds.is_one_spot() {
            return Self {
                columns: 1,
                rows: 1,
                side: f32::INFINITY,
                ..Self::default()
            };
        }
        let Bounds { min, max } = bounds.trimmed(count, position);
        let extent = |axis: usize| f64::from(max[axis]) - f64::from(min[axis]);
        let mut axes = [0, 2, 1];
        axes.sort_by(|&a, &b| extent(b).total_cmp(&extent(a)));
        let axes = [axes[0], axes[1]];
        let [length, width] = axes.map(extent);
        let cells = count as f64 / DENSITY;
        let side = (width * length / cells).sqrt();
        let side = side.max(length / cells.min(MAX_CELLS_ALONG));
        // Both the side and its inverse must be a normal `f32`.
        let side = side.clamp(1e-30, 1e36);
        let [columns, rows] = [length, width].map(|extent| (extent / side).round().max(1.0));
        let [u, v] = axes.map(|axis| (f64::from(min[axis]) + side / 2.0) as f32);
        Self {
            axes,
            origin: Vec4::new(u, v, u, v),
            last: Vec4::from([columns, rows, columns, rows].map(|count| count as f32)) - 1.0,
            cells_per_unit: side.recip() as f32,
            side: side as f32,
            columns: columns as usize,
            rows: rows as usize,
        }
    }

    /// The column and row of a position.
    #[inline]
    pub(crate) fn cell(&self, position: [f32; 3]) -> [usize; 2] {
        let [column, row, ..] = self.cells(self.project(position));
        [column, row]
    }

    /// Returns a cell's index in a list that has a border of empty cells, so that each cell has
    /// eight around it.
    #[inline]
    pub(crate) fn number(&self, [column, row]: [usize; 2]) -> usize {
        (row + 1) * self.stride() + column + 1
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.columns + 2
    }

    /// Returns a distance from a position within which every point lies in the nine cells around
    /// it.
    #[inline]
    pub(crate) fn clearance(&self, position: [f32; 3]) -> f32 {
        let cells = self.in_cells(self.project(position));
        let off_center = (cells - (cells + ROUNDER - ROUNDER)).abs();
        (CLEARANCE - off_center.max_element()) * self.side
    }

    /// The cells around the first `count` of four points in a row, given as their x, y and z.
    #[inline]
    pub(crate) fn block(&self, points: &[Vec4; 3], count: usize, row: usize) -> Block {
        let in_cells = |axis: usize| {
            let cells = (points[self.axes[axis]] - self.origin[axis]) * self.cells_per_unit;
            clamped(cells, Vec4::splat(self.last[axis]))
        };
        let (along, across) = (in_cells(0), in_cells(1));
        let columns = (along + ROUNDER).to_array();
        let [first, last] = [columns[0], columns[count - 1]];
        let off_center = (first - ROUNDER - along).max(along - (last - ROUNDER));
        // There is nothing beyond the outermost rows, which on a narrow map are most of them.
        let across = across - row as u32 as f32;
        let toward = |has_rows: bool, offset: Vec4| if has_rows { offset } else { Vec4::MIN };
        let across = toward(row > 1, -across).max(toward(row + 2 < self.rows, across));
        let off_center = off_center.max(across);
        Block {
            corner: self.number([whole(first), row]) - self.stride() - 1,
            width: whole(last).saturating_sub(whole(first)) + 3,
            clearances: (CLEARANCE - off_center) * self.side,
        }
    }

    /// The first column and row, then the last, of the square around a position.
    #[inline]
    pub(crate) fn square(&self, center: [f32; 3], radius: f32) -> [usize; 4] {
        if radius == f32::INFINITY {
            return [0, 0, self.columns - 1, self.rows - 1];
        }
        self.cells(self.project(center) + Vec4::new(-1.0, -1.0, 1.0, 1.0) * radius)
    }

    /// Returns a lower bound on the distance from a position to the points of a row other than its
    /// own.
    pub(crate) fn distance_to_row(&self, position: [f32; 3], row: usize) -> f32 {
        let offset = f64::from(self.project(position).y) - f64::from(self.origin.y);
        let side = f64::from(self.side);
        // Half a cell to the row's edge, and the rest for rounding.
        let gap = (offset - row as f64 * side).abs() * 0.999 - 0.55 * side;
        // The distance's square must not overflow.
        gap.clamp(0.0, 1e18) as f32
    }

    #[inline]
    fn project(&self, position: [f32; 3]) -> Vec4 {
        let [u, v] = [position[self.axes[0]], position[self.axes[1]]];
        Vec4::new(u, v, u, v)
    }

    #[inline]
    fn in_cells(&self, coordinates: Vec4) -> Vec4 {
        clamped((coordinates - self.origin) * self.cells_per_unit, self.last)
    }

    /// Converts coordinates to cells. A greater coordinate never gets a lesser cell, whatever the
    /// rounding.
    #[inline]
    fn cells(&self, coordinates: Vec4) -> [usize; 4] {
        let [a, b, c, d] = (self.in_cells(coordinates) + ROUNDER).to_array();
        [whole(a), whole(b), whole(c), whole(d)]
    }
}

/// Three rows of cells around four points.
pub(crate) struct Block {
    /// This is the index of the block's first cell.
    pub(crate) corner: usize,
    pub(crate) width: usize,
    /// For each of the four points, everything nearer than its clearance lies in the block.
    pub(crate) clearances: Vec4,
}

/// Clamps cells to the grid. Unlike `clamp`, this is sure to turn NaN into 0.
#[inline]
fn clamped(cells: Vec4, last: Vec4) -> Vec4 {
    Vec4::select(cells.cmpgt(Vec4::ZERO), cells, Vec4::ZERO).min(last)
}

/// The whole number that [`ROUNDER`] was added to.
#[inline]
fn whole(rounded: f32) -> usize {
    (rounded.to_bits() - ROUNDER.to_bits()) as usize
}
