//! Finds room for new nodes, and lays branches out.

use std::collections::{HashMap, HashSet};

use super::draft::Draft;
use super::drawing::{Card, Drawing, Id};
use crate::picture::{Gaps, Item, arrange};

const WIDTH: f32 = 200.0;
/// The room between two nodes, side by side and one above the other.
pub const GAP: [f32; 2] = [20.0, 54.0];

/// Returns the height at which the engine draws a node with this many settings.
pub fn height(settings: usize) -> f32 {
    36.0 + 20.0 * f32::from(u8::try_from(settings.max(1)).unwrap_or(u8::MAX))
}

/// Returns how far down new nodes must go to cover no others. Their x, and so their order, stays.
pub fn clearance(drawing: &Drawing, places: &[[f32; 2]]) -> f32 {
    let step = height(1);
    let is_free = |down: &f32| {
        let covers = |card: &Card, [x, y]: [f32; 2]| {
            (card.x - x).abs() < WIDTH && (card.y - y - down).abs() < step
        };
        !places
            .iter()
            .any(|&place| drawing.cards.iter().any(|card| covers(card, place)))
    };
    (0..u8::MAX)
        .map(|row| f32::from(row) * step)
        .find(is_free)
        .unwrap_or_default()
}

/// Lays branches out, or else the whole file with its loose branches on the right.
pub fn tidy(draft: &mut Draft<'_>, tops: &[Id]) {
    let drawing = draft.drawing;
    let children: Vec<_> = tops
        .iter()
        .flat_map(|&id| drawing.children(id))
        .copied()
        .collect();
    let beneath: HashSet<_> = drawing
        .branches(&children)
        .iter()
        .map(|card| card.id)
        .collect();
    let is_top = |id: Id| match tops {
        [] => drawing.link_above(id).is_none(),
        _ => tops.contains(&id) && !beneath.contains(&id),
    };
    let mut cards: Vec<_> = drawing
        .cards
        .iter()
        .filter(|card| is_top(card.id))
        .collect();
    cards.sort_by_key(|card| !card.is_root());
    let ids: Vec<_> = cards.iter().map(|card| card.id).collect();
    // Chosen branches each keep their place, and so their order.
    for group in ids.chunks(if tops.is_empty() { ids.len().max(1) } else { 1 }) {
        lay_out(draft, group);
    }
}

/// Places branches side by side. The top of the first stays where it is.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    reason = "they are whole pixels"
)]
fn lay_out(draft: &mut Draft<'_>, tops: &[Id]) {
    let drawing = draft.drawing;
    let cards = drawing.branches(tops);
    // Item 0 has no card. It is the parent that makes one tree of the branches.
    let indexes: HashMap<_, _> = cards.iter().map(|card| card.id).zip(1..).collect();
    let indexes_of = |ids: &[Id]| ids.iter().map(|id| indexes[id]).collect::<Vec<usize>>();
    let mut boxes = vec![(0.0, indexes_of(tops))];
    for card in &cards {
        let children = indexes_of(drawing.children(card.id));
        boxes.push((height(draft.fields(card).len()), children));
    }
    let items = boxes.iter().map(|(height, children)| Item {
        width: WIDTH as i64,
        height: *height as i64,
        children,
    });
    let gaps = Gaps {
        siblings: GAP[0] as i64,
        cousins: GAP[0] as i64,
        rows: GAP[1] as i64,
    };
    let spots = arrange(&items.collect::<Vec<_>>(), gaps, |_| false).spots;
    for (card, spot) in cards.iter().zip(&spots[1..]) {
        let (across, down) = (spot.center - spots[1].center, spot.top - spots[1].top);
        draft.place(card, [cards[0].x + across as f32, cards[0].y + down as f32]);
    }
}
