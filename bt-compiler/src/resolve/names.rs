//! The tree's keys, events and groups.

use std::collections::HashMap;

use crate::catalog::Access;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NAME_CHARS;
use crate::model::{Key, KeyUse, NodeId};
use crate::names::snake_case;
use crate::source::Origin;

#[derive(Default)]
pub struct Names {
    pub keys: Vec<Key>,
    pub events: Numbered,
    pub groups: Numbered,
    keys_by_field: HashMap<String, usize>,
}

/// Names, in order of first use.
#[derive(Default)]
pub struct Numbered {
    pub names: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Names {
    pub fn key_use(
        &mut self,
        name: &str,
        access: Access,
        user: NodeId,
        origin: Origin,
    ) -> Result<KeyUse, Diagnostic> {
        let key = self.key(name, user, origin)?;
        Ok(KeyUse {
            key,
            access,
            origin,
        })
    }

    fn key(&mut self, name: &str, user: NodeId, origin: Origin) -> Result<usize, Diagnostic> {
        if name.chars().count() > MAX_NAME_CHARS + ".position".len() {
            let message = format!("a name has at most {MAX_NAME_CHARS} characters");
            return Err(Diagnostic::error(origin, message));
        }
        let Some(field) = snake_case(name) else {
            let error = Diagnostic::error(origin, format!("{name:?} cannot name a key"));
            return Err(error.help("a key's name needs a letter or a digit"));
        };
        let index = *self.keys_by_field.entry(field.clone()).or_insert_with(|| {
            self.keys.push(Key {
                name: name.to_owned(),
                field,
                first_use: user,
            });
            self.keys.len() - 1
        });
        let Key {
            name: first, field, ..
        } = &self.keys[index];
        if first == name {
            return Ok(index);
        }
        let message = format!("the keys {first:?} and {name:?} would both be the field `{field}`");
        Err(Diagnostic::error(origin, message)
            .help("spell them alike if they are one key, or rename one"))
    }
}

impl Numbered {
    pub fn index(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }
}
