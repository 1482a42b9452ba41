//! Finds where files name keys. Unlike a checked tree, this covers loose nodes and those with errors.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use bt_compiler::catalog::SettingType;
use bt_compiler::syntax::{Argument, Declares, KeyType};
use bt_compiler::tbt::buffer::Id;
use bt_compiler::tbt::setting;

use super::slots::{Form, Slot};
use super::trees::{Tree, Trees};

/// `see`, `near` and `hear` store a detail under their key's name with one of these endings.
pub const DETAILS: [&str; 2] = [".position", ".source"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Role {
    Declares,
    Reads,
    Writes,
}

pub enum Place {
    /// A node's slot, by its place among them.
    Slot(Id, usize),
    /// The name in a `param`, `key` or `local` line.
    Name(String),
    /// The default of this parameter.
    Default(String),
}

pub struct Mention {
    pub place: Place,
    /// This is the key's name, without a detail's ending.
    pub key: String,
    /// These are written before and after the name.
    pub around: [&'static str; 2],
    pub role: Role,
    /// Whether the name is a `param` or a `local` of the file, rather than a key of the agent.
    pub is_own: bool,
    /// Whether a bare name would be a key here too.
    takes_a_name: bool,
}

pub struct Keys<'a, 'b> {
    trees: &'a Trees<'b>,
    found: HashMap<PathBuf, Rc<[Mention]>>,
}

impl<'a, 'b> Keys<'a, 'b> {
    pub fn new(trees: &'a Trees<'b>) -> Self {
        let found = HashMap::new();
        Self { trees, found }
    }

    pub fn of(&mut self, tree: &Tree<'_>) -> Rc<[Mention]> {
        if let Some(found) = self.found.get(&tree.path) {
            return Rc::clone(found);
        }
        // This ends a cycle of subtrees.
        self.found.insert(tree.path.clone(), Rc::default());
        let mut mentions = Vec::new();
        for card in &tree.drawing().cards {
            let callee = self.trees.callee(tree, card).map(|callee| self.of(&callee));
            for (place, slot) in self.trees.slots(tree, card).iter().enumerate() {
                let place = Place::Slot(card.id, place);
                mentions.extend(in_slot(
                    tree,
                    place,
                    slot,
                    callee.as_deref().unwrap_or_default(),
                ));
            }
        }
        for line in tree.declarations() {
            let (role, is_used_as_key) = use_of_parameter(&mentions, &line.name);
            let is_key = line.ty == KeyType::Key || line.ty == KeyType::Text && is_used_as_key;
            let default = line.value.as_ref().and_then(Argument::as_text);
            if let Some(text) = default.filter(|text| is_key || setting::key(text).is_some()) {
                mentions.push(Mention {
                    is_own: false,
                    ..mention(tree, Place::Default(line.name.clone()), text, role, is_key)
                });
            }
            mentions.push(mention(
                tree,
                Place::Name(line.name.clone()),
                &line.name,
                Role::Declares,
                false,
            ));
        }
        let mentions = Rc::from(mentions);
        self.found.insert(tree.path.clone(), Rc::clone(&mentions));
        mentions
    }
}

/// Returns the most that a file does with a parameter, and whether it takes it for a key's name.
fn use_of_parameter(mentions: &[Mention], name: &str) -> (Role, bool) {
    let mut uses = mentions
        .iter()
        .filter(|mention| mention.is_own && mention.key == name);
    let role = uses
        .clone()
        .map(|mention| mention.role)
        .fold(Role::Reads, Role::max);
    (role, uses.any(|mention| mention.takes_a_name))
}

fn in_slot(tree: &Tree<'_>, place: Place, slot: &Slot, callee: &[Mention]) -> Option<Mention> {
    let field = &slot.field;
    let (role, takes_a_name) = match (slot.form, field.ty) {
        // The default is the other file's mention.
        (Form::Argument, _) if slot.index.is_none() => return None,
        (Form::Argument, SettingType::Text) => use_of_parameter(callee, &field.name),
        (Form::Argument, SettingType::KeyUse(_)) => (use_of_parameter(callee, &field.name).0, true),
        (_, SettingType::Finding(..)) => (Role::Writes, true),
        (_, SettingType::KeyUse(access)) if access.writes() => (Role::Writes, true),
        _ => (Role::Reads, field.names_a_key()),
    };
    let is_read = setting::key(&slot.text).is_some_and(|name| {
        let mut lines = tree.declarations();
        field.reads_keys()
            || matches!(slot.form, Form::Argument | Form::Surplus)
            || lines.any(|line| line.declares == Declares::Param && line.name == name)
    });
    let found =
        (is_read || takes_a_name).then(|| mention(tree, place, &slot.text, role, takes_a_name));
    found.filter(|mention| !mention.key.is_empty())
}

fn mention(tree: &Tree<'_>, place: Place, text: &str, role: Role, takes_a_name: bool) -> Mention {
    let (sign, name) = setting::key(text).map_or(("", text), |name| ("$", name));
    let mut details = DETAILS.into_iter();
    let detail = details.find_map(|ending| Some((name.strip_suffix(ending)?, ending)));
    let (key, ending) = detail.unwrap_or((name, ""));
    let mut own = tree
        .declarations()
        .filter(|line| line.declares != Declares::Key);
    Mention {
        place,
        key: key.to_owned(),
        around: [sign, ending],
        role,
        is_own: own.any(|line| line.name == name || line.name == key),
        takes_a_name,
    }
}
