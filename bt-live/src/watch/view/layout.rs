//! Places the page's cards. Only the page can measure their text, so it sends their sizes.

use bt_compiler::picture::{Gaps, Item, Layout, arrange};
use serde::{Deserialize, Serialize};

const GAPS: Gaps = Gaps {
    siblings: 18,
    cousins: 18,
    rows: 52,
};
/// A tree that fits at this scale is not made any more compact.
const GOOD_SCALE: f64 = 0.7;
/// The work is the cards times their levels. A tree of files has a third of this at most.
const MAX_WORK: usize = 4_000_000;

#[derive(Deserialize)]
struct Request {
    cards: Vec<Card>,
    stacking: Stacking,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Card {
    width: u16,
    height: u16,
    children: Vec<usize>,
    is_folded: bool,
}

#[derive(Deserialize)]
enum Stacking {
    /// The size of the largest branch to stack.
    UpTo(usize),
    /// The least that makes the tree easy to read in this width and height, or else the best.
    ToFit([f64; 2]),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    stack_up_to: usize,
    /// Each card's left and top, and whether it stacks. Those that a fold hides mean nothing.
    places: Vec<(i64, i64, bool)>,
}

pub(super) fn answer(request: &[u8]) -> Result<Answer, String> {
    let request = serde_json::from_slice(request);
    let Request { cards, stacking } = request.map_err(|error| error.to_string())?;
    // Hidden cards count, so that a fold does not restack the branches above it.
    let sizes = branch_sizes(&cards)?;
    let items = cards.iter().map(|card| Item {
        width: card.width.into(),
        height: card.height.into(),
        children: if card.is_folded { &[] } else { &card.children },
    });
    let items: Vec<_> = items.collect();
    let stacks = |index: usize, up_to| index > 0 && sizes[index] <= up_to;
    // A leaf or a fold counts as a stack, or its neighbor's children would seem to be its own.
    let is_bare = |index: usize| items[index].children.is_empty();
    let lay_out = |up_to| arrange(&items, GAPS, |it| stacks(it, up_to) || is_bare(it));
    let stack_up_to = match stacking {
        Stacking::UpTo(size) => size,
        Stacking::ToFit(room) => best_stacking(cards.len(), room, lay_out),
    };
    let spots = lay_out(stack_up_to).spots.into_iter().enumerate();
    let places = spots.map(|(index, spot)| {
        let left = spot.center - items[index].width / 2;
        (left, spot.top, stacks(index, stack_up_to))
    });
    Ok(Answer {
        stack_up_to,
        places: places.collect(),
    })
}

/// Counts the cards in each one's branch, and checks that they are a tree.
fn branch_sizes(cards: &[Card]) -> Result<Vec<usize>, &'static str> {
    const NO_TREE: &str = "The cards must be one tree, with each parent before its children.";
    let (mut sizes, mut has_parent) = (vec![1; cards.len()], vec![false; cards.len()]);
    let mut levels = vec![1; cards.len()];
    for (index, card) in cards.iter().enumerate().rev() {
        for &child in &card.children {
            if child <= index || has_parent.get(child) != Some(&false) {
                return Err(NO_TREE);
            }
            has_parent[child] = true;
            sizes[index] += sizes[child];
            levels[index] = levels[index].max(levels[child] + 1);
        }
    }
    if sizes.first() != Some(&cards.len()) {
        return Err(NO_TREE);
    }
    if cards.len().saturating_mul(levels[0]) > MAX_WORK {
        return Err("The tree is too large to draw.");
    }
    Ok(sizes)
}

#[expect(clippy::cast_precision_loss, reason = "they are pixels")]
fn best_stacking(count: usize, room: [f64; 2], lay_out: impl Fn(usize) -> Layout) -> usize {
    let (mut best, mut best_scale, mut up_to) = (0, 0.0, 0);
    while up_to < 2 * count && best_scale < GOOD_SCALE {
        let Layout { width, height, .. } = lay_out(up_to);
        let scale = f64::min(room[0] / width as f64, room[1] / height as f64);
        if scale > best_scale * 1.05 {
            (best, best_scale) = (up_to, scale);
        }
        up_to += up_to.div_ceil(4) + 1;
    }
    best
}
