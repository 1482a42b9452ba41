//! Places the boxes of a tree in rows, each parent centered over its children.
//!
//! It knows only sizes, so `bt graph`, the editor's Tidy and the live view all use it.

#![expect(missing_docs, reason = "the fields are plain measures")]

/// How far a box in a stack stands to the right of its parent, and beneath the box before it.
const INDENT: i64 = 30;
const STACK_GAP: i64 = 12;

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

/// The branches for whose top box `stacks` holds run downward, like an indented list. Nothing
/// else is placed beneath one.
#[must_use]
pub fn arrange(items: &[Item], gaps: Gaps, stacks: impl Fn(usize) -> bool) -> Layout {
    let (mut rows, mut tops) = (Vec::new(), Vec::new());
    let (mut row, mut top) = (vec![0], 0);
    while let Some(height) = row.iter().map(|&index| items[index].height).max() {
        tops.push(top);
        top += height + gaps.rows;
        let spread = row.iter().filter(|&&index| !stacks(index));
        let next = spread.flat_map(|&index| items[index].children).copied();
        let next = next.collect();
        rows.push(std::mem::replace(&mut row, next));
    }

    // Until the last step, each center is measured from the parent's.
    let mut spots = vec![Spot::default(); items.len()];
    let mut outlines = vec![Outline::new(); items.len()];
    let mut height = top - gaps.rows;
    for (depth, row) in rows.iter().enumerate().rev() {
        for &index in row {
            spots[index].top = tops[depth];
            outlines[index] = if stacks(index) {
                let (edges, bottom) = stack(items, index, &mut spots);
                height = height.max(bottom);
                vec![edges; rows.len() - depth]
            } else {
                pack(&items[index], gaps, &mut outlines, &mut spots)
            };
        }
    }

    let left = outlines[0].iter().map(|edges| edges.0).min().unwrap_or(0);
    let right = outlines[0].iter().map(|edges| edges.1).max().unwrap_or(0);
    spots[0].center = -left;
    for (parent, item) in items.iter().enumerate() {
        for &child in item.children {
            spots[child].center += spots[parent].center;
        }
    }
    Layout {
        spots,
        width: right - left,
        height,
    }
}

/// Lists a branch beneath its top box. Returns its left and right edges, and its bottom.
fn stack(items: &[Item], head: usize, spots: &mut [Spot]) -> ((i64, i64), i64) {
    let left = -items[head].width / 2;
    let (mut right, mut top) = (left, spots[head].top);
    let mut waiting = vec![(head, left)];
    while let Some((index, edge)) = waiting.pop() {
        let item = &items[index];
        spots[index].top = top;
        top += item.height + STACK_GAP;
        right = right.max(edge + item.width);
        for &child in item.children.iter().rev() {
            spots[child].center = INDENT + items[child].width / 2 - item.width / 2;
            waiting.push((child, edge + INDENT));
        }
    }
    ((left, right), top - STACK_GAP)
}

/// Pushes each child's branch as far left as its elder siblings' outline allows, and records how
/// far each child is from its parent.
fn pack(item: &Item, gaps: Gaps, outlines: &mut [Outline], spots: &mut [Spot]) -> Outline {
    let mut below = Outline::new();
    for &child in item.children {
        let branch = std::mem::take(&mut outlines[child]);
        let gap = std::iter::once(gaps.siblings).chain(std::iter::repeat(gaps.cousins));
        let rows = below.iter().zip(&branch).zip(gap);
        let needs = rows.map(|((elder, own), gap)| elder.1 + gap - own.0);
        let offset = needs.max().unwrap_or(0);
        spots[child].center = offset;
        for (row, (left, right)) in branch.into_iter().enumerate() {
            match below.get_mut(row) {
                Some(edges) => edges.1 = right + offset,
                None => below.push((left + offset, right + offset)),
            }
        }
    }
    let middle = item
        .children
        .last()
        .map_or(0, |&last| spots[last].center / 2);
    for &child in item.children {
        spots[child].center -= middle;
    }
    let own = (-item.width / 2, item.width - item.width / 2);
    let below = below.into_iter().map(|(l, r)| (l - middle, r - middle));
    std::iter::once(own).chain(below).collect()
}
