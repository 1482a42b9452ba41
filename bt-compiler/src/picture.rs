//! Places the boxes of a tree in rows, each parent centered over its children.
//!
//! It knows only sizes, so `bt graph` and the editor's Tidy both use it.

#![expect(missing_docs, reason = "the fields are plain measures")]

/// A box to place. The top one is the first, and parents come before their children.
pub struct Item<'a> {
    pub width: i64,
    pub height: i64,
    pub children: &'a [usize],
}

/// The least room between boxes.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub siblings: i64,
    pub cousins: i64,
    pub rows: i64,
}

/// Where a box goes.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub center: i64,
    pub top: i64,
}

pub struct Layout {
    pub spots: Vec<Spot>,
    pub width: i64,
    pub height: i64,
}

/// The left and right edges of a branch in each of its rows, from the center of its top box.
type Outline = Vec<(i64, i64)>;

#[must_use]
pub fn arrange(items: &[Item], gaps: Gaps) -> Layout {
    let mut offsets = vec![0; items.len()];
    let mut outlines = vec![Outline::new(); items.len()];
    for (index, item) in items.iter().enumerate().rev() {
        outlines[index] = pack(item, gaps, &mut outlines, &mut offsets);
    }
    let outline = &outlines[0];
    let left = outline.iter().map(|edges| edges.0).min().unwrap_or(0);
    let right = outline.iter().map(|edges| edges.1).max().unwrap_or(0);

    let mut spots = vec![Spot::default(); items.len()];
    spots[0].center = -left;
    let (mut row, mut top) = (vec![0], 0);
    while let Some(height) = row.iter().map(|&index| items[index].height).max() {
        top += height + gaps.rows;
        let mut next = Vec::new();
        for parent in row {
            for &child in items[parent].children {
                let center = spots[parent].center + offsets[child];
                spots[child] = Spot { center, top };
                next.push(child);
            }
        }
        row = next;
    }
    Layout {
        spots,
        width: right - left,
        height: top - gaps.rows,
    }
}

/// Pushes each child's branch as far left as its elder siblings' outline allows, and records how
/// far each child is from its parent.
fn pack(item: &Item, gaps: Gaps, outlines: &mut [Outline], offsets: &mut [i64]) -> Outline {
    let mut below = Outline::new();
    for &child in item.children {
        let branch = std::mem::take(&mut outlines[child]);
        let gap = std::iter::once(gaps.siblings).chain(std::iter::repeat(gaps.cousins));
        let rows = below.iter().zip(&branch).zip(gap);
        let needs = rows.map(|((elder, own), gap)| elder.1 + gap - own.0);
        let offset = needs.max().unwrap_or(0);
        offsets[child] = offset;
        for (row, (left, right)) in branch.into_iter().enumerate() {
            match below.get_mut(row) {
                Some(edges) => edges.1 = right + offset,
                None => below.push((left + offset, right + offset)),
            }
        }
    }
    let middle = item.children.last().map_or(0, |&last| offsets[last] / 2);
    for &child in item.children {
        offsets[child] -= middle;
    }
    let own = (-item.width / 2, item.width - item.width / 2);
    let below = below.into_iter().map(|(l, r)| (l - middle, r - middle));
    std::iter::once(own).chain(below).collect()
}
