//! What there is to know of a kind, for the resolver and for tools.

/// A kind of node.
#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    /// A file names the kind by this key.
    pub key: &'static str,
    /// What it resembles.
    pub family: Family,
    /// The settings are in positional order.
    pub settings: &'static [Setting],
    /// The host traits that it needs whatever its settings are.
    pub needs: &'static [Host],
    /// Where it may be written.
    pub availability: Availability,
    /// What it does, for the reference.
    pub summary: &'static str,
}

impl Kind {
    /// Returns the kind's name in Rust source.
    #[must_use]
    pub fn name(&self) -> String {
        self.key.replace('.', "_")
    }

    /// Whether a first child can stand for its first setting, as it must in a file.
    #[must_use]
    pub fn takes_a_branch(&self) -> bool {
        matches!(self.key, "when" | "pause.while" | "service")
    }

    /// The settings that a file gives by position, in their order.
    pub fn settings_in_files(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.settings
            .iter()
            .filter(|setting| setting.default.is_some() && !setting.is_named_in_files)
    }

    /// The most children that it has in a file.
    #[must_use]
    pub fn most_children(&self) -> usize {
        match self.arity() {
            _ if self.key == "branch" => 3,
            Arity::Leaf => 0,
            Arity::Decorator => 1 + usize::from(self.takes_a_branch()),
            Arity::Composite => usize::MAX,
        }
    }

    /// Returns the kind's summary and its settings, in Markdown.
    #[must_use]
    pub fn documentation(&self) -> String {
        let setting = |setting: &Setting| match setting.default {
            Some(default) => format!("\n- `{} = {default}`", setting.name),
            None => format!("\n- `{}`", setting.name),
        };
        let settings: String = self.settings.iter().map(setting).collect();
        format!("{}\n{settings}", self.summary)
    }

    /// How many children are written under it.
    #[must_use]
    pub fn arity(&self) -> Arity {
        match self.family {
            Family::Sequence | Family::Selector | Family::Scored(_) | Family::Parallel => {
                Arity::Composite
            }
            Family::Decorator => Arity::Decorator,
            Family::Subtree | Family::Instant | Family::Lasting | Family::Code => Arity::Leaf,
        }
    }
}

/// Kinds that take the same children, and that pictures draw alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The kind needs all of its children, one after another.
    Sequence,
    /// The kind needs one of its children.
    Selector,
    /// A selector whose children each have a number, which it calls by this word.
    Scored(&'static str),
    /// The kind runs its children side by side.
    Parallel,
    /// The kind has one child.
    Decorator,
    /// The kind runs a tree that is written elsewhere.
    Subtree,
    /// A leaf that finishes at once.
    Instant,
    /// A leaf that takes time.
    Lasting,
    /// A leaf that runs the game's code.
    Code,
}

impl Family {
    /// The name of its sign on a canvas.
    #[must_use]
    pub fn icon(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Selector | Self::Scored(_) => "selector",
            Self::Parallel => "parallel",
            Self::Decorator => "decorator",
            Self::Subtree => "subtree",
            Self::Instant | Self::Lasting => "leaf",
            Self::Code => "code",
        }
    }
}

/// How many children a kind takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// The kind takes no children.
    Leaf,
    /// Exactly one.
    Decorator,
    /// The kind takes one or more children.
    Composite,
}

/// Where a kind may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    /// The kind is one of the engine's, and works in files and in Rust.
    Engine,
    /// The kind works in files and in Rust, though the engine does not know it.
    Extension,
    /// The kind works only in Rust, since it holds Rust code.
    RustOnly,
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
    /// A file or a call gives the setting by this name.
    pub name: &'static str,
    /// What it takes.
    pub ty: SettingType,
    /// Which numbers someone can mean by it, if it takes one.
    pub sense: Sense,
    /// The default is spelled as a file would write it. Settings that take Rust code have none.
    pub default: Option<&'static str>,
    /// A file gives this setting as `name=value`, after the others. It came after its kind was released,
    /// when a file could have had an ignored value in its place.
    pub is_named_in_files: bool,
}

/// The numbers that make sense for a setting. Others are allowed, with a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Any.
    Signed,
    /// The number is 0 or more.
    Amount,
    /// The number is from 0 to 1.
    Fraction,
}

/// What a setting takes. The model holds it as the type of the same name.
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
    /// The name of a state.
    StateName,
    /// The name of one of the context's methods.
    Method,
    /// The path of a `.tbt` file.
    Path,
    /// A sign such as `>=`.
    Comparison,
    /// What a `when` interrupts.
    Aborts,
    /// What starts a cooldown.
    Trigger,
    /// The name of a deadline that cooldowns share, or nothing.
    Group,
    /// A key that the node cannot do without.
    KeyUse(Access),
    /// A key for what the node found, or nothing, and a second key with a suffix for a detail.
    Finding(Access, &'static str, Access),
    /// Rust that must be given.
    Expression(Demand),
    /// Rust that may be left out.
    Optional(Demand),
    /// Rust whose value the tree stores.
    Constructor,
    /// A list of the struct's fields, which may be left out.
    Watch,
}

impl SettingType {
    /// The words to choose from, if it is a choice.
    #[must_use]
    pub fn words(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Comparison => Some(&["<", "<=", ">", ">=", "==", "!="]),
            Self::Aborts => Some(&["none", "own_branch", "lower_priority", "both"]),
            Self::Trigger => Some(&["start", "success", "failure", "end"]),
            _ => None,
        }
    }
}

/// What a setting asks of its Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// Nothing.
    Any,
    /// The code is evaluated for each call, and has nowhere to escape to.
    Lent,
    /// A closure that takes a ticket.
    Closure,
    /// If the code is a closure, it takes a ticket.
    MaybeClosure,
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
    /// Stores a word.
    WriteWord,
    /// Stores whatever comes, if it fits.
    WriteAny,
    /// Empties it.
    Clear,
    /// Reads it as a number.
    ReadNumber,
    /// Reads it as a position.
    ReadPosition,
    /// Reads it as an object.
    ReadObject,
    /// Reads it as a word.
    ReadWord,
    /// Reads its position, or where its object is.
    ReadPlace,
    /// Asks whether it holds anything that still exists.
    ReadPresence,
}

impl Access {
    /// Every access is listed here.
    pub const ALL: [Self; 13] = [
        Self::WriteFlag,
        Self::WriteNumber,
        Self::WritePosition,
        Self::WriteObject,
        Self::WriteWord,
        Self::WriteAny,
        Self::Clear,
        Self::ReadNumber,
        Self::ReadPosition,
        Self::ReadObject,
        Self::ReadWord,
        Self::ReadPlace,
        Self::ReadPresence,
    ];

    /// Whether the key changes.
    #[must_use]
    pub fn writes(self) -> bool {
        !matches!(
            self,
            Self::ReadNumber
                | Self::ReadPosition
                | Self::ReadObject
                | Self::ReadWord
                | Self::ReadPlace
                | Self::ReadPresence
        )
    }

    /// The types of field that suit it, for a hint.
    #[must_use]
    pub fn suitable_types(self) -> &'static str {
        match self {
            Self::WriteFlag => "`bool`, `Option<bool>` or `Value`",
            Self::WriteNumber => "`f32`, `Option<f32>` or `Value`",
            Self::WritePosition | Self::ReadPosition => "`[f32; 3]`, `Option<[f32; 3]>` or `Value`",
            Self::WriteObject | Self::ReadObject => "`ObjectId`, `Option<ObjectId>` or `Value`",
            Self::WriteWord | Self::ReadWord => "an enum with `#[words(..)]`, or `Value`",
            Self::WriteAny => {
                "`Value`, `bool`, `f32`, `[f32; 3]`, `ObjectId` or an `Option` of those"
            }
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
