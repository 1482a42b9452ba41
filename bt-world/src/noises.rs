//! The noises that are still remembered.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::{Noise, NoiseSearch};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::flat;
use crate::mover::amount;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Noises {
    /// Oldest first.
    recent: VecDeque<Made>,
    /// Goes on counting when noises are forgotten, since `hear` nodes remember serials.
    count: u64,
    /// A grid for each scale, so that a listener looks far only for the noises that carry far.
    #[serde(skip)]
    grids: BTreeMap<Scale, HashMap<Cell, VecDeque<Made>>>,
    /// How many of `recent` are in the grids. The rest are filed when somebody listens.
    #[serde(skip)]
    filed: usize,
}

type Cell = [i64; 2];

/// The noises that carry at most 2 to the power of this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Scale(i32);

impl Scale {
    fn cell_side(self) -> f64 {
        libm::ldexp(2.0, self.0)
    }

    /// The cell of a point, after it has been moved by `shift` radii along both axes.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the outermost cells hold all beyond"
    )]
    fn cell(self, point: Vec2, shift: f64) -> Cell {
        point
            .to_array()
            .map(|it| (f64::from(it) / self.cell_side() + shift / 2.0).floor() as i64)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Made {
    serial: u64,
    time: Duration,
    position: [f32; 3],
    radius: f32,
    source: Option<u64>,
}

impl Made {
    fn place(&self) -> (Scale, Cell) {
        let scale = Scale(libm::frexpf(amount(self.radius).max(1.0)).1);
        (scale, scale.cell(flat(self.position), 0.0))
    }

    fn noise(&self, now: Duration) -> Noise {
        let age = now.saturating_sub(self.time).as_secs_f32();
        Noise::new(self.serial, self.position, self.radius, age).made_by(self.source.map(ObjectId))
    }
}

impl Noises {
    pub(crate) fn add(
        &mut self,
        time: Duration,
        position: [f32; 3],
        radius: f32,
        source: Option<ObjectId>,
    ) {
        self.recent.push_back(Made {
            serial: self.count,
            time,
            position,
            radius,
            source: source.map(|id| id.0),
        });
        self.count = self.count.saturating_add(1);
    }

    pub(crate) fn forget_before(&mut self, time: Duration) {
        let expired = self.recent.partition_point(|made| made.time < time);
        for made in self.recent.drain(..expired).take(self.filed) {
            let (scale, cell) = made.place();
            if let Entry::Occupied(mut cell) = self.grids.entry(scale).or_default().entry(cell) {
                cell.get_mut().pop_front();
                if cell.get().is_empty() {
                    cell.remove();
                }
            }
        }
        self.filed = self.filed.saturating_sub(expired);
    }

    pub(crate) fn forget_all(&mut self) {
        *self = Self {
            count: self.count,
            ..Self::default()
        };
    }

    pub(crate) fn newest_first(&self, now: Duration) -> impl Iterator<Item = Noise> {
        self.recent.iter().rev().map(move |made| made.noise(now))
    }

    /// Offers every noise that could be the newest that is heard at `ear`.
    pub(crate) fn offer(&mut self, search: &mut NoiseSearch, ear: Vec2, now: Duration) {
        for made in self.recent.range(self.filed..) {
            let (scale, cell) = made.place();
            let grid = self.grids.entry(scale).or_default();
            grid.entry(cell).or_default().push_back(made.clone());
        }
        self.filed = self.recent.len();

        // The extra hundredth covers rounding.
        let reach = f64::from(search.__hearing()) * 1.01;
        let mut offer_cell = |cell: &VecDeque<Made>| {
            for noise in cell.iter().rev().map(|made| made.noise(now)) {
                if noise.serial < search.__unheard() || noise.age > search.max_age() {
                    break;
                }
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
