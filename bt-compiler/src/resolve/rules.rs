//! What a node's settings ask of each other, and of the tree around it.

use super::game::{Game, Meaning};
use super::matching::head;
use super::report::Report;
use super::scope::WATCH_HELP;
use crate::catalog::Family;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_QUEUE;
use crate::model::{Aborts, Key, Node, Operand, Operation, Watched};
use crate::source::Origin;
use crate::syntax::{self, Argument};

/// Checks where a `when` stands. `above` is the nearest ancestor that is not a call of a subtree.
pub fn check_when(
    when: &Operation,
    given: &[Option<&Argument>],
    above: Option<&Operation>,
    report: &mut Report,
) {
    let Operation::When {
        aborts, restart, ..
    } = when
    else {
        return;
    };
    let [condition, mode, watch, restarts] = [0, 1, 2, 3].map(|index| given[index]);
    let help = match above {
        Some(Operation::Selector | Operation::Invalid) => None,
        Some(Operation::ReactiveSelector) => Some(
            "a `reactive_selector` tries its earlier children on every tick already: make it a `selector`",
        ),
        Some(Operation::Compiled { name, .. }) if name.is_empty() => Some(
            "Rust runs this file, so a guard at its top works only when it is compiled; to reload it, move the `selector` into a file",
        ),
        _ => Some("move this `when` directly under a `selector`, or use `aborts = own_branch`"),
    };
    if let Some((mode, help)) = mode.zip(help).filter(|_| aborts.lower_priority()) {
        let message = "a `when` can abort lower priorities only directly under a `selector`";
        report.error(mode.origin, message, help);
    }
    if let Some(restarts) = restarts
        .filter(|_| restart.known() != Some(&false) && watch.is_none() && condition.is_some())
    {
        let help =
            "name the fields whose change restarts the branch, as in `watch = [self.target]`";
        report.error(restarts.origin, "`restart` needs `watch`", help);
    }
    if let Some(watch) = watch.filter(|_| *aborts == Aborts::None) {
        let message = "`watch` has no effect, since this `when` never rechecks its condition";
        let help = "add `aborts = own_branch`, `lower_priority` or `both`";
        report.error(watch.origin, message, help);
    }
}

/// Checks that a score is directly under a node that reads it.
pub fn check_score(
    node: &syntax::Node,
    meaning: Option<&Meaning>,
    parent: Option<&Node>,
    report: &mut Report,
) {
    let may_take_one = parent.is_some_and(
        |Node {
             kind, operation, ..
         }| {
            matches!(kind.family, Family::Scored(_)) || matches!(operation, Operation::Invalid)
        },
    );
    let is_score = matches!(meaning, Some(Meaning::Kind(kind)) if kind.key == "score");
    if is_score && (!may_take_one || node.score.is_some()) {
        let help = "put it directly under a `weighted_selector`, a `utility_selector` or a `reactive.utility`";
        report.error(node.origin, "nothing reads this `score`", help);
    }
    if let Some(score) = node.score.as_ref().filter(|_| !may_take_one) {
        let help = "only `weighted_selector`, `utility_selector` and `reactive_utility` take `number => node`";
        report.error(score.origin, "this node's parent takes no score", help);
    }
}

/// Checks a kind's own rules, beyond the types of its settings and the number of its children.
pub fn check_node(operation: &Operation, node: &syntax::Node) -> Result<(), Diagnostic> {
    let count = node.children.len();
    let (origin, message, help) = match *operation {
        Operation::When {
            condition: None, ..
        }
        | Operation::PauseWhile {
            condition: None, ..
        }
        | Operation::Service { run: None, .. }
            if count < 2 =>
        {
            let setting = if matches!(operation, Operation::Service { .. }) {
                "run"
            } else {
                "condition"
            };
            (
                node.origin,
                format!("`{}` needs its `{setting}`", head(node)),
                "give it in parentheses".to_owned(),
            )
        }
        Operation::Branch if count != 3 => (
            node.origin,
            format!("`branch` takes three children, but has {count}"),
            "they are the condition, what follows its success, and what follows its failure"
                .to_owned(),
        ),
        Operation::Quorum {
            successes: Operand::Known(wanted),
        } if !(1..=count).contains(&(wanted as usize)) => (
            node.arguments
                .first()
                .map_or(node.origin, |argument| argument.origin),
            format!("a `quorum` of {wanted} would not depend on its children"),
            format!("ask for at least 1 success, and at most {count}"),
        ),
        Operation::EventTake { ref queue, .. }
            if queue
                .known()
                .is_none_or(|len| !(1..=MAX_QUEUE).contains(len)) =>
        {
            (
                node.arguments
                    .last()
                    .map_or(node.origin, |argument| argument.origin),
                format!("`queue` must be a literal number from 1 to {MAX_QUEUE}"),
                "the tree has room for that many events at all times".to_owned(),
            )
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(origin, message).help(help))
}

/// Checks that a node watches only fields, which can be told only once the keys are known.
pub fn watches_fields(node: &Node, keys: &[Key], game: &Game<'_>, report: &mut Report) -> bool {
    let (Operation::When { watch, .. } | Operation::PauseWhile { watch, .. }) = &node.operation
    else {
        return true;
    };
    let is_key = |field: &str| keys.iter().chain(game.keys).any(|key| key.field == field);
    let is_known =
        |watched: &Watched| watched.key.is_some() || watched.ty.is_some() || is_key(&watched.field);
    for unknown in watch.iter().filter(|watched| !is_known(watched)) {
        let message = format!("`{}` is not a field of this tree", unknown.text);
        report.error(unknown.origin, message, WATCH_HELP);
    }
    watch.iter().all(is_known)
}

/// Checks a key against the declared fields. The field for the key "type" is `type_`, so a declared
/// `r#type` would be ignored.
pub fn check_key(key: &Key, origin: Origin, game: &Game<'_>, report: &mut Report) {
    let Key { name, field, .. } = key;
    if let Some(raw) = field
        .strip_suffix('_')
        .filter(|raw| game.field(raw).is_some())
    {
        let message = format!("the key {name:?} is the field `{field}`, not `r#{raw}`");
        report.error(origin, message, format!("rename the field to `{field}`"));
    }
}
