//! The keys of a kind's body that are chosen when a file is loaded, and may be no field.

use super::bindings::{KindUse, KindView, Reloadable};
use super::kinds::Setting;
use crate::Value;

/// A key that a [`Build`](super::Build) finds in a setting after those of its parameters.
pub struct OpenKey {
    /// The key's name begins with the text that a file gives for the parameter at this position.
    pub parameter: Option<usize>,
    /// This is the rest of the name.
    pub ending: &'static str,
    /// The body's nodes use the key in these ways, as `bt_compiler::catalog::Access` names them.
    pub accesses: &'static [&'static str],
    /// This is true if an empty name means that nothing is stored.
    pub is_optional: bool,
}

/// The keys that an interpreter holds for an agent, by their numbers.
pub trait HeldKeys {
    fn get(&self, key: usize) -> Value;
    fn set(&self, key: usize, value: Value);
}

/// This stands in where no node is ticked.
impl HeldKeys for () {
    fn get(&self, _: usize) -> Value {
        Value::Empty
    }

    fn set(&self, _: usize, _: Value) {}
}

fn read(tree: &impl Reloadable, setting: Option<&Setting>, held: &dyn HeldKeys) -> Value {
    match setting.copied() {
        Some(Setting::Field(field)) => tree.read_field(field).unwrap_or_default(),
        Some(Setting::Held(key)) => held.get(key),
        Some(Setting::Key(value)) => value,
        _ => Value::Empty,
    }
}

impl<S, B> KindUse<'_, S, B> {
    pub fn key(&self, tree: &impl Reloadable, slot: usize) -> Value {
        read(tree, self.settings.get(slot), self.keys)
    }

    /// Returns whether the key can hold the value.
    pub fn set_key(&self, tree: &mut impl Reloadable, slot: usize, value: Value) -> bool {
        match self.settings.get(slot).copied() {
            // A large integer would not come back from a `Value` as it was.
            _ if self.key(tree, slot) == value => {}
            Some(Setting::Field(field)) => return tree.write_field(field, value).is_ok(),
            Some(Setting::Held(key)) => self.keys.set(key, value),
            _ => {}
        }
        true
    }
}

impl<S> KindView<'_, S> {
    pub fn key(&self, tree: &impl Reloadable, slot: usize) -> Value {
        read(tree, self.settings.get(slot), &())
    }
}
