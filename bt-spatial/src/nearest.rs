//! Reads the nine cells around a place with hardly a branch, which settles most searches.

use glam::Vec4;

use crate::grid::{Grid, WINDOW};

/// This holds all the entries within a radius that includes the nearest one, or else within the
/// search's reach.
pub(crate) struct Nearest {
    pub(crate) radius_squared: f32,
    /// The first entry of each row's window.
    starts: [u32; 4],
    /// Each lane of the windows has a bit: in the low half if its entry is right at the center, and
    /// otherwise in the high half. The searching object then comes first, which keeps branches
    /// predictable.
    lanes: u64,
}

impl Nearest {
    /// Finds the entries near `center`, or returns `None` if the cells are too full, or too empty
    /// to be sure.
    #[inline]
    pub(crate) fn find(grid: &Grid, center: [f32; 3], reach_squared: f32) -> Option<Self> {
        let layout = &grid.layout;
        let corner = layout.number(layout.cell(center)) - layout.stride() - 1;
        let [x, y, z] = center.map(Vec4::splat);
        let mut squares = [Vec4::ZERO; 6];
        let (mut starts, mut in_cells) = ([0; 4], 0);
        for row in 0..3 {
            let first = corner + row * layout.stride();
            let cells = grid.starts.get(first..first + 4)?;
            let start = cells[0] as usize;
            starts[row] = cells[0];
            let lanes = [0, 1, 3, 7, 15, 31, 63, 127, 255].get((cells[3] - cells[0]) as usize)?;
            in_cells |= lanes << (row * WINDOW);
            let window = |axis: usize| grid.coordinates[axis].get(start..start + WINDOW);
            let (xs, ys, zs) = (window(0)?, window(1)?, window(2)?);
            for half in 0..2 {
                let four = |values: &[f32]| Vec4::from_slice(&values[half * 4..]);
                let (x, y, z) = (four(xs) - x, four(ys) - y, four(zs) - z);
                squares[row * 2 + half] = x * x + y * y + z * z;
            }
        }
        if !grid.inner.is_empty()
            && lanes(&squares, |square| square.is_nan_mask().bitmask()) & in_cells != 0
        {
            return None;
        }

        // What is right at the center is most likely the seeker, so look for the next.
        let other = |four: usize| {
            Vec4::select(
                squares[four].cmpgt(Vec4::ZERO),
                squares[four],
                Vec4::INFINITY,
            )
        };
        let pair = |row: usize| other(row * 2).min(other(row * 2 + 1));
        let least = pair(0).min(pair(1)).min(pair(2)).min_element();
        // Wider than the reach will be once the nearest is known, with its room for rounding.
        let radius_squared = least * 1.000_1 + 1e-30;
        let radius_squared = if radius_squared < reach_squared {
            radius_squared
        } else {
            reach_squared
        };
        let is_sure = radius_squared < layout.clearance(center).powi(2);
        let at_center = lanes(&squares, |square| square.cmpeq(Vec4::ZERO).bitmask()) & in_cells;
        let within = lanes(&squares, |square| {
            square.cmple(Vec4::splat(radius_squared)).bitmask()
        }) & in_cells;
        is_sure.then_some(Self {
            radius_squared,
            starts,
            lanes: u64::from(at_center) | u64::from(within ^ at_center) << 32,
        })
    }

    #[inline]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize)) {
        let mut lanes = self.lanes;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 32;
            visit(self.starts[lane / WINDOW] as usize + lane % WINDOW);
            lanes &= lanes - 1;
        }
    }
}

#[inline]
fn lanes(squares: &[Vec4; 6], test: impl Fn(Vec4) -> u32) -> u32 {
    (0..6).fold(0, |lanes, four| lanes | test(squares[four]) << (four * 4))
}
