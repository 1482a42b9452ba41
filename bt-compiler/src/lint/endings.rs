//! How each node can end, and how soon.

use crate::model::{Count, Node, Operation, Source, Tree};

/// These are the least costs for a node to end each way. A cost is `None` if the node never ends
/// that way.
#[derive(Clone, Copy)]
pub struct Endings {
    pub success: Option<Cost>,
    pub failure: Option<Cost>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    /// The time spent in `wait` nodes.
    pub seconds: f32,
    pub spans_ticks: bool,
}

const AT_ONCE: Option<Cost> = Some(Cost {
    seconds: 0.0,
    spans_ticks: false,
});

const UNKNOWN: Endings = Endings::new(AT_ONCE, AT_ONCE);

/// The endings of every node, by its id.
pub fn of(tree: &Tree) -> Vec<Endings> {
    let mut endings = vec![UNKNOWN; tree.nodes().len()];
    for (id, node) in tree.nodes().iter().enumerate().rev() {
        endings[id] = of_node(node, &endings);
    }
    endings
}

/// Works out one node's endings from those of its children.
#[expect(clippy::too_many_lines, reason = "it has an arm for every kind")]
fn of_node(node: &Node, known: &[Endings]) -> Endings {
    #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
    use Operation::*;
    // The branch of a `when` or a `service` does not decide the node's status.
    let each = || {
        node.children[node.branch().iter().len()..]
            .iter()
            .map(|&child| known[child])
    };
    let inverted = || each().map(Endings::inverted);
    let any_success = each().map(|child| child.success).fold(None, either);
    let any_failure = each().map(|child| child.failure).fold(None, either);
    let lasting = |seconds| {
        Some(Cost {
            seconds,
            spans_ticks: true,
        })
    };
    match &node.operation {
        Sequence | ReactiveSequence => sequence(each()),
        Selector | ReactiveSelector => sequence(inverted()).inverted(),
        RandomSelector | RoundRobin => Endings::new(any_success, sequence(inverted()).success),
        RandomSequence => Endings::new(sequence(each()).success, any_failure),
        // A run may begin at any child that the sequence gets as far as.
        ResumingSequence => {
            let last = each().next_back().and_then(|last| last.success);
            Endings::new(sequence(each()).success.and(last), any_failure)
        }
        Branch => {
            let [test, then, otherwise] = [0, 1, 2].map(|index| known[node.children[index]]);
            let after =
                |first, next: Endings| sequence([Endings::new(first, None), next].into_iter());
            let (then, otherwise) = (after(test.success, then), after(test.failure, otherwise));
            Endings::new(
                either(then.success, otherwise.success),
                either(then.failure, otherwise.failure),
            )
        }
        Quorum { successes } if successes.known().is_none() => UNKNOWN,
        If {
            skips_to_success: Some(true),
            ..
        } if node.children.len() == 1 => UNKNOWN,
        Child | Subtree { .. } if node.is_hole() => UNKNOWN,
        Local { .. } if may_fail_to_start(node) => Endings::new(any_success, AT_ONCE),
        WeightedSelector { .. }
        | UtilitySelector { .. }
        | ReactiveUtility { .. }
        | Cooldown { .. }
        | CooldownOn { .. }
        | Timeout { .. }
        | When { .. }
        // A `?` in a head can fail the node at once.
        | If { .. }
        | Match(_) => Endings::new(any_success, AT_ONCE),
        Parallel { require_all } => match require_all.known() {
            Some(true) => Endings::new(all_succeed(each()), any_failure),
            Some(false) => Endings::new(any_success, all_succeed(inverted())),
            None => Endings::new(any_success, any_failure),
        },
        Race
        | Quorum { .. }
        | Subtree { .. }
        | Child
        | Score { .. }
        | Local { .. }
        | Service { .. }
        | States
        | State { .. }
        | Uninterruptible { .. }
        | PauseWhile { .. } => {
            Endings::new(any_success, any_failure)
        }
        Invert { child } => known[*child].inverted(),
        Succeed { .. } => Endings::new(either(any_success, any_failure), None),
        Fail { .. } => Endings::new(None, either(any_success, any_failure)),
        Repeat { times, child } => repeat(known[*child], times),
        Retry { times, child } => repeat(known[*child].inverted(), times).inverted(),
        UntilFail { .. } => Endings::new(any_failure, None),
        UntilSuccess { .. } => Endings::new(any_success, None),
        Once { .. } | Throttle { .. } => {
            let remembered = |cost| Cost {
                spans_ticks: false,
                ..cost
            };
            Endings::new(any_success.map(remembered), any_failure.map(remembered))
        }
        Wait { seconds, .. } => match seconds.known() {
            Some(&seconds) if seconds > 0.0 => Endings::new(lasting(seconds), None),
            Some(_) if !node.draws_its_time() => Endings::new(AT_ONCE, None),
            _ => Endings::new(lasting(0.0), None),
        },
        Idle | Goto { .. } => Endings::new(None, None),
        NavPosition { .. }
        | NavObject { .. }
        | NavTarget { .. }
        | NavPatrol { .. }
        | NavWander { .. } => Endings::new(lasting(0.0), AT_ONCE),
        Log { .. }
        | EventSend { .. }
        | BbClear { .. }
        | BbSet { .. } | BbChoose { .. }
        | BbNumber { .. }
        | BbHere { .. }
        | NavStop => Endings::new(AT_ONCE, None),
        Chance { .. }
        | EventReceived { .. }
        | EventTake { .. }
        | BbHas { .. }
        | BbFlag { .. } | BbIs { .. } | BbStore { .. }
        | BbCompare { .. }
        | See { .. }
        | Near { .. }
        | Within { .. }
        | Hear { .. }
        | NavFace { .. }
        | Call { .. }
        | Decorate { .. }
        | Task { .. }
        | Slot { .. }
        | Latent { .. }
        | Expression(_)
        | While(_)
        | ForRange(_)
        | ForList(_)
        | Compiled { .. }
        | Invalid => UNKNOWN,
    }
}

/// Returns whether a node's own Rust can fail it before its child starts.
pub fn may_fail_to_start(node: &Node) -> bool {
    match &node.operation {
        Operation::When { condition, .. } => condition.is_some(),
        Operation::Local { evaluated, .. } => evaluated.iter().any(|argument| {
            matches!(&argument.source, Source::Rust(given) | Source::Default(given)
                if given.rust.escapes || given.rust.has_macro)
                || matches!(argument.source, Source::Converted(..))
        }),
        _ => false,
    }
}

impl Endings {
    const fn new(success: Option<Cost>, failure: Option<Cost>) -> Self {
        Self { success, failure }
    }

    fn inverted(self) -> Self {
        Self::new(self.failure, self.success)
    }
}

fn sequence(children: impl Iterator<Item = Endings>) -> Endings {
    children.fold(Endings::new(AT_ONCE, None), |so_far, child| {
        let then = |next| both(so_far.success, next, |a, b| a + b);
        let failure = either(so_far.failure, then(child.failure));
        Endings::new(then(child.success), failure)
    })
}

fn all_succeed(children: impl Iterator<Item = Endings>) -> Option<Cost> {
    children
        .map(|child| child.success)
        .fold(AT_ONCE, |a, b| both(a, b, f32::max))
}

fn repeat(child: Endings, times: &Count) -> Endings {
    let success = match times.known() {
        Some(0) => None,
        #[expect(clippy::cast_precision_loss, reason = "it is only an estimate")]
        Some(&times) => child.success.map(|cost| Cost {
            seconds: cost.seconds * times as f32,
            spans_ticks: cost.spans_ticks || times > 1,
        }),
        None => child.success,
    };
    Endings::new(success, child.failure)
}

fn both(a: Option<Cost>, b: Option<Cost>, combine: fn(f32, f32) -> f32) -> Option<Cost> {
    let (a, b) = (a?, b?);
    Some(Cost {
        seconds: combine(a.seconds, b.seconds),
        spans_ticks: a.spans_ticks || b.spans_ticks,
    })
}

fn either(a: Option<Cost>, b: Option<Cost>) -> Option<Cost> {
    a.into_iter().chain(b).reduce(|a, b| Cost {
        seconds: a.seconds.min(b.seconds),
        spans_ticks: a.spans_ticks && b.spans_ticks,
    })
}
