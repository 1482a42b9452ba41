//! What a node takes from its children, once those have been resolved.

use std::collections::BTreeSet;

use super::game::Game;
use super::matching::head;
use super::report::Report;
use crate::catalog::Family;
use crate::model::{Aborts, Key, Node, NodeId, Operand, Operation, Watched};
use crate::syntax::{self, Head};

/// Takes the score of each child that has no `number =>` from its `score` node.
pub fn take_scores(nodes: &mut [Node], id: NodeId, written: &syntax::Node, report: &mut Report) {
    let Family::Scored(what) = nodes[id].kind.family else {
        return;
    };
    let children = nodes[id]
        .children
        .clone()
        .into_iter()
        .zip(&written.children);
    for (index, (child, written)) in children
        .enumerate()
        .filter(|(_, (_, written))| written.score.is_none())
    {
        let value = match &nodes[child].operation {
            Operation::Score { value, .. } => value.clone(),
            _ if head(written)
                .trim_start_matches('@')
                .eq_ignore_ascii_case("score") =>
            {
                continue;
            }
            _ => {
                let help = match written.head {
                    Head::Key(_) => "put a `score` node above it".to_owned(),
                    _ => format!("write the {what} before it, as in `1.0 => node`"),
                };
                report.error(written.origin, format!("this child needs a {what}"), help);
                continue;
            }
        };
        if let Operation::WeightedSelector { scores }
        | Operation::UtilitySelector { scores }
        | Operation::ReactiveUtility { scores, .. } = &mut nodes[id].operation
        {
            scores[index] = value;
        }
    }
}

/// Lets a `when` watch the keys of a branch whose answer depends on nothing else.
pub fn watch_branch(
    nodes: &mut [Node],
    id: NodeId,
    keys: &[Key],
    game: &Game<'_>,
    report: &mut Report,
) {
    let (Some(branch), origin) = (nodes[id].branch(), nodes[id].origin) else {
        return;
    };
    let branch = &nodes[branch..nodes[branch].end];
    let is_watchable = branch
        .iter()
        .all(|node| depends_on_keys_alone(&node.operation));
    let read: Option<BTreeSet<_>> = is_watchable.then(|| {
        let uses = branch.iter().flat_map(Node::key_uses);
        uses.map(|used| used.key).collect()
    });
    let Operation::When {
        aborts,
        watch,
        restart,
        ..
    } = &mut nodes[id].operation
    else {
        return;
    };
    if let Some(read) = read.filter(|_| *aborts != Aborts::None) {
        watch.extend(read.into_iter().map(|key| Watched {
            text: keys[key].name.clone(),
            field: keys[key].field.clone(),
            ty: game.field(&keys[key].field).map(|field| field.ty.clone()),
            key: Some(key),
            origin,
        }));
    } else if restart.known() != Some(&false) {
        let help =
            "let it abort something, and test only `bb.flag` and `bb.compare` in its condition";
        report.error(origin, "`restart` needs keys to watch", help);
    }
}

fn depends_on_keys_alone(operation: &Operation) -> bool {
    use Operation as B;
    match operation {
        B::BbCompare { value, .. } => !matches!(value, Operand::Computed(_)),
        other => matches!(
            other,
            B::BbFlag { .. }
                | B::BbIs { .. }
                | B::Sequence
                | B::Selector
                | B::ReactiveSequence
                | B::ReactiveSelector
                | B::Invert { .. }
                | B::Invalid
        ),
    }
}
