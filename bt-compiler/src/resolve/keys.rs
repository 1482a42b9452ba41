//! The tree's keys and events.

use super::Resolver;
use crate::diagnostic::Diagnostic;
use crate::model::{Key, NodeId};
use crate::names::snake_case;
use crate::source::Origin;

impl Resolver<'_> {
    pub(super) fn key(
        &mut self,
        name: &str,
        user: NodeId,
        origin: Origin,
    ) -> Result<usize, Diagnostic> {
        let Some(field) = snake_case(name) else {
            return Err(
                Diagnostic::error(origin, format!("{name:?} cannot name a key"))
                    .help("a key's name needs a letter or a digit"),
            );
        };
        let index = *self.keys_by_field.entry(field.clone()).or_insert_with(|| {
            self.tree.keys.push(Key {
                name: name.to_owned(),
                field,
                first_use: user,
            });
            self.tree.keys.len() - 1
        });
        let key = &self.tree.keys[index];
        if key.name == name {
            return Ok(index);
        }
        let message = format!(
            "the keys {:?} and {name:?} would both be the field `{}`",
            key.name, key.field
        );
        Err(Diagnostic::error(origin, message)
            .help("spell them alike if they are one key, or rename one"))
    }

    pub(super) fn event(&mut self, name: &str) -> usize {
        let events = &mut self.tree.events;
        let known = self.events_by_name.entry(name.to_owned());
        *known.or_insert_with(|| {
            events.push(name.to_owned());
            events.len() - 1
        })
    }
}
