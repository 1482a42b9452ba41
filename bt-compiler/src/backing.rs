//! Decides how generated code reaches each key.

use crate::model::{Backing, Key, Node, Operation, Owner};
use crate::resolve::Game;

const SETTING: &str = "bt setting ";

/// The name of the key that a file will give for a parameter of a kind that is compiled on its own.
pub fn key_of_setting(parameter: usize) -> String {
    format!("{SETTING}{parameter}")
}

impl Key {
    /// Splits the key's name into the parameter that gives its beginning, if one does, and the rest.
    #[must_use]
    pub fn setting_and_ending(&self) -> (Option<usize>, &str) {
        let split = || {
            let rest = self.name.strip_prefix(SETTING)?;
            let (number, ending) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
            Some((Some(number.parse().ok()?), ending))
        };
        split().unwrap_or((None, &self.name))
    }
}

/// `settings` is the number of a kind's parameters, if the tree is that kind's body.
pub fn assign(keys: &mut [Key], nodes: &mut [Node], game: &Game<'_>, settings: Option<usize>) {
    let mut slots = settings.map(|count| count..);
    for key in keys.iter_mut().filter(|key| key.owner() == Owner::Agent) {
        key.backing = match game.field(&key.field) {
            Some(field) if !field.words.is_empty() => Backing::Words,
            None if game.keys.iter().all(|added| added.field != key.field) => {
                (slots.as_mut().and_then(Iterator::next)).map_or(Backing::Field, Backing::Open)
            }
            _ => Backing::Field,
        };
    }
    for node in nodes {
        if let Operation::When { watch, .. } = &mut node.operation {
            for watched in watch {
                if (watched.key).is_some_and(|key| keys[key].backing != Backing::Field) {
                    watched.ty = None;
                }
            }
        }
    }
}
