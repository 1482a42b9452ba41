//! Game-defined kinds, each compiled as a small tree whose arguments come at run time.

use super::open_keys::{HeldKeys, OpenKey};
use crate::builtin::Inbox;
use crate::key::{FromKey, from_key};
use crate::machine::{self, CommonMut, DynTree, PartSearch, Reading, ShowBinding, State};
use crate::patch::{Identity, MovableRun};
use crate::rules::{Moment, Pacing};
use crate::trace_event::Listener;
use crate::{NodeInfo, Value, Word};

/// A `fn` with `#[node("key")]`.
pub struct GameKind {
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub parameters: &'static [KindParameter],
    pub builds: &'static [Build],
    pub takes_child: bool,
    /// Why there is no build for every setting, if there is not.
    pub limit: &'static str,
}

pub struct KindParameter {
    pub name: &'static str,
    pub sort: ParameterSort,
    pub words: &'static [&'static str],
    /// [`Setting::Default`] if it is not a literal.
    pub default: Option<Setting>,
}

/// This enum mirrors `bt_compiler::syntax::Sort`.
#[derive(Clone, Copy)]
pub enum ParameterSort {
    Integer {
        min: i128,
        max: i128,
    },
    F32,
    F64,
    Flag,
    Text,
    Position,
    /// The parameter has a type of the game's, which is stored as the `KeyType` of this word.
    Converted(&'static str),
    Other,
}

impl ParameterSort {
    /// What a parameter keeps of a `$key`.
    #[must_use]
    pub fn narrowed(self, value: Value) -> Value {
        match self {
            Self::Integer { min, max } => from_key::<i128>(value).clamp(min, max).to_key(),
            _ => value,
        }
    }
}

/// A kind's compiled body.
pub struct Build {
    /// What [`Reloadable::new_body`](super::Reloadable::new_body) calls it.
    pub number: usize,
    /// The arguments that had to be known at compile time, by position.
    pub fixed: &'static [(usize, Setting)],
    /// The first is the call of the kind, or the top node of a shell.
    pub nodes: &'static [NodeInfo],
    /// This has no keys, since those depend on the tree around it.
    pub identity: Identity<'static>,
    /// These are the nodes' `bt_compiler::identity::Reading`s, from which the keys are made.
    pub readings: &'static [[u64; 8]],
    /// The nodes that have interpreted ones beneath them.
    pub holes: &'static [usize],
    /// This is true if the body can run for more than a tick.
    pub lasts: bool,
    /// The name and the field of each key that its nodes use.
    pub keys: &'static [(&'static str, &'static str)],
    pub open_keys: &'static [OpenKey],
    pub events: &'static [Inbox],
    /// The fields that its slots name, as paths such as `gear.weapons`.
    pub slots: &'static [&'static str],
    /// The host traits that its nodes need.
    pub hosts: &'static [&'static str],
    /// The fields that need `Locate` too, if they can hold an object.
    pub located: &'static [&'static str],
    /// The path and the text of each subtree file that is compiled into it.
    pub files: &'static [(&'static str, &'static str)],
    /// This is true if the body takes over from later children of its selector.
    pub observes: bool,
}

/// What a file gives for a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Integer(i128),
    Float(f64),
    Flag(bool),
    Text(&'static str),
    Position([f32; 3]),
    /// What a `$key` held when the kind started.
    Key(Value),
    /// An open key is this field of the struct.
    Field(&'static str),
    /// An open key is the one of this number among the [`HeldKeys`].
    Held(usize),
    /// Nothing, so the parameter's default holds.
    Default,
}

/// The types that a setting can be read as. A file's is checked against its parameter first.
pub trait FromSetting: Sized {
    fn from_setting(setting: Setting) -> Option<Self>;
}

macro_rules! from_setting {
    (@ $ty:ty { $($pattern:pat => $value:expr),* }) => {
        #[allow(clippy::pedantic, clippy::useless_conversion, reason = "one text serves many types")]
        impl FromSetting for $ty {
            fn from_setting(setting: Setting) -> Option<Self> {
                match setting {
                    $($pattern => $value,)*
                    _ => None,
                }
            }
        }
    };
    ($($($ty:ty),* => $arms:tt)*) => {$($(from_setting!(@ $ty $arms);)*)*};
}

from_setting! {
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => {
        Setting::Integer(integer) => Self::try_from(integer).ok(),
        Setting::Key(value) => Some(from_key(value))
    }
    f32, f64 => {
        Setting::Integer(integer) => Some(integer as Self),
        Setting::Float(float) => Some(float as Self),
        Setting::Key(value) => Some(from_key(value))
    }
    bool => { Setting::Flag(flag) => Some(flag), Setting::Key(value) => Some(from_key(value)) }
    &'static str => { Setting::Text(text) => Some(text) }
    [f32; 3] => { Setting::Position(position) => Some(position), Setting::Key(value) => Some(from_key(value)) }
}

/// A use's setting, as the type that its place in the body asks for.
#[must_use]
pub fn setting<T: FromSetting + Default>(settings: &[Setting], index: usize) -> T {
    given(settings, index).unwrap_or_default()
}

/// Returns the setting if it was given, for a parameter whose default is Rust.
#[must_use]
pub fn given<T: FromSetting>(settings: &[Setting], index: usize) -> Option<T> {
    T::from_setting(settings[index])
}

/// Returns the setting if it was given, for a parameter of the game's own type.
#[must_use]
#[expect(clippy::cast_possible_truncation, reason = "the reader has checked it")]
pub fn given_value(settings: &[Setting], index: usize) -> Option<Value> {
    Some(match settings[index] {
        Setting::Key(value) => value,
        Setting::Float(number) => Value::Number(number as f32),
        Setting::Flag(flag) => Value::Flag(flag),
        Setting::Position(position) => Value::Position(position),
        Setting::Text(word) => Value::Word(Word::new(word)),
        _ => return None,
    })
}

/// Names the state of a build, whose type is in a scope of its own.
pub trait NthBuild<const NUMBER: usize> {
    type State;
}

/// One call into a kind's body.
pub struct BodyCall<'a> {
    pub action: BodyAction,
    pub dt: f32,
    pub settings: &'a [Setting],
    pub keys: &'a dyn HeldKeys,
    pub listener: Listener<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BodyAction {
    Tick,
    Abort,
    /// Answers Success if the kind's condition has turned true. Its next tick is then let in.
    Recheck,
    Pause,
    Resume,
    /// Moves the clocks of the nested trees in a hole that is paused.
    PassTime,
    /// Answers Success if the child of an `uninterruptible` runs in a hole.
    AskShielded,
}

/// The state of one use of a kind, whichever it is.
pub trait BodyState {
    fn state(&self) -> &dyn DynState;
    fn state_mut(&mut self) -> &mut dyn DynState;
    fn run(&self) -> &dyn MovableRun;
    fn run_mut(&mut self) -> &mut dyn MovableRun;
}

/// This type is the body of a tree without game-defined kinds.
#[derive(Clone, Copy, PartialEq)]
pub enum NoBody {}

impl BodyState for NoBody {
    fn state(&self) -> &dyn DynState {
        match *self {}
    }

    fn state_mut(&mut self) -> &mut dyn DynState {
        match *self {}
    }

    fn run(&self) -> &dyn MovableRun {
        match *self {}
    }

    fn run_mut(&mut self) -> &mut dyn MovableRun {
        match *self {}
    }
}

/// [`State`] as a trait object.
pub trait DynState {
    fn runs(&self, node: usize) -> bool;

    /// Whether a `pause_while` above a node holds it still.
    fn is_paused_above(&self, node: usize) -> bool;
    fn reading(&self, node: usize, now: Moment) -> Option<Reading>;
    fn bindings(&self, node: usize, visit: ShowBinding<'_>);
    fn nested(&self, node: usize) -> Option<&dyn DynTree>;
    fn task_types_know(&self, search: PartSearch<'_>) -> bool;
    /// What its nodes have in common, and the inboxes of the events in that.
    fn lend(&mut self) -> (CommonMut<'_>, &'static [Inbox]);
    /// The names of the deadlines in [`CommonMut::groups`].
    fn group_names(&self) -> &'static [&'static str];
    fn pacing(&mut self) -> Option<&mut Pacing>;
}

impl<S: State> DynState for S {
    fn runs(&self, node: usize) -> bool {
        machine::runs(self, &S::NODES[node])
    }

    fn is_paused_above(&self, node: usize) -> bool {
        let mut above = S::NODES[node].ancestors(S::NODES);
        above.any(|node| self.reading(node.id(), Moment::default()) == Some(Reading::Paused))
    }

    fn reading(&self, node: usize, now: Moment) -> Option<Reading> {
        machine::reading(self, node, now)
    }

    fn bindings(&self, node: usize, visit: ShowBinding<'_>) {
        machine::show(self, &S::NODES[node], visit);
    }

    fn nested(&self, node: usize) -> Option<&dyn DynTree> {
        machine::tree_of_task(self, &S::NODES[node])
    }

    fn task_types_know(&self, search: PartSearch<'_>) -> bool {
        S::task_types_know(search)
    }

    fn lend(&mut self) -> (CommonMut<'_>, &'static [Inbox]) {
        (self.common_mut(), S::EVENTS)
    }

    fn group_names(&self) -> &'static [&'static str] {
        S::GROUPS
    }

    fn pacing(&mut self) -> Option<&mut Pacing> {
        State::pacing(self)
    }
}
