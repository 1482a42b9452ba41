//! Gives the start values of a version's `key` and `local` lines to the fields of the compiled struct.
//! A key that is no field needs nothing, since it reads as its start until it is written.

use bt_core::__private::Reloadable;
use bt_core::Value;

use crate::run::version::{Key, Version};

/// For an agent that has yet to run. A field keeps a value that the game has given it.
pub(super) fn give_to_newcomer<T: Reloadable>(tree: &mut T, version: &Version) {
    give(tree, version, |key, held| match compiled_start::<T>(key) {
        Some(start) => held == start,
        None => [
            Value::Empty,
            Value::Number(0.0),
            Value::Flag(false),
            Value::Position([0.0; 3]),
        ]
        .contains(&held),
    });
}

/// For an agent that goes over from another version, or from compiled code. Only an empty key that
/// had no start there gets one.
pub(super) fn give_new<T: Reloadable>(tree: &mut T, version: &Version, old: Option<&Version>) {
    give(tree, version, |key, held| {
        let before = old.map_or_else(|| compiled_start::<T>(key), |old| old.key(key.name)?.start);
        held == Value::Empty && before.is_none()
    });
}

fn give<T: Reloadable>(tree: &mut T, version: &Version, is_due: impl Fn(&Key, Value) -> bool) {
    for key in version.keys.iter().filter(|key| !key.is_new) {
        if let Some(start) = key.start
            && is_due(key, tree.read_field(key.field).unwrap_or_default())
        {
            // The version was refused if the field cannot hold it.
            _ = tree.write_field(key.field, start);
        }
    }
}

fn compiled_start<T: Reloadable>(key: &Key) -> Option<Value> {
    let mut starts = T::source()?.starts.iter();
    starts.find_map(|&(field, start)| (field == key.field).then_some(start))
}
