//! What the model holds for a setting or an argument.

use std::sync::Arc;

use super::schema::Access;
use crate::source::Origin;
use crate::syntax::{Literal, Pattern, Rust, Sort, Type};

/// A node's place in its tree, counted from 0 with parents before children and left before right.
pub type NodeId = usize;

/// A setting of any type, on its way into an `Operation` or out to a tool.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each holds the type of its name")]
pub enum Value {
    Number(Number),
    Count(Count),
    Flag(Flag),
    Position(Position),
    Text(Text),
    Event(Event),
    StateName(StateName),
    Method(Method),
    Path(Path),
    Comparison(Comparison),
    Aborts(Aborts),
    Trigger(Trigger),
    Group(Group),
    KeyUse(KeyUse),
    Finding(Finding),
    Expression(Expression),
    Optional(Optional),
    Constructor(Constructor),
    Watch(Watch),
}

/// All that an `Operation` is made of.
pub(crate) struct Given {
    pub values: Vec<Value>,
    pub child: NodeId,
    /// The state of a `goto` is found later, in the whole tree.
    pub target: NodeId,
    pub scores: Vec<Number>,
}

/// A setting that may be left until the tree runs.
#[derive(Clone, Debug)]
pub enum Operand<T> {
    /// The operand is a literal or a default.
    Known(T),
    /// The operand is evaluated when it is used.
    Computed(Expression),
    /// The operand is this setting of the game's kind whose body the tree is.
    Setting(usize),
    /// The operand is a `$key`, which is read when it is used.
    Key(KeyUse),
}

impl<T> Operand<T> {
    /// Returns the operand's value, if that is known now.
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            Self::Computed(_) | Self::Setting(_) | Self::Key(_) => None,
        }
    }
}

/// An `f32`.
pub type Number = Operand<f32>;
/// A `u32`.
pub type Count = Operand<u32>;
/// A `bool`.
pub type Flag = Operand<bool>;
/// An `[f32; 3]`.
pub type Position = Operand<[f32; 3]>;
/// A `&'static str`.
pub type Text = Operand<String>;
/// An index into the tree's events.
pub type Event = usize;
/// The name of one of the children of a `states`.
pub type StateName = String;
/// An index into the tree's groups of cooldowns.
pub type Group = Option<usize>;
/// The keys for what a node found and for a detail of it, unless it stores neither.
pub type Finding = Option<[KeyUse; 2]>;
/// Rust that may be left out.
pub type Optional = Option<Expression>;
/// The fields that a `when` watches. It may have none.
pub type Watch = Vec<Watched>;

/// A method of the context.
#[derive(Clone, Debug)]
pub struct Method {
    /// The name is in snake case.
    pub name: String,
    /// Where that was written.
    pub origin: Origin,
}

/// The path of a `.tbt` file.
#[derive(Clone, Debug)]
pub struct Path {
    /// The forms to try: with its escapes read and, if that differs, with its backslashes kept.
    pub spellings: Vec<String>,
    /// Where it was written.
    pub origin: Origin,
}

/// The `test` of `bb.compare`, as `bt_core` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are the six signs")]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Comparison {
    /// The variants are listed in the order of their words.
    pub const ALL: [Self; 6] = {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual]
    };
}

/// What a `when` interrupts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aborts {
    /// Nothing.
    None,
    /// The observer aborts its child when the condition is no longer true.
    OwnBranch,
    /// A later child of its selector, when the condition turns true.
    LowerPriority,
    /// Either.
    Both,
}

impl Aborts {
    /// The variants are listed in the order of their words.
    pub const ALL: [Self; 4] = [Self::None, Self::OwnBranch, Self::LowerPriority, Self::Both];

    /// Returns whether the observer rechecks its condition while its own branch runs.
    #[must_use]
    pub fn own_branch(self) -> bool {
        matches!(self, Self::OwnBranch | Self::Both)
    }

    /// Returns whether the observer takes over from later children of its selector.
    #[must_use]
    pub fn lower_priority(self) -> bool {
        matches!(self, Self::LowerPriority | Self::Both)
    }
}

/// What its child must do for a cooldown to begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the kind's summary explains them")]
pub enum Trigger {
    Start,
    Success,
    Failure,
    End,
    /// A success or a failure, but no abort. It is the trigger of `cooldown`, and has no word.
    Finish,
}

impl Trigger {
    /// The variants are listed in the order of their words.
    pub const ALL: [Self; 4] = [Self::Start, Self::Success, Self::Failure, Self::End];

    /// Returns whether the trigger is set off by a child that succeeds, or else by one that fails.
    #[must_use]
    pub fn follows(self, success: bool) -> bool {
        matches!(
            (self, success),
            (Self::Success, true) | (Self::Failure, false) | (Self::End | Self::Finish, _)
        )
    }
}

/// What a node does with a key.
#[derive(Clone, Copy, Debug)]
pub struct KeyUse {
    /// An index into the tree's keys.
    pub key: usize,
    /// What it does.
    pub access: Access,
    /// Where the key was named.
    pub origin: Origin,
}

/// A field that a `when` watches.
#[derive(Clone, Debug)]
pub struct Watched {
    /// The element of the list, as it is written.
    pub text: String,
    /// The `name` of `self.name`. It is empty for anything else, which no sound tree has.
    pub field: String,
    /// A key that the struct does not declare has the type `Value`.
    pub ty: Option<Type>,
    /// Its index among the tree's keys, if it comes from a condition's nodes and not from a list.
    pub key: Option<usize>,
    /// Where the list was written.
    pub origin: Origin,
}

/// Rust whose value the tree stores.
#[derive(Clone, Debug)]
pub struct Constructor {
    /// The Rust.
    pub expression: Expression,
    /// The type of its value.
    pub ty: Type,
}

/// Rust, and the parameters that it can see.
#[derive(Clone, Debug)]
pub struct Expression {
    /// The Rust.
    pub rust: Arc<Rust>,
    /// Where it was written.
    pub origin: Origin,
    /// The local subtree in whose body that is.
    pub local: Option<usize>,
    /// The parameters of that subtree which it mentions: the position of each, and its argument.
    pub bindings: Vec<(usize, Argument)>,
    /// The names bound by patterns above it that it mentions.
    pub bound: Vec<Bound>,
    /// This is true if the expression mentions a parameter of `tick`.
    pub needs_tick: bool,
}

/// A field whose trees keep the agent's clock and hear its events, even while no slot runs them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlotField {
    /// What follows `self.`, such as `gear.weapons`.
    pub path: String,
    /// Whether the slot runs one element of it, as in `self.gear.weapons[index]`.
    pub is_list: bool,
}

impl Expression {
    /// Returns whether the expression is a place within `self` that takes nothing else to find.
    #[must_use]
    pub fn is_own_field(&self) -> bool {
        let within = self.rust.text.trim_start_matches('(').strip_prefix("self");
        within.is_some_and(|rest| rest.starts_with(['.', '[']))
            && !self.needs_tick
            && self.bindings.is_empty()
            && self.bound.is_empty()
    }

    /// Returns whether the expression is a place within `self` that is found without a call, so
    /// that `&self` will do.
    #[must_use]
    pub fn is_readable_field(&self) -> bool {
        self.is_own_field() && !self.rust.text.contains(['(', '{', '!', '='])
    }

    /// The field that a slot with this place names, if that is always there.
    #[must_use]
    pub fn slot_field(&self) -> Option<SlotField> {
        let text: String = self.rust.text.split_whitespace().collect();
        let within = text.strip_prefix("self.")?;
        let is_in_path = |c: char| c.is_alphanumeric() || "_.#".contains(c);
        let (path, index) =
            within.split_at(within.find(|c| !is_in_path(c)).unwrap_or(within.len()));
        let mut depths = index.chars().scan(0, |depth, c| {
            *depth += i32::from(c == '[') - i32::from(c == ']');
            Some(*depth)
        });
        let is_list =
            index.starts_with('[') && depths.any(|depth| depth == 0) && depths.next().is_none();
        (index.is_empty() || is_list).then(|| SlotField {
            path: path.to_owned(),
            is_list,
        })
    }

    /// The values in the tree's state that it reads.
    pub fn stored(&self) -> impl Iterator<Item = Stored> {
        let arguments = self
            .bindings
            .iter()
            .filter_map(|(_, argument)| match argument {
                Argument::Stored(stored) => Some(*stored),
                _ => None,
            });
        arguments.chain(self.bound.iter().map(|bound| bound.stored))
    }
}

/// A name that a pattern binds.
#[derive(Clone, Debug)]
pub struct Bound {
    /// The name.
    pub name: Arc<Rust>,
    /// The pattern.
    pub pattern: Arc<Rust>,
    /// The value that it has matched.
    pub stored: Stored,
    /// The type of that value, if the name is all of the pattern.
    pub ty: Option<Type>,
    /// Where that value was written.
    pub origin: Origin,
}

/// The head of Rust's control flow. `syntax::Control` explains its parts.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "so does that")]
pub struct Control {
    pub test: Expression,
    pub subject: Option<Constructor>,
    pub patterns: Vec<Pattern>,
}

impl Control {
    /// The names that are in scope beneath a child of the node `id`.
    #[must_use]
    pub fn bound(&self, id: NodeId, child: usize) -> Vec<Bound> {
        let Some(pattern) = self.patterns.get(child) else {
            return Vec::new();
        };
        let subject = self.subject.as_ref();
        let bind = |name: &Arc<Rust>| Bound {
            name: Arc::clone(name),
            pattern: Arc::clone(&pattern.rust),
            stored: Stored { call: id, index: 0 },
            ty: subject
                .filter(|_| name.text == pattern.rust.text)
                .map(|subject| subject.ty.clone()),
            origin: subject.map_or(self.test.origin, |subject| subject.expression.origin),
        };
        pattern.names.iter().map(bind).collect()
    }
}

/// What a local subtree's parameter stands for in one call.
#[derive(Clone, Debug)]
pub enum Argument {
    /// A literal, and where it was written.
    Literal(Literal, Origin),
    /// This setting of the game's kind whose body the tree is, and what a file gives for it.
    Setting(usize, Sort),
    /// A value that this call, or one above it, has evaluated.
    Stored(Stored),
    /// A `$key` for a kind that has been compiled, which is read when that starts.
    Key(KeyUse),
    /// The argument has an error, or a file has left it to the default of a kind that has been
    /// compiled.
    Invalid,
}

/// A subtree's argument or a pattern's subject, which is kept while its node runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stored {
    /// The node that evaluated it.
    pub call: NodeId,
    /// This is the value's position among those that the node evaluates.
    pub index: usize,
}

/// An argument that a call evaluates when it starts.
#[derive(Clone, Debug)]
pub struct Evaluated {
    /// This is the position of the argument's parameter.
    pub parameter: usize,
    /// The parameter's type.
    pub ty: Type,
    /// Where its value comes from.
    pub source: Source,
}

/// Where an argument's value comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// The Rust that the call gives.
    Rust(Expression),
    /// The parameter's default, for a kind's setting that a file may leave out.
    Default(Expression),
    /// A `$key`.
    Key(KeyUse),
    /// A value that this Rust converts to the parameter's type. If it cannot, the call fails.
    Converted(Arc<Rust>, Convertible),
}

/// What a file gives for a parameter of the game's own type.
#[derive(Clone, Debug)]
pub enum Convertible {
    /// A literal, where a text is a word.
    Literal(Literal),
    /// A `$key`.
    Key(KeyUse),
    /// The setting comes when the kind runs. A file may leave it to this default.
    Setting(Option<Expression>),
}
