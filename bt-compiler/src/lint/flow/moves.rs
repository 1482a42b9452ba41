//! Finds moves that run side by side, and so take the one mover from each other.

use super::effects::is_move;
use super::facts::Facts;
use super::walk::{FirstTick, Walk};
use super::{spell, warning_about_two};
use crate::catalog::Family;
use crate::diagnostic::{Diagnostic, Lint};
use crate::lint::describe;
use crate::model::{NodeId, Operation, Tree};

pub fn check(walk: &mut Walk<'_>, parallel: NodeId, live: &[bool]) -> Option<Diagnostic> {
    let tree = walk.tree;
    if tree[parallel].kind.family != Family::Parallel {
        return None;
    }
    let children = tree[parallel].children.iter();
    let with_moves = children.filter(|&&child| walk.effects.moves.any_in(tree.span(child)));
    if with_moves.count() < 2 {
        return None;
    }
    let pair = started_together(walk, parallel, live)
        .or_else(|| beside_an_endless_move(walk, parallel, live))?;
    let (first, second) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
    let message = format!(
        "this {} and {} run at once under one {}, but the agent has only one mover",
        spell(tree, second),
        spell(tree, first),
        describe(tree, parallel),
    );
    let help = "the later destination replaces the earlier; put the moves in a `sequence`, \
                or choose one with a `selector`";
    Some(warning_about_two(tree, [second, first], Lint::CompetingMoves, message).help(help))
}

/// Finds two moves of the first tick, of which one is sure to start whenever the other does. Two
/// that only may start could stand behind conditions that exclude each other.
fn started_together(walk: &mut Walk<'_>, parallel: NodeId, live: &[bool]) -> Option<[NodeId; 2]> {
    let tree = walk.tree;
    let (mut facts, mut earlier) = (Facts::default(), None);
    for &child in &tree[parallel].children {
        let first = walk.first_tick(child, facts.clone())?;
        let is_sure = must_move(tree, &first);
        let moves =
            (first.rests.iter()).filter(|rest| is_move(&tree[rest.node]) && live[rest.node]);
        match (earlier, moves.clone().next()) {
            (Some((other, was_sure)), Some(own)) if is_sure || was_sure => {
                return Some([other, own.node]);
            }
            (None, Some(own)) => {
                earlier = Some((own.node, is_sure));
                facts = walk.at_all(moves)?;
            }
            // A race ticks no child after one that has finished.
            _ if first.rests.is_empty() && matches!(tree[parallel].operation, Operation::Race) => {
                return None;
            }
            _ => facts = walk.despite(facts, tree.span(child)),
        }
    }
    None
}

/// Finds a child that does nothing but move for as long as the whole runs, and any other move.
fn beside_an_endless_move(
    walk: &mut Walk<'_>,
    parallel: NodeId,
    live: &[bool],
) -> Option<[NodeId; 2]> {
    let Walk { tree, effects, .. } = *walk;
    tree[parallel].children.iter().find_map(|&child| {
        let lasts_to_the_end = match &tree[parallel].operation {
            Operation::Race => true,
            Operation::Parallel { require_all } if require_all.known() == Some(&true) => {
                walk.endings[child].success.is_none()
            }
            _ => walk.endings[child]
                .success
                .or(walk.endings[child].failure)
                .is_none(),
        };
        let mut inner = tree.span(child).map(|id| &tree[id]);
        let only_moves = lasts_to_the_end
            && inner.all(|node| {
                is_move(node)
                    || matches!(
                        node.operation,
                        Operation::Sequence
                            | Operation::Repeat { .. }
                            | Operation::Succeed { .. }
                            | Operation::Subtree { .. }
                            | Operation::Local { .. }
                    )
            });
        if !only_moves {
            return None;
        }
        let first_live = |span| {
            effects
                .moves
                .within(span)
                .iter()
                .copied()
                .find(|&id| live[id])
        };
        let other = first_live(parallel..child)
            .or_else(|| first_live(tree[child].end..tree[parallel].end))?;
        Some([first_live(tree.span(child))?, other])
    })
}

fn must_move(tree: &Tree, first: &FirstTick) -> bool {
    first.must_rest() && first.rests.iter().all(|rest| is_move(&tree[rest.node]))
}
