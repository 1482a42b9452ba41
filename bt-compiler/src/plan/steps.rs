//! What a plan's functions are made of. It is little more than the part of Rust that they need, so
//! that whoever spells it has nothing to decide. Every jump goes forward.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::model::{Comparison, NodeId};
use crate::source::Origin;
use crate::syntax::{self, Literal, Rust};

/// A statement.
#[derive(Clone, Debug)]
pub enum Step {
    /// Binds a pattern.
    Let(Term, Term),
    /// Binds a pattern, or else jumps.
    LetElse(Term, Term, Target),
    /// Declares a variable that is set later.
    Declare(Term),
    /// Assigns.
    Set(Term, Term),
    /// Evaluates for the effect.
    Do(Term),
    /// Leaves the function with a value.
    Return(Term),
    /// Jumps.
    Jump(Target),
    /// Takes the first list if the condition holds, and else the second.
    If(Term, Vec<Step>, Vec<Step>),
    /// Takes the list whose pattern matches. Only `Any` overlaps another.
    Match(Term, Vec<(Term, Vec<Step>)>),
    /// Runs a list this many times. No other step loops.
    Repeat(usize, Vec<Step>),
    /// Steps that a jump to the label leaves.
    Block(Label, Vec<Step>),
    /// Where a label's jumps land. A finished plan has blocks in its place.
    Mark(Label),
    /// What follows stays even if nothing reaches it, so that rustc checks every node. A finished
    /// plan has none.
    Keep,
}

/// An expression or a pattern.
#[derive(Clone, Debug, Default)]
pub enum Term {
    /// An item of bt-core, by its path in `__private`.
    Core(&'static str),
    /// A call of one.
    Call(&'static str, Vec<Term>),
    /// A pattern whose type is a generic one of bt-core's, with its argument.
    Typed(Box<Term>, &'static str, Type),
    /// A call of a method, whose name has a blame of its own.
    Method(Box<Term>, String, Blame, Vec<Term>),
    /// A call of one of the plan's functions, which takes the context too.
    Run(Routine, Vec<Term>),
    /// A call into the interpreter for what it has in this hole, with a variant of `BodyAction`.
    Hole(NodeId, &'static str),
    /// Whether the child of an `uninterruptible` runs among these nodes, or in their nested trees.
    Shields(Range<NodeId>),
    /// Whether a task's type is a tree.
    IsTree(Type),
    /// A status.
    Status(Status),
    /// A sign such as `>=`.
    Comparison(Comparison),
    /// An `f32`.
    Number(f32),
    /// Any other literal.
    Literal(Literal),
    /// A variable of the plan's own, and a number that tells it from its like.
    Variable(&'static str, Option<usize>),
    /// `_`
    #[default]
    Any,
    /// `..`
    Etc,
    /// The seconds since the last tick.
    Dt,
    /// The context.
    Context,
    /// The struct.
    This,
    /// A field of the struct.
    Field(String),
    /// `const { term }`
    Const(Box<Term>),
    /// The settings of the game's kind that the tree is the body of.
    Settings,
    /// A part of the running state.
    Member(Member),
    /// Whichever of those is a node's storage.
    Storage(NodeId),
    /// A variant of a lane or, if it has them, of one of its chunks.
    Place(usize, Place, Vec<Term>),
    /// The variant of a lane that holds one of its chunks.
    Chunk(usize, usize, Box<Term>),
    /// The variant of a cell that a node uses.
    Cell(NodeId, Vec<Term>),
    /// The variant of a cell that holds nothing.
    EmptyCell(usize),
    /// The variant for a lost value that this node is to end.
    Lost(NodeId, Vec<Term>),
    /// `!`, `-`, `*`, `&`, `&mut`, `mut` or `return`, and its operand.
    Prefix(&'static str, Box<Term>),
    /// Operands with `&&`, `||`, `|`, `..` or a guard's `if` between them.
    Infix(&'static str, Vec<Term>),
    /// Whether two values of a game's type are unequal.
    Differs(Box<Term>, Box<Term>),
    /// A tuple.
    Tuple(Vec<Term>),
    /// An array.
    Array(Vec<Term>),
    /// Whether a value matches a pattern.
    Is(Box<Term>, Box<Term>),
    /// A value is matched against a pattern that may bind, as the condition of an `If`.
    Binds(Box<Term>, Box<Term>),
    /// The value beside the pattern that matches.
    Match(Box<Term>, Vec<(Term, Term)>),
    /// A value, after steps that do not jump.
    After(Vec<Step>, Box<Term>),
    /// The game's Rust.
    Rust(Arc<Rust>, Usage),
    /// A value within a local subtree, with some of its parameters bound, by position.
    Scope(usize, Vec<(usize, Term)>, Box<Term>),
    /// Whether the type of this leaf's Rust can be Running.
    MayRun(NodeId, Arc<Rust>),
    /// A value whose mistakes rustc is to report somewhere in particular.
    Blamed(Blame, Box<Term>),
}

/// What is wanted of the game's Rust.
#[derive(Clone, Debug)]
pub enum Usage {
    /// The place that it names.
    Place,
    /// The list that it is an element of.
    List,
    /// The code is used for its value, with its temporaries dropped.
    Value,
    /// The code is used for its value, which is checked to be of this type.
    Typed(Type),
    /// An `Option` of that, which is `None` if a `?` failed.
    Fallible(Type),
    /// The `Answer` of this leaf, from which nothing can escape.
    Answer(NodeId),
    /// The status of a leaf from which something may.
    Caught,
    /// The code is used for whether it ran with no `?` failing. A closure is given the variable
    /// `ticket`.
    Effect,
}

/// A type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type is in `bt_core::__private`.
    Core(&'static str),
    /// `[f32; 3]`
    Position,
    /// The order of this many children.
    Order(usize),
    /// An `Option` of one that the game wrote.
    Maybe(syntax::Type),
    /// The type is one that the game wrote.
    Rust(syntax::Type),
}

/// Where rustc is to report a mistake.
#[derive(Clone, Copy, Debug)]
pub enum Blame {
    /// Where something of a node's was written or, if that is in a file, at the path to it.
    Node(NodeId, Origin),
    /// At the context's type.
    Context,
    /// At a key's declared type.
    Key(usize),
}

/// A part of the running state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`layout` explains them")]
pub enum Member {
    Lane(usize),
    Spare(usize),
    Cell(usize),
    /// An array, and an index into it.
    Element(usize, usize),
    Clock,
    Pacing,
    Tickets,
    Lost,
    Home,
    Events,
    Event(usize),
}

/// Where a lane rests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Nothing runs.
    Idle,
    /// The child of a `parallel` has succeeded.
    Succeeded,
    /// The child of a `parallel` has failed.
    Failed,
    /// At a node.
    Node(NodeId),
    /// A patch has left this node to start on the next tick.
    Start(NodeId),
}

/// What a function of the plan is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Ticks a part. It takes `dt`.
    Tick(usize),
    /// Does the rest of a tick that has not taken the shortcut for a `wait`. It takes `dt`.
    TickNodes,
    /// Ends whatever runs, even where a panic has left it. Traced, it takes a `cause`.
    Stop,
    /// Moves a lane to `place`, and answers Running.
    Rest(usize),
    /// Works as `Rest` does, and ends what the lane held. Traced, it takes the node that is the
    /// `cause`.
    Preempt(usize),
    /// Works as `Preempt` does, for a lane that is to be idle.
    Abort(usize),
    /// Ends what the `chunk` of a lane holds.
    AbortChunk(usize, usize),
    /// Ends the tasks that a patch has left without a node.
    EndLost,
    /// Answers Success, and lets the next tick in, if an observing kind's condition has turned true.
    Recheck,
    /// Tells whatever a lane holds that a pause begins, if it `pauses`, or else ends.
    SetPaused(usize),
    /// Answers a [`Term::Shields`] for the nodes from `first` up to `end`.
    Shields,
    /// Offers a `message` to whatever runs, and tells whether it was taken.
    Offer,
    /// Returns for how many seconds the tree is quiet, given the move that is `under_way`, if any.
    QuietFor,
    /// What the body of a game's kind would answer if it were started.
    Forecast,
    /// Moves the timers on by some `seconds`.
    Sleep,
}

/// What a node answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "it mirrors `bt_core::Status`")]
pub enum Status {
    Success,
    Failure,
    Running,
}

impl Status {
    pub(super) fn inverted(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            Self::Running => Self::Running,
        }
    }
}

/// Where a jump goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// To a label.
    Label(Label),
    /// Out of the function.
    Return(Status),
}

/// Where in a node's code a jump lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// The node.
    pub node: NodeId,
    /// The label's name, with `*` for the node's.
    pub landing: &'static str,
}

/// A node has few labels, and a macro hashes text slowly, since it is not optimized.
impl Hash for Label {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.node);
    }
}

impl Label {
    /// Returns the label's name, such as `timeout_3_aborts`, given its node's.
    #[must_use]
    pub fn name(self, node: &str) -> String {
        self.landing.replace('*', &format!("{node}_{}", self.node))
    }
}

impl Step {
    /// A match that does nothing if no arm fits.
    pub(super) fn match_some(on: Term, arms: impl IntoIterator<Item = (Term, Vec<Self>)>) -> Self {
        let otherwise = [(Term::Any, Vec::new())];
        Self::Match(on, arms.into_iter().chain(otherwise).collect())
    }

    /// The lists of steps directly within it.
    pub(super) fn lists(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Match(_, arms) => arms.iter_mut().map(|(_, steps)| steps).collect(),
            Self::Repeat(_, steps) | Self::Block(_, steps) => vec![steps],
            _ => Vec::new(),
        }
    }
}

pub(super) fn var(name: &'static str) -> Term {
    Term::Variable(name, None)
}

pub(super) fn core(function: &'static str, arguments: impl Into<Vec<Term>>) -> Term {
    Term::Call(function, arguments.into())
}

pub(super) fn infix(sign: &'static str, operands: impl IntoIterator<Item = Term>) -> Term {
    Term::Infix(sign, operands.into_iter().collect())
}

impl Term {
    pub(super) fn index(index: usize) -> Self {
        Self::Literal(Literal::Integer(index as i128))
    }

    pub(super) fn flag(flag: bool) -> Self {
        Self::Literal(Literal::Flag(flag))
    }

    pub(super) fn lane(lane: usize) -> Self {
        Self::Member(Member::Lane(lane))
    }

    pub(super) fn idle(lane: usize) -> Self {
        Self::Place(lane, Place::Idle, Vec::new())
    }

    pub(super) fn matched(self, pattern: Self, then: Self, otherwise: Self) -> Self {
        Self::Match(self.into(), vec![(pattern, then), (Self::Any, otherwise)])
    }

    pub(super) fn some(self) -> Self {
        Self::Call("Some", vec![self])
    }

    pub(super) fn prefixed(self, prefix: &'static str) -> Self {
        Self::Prefix(prefix, self.into())
    }

    pub(super) fn lent(self) -> Self {
        self.prefixed("&mut")
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Prefix("!", operand) => *operand,
            other => other.prefixed("!"),
        }
    }

    pub(super) fn is(self, pattern: Self) -> Self {
        Self::Is(self.into(), pattern.into())
    }

    pub(super) fn binds(self, pattern: Self) -> Self {
        Self::Binds(self.into(), pattern.into())
    }

    pub(super) fn blamed(self, blame: Blame) -> Self {
        Self::Blamed(blame, self.into())
    }
}
