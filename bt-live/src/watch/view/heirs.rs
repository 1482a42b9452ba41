//! Finds a node again after its file was edited.

use super::frame::{Node, Tree};

/// Returns the node of the new version that stands for one of the old, if it is still there.
pub(super) fn heir(old: &Tree, row: usize, new: &Tree) -> Option<usize> {
    let node = old.nodes.get(row)?;
    let parent = |tree: &'_ Tree, node: &Node| Some(tree.nodes[node.parent?].title.clone());
    let twins = |tree: &Tree, node: &Node| {
        let twins = tree.nodes.iter().filter(|it| it.label == node.label);
        twins.count()
    };
    // A node whose settings were edited has a label that the other version has less often.
    let was_edited = |tree: &Tree, it: &Node| {
        let other = if std::ptr::eq(tree, old) { new } else { old };
        it.title == node.title && twins(tree, it) > twins(other, it)
    };
    let same_parent = |tree: &Tree, it: &Node| parent(tree, it) == parent(old, node);
    let first_child = |tree: &'_ Tree, row| {
        let next = tree.nodes.get(row + 1);
        next.filter(|next: &&Node| next.parent == Some(row))
            .map(|child| child.label.clone())
    };
    let same_child = |tree: &Tree, at| first_child(tree, at) == first_child(old, row);
    // These go from the strictest to the loosest.
    let likenesses: [&Likeness<'_>; 8] = [
        &|tree, at, it| it.label == node.label && same_parent(tree, it) && same_child(tree, at),
        &|tree, at, it| it.label == node.label && same_child(tree, at),
        &|_, _, it| it.label == node.label,
        &|tree, _, it| it.label == node.label && same_parent(tree, it),
        &|_, _, it| it.label == node.label && it.source == node.source,
        &|tree, _, it| it.source == node.source && was_edited(tree, it),
        &|tree, _, it| was_edited(tree, it) && same_parent(tree, it),
        &|tree, _, it| was_edited(tree, it),
    ];
    likenesses.iter().find_map(|is_alike| {
        let [before, after] = [old, new].map(|tree| {
            let rows = (0..tree.nodes.len()).filter(|&at| is_alike(tree, at, &tree.nodes[at]));
            rows.collect::<Vec<_>>()
        });
        let rank = before.iter().position(|&at| at == row)?;
        (before.len() == after.len()).then(|| after[rank])
    })
}

/// Tells whether a node of a tree, with its index, resembles the one that is looked for.
type Likeness<'a> = dyn Fn(&Tree, usize, &Node) -> bool + 'a;
