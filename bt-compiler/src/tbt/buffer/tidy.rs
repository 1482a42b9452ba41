//! Lays branches out: a column for each leaf, and each parent over the middle of its children.

use std::collections::{HashMap, HashSet};

use super::draft::Draft;
use super::drawing::{Card, Drawing, Id};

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
        lay_out(draft, &drawing.branches(group));
    }
}

/// Places the cards, which must list parents before children, and left before right.
fn lay_out(draft: &mut Draft<'_>, cards: &[&Card]) {
    let (drawing, mut places) = (draft.drawing, HashMap::<Id, [f32; 2]>::new());
    let mut column = 0.0;
    for card in cards {
        let parent = drawing
            .link_above(card.id)
            .and_then(|link| drawing.card(link.parent));
        let below = |above: &Card| {
            Some(places.get(&above.id)?[1] + height(draft.fields(above).len()) + GAP[1])
        };
        let y = parent.and_then(below).unwrap_or(cards[0].y);
        places.insert(card.id, [column, y]);
        if drawing.children(card.id).is_empty() {
            column += WIDTH + GAP[0];
        }
    }
    for card in cards.iter().rev() {
        let children = drawing.children(card.id);
        if let (Some(first), Some(last)) = (children.first(), children.last()) {
            let x = f32::midpoint(places[first][0], places[last][0]).round();
            places.entry(card.id).and_modify(|place| place[0] = x);
        }
    }
    for card in cards {
        let [x, y] = places[&card.id];
        draft.place(card, [x - places[&cards[0].id][0] + cards[0].x, y]);
    }
}
