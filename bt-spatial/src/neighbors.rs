//! Finds the nearest neighbor of every point at once.

use std::ops::Range;

use bt_core::ObjectId;
use glam::Vec4;

use crate::grid::{Grid, Point};

/// The low byte of a squared distance holds a label that says which entry it belongs to, so that
/// `min` finds the distance and the entry at once.
const LABEL: u32 = 0xff;
const LABELS_PER_ROW: usize = 64;

/// The nearest other point to most of a grid's points.
///
/// When a crowd searches itself, this is about three times as fast as a search for each member: it
/// takes four at a time and goes cell by cell, so what it reads is in the cache.
#[derive(Clone, Debug, Default)]
pub struct Neighbors {
    /// A point's slot is indexed by the low bits of its id, since hosts hand ids out in order.
    slots: Vec<Slot>,
    /// The round goes up on each clear, so that the slots need not be wiped.
    round: u32,
    is_built: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    round: u32,
    owner: ObjectId,
    id: ObjectId,
    position: [f32; 3],
}

impl Neighbors {
    /// Forgets every neighbor, and keeps the memory.
    pub fn clear(&mut self) {
        self.is_built = false;
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.slots.clear();
            1
        });
    }

    /// Returns whether the neighbors have been cleared since they were last built.
    #[must_use]
    pub fn is_clear(&self) -> bool {
        !self.is_built
    }

    /// Replaces all the neighbors with those in `grid`.
    pub fn rebuild(&mut self, grid: &Grid) {
        self.clear();
        self.is_built = true;
        (self.slots).resize(grid.ids.len().next_power_of_two(), Slot::default());
        let size = grid.bounds.max - grid.bounds.min;
        // A square that overflows has no room for a label.
        if size.length_squared().is_finite() {
            if size.y == 0.0 {
                self.add_all::<true>(grid);
            } else {
                self.add_all::<false>(grid);
            }
        }
    }

    /// Returns the one point that is nearer to `owner` than any other, or `None` if it takes a
    /// search to tell.
    #[inline]
    #[must_use]
    pub fn of(&self, owner: ObjectId) -> Option<Point> {
        let found = self.slots.get(slot(owner, &self.slots))?;
        let Slot { id, position, .. } = *found;
        (found.owner == owner && found.round == self.round).then_some(Point { id, position })
    }

    #[inline(never)]
    fn add_all<const FLAT: bool>(&mut self, grid: &Grid) {
        let (slots, round) = (&mut self.slots[..], self.round);
        for row in 0..grid.layout.rows {
            let span = grid.span(row, 0, grid.layout.columns - 1);
            for first in span.clone().step_by(4) {
                let entries = first..span.end.min(first + 4);
                let Some(neighbors) = neighbors_of::<FLAT>(grid, row, entries.clone()) else {
                    continue;
                };
                for (&owner, neighbor) in grid.ids[entries].iter().zip(neighbors) {
                    if let Some(neighbor) = neighbor {
                        let Point { id, position } = grid.entry(neighbor);
                        slots[slot(owner, slots)] = Slot {
                            round,
                            owner,
                            id,
                            position,
                        };
                    }
                }
            }
        }
    }
}

#[inline]
#[expect(clippy::cast_possible_truncation, reason = "only the low bits count")]
fn slot(id: ObjectId, slots: &[Slot]) -> usize {
    id.0 as usize & slots.len().wrapping_sub(1)
}

/// The neighbors of up to four entries of a row, one in each lane, unless the cells are too full.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "labels fit in a byte")]
fn neighbors_of<const FLAT: bool>(
    grid: &Grid,
    row: usize,
    entries: Range<usize>,
) -> Option<[Option<usize>; 4]> {
    let (layout, [xs, ys, zs]) = (&grid.layout, &grid.coordinates);
    let four = |values: &[f32]| Vec4::from_slice(&values[entries.start..]);
    let here = [four(xs), four(ys), four(zs)];
    if here[0].is_nan() {
        return None;
    }
    let block = layout.block(&here, entries.len(), row);

    let (mut best, mut next) = (Vec4::MAX, Vec4::MAX);
    let mut starts = [0; 4];
    for (line, start) in starts[..3].iter_mut().enumerate() {
        let cell = block.corner + line * layout.stride();
        let span = grid.starts[cell] as usize..*grid.starts.get(cell + block.width)? as usize;
        *start = span.start;
        let (xs, ys, zs) = (xs.get(span.clone())?, &ys[span.clone()], &zs[span.clone()]);
        let has_grid = || xs.iter().any(|x| x.is_nan());
        if xs.len() > LABELS_PER_ROW || !grid.inner.is_empty() && has_grid() {
            return None;
        }
        let own = f32::from(entries.start.wrapping_sub(span.start) as u8);
        let mut steps_to_own = Vec4::new(0.0, 1.0, 2.0, 3.0) + own;
        for (index, ((&x, &y), &z)) in xs.iter().zip(ys).zip(zs).enumerate() {
            let (x, y, z) = (x - here[0], y - here[1], z - here[2]);
            let mut squares = if FLAT { x * x } else { x * x + y * y } + z * z;
            if line == 1 {
                squares = Vec4::select(steps_to_own.cmpeq(Vec4::ZERO), Vec4::MAX, squares);
                steps_to_own -= 1.0;
            }
            let label = (line * LABELS_PER_ROW + index) as u32;
            let labeled = squares.map(|square| f32::from_bits(square.to_bits() & !LABEL | label));
            next = next.min(best.max(labeled));
            best = best.min(labeled);
        }
    }

    // The margin covers the label and rounding.
    let rival = next.min(block.clearances * block.clearances);
    let is_sure = (best * 1.000_2 + 1e-30).cmplt(rival).bitmask();
    Some(std::array::from_fn(|lane| {
        let label = (best[lane].to_bits() & LABEL) as usize;
        (is_sure >> lane & 1 == 1).then(|| starts[label / LABELS_PER_ROW] + label % LABELS_PER_ROW)
    }))
}
