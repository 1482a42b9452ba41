//! The Rust that a file can use.

use bt_compiler::syntax::{Local, Sort};
use bt_core::__private::{Bindings, GameKind, ParameterSort, Source};
use bt_core::Value;

pub(crate) struct Rust {
    /// The compiled tree's name and source, if there is one.
    pub compiled: Option<(&'static str, &'static Source)>,
    /// The keys that the game could reach by name in the compiled tree.
    pub keys: &'static [&'static str],
    pub hosts: Vec<&'static str>,
    pub field_accepts: fn(&str, Value) -> Option<bool>,
}

impl Rust {
    pub fn of<T: Bindings<C>, C: ?Sized>() -> Self {
        Self {
            compiled: T::source().map(|source| (T::NAME, source)),
            keys: T::KEYS,
            hosts: T::hosts().names().collect(),
            field_accepts: T::field_accepts,
        }
    }

    pub fn kinds(&self) -> &'static [GameKind] {
        self.compiled.map_or(&[], |(_, source)| source.kinds)
    }

    /// Its kinds, as the resolver must know them to read their settings.
    pub fn locals(&self) -> Vec<Local> {
        let local = |kind: &GameKind| {
            let parameters = kind.parameters.iter();
            let parameters =
                parameters.map(|it| (it.name.to_owned(), sort(it.sort), it.default.is_some()));
            Local::compiled(kind.name, kind.keys, parameters)
        };
        self.kinds().iter().map(local).collect()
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
        ParameterSort::Other => Sort::Other,
    }
}
