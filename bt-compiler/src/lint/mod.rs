//! Warnings about trees that run, but hardly as they were meant to.
//!
//! A lint speaks only of what is certain from kinds and literal settings. It assumes that Rust
//! code may do anything.

mod endings;
mod flow;
mod keys;
mod settings;
mod twins;
mod unread;
mod watch;

use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::model::{NodeId, Operand, Operation, Owner, Tree};
use endings::Endings;

/// Runs the lints that need the checked tree.
#[must_use]
pub fn check(tree: &Tree) -> Vec<Diagnostic> {
    let endings = endings::of(tree);
    let mut warnings = Vec::new();
    for id in 0..tree.nodes().len() {
        warnings.extend(unreachable_node(tree, id, &endings));
        warnings.extend(starved_siblings(tree, id, &endings));
        warnings.extend(short_timeout(tree, id, &endings));
        warnings.extend(settings::odd_settings(tree, id));
        warnings.extend(watch::unwatched_fields(tree, id));
    }
    warnings.extend(flow::check(tree, &endings));
    warnings.extend(keys::similar_keys(tree));
    warnings.extend(unread::unread_locals(tree));
    warnings.extend(twins::twins(tree));
    warnings
}

fn unreachable_node(tree: &Tree, parent: NodeId, endings: &[Endings]) -> Option<Diagnostic> {
    let goes_on_success = match tree[parent].operation {
        Operation::Sequence | Operation::ReactiveSequence | Operation::ResumingSequence => true,
        Operation::Selector | Operation::ReactiveSelector => false,
        _ => return None,
    };
    let (blocker, unreached) = tree[parent].children.windows(2).find_map(|pair| {
        let Endings { success, failure } = endings[pair[0]];
        let way_on = if goes_on_success { success } else { failure };
        way_on.is_none().then_some((pair[0], pair[1]))
    })?;
    let (never, help) = match endings[blocker] {
        Endings {
            success: None,
            failure: None,
        } => ("finishes", "to run both at once, use a `parallel`"),
        _ if goes_on_success => (
            "succeeds",
            "a sequence goes on only after a success; move this node up, or delete it",
        ),
        _ => (
            "fails",
            "a selector goes on only after a failure; move this node up, or delete it",
        ),
    };
    let blocker = describe(tree, blocker);
    let message = format!("this node is never reached: the {blocker} before it never {never}");
    Some(warning(tree, unreached, Lint::UnreachableNode, message).help(help))
}

fn starved_siblings(tree: &Tree, parent: NodeId, endings: &[Endings]) -> Vec<Diagnostic> {
    let (Operation::ReactiveSequence, [guards @ .., _]) =
        (&tree[parent].operation, &tree[parent].children[..])
    else {
        return Vec::new();
    };
    let reachable = guards
        .iter()
        .map_while(|&id| Some((id, endings[id].success?)));
    let starving = reachable.filter(|&(id, cost)| cost.spans_ticks || recurs(tree, id, endings));
    let warn = |(id, _)| {
        let message = format!(
            "this {} takes several ticks, and starves the nodes after it",
            describe(tree, id)
        );
        let help = format!(
            "a {} starts it again on the tick after it succeeds, and aborts them; \
             put it and them in a plain `sequence`",
            describe(tree, parent)
        );
        warning(tree, id, Lint::StarvedSiblings, message).help(help)
    };
    starving.map(warn).collect()
}

/// Whether a node is quick only while a cooldown in it is closed, and so is slow time after time.
fn recurs(tree: &Tree, id: NodeId, endings: &[Endings]) -> bool {
    #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
    use Operation::*;
    match tree[id].operation {
        Cooldown { child, .. } | CooldownOn { child, .. } | Throttle { child, .. } => {
            endings[child].success.is_some_and(|cost| cost.spans_ticks)
        }
        // Each run of these begins with their first child, and waits for it.
        Succeed { .. }
        | Fail { .. }
        | Invert { .. }
        | Subtree { .. }
        | Child
        | Score { .. }
        | State { .. }
        | Uninterruptible { .. }
        | Local { .. }
        | Sequence
        | Selector
        | ReactiveSequence
        | ReactiveSelector
        | Branch => !tree[id].is_hole() && recurs(tree, id + 1, endings),
        RandomSelector
        | RandomSequence
        | ResumingSequence
        | RoundRobin
        | WeightedSelector { .. }
        | UtilitySelector { .. }
        | ReactiveUtility { .. }
        | Parallel { .. }
        | Quorum { .. }
        | Race
        | Repeat { .. }
        | Retry { .. }
        | UntilFail { .. }
        | UntilSuccess { .. }
        | Timeout { .. }
        | Once { .. }
        | Service { .. }
        | When { .. }
        | PauseWhile { .. }
        | States
        | Goto { .. }
        | Decorate { .. }
        | If { .. }
        | Match(_)
        | While(_)
        | ForRange(_)
        | ForList(_)
        | Task { .. }
        | Slot { .. }
        | Latent { .. }
        | Wait { .. }
        | Idle
        | Log { .. }
        | Call { .. }
        | Chance { .. }
        | EventReceived { .. }
        | EventTake { .. }
        | EventSend { .. }
        | BbHas { .. }
        | BbClear { .. }
        | BbSet { .. }
        | BbChoose { .. }
        | BbFlag { .. }
        | BbIs { .. }
        | BbStore { .. }
        | BbNumber { .. }
        | BbCompare { .. }
        | BbHere { .. }
        | See { .. }
        | Near { .. }
        | Within { .. }
        | Hear { .. }
        | NavPosition { .. }
        | NavObject { .. }
        | NavTarget { .. }
        | NavPatrol { .. }
        | NavWander { .. }
        | NavStop
        | NavFace { .. }
        | Expression(_)
        | Compiled { .. }
        | Invalid => false,
    }
}

fn short_timeout(tree: &Tree, id: NodeId, endings: &[Endings]) -> Option<Diagnostic> {
    /// Keeps the rounding in `0.1 + 0.2` from exceeding `0.3`.
    const SLACK: f32 = 1.000_01;
    let Operation::Timeout {
        seconds: Operand::Known(limit),
        child,
    } = tree[id].operation
    else {
        return None;
    };
    let child = endings[child];
    let needed = child.success.or(child.failure)?.seconds;
    (needed > limit.max(0.0) * SLACK).then(|| {
        let message = format!(
            "this timeout of {limit} s is shorter than the {needed} s of waiting beneath it"
        );
        warning(tree, id, Lint::ShortTimeout, message)
            .help("the wait can never end; lengthen the timeout, or shorten the wait")
    })
}

fn warning(tree: &Tree, id: NodeId, lint: Lint, message: String) -> Diagnostic {
    Diagnostic {
        chain: tree.chain(id),
        ..Diagnostic::warning(lint, tree[id].origin, message)
    }
}

fn describe(tree: &Tree, id: NodeId) -> String {
    match tree[id].head.as_str() {
        "" => "node".to_owned(),
        head => format!("`{}`", excerpt(head)),
    }
}

/// Names a key for a message, without the hash that tells one use of its file from another.
fn key_name(tree: &Tree, key: usize) -> String {
    let key = &tree.keys()[key];
    let unhashed = (key.name.rsplit_once('@')).filter(|_| key.owner() != Owner::Agent);
    excerpt(unhashed.map_or(&key.name, |(name, _)| name))
}
