//! What matching needs to know of one node.

use super::text::{self, Numbers, hash, mix};
use crate::catalog::Family;
use crate::model::{Expression, Node, NodeId, Operation, Tree, Trigger, Watch};

/// How a node runs on, as `bt_core` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "bt-core explains them")]
pub enum Shape {
    Instant,
    Leaf,
    Branch,
    When,
    Loop,
    Decorator,
    Parallel,
    Race,
    Shuffled,
    Scored,
    Resuming,
    RoundRobin,
    Pause,
    States,
}

/// What a node's child stands behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passed {
    /// It stands behind nothing but the node.
    Nothing,
    /// The same, and the child is one of several that may come, go and move.
    Choice,
    /// It stands behind all earlier children.
    Siblings,
    /// It stands behind the first child.
    First,
    /// The first child is part of the node's own text.
    Condition,
}

/// What a node remembers from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Memory {
    None,
    /// Players would not notice if it were lost.
    Minor,
    Major,
}

/// The hashes of one node's text, and how it relates to its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub(super) kind: u64,
    pub(super) text: u64,
    /// This is the text with its numbers.
    pub(super) exact: u64,
    pub(super) name: Option<u64>,
    /// This says which arm of its parent the node is, without numbers and with them.
    pub(super) arm: [u64; 2],
    pub(super) passed: Passed,
    pub(super) memory: Memory,
    pub(super) may_start: bool,
    /// How it runs on.
    pub shape: Shape,
    /// Whether it is a `when` that a selector rechecks, or a call that leads straight to one.
    pub is_guard: bool,
    /// This is the [`ValueType::hash`] of the value that it holds, or 0.
    pub value_type: u64,
}

impl Reading {
    /// Reads a node.
    #[must_use]
    pub fn of(tree: &Tree, id: NodeId) -> Self {
        let node = &tree[id];
        // A run cannot go on in a subtree whose arguments are now in other keys, named or not.
        let stored = node.stores().map(|(key, _)| hash(&tree.keys()[key].field));
        let kind = stored.fold(hash(node.kind.key), u64::wrapping_add);
        let [text, exact] = [Numbers::Dropped, Numbers::Kept]
            .map(|numbers| mix(&[kind, hash(&text::of_node(node, numbers))]));
        let Flow { shape, passed, .. } = Flow::of(node);
        Self {
            kind,
            text,
            exact,
            name: node.name.as_deref().map(hash),
            arm: [Numbers::Dropped, Numbers::Kept].map(|numbers| arm(tree, id, numbers)),
            passed,
            memory: memory(&node.operation),
            may_start: may_start(tree, id),
            shape: if node.is_at_once {
                Shape::Instant
            } else {
                shape
            },
            is_guard: tree.guard(id).is_some(),
            value_type: value_type(node).map_or(0, |ty| ty.hash),
        }
    }

    /// Whether it remembers something from one run to the next.
    #[must_use]
    pub fn has_memory(&self) -> bool {
        self.memory != Memory::None
    }

    /// Its form in generated code, from which an interpreter gets those of a kind's body.
    #[must_use]
    pub fn to_words(self) -> [u64; 8] {
        let flags = [
            self.shape as u8,
            self.passed as u8,
            self.memory as u8,
            self.may_start.into(),
            self.is_guard.into(),
            self.name.is_some().into(),
            0,
            0,
        ];
        let (name, flags) = (self.name.unwrap_or(0), u64::from_le_bytes(flags));
        let [arm, exact_arm] = self.arm;
        [
            self.kind,
            self.text,
            self.exact,
            name,
            arm,
            exact_arm,
            self.value_type,
            flags,
        ]
    }

    /// Undoes [`to_words`](Self::to_words).
    #[must_use]
    pub fn from_words(words: [u64; 8]) -> Self {
        #[allow(clippy::enum_glob_use, reason = "the lists have every variant")]
        use {Passed::*, Shape::*};
        const SHAPES: [Shape; 14] = [
            Instant, Leaf, Branch, When, Loop, Decorator, Parallel, Race, Shuffled, Scored,
            Resuming, RoundRobin, Pause, States,
        ];
        let [kind, text, exact, name, arm, exact_arm, value_type, flags] = words;
        let [shape, passed, memory, may_start, is_guard, is_named, ..] =
            flags.to_le_bytes().map(usize::from);
        Self {
            kind,
            text,
            exact,
            name: (is_named == 1).then_some(name),
            arm: [arm, exact_arm],
            passed: [Nothing, Choice, Siblings, First, Condition][passed],
            memory: [Memory::None, Memory::Minor, Memory::Major][memory],
            may_start: may_start == 1,
            shape: SHAPES[shape],
            is_guard: is_guard == 1,
            value_type,
        }
    }
}

struct Flow {
    shape: Shape,
    passed: Passed,
    /// Whether a run has come further for being in this node, even if the child must start afresh.
    is_progress: bool,
}

impl Flow {
    #[expect(clippy::too_many_lines, reason = "the match lists every kind")]
    fn of(node: &Node) -> Self {
        #[allow(
            clippy::enum_glob_use,
            reason = "the match lists every kind with children"
        )]
        use Operation::*;
        use Passed::{Choice, Condition, First, Nothing, Siblings};
        let (shape, passed, is_progress) = match &node.operation {
            Sequence => (Shape::Branch, Siblings, true),
            ReactiveSequence => (Shape::Branch, Siblings, false),
            ResumingSequence => (Shape::Resuming, Siblings, false),
            Selector | ReactiveSelector | ReactiveUtility { .. } => (Shape::Branch, Choice, false),
            RandomSelector | RandomSequence => (Shape::Shuffled, Choice, false),
            WeightedSelector { .. } | UtilitySelector { .. } => (Shape::Scored, Choice, false),
            RoundRobin => (Shape::RoundRobin, Choice, false),
            States => (Shape::States, Choice, false),
            PauseWhile { .. } if node.branch().is_some() => (Shape::Pause, Condition, false),
            PauseWhile { .. } => (Shape::Pause, Nothing, false),
            Parallel { .. } | Quorum { .. } | Uninterruptible { .. } => {
                (Shape::Parallel, Choice, false)
            }
            Race => (Shape::Race, Choice, false),
            Branch => (Shape::Branch, First, true),
            If { .. } | Match(_) => (Shape::Branch, Choice, true),
            When { .. } if node.branch().is_some() => (Shape::When, Condition, true),
            When { .. } => (Shape::When, Nothing, true),
            Decorate { .. } => (Shape::Decorator, Nothing, false),
            CooldownOn {
                trigger: Trigger::End,
                ..
            } => (Shape::Race, Nothing, false),
            Cooldown { .. }
            | CooldownOn { .. }
            | Throttle { .. }
            | Once { .. }
            | Timeout { .. }
            | Service { .. } => (Shape::Branch, Nothing, true),
            Repeat { .. }
            | Retry { .. }
            | UntilFail { .. }
            | UntilSuccess { .. }
            | While(_)
            | ForRange(_)
            | ForList(_) => (Shape::Loop, Nothing, true),
            Subtree { .. }
            | Child
            | Score { .. }
            | State { .. }
            | Invert { .. }
            | Succeed { .. }
            | Fail { .. }
            | Local { .. }
            | Compiled { .. } => (Shape::Branch, Nothing, false),
            Task { .. }
            | Slot { .. }
            | Latent { .. }
            | Expression(_)
            | Call { .. }
            | Wait { .. }
            | Idle
            | Goto { .. }
            | Log { .. }
            | Chance { .. }
            | EventReceived { .. }
            | EventTake { .. }
            | EventSend { .. }
            | BbHas { .. }
            | BbClear { .. }
            | BbSet { .. }
            | BbFlag { .. }
            | BbIs { .. }
            | BbChoose { .. }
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
            | Invalid => {
                let is_instant = node.kind.family == Family::Instant;
                (
                    if is_instant {
                        Shape::Instant
                    } else {
                        Shape::Leaf
                    },
                    Nothing,
                    false,
                )
            }
        };
        Self {
            shape,
            passed,
            is_progress,
        }
    }
}

/// Whether a run can be set to start this node on its next tick. Where it cannot, the parent starts
/// afresh.
#[must_use]
pub fn may_start(tree: &Tree, id: NodeId) -> bool {
    let (node, Some(parent)) = (&tree[id], tree[id].parent) else {
        return false;
    };
    let Flow {
        passed,
        is_progress,
        ..
    } = Flow::of(&tree[parent]);
    let has_passed_nothing = matches!(passed, Passed::Siblings | Passed::First) && id == parent + 1;
    // Their compiled code could not tell such a start from a later tick.
    let is_left_out = matches!(
        node.operation,
        Operation::ForRange(_)
            | Operation::ForList(_)
            | Operation::CooldownOn {
                trigger: Trigger::End,
                ..
            }
    );
    is_progress && !has_passed_nothing && !is_left_out && !node.is_at_once
}

fn memory(operation: &Operation) -> Memory {
    use Operation::{
        Cooldown, CooldownOn, Hear, NavPatrol, Once, ResumingSequence, RoundRobin, States, Throttle,
    };
    match operation {
        // A group's deadline goes by the group's name.
        Cooldown { .. }
        | CooldownOn { group: None, .. }
        | Throttle { .. }
        | Once { .. }
        | NavPatrol { .. }
        | ResumingSequence
        | RoundRobin
        | States => Memory::Major,
        Hear { .. } => Memory::Minor,
        _ => Memory::None,
    }
}

/// What a node is to a parent that has decided between its children.
fn arm(tree: &Tree, id: NodeId, numbers: Numbers) -> u64 {
    let Some(parent) = tree[id].parent.map(|parent| &tree[parent]) else {
        return 0;
    };
    let index = parent.children.partition_point(|&child| child < id);
    match &parent.operation {
        Operation::Match(control) => control.patterns.get(index).map_or(0, |pattern| {
            let text = format!("{} if {}", pattern.rust.text, pattern.guard);
            hash(&text::of_rust(&text, numbers))
        }),
        Operation::If { .. } | Operation::Branch => index as u64,
        _ => 0,
    }
}

/// The type of a value that a node holds while it runs: a task, a move, a ticket, or what it has
/// stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueType {
    /// The upper 24 of its 48 bits stand for the type, and the others for the node's `with`.
    pub hash: u64,
    /// What a report calls a value that needs an `end`. It is empty for any other.
    pub name: String,
    /// Whether the node could give that `end` to a value that another node has lost.
    pub ends: bool,
}

/// The type of the value that a node holds, if any.
#[must_use]
pub fn value_type(node: &Node) -> Option<ValueType> {
    let exactly = |rust: &str| text::of_rust(rust, Numbers::Kept);
    let ended = |ty: String, name: String, with: Option<&Expression>, own: Option<&Expression>| {
        let reads_stored = with
            .into_iter()
            .chain(own)
            .flat_map(Expression::stored)
            .count()
            > 0;
        let with = with
            .map(|with| exactly(&with.rust.text))
            .unwrap_or_default();
        ValueType {
            hash: type_hash(&ty, &with),
            name,
            ends: !reads_stored,
        }
    };
    let stored = |types: Vec<String>| {
        let ty = format!("{} {}", node.kind.key, exactly(&types.join(";")));
        ValueType {
            hash: type_hash(&ty, ""),
            name: String::new(),
            ends: false,
        }
    };
    let seen = |watch: &Watch| {
        let watched = watch.iter().map(|watched| {
            let ty = watched.ty.as_ref().map_or("Value", |ty| &ty.text);
            format!("{}:{ty}", watched.field)
        });
        stored(watched.collect())
    };
    let subject = node.control().and_then(|control| control.subject.as_ref());
    let subject = subject.map(|subject| subject.ty.text.clone());
    Some(match &node.operation {
        Operation::Task { value, with } | Operation::Decorate { value, with, .. } => {
            let ty = format!("{} {}", node.kind.key, exactly(&value.ty.text));
            ended(ty, value.ty.text.clone(), with.as_ref(), None)
        }
        Operation::Slot { field, with } => {
            let ty = format!("slot {}", exactly(&field.rust.text));
            ended(
                ty,
                format!("slot({})", field.rust.text),
                with.as_ref(),
                Some(field),
            )
        }
        Operation::Latent {
            on_abort: Some(cancel),
            ..
        } => {
            let ty = format!(
                "latent {}",
                text::of_rust(&cancel.rust.text, Numbers::Dropped)
            );
            ended(ty, "latent".into(), None, Some(cancel))
        }
        Operation::Latent { on_abort: None, .. } => stored(Vec::new()),
        Operation::NavPosition { .. }
        | Operation::NavObject { .. }
        | Operation::NavTarget { .. }
        | Operation::NavPatrol { .. }
        | Operation::NavWander { .. } => ValueType::of_moves(),
        Operation::When { aborts, watch, .. } if aborts.lower_priority() => seen(watch),
        Operation::When { watch, .. } | Operation::PauseWhile { watch, .. }
            if !watch.is_empty() =>
        {
            seen(watch)
        }
        Operation::Local { evaluated, .. } if !evaluated.is_empty() => {
            let arguments = evaluated.iter();
            stored(
                arguments
                    .map(|argument| format!("{}:{}", argument.parameter, argument.ty.text))
                    .collect(),
            )
        }
        Operation::ForRange(_) => stored(vec!["range".into()]),
        Operation::ForList(_) => stored(subject.into_iter().chain(["list".into()]).collect()),
        _ => stored(vec![subject?]),
    })
}

/// One node for each type of value in a tree, sorted by type. It is one that `ends` if any does.
#[must_use]
pub fn holders(tree: &Tree) -> Vec<(NodeId, ValueType)> {
    let nodes = tree.nodes().iter().enumerate();
    let mut all: Vec<_> = nodes
        .filter_map(|(id, node)| Some((id, value_type(node)?)))
        .collect();
    all.sort_by_key(|(_, ty)| (ty.hash, !ty.ends));
    all.dedup_by_key(|(_, ty)| ty.hash);
    all
}

impl ValueType {
    /// The one type that all moves have.
    #[must_use]
    pub fn of_moves() -> Self {
        Self {
            hash: type_hash("move", ""),
            name: "move".into(),
            ends: true,
        }
    }
}

fn type_hash(ty: &str, with: &str) -> u64 {
    (hash(ty) >> 40 << 24) | hash(with) >> 40 | 1
}
