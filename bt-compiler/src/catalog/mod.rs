//! Every kind of node: its key, settings and defaults, and what it asks of the game.

mod kinds;

pub use kinds::{EXPRESSION, INVALID, KINDS, LOCAL};

/// A kind of node.
#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    /// Its key in a file.
    pub key: &'static str,
    /// How it runs.
    pub rule: Rule,
    /// Its settings, in positional order.
    pub settings: &'static [Setting],
    /// The host traits that it needs whatever its settings are.
    pub needs: &'static [Host],
    /// Where it may be written.
    pub availability: Availability,
    /// What it does, for the reference.
    pub summary: &'static str,
}

impl Kind {
    /// The kind with this key, in any letter case.
    #[must_use]
    pub fn by_key(key: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.key.eq_ignore_ascii_case(key))
    }

    /// The kind that Rust source calls by this name.
    #[must_use]
    pub fn by_name(name: &str) -> Option<&'static Self> {
        let spelled = |key: &'static str| key.bytes().map(|b| if b == b'.' { b'_' } else { b });
        KINDS.iter().find(|kind| spelled(kind.key).eq(name.bytes()))
    }

    /// Its name in Rust source.
    #[must_use]
    pub fn name(&self) -> String {
        self.key.replace('.', "_")
    }

    /// How many children are written under it.
    #[must_use]
    pub fn arity(&self) -> Arity {
        #[allow(clippy::enum_glob_use, reason = "the match lists every rule")]
        use Rule::*;
        match self.rule {
            Sequence | Selector | ReactiveSequence | ReactiveSelector | RandomSelector
            | WeightedSelector | UtilitySelector | Parallel | Race => Arity::Composite,
            Root | Invert | Succeed | Fail | Repeat | Retry | UntilFail | UntilSuccess
            | Cooldown | Timeout | Once | Service | When | Decorate => Arity::Decorator,
            Subtree | Local | Expression | Task | Slot | Latent | Wait | Call | Builtin(..)
            | Invalid => Arity::Leaf,
        }
    }
}

/// How many children a kind takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// None.
    Leaf,
    /// Exactly one.
    Decorator,
    /// One or more.
    Composite,
}

/// Where a kind may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    /// One of the engine's kinds: in files and in Rust.
    Engine,
    /// In files and in Rust, though the engine does not know it.
    Extension,
    /// Only in Rust, since it holds Rust code.
    RustOnly,
}

/// How a kind runs. Each variant but the last four is the kind of that name in [`KINDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the catalog's summaries describe them")]
pub enum Rule {
    Root,
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    RandomSelector,
    WeightedSelector,
    UtilitySelector,
    Parallel,
    Race,
    Subtree,
    Invert,
    Succeed,
    Fail,
    Repeat,
    Retry,
    UntilFail,
    UntilSuccess,
    Cooldown,
    Timeout,
    Once,
    Service,
    When,
    Decorate,
    Task,
    Slot,
    Latent,
    Wait,
    Call,
    /// A function in bt-core's `builtin` module, named after the kind. It takes the context if it
    /// needs one, then `dt` if it is gradual, then its memory, then its settings.
    Builtin(Pace, Option<Memory>),
    /// A Rust expression.
    Expression,
    /// A call of a local subtree.
    Local,
    /// Stands in for a mistake, so that the rest of the tree can still be checked.
    Invalid,
}

/// How a built-in leaf spends time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// It finishes at once: its function answers a `bool`.
    Instant,
    /// It may run on without state of its own: its function answers a `Status`.
    Gradual,
    /// A move: its function answers where to go. It follows as its `follow` setting says, if it has one.
    Move {
        /// Whether it asks for its destination on every tick.
        follows: bool,
    },
}

/// What a built-in leaf remembers from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The next waypoint.
    Patrol,
    /// The last noise heard.
    Ear,
    /// Where the agent was on the tree's first tick. All nodes share it.
    Home,
}

/// A trait in `bt_core::host`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is the trait of that name")]
pub enum Host {
    Random,
    Events,
    Body,
    Facing,
    Turn,
    Locate,
    Find,
    Sight,
    Hearing,
    Navigate,
    Waypoints,
}

/// A setting of a kind.
#[derive(Debug, PartialEq, Eq)]
pub struct Setting {
    /// Its name.
    pub name: &'static str,
    /// What it takes.
    pub ty: SettingType,
    /// Its default, as a file would write it. Settings that take Rust code have none.
    pub default: Option<&'static str>,
}

/// What a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingType {
    /// An `f32`.
    Number,
    /// A `u32`.
    Count,
    /// A `bool`.
    Flag,
    /// An `[f32; 3]`.
    Position,
    /// Text.
    Text,
    /// The name of an event that the node listens for.
    Event,
    /// The name of one of the context's methods.
    Method,
    /// The path of a `.tbt` file.
    Path,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A key that the node cannot do without.
    Key(Access),
    /// A key for what the node found, or nothing, and a second key with a suffix for a detail.
    Finding(Access, &'static str, Access),
    /// Rust code.
    Code {
        /// Whether it must be given.
        required: bool,
    },
}

/// What a node does with a key, which decides the types that suit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    /// Stores a flag.
    WriteFlag,
    /// Stores a number.
    WriteNumber,
    /// Stores a position.
    WritePosition,
    /// Stores an object.
    WriteObject,
    /// Empties it.
    Clear,
    /// Reads it as a number.
    ReadNumber,
    /// Reads its position, or where its object is.
    ReadPlace,
    /// Asks whether it holds anything that still exists.
    ReadPresence,
}

impl Access {
    /// Whether the key changes.
    #[must_use]
    pub fn writes(self) -> bool {
        !matches!(
            self,
            Self::ReadNumber | Self::ReadPlace | Self::ReadPresence
        )
    }

    /// The types of field that suit it, for a hint.
    #[must_use]
    pub fn suitable_types(self) -> &'static str {
        match self {
            Self::WriteFlag => "`bool`, `Option<bool>` or `Value`",
            Self::WriteNumber => "`f32`, `Option<f32>` or `Value`",
            Self::WritePosition => "`[f32; 3]`, `Option<[f32; 3]>` or `Value`",
            Self::WriteObject => "`ObjectId`, `Option<ObjectId>` or `Value`",
            Self::ReadNumber => "`f32` or `bool`, an `Option` of either, or `Value`",
            Self::ReadPlace => "`[f32; 3]` or `ObjectId`, an `Option` of either, or `Value`",
            Self::Clear | Self::ReadPresence => {
                "`Value`, or an `Option` of `bool`, `f32`, `[f32; 3]` or `ObjectId`"
            }
        }
    }

    /// Whether an object in the key has to be looked up in the scene.
    #[must_use]
    pub fn locates(self) -> bool {
        matches!(self, Self::ReadPlace | Self::ReadPresence)
    }
}
