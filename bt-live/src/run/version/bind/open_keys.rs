//! Finds the keys that a file names for the bodies of the game's kinds.

use std::collections::HashMap;

use bt_compiler::catalog::Access;
use bt_compiler::diagnostic::excerpt;
use bt_compiler::limits::MAX_NAME_CHARS;
use bt_compiler::model::NodeId;
use bt_compiler::names::snake_case;
use bt_core::__private::{OpenKey, Setting};

use super::{Binder, Bound, Key, intern};

/// The position of each field's key among the version's.
type Numbers = HashMap<&'static str, usize>;

impl Binder<'_> {
    /// Gives each use of a kind one more setting for each open key of its build.
    pub(super) fn bind_open_keys(&mut self) {
        let keys = self.bound.keys.iter().enumerate().rev();
        let mut numbers: Numbers = keys.map(|(number, key)| (key.field, number)).collect();
        for id in 0..self.bound.nodes.len() {
            let Bound::Use(index) = self.bound.nodes[id] else {
                continue;
            };
            for open in self.bound.uses[index].build.open_keys {
                let given =
                    (open.parameter).map(|position| self.bound.uses[index].settings[position]);
                let setting = match given {
                    Some(Setting::Text("")) if open.is_optional => None,
                    Some(Setting::Text(text)) => self.open_key(id, open, text, &mut numbers),
                    _ => self.open_key(id, open, "", &mut numbers),
                };
                (self.bound.uses[index].settings).push(setting.unwrap_or(Setting::Default));
            }
        }
    }

    fn open_key(
        &mut self,
        id: NodeId,
        open: &OpenKey,
        given: &str,
        numbers: &mut Numbers,
    ) -> Option<Setting> {
        let (name, kind) = (format!("{given}{}", open.ending), &self.tree[id].head);
        let is_a_name = given.chars().count() <= MAX_NAME_CHARS
            && (open.parameter.is_none() || snake_case(given).is_some());
        let Some(field) = snake_case(&name).filter(|_| is_a_name) else {
            let message = format!("{:?} cannot name a key for `{kind}`", excerpt(given));
            let help = format!(
                "a key's name needs a letter or a digit, and has at most {MAX_NAME_CHARS} characters"
            );
            self.refuse(id, message, Some(help));
            return None;
        };
        let (name, field) = (intern(&name), intern(&field));
        for access in Access::ALL {
            if open.accesses.contains(&format!("{access:?}").as_str())
                && self.check_access(id, kind, (name, field), access)
            {
                self.require(id, kind, vec!["Locate"]);
            }
        }
        let is_new = !self.reaches(field);
        let number = *numbers.entry(field).or_insert_with(|| {
            self.bound.keys.push(Key {
                name,
                field,
                is_new,
                start: None,
                is_constant: false,
            });
            self.bound.keys.len() - 1
        });
        Some(if self.bound.keys[number].is_new {
            Setting::Held(number)
        } else {
            Setting::Field(field)
        })
    }
}
