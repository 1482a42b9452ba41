//! The few patterns of control flow that all kinds come down to.

use std::collections::BTreeSet;

use super::operands::{Operands, verbatim};
use super::steps::{Status, Step, Term, Type};
use crate::model::{
    Aborts, Constructor, Control, Count, Evaluated, Expression, Flag, Number, Operand, Stored,
    Watched,
};
use crate::source::Origin;
use crate::syntax::Literal;

/// How a node is ticked. Its terms name its own state as `Term::Storage`.
pub(super) enum Flow<'a> {
    /// Goes from child to child while they answer this, and resumes at the one that runs.
    InOrder(Status),
    /// Goes from child to child while they answer this, from the first child on every tick.
    Reactive(Status),
    Turns(Turns),
    /// A reactive selector in the order of these scores, with this added to the running child's.
    Ranked(Term, Term),
    /// Runs its second child or its third, by the answer of its first.
    Branch,
    Parallel(Verdict<'a>),
    Race,
    /// Answers the first for its child's success, and the second for its failure.
    Answers(Status, Status),
    Again(Again),
    Gate(Gate<'a>),
    /// Aborts its child and fails on the tick that this is true. The term counts the node's `charge`.
    Limit(Term),
    Periodic(Periodic),
    When(Observer<'a>),
    /// Runs on without ticking its last child while the condition holds.
    Pause(Condition<'a>),
    /// Ticks its current child, and aborts that after a `goto`.
    States,
    Decorate(Built<'a>),
    /// Stores arguments, and answers as its child.
    Call(&'a [Evaluated]),
    /// Runs its first child or else its second. With none, it answers this.
    If(&'a Control, Status),
    Match(&'a Control),
    While(&'a Control),
    ForRange(&'a Control),
    ForList(&'a Control),
    /// A leaf that succeeds at once if this is true, and else fails.
    Test(Term),
    /// A leaf that has this status on each tick.
    Answer(Term),
    /// A leaf has the status of this Rust, whose type may show that it is never Running.
    Expression(&'a Expression),
    /// A leaf that succeeds after this many seconds, and the type that counts them.
    Wait(Term, &'static str),
    Move(Move),
    Task(Built<'a>),
    Slot(Hooks<'a>),
    /// What begins its work, and what cancels that.
    Latent(&'a Expression, Option<&'a Expression>),
    /// A leaf that hands its ticks and aborts to an interpreter.
    Hole,
}

/// On each tick that it `is_due`, the node does its `work` or else its branch, and `rest`s. Then it
/// ticks its child.
pub(super) struct Periodic {
    pub is_due: Term,
    pub work: Option<Term>,
    pub rest: Term,
}

/// Goes from child to child while they answer `go_on`, in an order that it keeps.
pub(super) struct Turns {
    pub go_on: Status,
    pub begin: Step,
    /// The index of the child whose turn it is, if any is left.
    pub current: Term,
    pub advance: Step,
    /// This is true if the node also advances past a child that decides it.
    pub always_advances: bool,
}

/// How many of a parallel's children must succeed.
pub(super) enum Verdict<'a> {
    /// All if this is true, and else one.
    All(&'a Flag),
    AtLeast(&'a Count),
    /// The only child must. Unless it finishes at once, the node answers a tick after it.
    NextTick,
}

/// Starts its child again on the next tick when that answers `counted`, unless it `is_last`.
pub(super) struct Again {
    pub counted: Status,
    pub otherwise: Status,
    pub is_last: Option<Term>,
}

/// Answers in its child's place if it `is_closed` on start, with Failure unless it `succeeds`.
/// It may be told when its child starts, succeeds or fails.
#[derive(Default)]
pub(super) struct Gate<'a> {
    pub is_closed: Term,
    pub succeeds: Option<Term>,
    pub on_start: Option<Term>,
    pub on_result: [Option<Term>; 2],
    /// An abort closes the gate for this long. To learn of one, the node rests in its lane as a
    /// race does.
    pub on_abort: Option<&'a Number>,
}

/// A leaf that asks for a `destination` on start, and again while it `follows`.
pub(super) struct Move {
    pub destination: Term,
    pub follows: Term,
    pub on_finish: Option<Term>,
}

pub(super) struct Condition<'a> {
    /// A node without this has a branch instead.
    pub rust: Option<&'a Expression>,
    pub watch: &'a [Watched],
}

pub(super) struct Observer<'a> {
    pub condition: Condition<'a>,
    pub aborts: Aborts,
    pub restart: &'a Flag,
}

/// A task or a decorator that the node builds when it starts.
pub(super) struct Built<'a> {
    pub value: &'a Constructor,
    pub hooks: Hooks<'a>,
}

/// What it takes to call the methods of a game's task or decorator.
pub(super) struct Hooks<'a> {
    /// Where the value was written.
    pub origin: Origin,
    /// The field that holds it, if the lane does not.
    pub field: Option<&'a Expression>,
    pub with: Option<&'a Expression>,
}

impl<'a> Hooks<'a> {
    pub fn expressions(&self) -> Vec<&'a Expression> {
        self.field.into_iter().chain(self.with).collect()
    }

    /// Calls a method on the field, or else on `own`, with the node's `with` or the context.
    pub fn call(
        &self,
        terms: Operands<'_>,
        method: &'static str,
        own: Term,
        last: impl IntoIterator<Item = Term>,
    ) -> Term {
        let own = self.field.map_or(own, |field| verbatim(&field.rust));
        let arguments = [own.lent(), terms.context(self.with)]
            .into_iter()
            .chain(last);
        let call = Term::Call(method, arguments.collect()).blamed(terms.at(self.origin));
        terms.scoped(&self.expressions(), call)
    }
}

/// The state that a node declares, apart from what its lane holds. The types of the first two are
/// bt-core's, and implement `NodeState`.
#[derive(Default)]
pub(super) enum Keeps {
    #[default]
    Nothing,
    /// The state is blank on each start, and shares its room.
    Run(&'static str),
    /// The state outlives a run.
    Memory(&'static str),
    /// The state outlives a run, and is this element for every node that names it.
    Shared(&'static str, usize),
    /// Values of any types, which share their room.
    Cell(Vec<Type>),
}

/// How a node runs on, as `bt_core` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "bt-core explains them")]
pub enum Role {
    Instant,
    Branch,
    Leaf,
    Task,
    Decorate,
    Region,
    Parallel,
    Race,
    Loop,
}

impl Role {
    /// Whether its children are in other lanes than its own.
    pub(super) fn forks(self) -> bool {
        matches!(
            self,
            Self::Parallel | Self::Race | Self::Decorate | Self::Region
        )
    }
}

impl Flow<'_> {
    /// Returns the node's role, and the type of the state that it keeps in its lane.
    pub fn role(&self) -> (Role, Option<Type>) {
        let built = |built: &Built<'_>| Some(Type::Rust(built.value.ty.clone()));
        match self {
            Self::Race
            | Self::Gate(Gate {
                on_abort: Some(_), ..
            }) => (Role::Race, None),
            Self::InOrder(_)
            | Self::Reactive(_)
            | Self::Turns(_)
            | Self::Ranked(..)
            | Self::Branch
            | Self::Answers(..)
            | Self::Gate(_)
            | Self::Limit(_)
            | Self::Periodic(_)
            | Self::When(_)
            | Self::If(..)
            | Self::Match(_)
            | Self::Call(_) => (Role::Branch, None),
            Self::Parallel(_) => (Role::Parallel, None),
            Self::Again(_) | Self::While(_) | Self::ForRange(_) | Self::ForList(_) => {
                (Role::Loop, None)
            }
            Self::Decorate(decorator) => (Role::Decorate, built(decorator)),
            Self::Pause(_) => (Role::Region, Some(Type::Core("Pause"))),
            Self::States => (Role::Region, None),
            Self::Test(_) => (Role::Instant, None),
            Self::Answer(_) | Self::Expression(_) | Self::Slot(_) | Self::Hole => {
                (Role::Leaf, None)
            }
            Self::Wait(_, timer) => (Role::Task, Some(Type::Core(timer))),
            Self::Move(_) => (Role::Task, Some(Type::Core("Move"))),
            Self::Latent(..) => (Role::Task, Some(Type::Core("Latent"))),
            Self::Task(task) => (Role::Task, built(task)),
        }
    }

    /// Returns whether the node is a leaf at which a tree can be quiet.
    pub fn may_rest_quietly(&self) -> bool {
        match self {
            Self::Wait(..) | Self::Latent(..) | Self::Task(_) | Self::Slot(_) | Self::Hole => true,
            Self::Answer(status) => matches!(status, Term::Status(Status::Running)),
            Self::Move(walk) => matches!(walk.follows, Term::Literal(Literal::Flag(false))),
            Self::Test(_)
            | Self::Expression(_)
            | Self::InOrder(_)
            | Self::Reactive(_)
            | Self::Turns(_)
            | Self::Ranked(..)
            | Self::Branch
            | Self::Parallel(_)
            | Self::Race
            | Self::Answers(..)
            | Self::Again(_)
            | Self::Gate(_)
            | Self::Limit(_)
            | Self::Periodic(_)
            | Self::When(_)
            | Self::Pause(_)
            | Self::States
            | Self::Decorate(_)
            | Self::Call(_)
            | Self::If(..)
            | Self::Match(_)
            | Self::While(_)
            | Self::ForRange(_)
            | Self::ForList(_) => false,
        }
    }

    /// The game's Rust that runs when it is aborted, or `None` if the game cannot tell that it is.
    pub fn on_abort(&self) -> Option<Vec<&Expression>> {
        match self {
            Self::Task(built) | Self::Decorate(built) => Some(built.hooks.expressions()),
            Self::Slot(hooks) => Some(hooks.expressions()),
            Self::Latent(_, on_abort) => on_abort.map(|expression| vec![expression]),
            Self::Gate(gate) => gate.on_abort.map(|seconds| match seconds {
                Operand::Computed(expression) => vec![expression],
                _ => Vec::new(),
            }),
            Self::Move(_)
            | Self::Parallel(_)
            | Self::Race
            | Self::Pause(_)
            | Self::States
            | Self::Hole => Some(Vec::new()),
            _ => None,
        }
    }

    /// The stored values that it keeps a copy of in its lane. By the time it is aborted, the branch that
    /// preempts it may be using their cells.
    pub fn captured(&self) -> BTreeSet<Stored> {
        let read = self
            .on_abort()
            .into_iter()
            .flatten()
            .flat_map(Expression::stored);
        read.collect()
    }
}
