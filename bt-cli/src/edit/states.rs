//! Which `goto` nodes lead to which `state`, within one file.

use std::collections::HashSet;

use bt_compiler::tbt::buffer::{Card, Drawing, Edit};

use super::trees::{Tree, Trees};

/// The states that a node can go to, with their names, the nearest first.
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

/// Returns the edits that keep each `goto` with a node that is a state and gets a new name.
pub fn follow_rename(trees: &Trees<'_>, tree: &Tree<'_>, state: &Card, new: &str) -> Vec<Edit> {
    let leads_there = |goto: &&Card| {
        let (wanted, mut states) = (
            name(trees, tree, goto),
            reachable(trees, tree, goto).into_iter(),
        );
        states
            .find(|(_, name)| *name == wanted)
            .is_some_and(|(found, _)| found.id == state.id)
    };
    let gotos = tree
        .drawing()
        .cards
        .iter()
        .filter(|card| is(state, "state") && is(card, "goto"));
    gotos
        .filter(leads_there)
        .map(|goto| Edit::Set(goto.id, 0, new.to_owned()))
        .collect()
}

pub fn is(card: &Card, key: &str) -> bool {
    card.key.eq_ignore_ascii_case(key)
}

fn name(trees: &Trees<'_>, tree: &Tree<'_>, card: &Card) -> String {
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
