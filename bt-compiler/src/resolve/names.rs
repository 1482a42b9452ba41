//! The tree's keys, events and groups.

use std::collections::HashMap;

use crate::catalog::Access;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::identity::{UseOfFile, tags_of_uses};
use crate::limits::MAX_NAME_CHARS;
use crate::model::{Backing, Declared, Key, KeyUse, NodeId, Owner};
use crate::names::snake_case;
use crate::source::Origin;
use crate::syntax::{Declaration, KeyType, Literal};

#[derive(Default)]
pub struct Names {
    pub keys: Vec<Key>,
    pub events: Numbered,
    pub groups: Numbered,
    /// Each use of a file so far, callers first.
    pub uses: Vec<UseOfFile>,
    /// The use that each key belongs to, unless it is the agent's.
    pub owners: Vec<Option<usize>>,
    /// A kind that is compiled on its own has this many parameters.
    pub settings: Option<usize>,
    keys_by_field: HashMap<(Option<usize>, String), usize>,
}

/// A key, which is added to the tree when something needs it.
#[derive(Clone)]
pub struct KeyName {
    pub name: String,
    /// The key belongs to this use of a file, or else to the agent.
    pub usage: Option<usize>,
    pub declared: Option<Declared>,
}

/// Names, in order of first use.
#[derive(Default)]
pub struct Numbered {
    pub names: Vec<String>,
    indices: HashMap<String, usize>,
}

impl KeyName {
    pub fn of_agent(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            usage: None,
            declared: None,
        }
    }

    /// The key of a line, in one use of its file.
    pub fn declared(
        line: &Declaration,
        (owner, usage): (Owner, usize),
        start: Option<Literal>,
    ) -> Self {
        Self {
            name: line.name.clone(),
            usage: (owner != Owner::Agent).then_some(usage),
            declared: Some(Declared {
                ty: line.ty,
                owner,
                start,
                origin: line.origin,
            }),
        }
    }

    /// The key for a detail of what this one holds.
    pub fn detail(self, ending: &str, ty: KeyType) -> Self {
        Self {
            name: self.name + ending,
            usage: self.usage,
            declared: self.declared.map(|base| Declared {
                ty,
                start: None,
                ..base
            }),
        }
    }

    /// Returns the name of the key's field, if it can have one.
    pub fn check(&self, origin: Origin) -> Result<String, Diagnostic> {
        if self.name.chars().count() > MAX_NAME_CHARS + ".position".len() {
            let message = format!("a name has at most {MAX_NAME_CHARS} characters");
            return Err(Diagnostic::error(origin, message));
        }
        snake_case(&self.name).ok_or_else(|| {
            Diagnostic::error(origin, format!("{:?} cannot name a key", self.name))
                .help("a key's name needs a letter or a digit")
        })
    }
}

impl Names {
    pub fn key_use(
        &mut self,
        name: &KeyName,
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

    pub fn key(
        &mut self,
        key: &KeyName,
        user: NodeId,
        origin: Origin,
    ) -> Result<usize, Diagnostic> {
        let (name, field) = (&key.name, key.check(origin)?);
        let entry = self.keys_by_field.entry((key.usage, field.clone()));
        let index = *entry.or_insert_with(|| {
            self.owners.push(key.usage);
            self.keys.push(Key {
                name: name.clone(),
                field,
                first_use: user,
                declared: None,
                backing: Backing::Field,
            });
            self.keys.len() - 1
        });
        let Key {
            name: first,
            field,
            declared,
            ..
        } = &mut self.keys[index];
        if first != name {
            let message =
                format!("the keys {first:?} and {name:?} would both be the field `{field}`");
            return Err(Diagnostic::error(origin, message)
                .help("spell them alike if they are one key, or rename one"));
        }
        match (declared, &key.declared) {
            (Some(known), Some(new)) => merge(name, known, new)?,
            (known @ None, new) => known.clone_from(new),
            (Some(_), None) => {}
        }
        Ok(index)
    }

    pub fn name_of(&self, key: usize) -> KeyName {
        KeyName {
            name: self.keys[key].name.clone(),
            usage: self.owners[key],
            declared: self.keys[key].declared.clone(),
        }
    }

    /// Gives the keys that belong to a use their full names, which depend on all the other uses.
    pub fn qualify(&mut self) {
        let tags = tags_of_uses(&self.uses);
        for (key, usage) in std::iter::zip(&mut self.keys, &self.owners) {
            if let Some(usage) = *usage {
                // A constant's field is not saved, so no reloaded version may store anything there.
                if key.owner() == Owner::Constant {
                    key.name += ".literal";
                }
                key.name = tags[usage].qualify(&key.name);
                key.field = snake_case(&key.name).unwrap_or_default();
            }
        }
    }
}

/// Several files may declare one key, as long as they agree.
fn merge(name: &str, known: &mut Declared, new: &Declared) -> Result<(), Diagnostic> {
    let what = match (&known.start, &new.start) {
        // A tool has made the key up for a parameter, which says nothing of its type.
        _ if new.ty == KeyType::Key => return Ok(()),
        _ if known.ty == KeyType::Key => {
            known.clone_from(new);
            return Ok(());
        }
        _ if known.ty != new.ty => format!("the type `{}`", known.ty.word()),
        (Some(first), Some(second)) if first != second => {
            format!("the start `{}`", crate::tbt::setting::spell(first))
        }
        _ => {
            known.start = known.start.take().or_else(|| new.start.clone());
            return Ok(());
        }
    };
    let message = format!(
        "the key `{}` is declared elsewhere with {what}",
        excerpt(name)
    );
    let help = "make the lines agree, or give this file a key of its own with `local`";
    Err(Diagnostic::error(new.origin, message).help(help))
}

impl Numbered {
    pub fn index(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }
}
