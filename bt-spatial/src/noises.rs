//! Finds the noises that carry to a place.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::{Noise, NoiseSearch};
use foldhash::fast::FixedState;

/// A noise, and when it was made.
#[derive(Clone, Copy, Debug)]
pub struct Made {
    /// The serial is greater for each later noise.
    pub serial: u64,
    /// The noise was made at this time, which is never less for a later noise.
    pub time: Duration,
    /// The noise was made at this position.
    pub position: [f32; 3],
    /// The noise carries this far.
    pub radius: f32,
    /// This object made the noise.
    pub source: Option<ObjectId>,
}

impl Made {
    /// The noise as it is heard at the time `now`.
    #[must_use]
    pub fn heard_at(&self, now: Duration) -> Noise {
        let age = now.saturating_sub(self.time).as_secs_f32();
        Noise::new(self.serial, self.position, self.radius, age).made_by(self.source)
    }

    fn place(&self) -> (Scale, Cell) {
        let scale = Scale::of(self.radius);
        (scale, scale.cell(self.position, 0.0))
    }
}

/// The noises that are still remembered.
///
/// Unlike objects they never move, come and go in order, and are wanted newest first. So each cell
/// is a queue, and nothing is ever rebuilt.
#[derive(Clone, Debug, Default)]
pub struct NoiseMap {
    recent: VecDeque<Made>,
    /// A grid for each scale, so that a listener looks far only for the noises that carry far.
    grids: BTreeMap<Scale, HashMap<Cell, VecDeque<Made>, FixedState>>,
}

impl NoiseMap {
    /// Adds a noise that is newer than all the others.
    pub fn add(&mut self, made: Made) {
        let (scale, cell) = made.place();
        let grid = self.grids.entry(scale).or_default();
        grid.entry(cell).or_default().push_back(made);
        self.recent.push_back(made);
    }

    /// Forgets the noises that were made before `time`.
    pub fn forget_before(&mut self, time: Duration) {
        let expired = self.recent.partition_point(|made| made.time < time);
        for made in self.recent.drain(..expired) {
            let (scale, cell) = made.place();
            if let Entry::Occupied(mut cell) = self.grids.entry(scale).or_default().entry(cell) {
                cell.get_mut().pop_front();
                if cell.get().is_empty() {
                    cell.remove();
                }
            }
        }
    }

    /// Every noise, oldest first.
    #[must_use]
    pub fn all(&self) -> &VecDeque<Made> {
        &self.recent
    }

    /// Offers every noise that could be the newest that is heard at `ear`.
    pub fn offer(&self, search: &mut NoiseSearch, ear: [f32; 3], now: Duration) {
        let news = |made: &Made, search: &NoiseSearch| {
            let noise = (made.serial >= search.__unheard()).then(|| made.heard_at(now));
            noise.filter(|noise| noise.age <= search.max_age())
        };
        if (self.recent.back()).is_none_or(|newest| news(newest, search).is_none()) {
            return;
        }
        // The extra hundredth covers rounding.
        let reach = f64::from(search.__hearing()) * 1.01;
        let mut offer_cell = |cell: &VecDeque<Made>| {
            for made in cell.iter().rev() {
                let Some(noise) = news(made, search) else {
                    break;
                };
                search.offer(noise);
            }
        };
        for (scale, grid) in &self.grids {
            #[expect(clippy::cast_precision_loss, reason = "it is only an estimate")]
            if (reach + 1.0).powi(2) >= grid.len() as f64 {
                grid.values().for_each(&mut offer_cell);
                continue;
            }
            let (min, max) = (scale.cell(ear, -reach), scale.cell(ear, reach));
            let cells = (min[0]..=max[0]).flat_map(|x| (min[1]..=max[1]).map(move |z| [x, z]));
            cells
                .filter_map(|cell| grid.get(&cell))
                .for_each(&mut offer_cell);
        }
    }
}

type Cell = [i32; 2];

/// A scale groups the noises that carry at most as far as a power of two, whose bits it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Scale(u32);

impl Scale {
    fn of(radius: f32) -> Self {
        let octave = 1 << (f32::MANTISSA_DIGITS - 1);
        Self(radius.max(1.0).to_bits().next_multiple_of(octave))
    }

    /// The cell of a point, after it has been moved by `shift` radii along x and z.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the outermost cells hold all beyond"
    )]
    fn cell(self, [x, _, z]: [f32; 3], shift: f64) -> Cell {
        let radius = f64::from(f32::from_bits(self.0));
        [x, z].map(|coordinate| f64::midpoint(f64::from(coordinate) / radius, shift).floor() as i32)
    }
}
