//! How each node can end, and how soon.

use crate::catalog::{Pace, Rule};
use crate::model::{Node, Tree, Value};

/// The leaves that act and then succeed.
const INFALLIBLE: [&str; 7] = [
    "log",
    "event.send",
    "bb.clear",
    "bb.set",
    "bb.number",
    "bb.here",
    "nav.stop",
];

/// The least that it takes a node to end each way, or `None` if it never ends that way.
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
    let mut endings = vec![UNKNOWN; tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate().rev() {
        let children: Vec<_> = node.children.iter().map(|&id| endings[id]).collect();
        endings[id] = of_node(node, &children);
    }
    endings
}

fn of_node(node: &Node, children: &[Endings]) -> Endings {
    let Some(&child) = children.first() else {
        return of_leaf(node);
    };
    let each = || children.iter().copied();
    let inverted = || each().map(Endings::inverted);
    let any_success = each().map(|child| child.success).fold(None, either);
    let any_failure = each().map(|child| child.failure).fold(None, either);
    match node.rule() {
        Rule::Sequence | Rule::ReactiveSequence => sequence(each()),
        Rule::Selector | Rule::ReactiveSelector => sequence(inverted()).inverted(),
        Rule::RandomSelector => Endings::new(any_success, sequence(inverted()).success),
        Rule::WeightedSelector
        | Rule::UtilitySelector
        | Rule::Cooldown
        | Rule::Timeout
        | Rule::When => Endings::new(any_success, AT_ONCE),
        Rule::Parallel | Rule::Race => match node.setting("require_all") {
            Value::Flag(true) => Endings::new(all_succeed(each()), any_failure),
            Value::Flag(false) => Endings::new(any_success, all_succeed(inverted())),
            _ => Endings::new(any_success, any_failure),
        },
        Rule::Invert => child.inverted(),
        Rule::Succeed => Endings::new(either(child.success, child.failure), None),
        Rule::Fail => Endings::new(None, either(child.success, child.failure)),
        Rule::Repeat => repeat(child, node.setting("times")),
        Rule::Retry => repeat(child.inverted(), node.setting("times")).inverted(),
        Rule::UntilFail => Endings::new(child.failure, None),
        Rule::UntilSuccess => Endings::new(child.success, None),
        Rule::Once => {
            let remembered = |cost| Cost {
                spans_ticks: false,
                ..cost
            };
            Endings::new(child.success.map(remembered), child.failure.map(remembered))
        }
        Rule::Subtree | Rule::Local | Rule::Service => child,
        _ => UNKNOWN,
    }
}

fn of_leaf(node: &Node) -> Endings {
    let lasting = |seconds| {
        Some(Cost {
            seconds,
            spans_ticks: true,
        })
    };
    match node.rule() {
        Rule::Wait => match *node.setting("seconds") {
            Value::Number(seconds) if seconds > 0.0 => Endings::new(lasting(seconds), None),
            Value::Number(_) if !node.draws_its_time() => Endings::new(AT_ONCE, None),
            _ => Endings::new(lasting(0.0), None),
        },
        Rule::Builtin(Pace::Move { .. }, _) => Endings::new(lasting(0.0), AT_ONCE),
        _ if INFALLIBLE.contains(&node.kind.key) => Endings::new(AT_ONCE, None),
        _ => UNKNOWN,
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

fn repeat(child: Endings, times: &Value) -> Endings {
    let success = match *times {
        Value::Count(0) => None,
        #[expect(clippy::cast_precision_loss, reason = "it is only an estimate")]
        Value::Count(times) => child.success.map(|cost| Cost {
            seconds: cost.seconds * times as f32,
            spans_ticks: cost.spans_ticks || times > 1,
        }),
        _ => child.success,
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
