//! The lints that follow the values of keys through a tick.
//!
//! They interpret the tree over sets of values. The game may change any key between ticks, and its
//! Rust may change any key within one, so a fact lasts only until either happens.

mod branches;
mod dead;
mod effects;
mod facts;
mod leaves;
mod moves;
mod oscillation;
mod states;
mod values;
mod walk;

use super::endings::Endings;
use super::{key_name, warning};
use crate::catalog::SettingType;
use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::model::{NodeId, Operand, Operation, Tree};
use effects::Effects;
use walk::{Verdict, Walk};

pub fn check(tree: &Tree, endings: &[Endings]) -> Vec<Diagnostic> {
    let effects = Effects::of(tree);
    let walk = || Walk::new(tree, endings, &effects);
    let verdicts = walk().verdicts();
    let mut live = Vec::with_capacity(verdicts.len());
    for (node, verdict) in tree.nodes().iter().zip(&verdicts) {
        let starts = matches!(verdict, Verdict::Starts { .. });
        live.push(starts && node.parent.is_none_or(|parent| live[parent]));
    }
    let mut warnings = dead::warnings(tree, &verdicts, &live);
    warnings.extend(states::unreachable_states(tree, &live));
    let (mut for_selectors, mut for_moves) = (walk(), walk());
    for id in (0..live.len()).filter(|&id| live[id] && tree[id].children.len() > 1) {
        warnings.extend(oscillation::check(&mut for_selectors, id));
        warnings.extend(moves::check(&mut for_moves, id, &live));
    }
    warnings
}

fn warning_about_two(
    tree: &Tree,
    [id, other]: [NodeId; 2],
    lint: Lint,
    message: String,
) -> Diagnostic {
    Diagnostic {
        other: Some(Box::new(tree[other].origin)),
        ..warning(tree, id, lint, message)
    }
}

/// Names a leaf with the settings that tell it from others. They come from the model, so that a
/// subtree's parameter shows as what it stands for in this call.
fn spell(tree: &Tree, id: NodeId) -> String {
    fn or_dots<T: ToString>(operand: &Operand<T>) -> String {
        operand.known().map_or("…".to_owned(), T::to_string)
    }
    let node = &tree[id];
    let value = match &node.operation {
        Operation::BbCompare { test, value, .. } => {
            let signs = SettingType::Comparison.words().unwrap_or_default();
            Some(format!("{} {}", signs[*test as usize], or_dots(value)))
        }
        Operation::BbSet { value, .. } => Some(or_dots(value)),
        Operation::BbNumber { value, .. }
        | Operation::Within {
            distance: value, ..
        } => Some(or_dots(value)),
        Operation::NavPosition { position, .. } => {
            position.known().map(|[x, y, z]| format!("{x} {y} {z}"))
        }
        Operation::NavObject { object: name, .. }
        | Operation::NavPatrol {
            waypoints: name, ..
        } => Some(or_dots(name)),
        _ => None,
    };
    let named_key = (node.key_uses().into_iter().next())
        .filter(|_| value.is_none() || !effects::is_move(node))
        .map(|used| key_name(tree, used.key));
    let words: Vec<_> = [Some(node.head.clone()), named_key, value]
        .into_iter()
        .flatten()
        .collect();
    format!("`{}`", excerpt(&words.join(" ")))
}
