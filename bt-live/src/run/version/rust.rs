//! The Rust that a file can use.

use std::collections::BTreeMap;

use bt_compiler::files::Files;
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use bt_compiler::syntax::{KeyType, Local, Parameter, Sort};
use bt_core::__private::{Bindings, GameKind, KindParameter, ParameterSort, Reloadable, Source};
use bt_core::Value;

pub(crate) struct Rust {
    /// The compiled tree's source, if there is one.
    pub source: Option<&'static Source>,
    /// The keys that the game could reach by name in the compiled tree.
    pub keys: &'static [&'static str],
    pub hosts: Vec<&'static str>,
    /// Whether a field of the struct can hold a value, or `None` if there is no such field.
    pub field_accepts: fn(&str, Value) -> Option<bool>,
    pub stand_ins: Option<StandIns>,
    /// Whether the file is a mod, whose author cannot rebuild the game.
    pub is_shipped: bool,
}

/// What takes the place of a game's kinds and methods where there is no game.
#[derive(Clone, Default)]
pub struct StandIns {
    /// The kinds.
    pub kinds: Vec<Local>,
    /// The stand-ins are keyed by a kind's key or a method's name. Any other succeeds at once.
    pub scripts: BTreeMap<String, StandIn>,
}

/// What one of them does.
#[derive(Clone, Copy, Default)]
pub struct StandIn {
    /// This is true if the stand-in fails. Otherwise it runs its child if it has one.
    pub fails: bool,
    /// How long it takes before that.
    pub seconds: f32,
}

impl Rust {
    pub fn of<T: Bindings<C>, C: ?Sized>() -> Self {
        Self::with_hosts::<T>(T::hosts().names().collect())
    }

    pub fn with_hosts<T: Reloadable>(hosts: Vec<&'static str>) -> Self {
        Self {
            source: T::source(),
            keys: T::KEYS,
            hosts,
            field_accepts: T::field_accepts,
            stand_ins: None,
            is_shipped: false,
        }
    }

    pub fn kinds(&self) -> &'static [GameKind] {
        self.source.map_or(&[], |source| source.kinds)
    }

    /// Returns the variants in a field's `#[words(..)]`.
    pub fn words_of(&self, field: &str) -> &'static [&'static str] {
        let mut lists = self.source.iter().flat_map(|source| source.words);
        lists
            .find(|list| list.0 == field)
            .map_or(&[], |list| list.1)
    }

    pub fn resolve(&self, top: Top<'_>, files: &mut Files<'_>) -> Resolved {
        let compiled: Vec<_> = self.kinds().iter().map(local).collect();
        let game = Game {
            locals: self
                .stand_ins
                .as_ref()
                .map_or(&compiled, |stand_ins| &stand_ins.kinds),
            ..Game::default()
        };
        resolve(top, game, files)
    }
}

/// A kind, as the resolver must know it to read its settings.
fn local(kind: &GameKind) -> Local {
    let parameter = |parameter: &KindParameter| {
        let words = parameter.words.iter().map(|&word| word.into()).collect();
        Parameter::compiled(
            parameter.name,
            sort(parameter.sort),
            parameter.default.is_some(),
            words,
        )
    };
    Local {
        takes_child: kind.takes_child,
        lasts: kind.builds.iter().any(|build| build.lasts),
        ..Local::compiled(kind.name, kind.keys, kind.parameters.iter().map(parameter))
    }
}

fn sort(sort: ParameterSort) -> Sort {
    match sort {
        ParameterSort::Integer { min, max } => Sort::Integer { min, max },
        ParameterSort::F32 => Sort::F32,
        ParameterSort::F64 => Sort::F64,
        ParameterSort::Flag => Sort::Flag,
        ParameterSort::Text => Sort::Text,
        ParameterSort::Position => Sort::Position,
        ParameterSort::Converted(holds) => {
            KeyType::of_value(holds).map_or(Sort::Other, Sort::Converted)
        }
        ParameterSort::Other => Sort::Other,
    }
}
