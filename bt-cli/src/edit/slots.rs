//! A node's settings as the editor sees them: by position, by name, arguments and surplus ones.

use bt_compiler::catalog::{Access, Kind, SettingType};
use bt_compiler::palette::{Field, Palette};
use bt_compiler::syntax::{Argument, Declaration, KeyType};
use bt_compiler::tbt::buffer::{Card, Edit};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Positional,
    /// The setting is written `name=value`.
    Named,
    /// The setting is for a parameter of a subtree's file.
    Argument,
    /// Nothing is known of the setting.
    Surplus,
}

pub struct Slot {
    pub field: Field,
    pub form: Form,
    /// This is the slot's place among the settings in the node's line, if it is written there.
    pub index: Option<usize>,
    /// This is the written value, or else the default.
    pub text: String,
}

/// Returns a node's slots. `parameters` are those of the file that it runs.
pub fn slots(card: &Card, palette: &Palette, parameters: &[Declaration]) -> Vec<Slot> {
    let entry = palette.get(&card.key);
    let fields = entry.iter().flat_map(|entry| &entry.fields);
    let fields = fields.map(|field| (field.clone(), Form::Positional));
    let arguments = parameters
        .iter()
        .map(|parameter| (argument(parameter), Form::Argument));
    let mut slots = Vec::new();
    for (index, (field, form)) in fields.chain(arguments).enumerate() {
        let path = card.path.as_ref().filter(|_| index == 0);
        let written = path.or(card.settings.get(index));
        slots.push(Slot::new(
            field,
            form,
            written.map(|text| (index, text.as_str())),
        ));
    }
    let mut rest: Vec<_> = card.settings.iter().enumerate().skip(slots.len()).collect();
    let kind =
        Kind::by_key(&card.key).filter(|_| entry.is_some_and(|entry| entry.category != "Game"));
    let settings = kind.iter().flat_map(|kind| kind.settings);
    for setting in settings.filter(|setting| setting.is_named_in_files) {
        let written = rest.iter().find_map(|&(index, text)| {
            let (name, value) = text.split_once('=')?;
            setting
                .name
                .eq_ignore_ascii_case(name.trim())
                .then_some((index, value.trim()))
        });
        rest.retain(|&(index, _)| written.is_none_or(|(named, _)| named != index));
        slots.push(Slot::new(setting.into(), Form::Named, written));
    }
    slots.extend(rest.into_iter().map(|(index, text)| {
        let field = field(&(index + 1).to_string(), SettingType::Text, None);
        Slot::new(field, Form::Surplus, Some((index, text)))
    }));
    slots
}

/// Returns the edits that give a slot a text, and write the defaults that must stand before it.
pub fn set(card: &Card, slots: &[Slot], place: usize, text: &str) -> Vec<Edit> {
    let Some(slot) = slots.get(place) else {
        return Vec::new();
    };
    let is_missing = |(_, slot): &(usize, &Slot)| slot.index.is_none() && slot.form != Form::Named;
    let missing = slots[..place].iter().enumerate().filter(is_missing);
    let mut edits: Vec<_> = missing
        .map(|(index, slot)| Edit::Set(card.id, index, slot.text.clone()))
        .collect();
    let index = slot.index.unwrap_or(card.settings.len() + edits.len());
    edits.push(match slot.form {
        Form::Named if text.is_empty() => return vec![Edit::Unset(card.id, index)],
        Form::Named => Edit::Set(card.id, index, format!("{}={text}", slot.field.name)),
        _ => Edit::Set(card.id, index, text.to_owned()),
    });
    edits
}

impl Slot {
    fn new(field: Field, form: Form, written: Option<(usize, &str)>) -> Self {
        let text = written.map(|(_, text)| text).or(field.default.as_deref());
        Self {
            text: text.unwrap_or_default().to_owned(),
            index: written.map(|(index, _)| index),
            field,
            form,
        }
    }
}

fn argument(parameter: &Declaration) -> Field {
    let ty = match parameter.ty {
        KeyType::Number => SettingType::Number,
        KeyType::Flag => SettingType::Flag,
        KeyType::Position => SettingType::Position,
        KeyType::Object | KeyType::Key => SettingType::KeyUse(Access::ReadPresence),
        KeyType::Text | KeyType::Word => SettingType::Text,
    };
    field(
        &parameter.name,
        ty,
        parameter.value.as_ref().and_then(Argument::as_text),
    )
}

fn field(name: &str, ty: SettingType, default: Option<&str>) -> Field {
    Field {
        name: name.to_owned(),
        ty,
        words: Vec::new(),
        is_converted: false,
        default: default.map(str::to_owned),
    }
}
