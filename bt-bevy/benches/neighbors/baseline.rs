//! What a game would write without bt: a counting sort into cells as wide as the range.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "the maps are small"
)]

use std::hint::select_unpredictable;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

pub const RANGE: f32 = 12.0;

#[derive(Component, Default)]
pub struct Neighbor(pub Option<Entity>);

/// These buffers are kept between frames to reuse their memory.
#[derive(Default)]
pub struct Buffers {
    units: Vec<(Entity, Vec3)>,
    cells: Vec<u32>,
    starts: Vec<u32>,
    /// Positions by cell, each with its place in `units`.
    sorted: Vec<(Vec3, u32)>,
    nearest: Vec<u32>,
}

pub fn find_neighbors(
    mut query: Query<(Entity, &Transform, &mut Neighbor)>,
    mut buffers: Local<Buffers>,
) {
    let Buffers {
        units,
        cells,
        starts,
        sorted,
        nearest,
    } = &mut *buffers;
    units.clear();
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    query.iter().for_each(|(entity, transform, _)| {
        (min, max) = (
            min.min(transform.translation),
            max.max(transform.translation),
        );
        units.push((entity, transform.translation));
    });

    // A border of empty cells spares the search any test for the edge.
    let index = |offset: f32| (offset * RANGE.recip()) as u32 + 1;
    let (columns, rows) = (index(max.x - min.x) + 2, index(max.z - min.z) + 2);
    let cell = |at: Vec3| index(at.z - min.z) * columns + index(at.x - min.x);
    cells.clear();
    cells.extend(units.iter().map(|&(_, at)| cell(at)));
    starts.clear();
    starts.resize((columns * rows + 1) as usize, 0);
    for &cell in &*cells {
        starts[cell as usize] += 1;
    }
    let mut end = 0;
    for start in &mut *starts {
        end += *start;
        *start = end;
    }
    sorted.resize(units.len(), (Vec3::ZERO, 0));
    for ((unit, &(_, at)), &cell) in (0..).zip(&*units).zip(&*cells) {
        starts[cell as usize] -= 1;
        sorted[starts[cell as usize] as usize] = (at, unit);
    }

    // Going cell by cell keeps the rows in the cache and their lengths predictable.
    nearest.resize(units.len(), 0);
    let columns = columns as usize;
    for cell in columns + 1..starts.len() - columns - 2 {
        let span = |first: usize, end: usize| &sorted[starts[first] as usize..starts[end] as usize];
        let rows =
            [cell - columns, cell, cell + columns].map(|middle| span(middle - 1, middle + 2));
        for &(here, unit) in span(cell, cell + 1) {
            // Of the forms tried, conditional moves on the bits of the square are the fastest.
            let (mut least, mut neighbor) = ((RANGE * RANGE).to_bits() + 1, u32::MAX);
            for (line, row) in rows.into_iter().enumerate() {
                for &(there, other) in row {
                    let square = here.distance_squared(there).to_bits();
                    let square = select_unpredictable(line == 1 && other == unit, u32::MAX, square);
                    neighbor = select_unpredictable(square < least, other, neighbor);
                    least = least.min(square);
                }
            }
            nearest[unit as usize] = neighbor;
        }
    }
    let mut nearest = nearest.iter();
    query.iter_mut().for_each(|(_, _, mut neighbor)| {
        neighbor.0 = nearest
            .next()
            .and_then(|&unit| Some(units.get(unit as usize)?.0));
    });
}
