//! Which `goto` nodes lead to which `state`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use bt_compiler::tbt::buffer::{Card, Drawing, Id};

use super::trees::{Tree, Trees};

/// A node, by its file and its id.
pub type Address = (PathBuf, Id);

/// The states in its own file that a node can go to, with their names, the nearest first.
pub fn reachable<'a>(
    trees: &Trees<'_>,
    tree: &'a Tree<'_>,
    from: &Card,
) -> Vec<(&'a Card, String)> {
    let drawing = tree.drawing();
    let owners = ancestors(drawing, from).filter(|card| is(card, "states"));
    let children = owners.flat_map(|owner| drawing.children(owner.id));
    let states = children
        .filter_map(|&id| drawing.card(id))
        .filter(|card| is(card, "state"));
    states
        .map(|state| (state, name(trees, tree, state)))
        .collect()
}

/// Returns the `goto` nodes that lead to a node that is a state, in its file and in subtrees.
pub fn gotos(trees: &Trees<'_>, home: &Tree<'_>, state: &Card) -> Vec<Address> {
    let owner = ancestors(home.drawing(), state).next();
    let Some(owner) = owner.filter(|owner| is(owner, "states") && is(state, "state")) else {
        return Vec::new();
    };
    let wanted = name(trees, home, state);
    let (mut found, mut seen) = (Vec::new(), HashSet::from([home.path.clone()]));
    let first = home.drawing().children(owner.id).to_vec();
    let mut files: Vec<(Option<Rc<Tree<'_>>>, _)> = vec![(None, first)];
    while let Some((file, mut ids)) = files.pop() {
        let tree = file.as_deref().unwrap_or(home);
        let drawing = tree.drawing();
        let is_wanted = |card: &Card, key| is(card, key) && name(trees, tree, card) == wanted;
        // A file's links may form a cycle.
        let mut visited = HashSet::new();
        while let Some(card) = ids.pop().and_then(|id| drawing.card(id)) {
            let children = drawing.children(card.id);
            let mut below = children.iter().filter_map(|&id| drawing.card(id));
            // A nearer state of that name takes the `goto` nodes beneath its `states`.
            if !visited.insert(card.id) || below.any(|child| is_wanted(child, "state")) {
                continue;
            }
            ids.extend(children);
            if is_wanted(card, "goto") {
                found.push((tree.path.clone(), card.id));
            }
            let callee = trees.callee(tree, card);
            if let Some(callee) = callee.filter(|callee| seen.insert(callee.path.clone())) {
                let roots = callee
                    .drawing()
                    .cards
                    .iter()
                    .filter(|card| is(card, "root"));
                let roots = roots.map(|root| root.id).collect();
                files.push((Some(callee), roots));
            }
        }
    }
    found
}

/// Whether a node is a state that a `goto` in another file leads to.
pub fn is_shared(trees: &Trees<'_>, tree: &Tree<'_>, card: &Card) -> bool {
    is(card, "state")
        && gotos(trees, tree, card)
            .iter()
            .any(|(path, _)| *path != tree.path)
}

/// Returns the nodes that must have the same name as a state: itself, its `goto` nodes, the other
/// states that those lead to when another file runs their subtree, and so on.
pub fn namesakes(
    trees: &Trees<'_>,
    all: &[Rc<Tree<'_>>],
    state: Address,
    old: &str,
) -> HashSet<Address> {
    let mut groups = Vec::new();
    for tree in all {
        let cards = tree.drawing().cards.iter();
        for card in cards.filter(|card| is(card, "state") && name(trees, tree, card) == old) {
            let mut group = gotos(trees, tree, card);
            group.push((tree.path.clone(), card.id));
            groups.push(group);
        }
    }
    let mut found = HashSet::from([state]);
    while let Some(index) = groups
        .iter()
        .position(|group| group.iter().any(|node| found.contains(node)))
    {
        found.extend(groups.swap_remove(index));
    }
    found
}

pub fn is(card: &Card, key: &str) -> bool {
    card.key.eq_ignore_ascii_case(key)
}

pub fn name(trees: &Trees<'_>, tree: &Tree<'_>, card: &Card) -> String {
    let first = trees.slots(tree, card).into_iter().next();
    first.map(|slot| slot.text).unwrap_or_default()
}

fn ancestors<'a>(drawing: &'a Drawing, card: &Card) -> impl Iterator<Item = &'a Card> + use<'a> {
    let parent = |card: &Card| drawing.card(drawing.link_above(card.id)?.parent);
    // A file's links may form a cycle.
    let mut seen = HashSet::new();
    std::iter::successors(parent(card), move |card| parent(card))
        .take_while(move |card| seen.insert(card.id))
}
