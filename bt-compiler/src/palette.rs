//! The kinds that a file can hold, built in or the game's, as the tools offer them.

use crate::catalog::{Availability, Family, KINDS, Kind, ROOT, Setting, SettingType};
use crate::manifest::{GameKind, GameSetting};
use crate::syntax::{KeyType, Sort};
use crate::tbt::setting;

/// Every kind, the game's first, since those replace a built-in one of their key.
#[derive(Debug)]
pub struct Palette(pub Vec<Entry>);

/// An entry describes one kind of node.
#[derive(Debug)]
pub struct Entry {
    /// Files name the kind by this key.
    pub key: String,
    /// The kind is listed under this heading.
    pub category: &'static str,
    /// The family says what sort of node the kind is.
    pub family: Family,
    /// The summary says what the kind does.
    pub summary: String,
    /// A node of the kind can have at most this many children.
    pub most_children: usize,
    /// This is set if the engine has the kind.
    pub is_in_engine: bool,
    /// These are the kind's settings, in order.
    pub fields: Vec<Field>,
}

/// A field describes one setting of a kind.
#[derive(Clone, Debug)]
pub struct Field {
    /// This is the setting's name.
    pub name: String,
    /// The setting takes values of this type.
    pub ty: SettingType,
    /// The setting takes only these texts. An empty list allows any.
    pub words: Vec<String>,
    /// Whether the setting is for a parameter of the game's own type.
    pub is_converted: bool,
    /// This is the default as a file would write it, if there is one that a file can hold.
    pub default: Option<String>,
}

impl Palette {
    /// Makes a palette of the built-in kinds and the game's.
    #[must_use]
    pub fn new(game: &[GameKind]) -> Self {
        let in_files =
            |kind: &&Kind| kind.availability != Availability::RustOnly && kind.key != ROOT.key;
        let is_replaced = |kind: &Kind| game.iter().any(|game_kind| game_kind.key == kind.key);
        let built_in = KINDS
            .iter()
            .filter(in_files)
            .filter(|kind| !is_replaced(kind));
        let built_in = built_in.chain([&ROOT]).map(Entry::built_in);
        Self(game.iter().map(Entry::of_game).chain(built_in).collect())
    }

    /// Returns the kind that a key in a file names.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&Entry> {
        let exactly = |key| self.0.iter().find(|entry| entry.key == key);
        exactly(key).or_else(|| exactly(Kind::by_key(key)?.key))
    }
}

impl Entry {
    fn built_in(kind: &Kind) -> Self {
        let category = match (kind.key.split('.').next(), kind.family) {
            (Some("nav"), _) => "Navigation",
            (Some("see" | "near" | "within" | "hear"), _) => "Detection",
            (Some("event"), _) => "Events",
            (Some("bb"), _) => "Blackboard",
            (Some("root"), _) => "Flow",
            (_, Family::Decorator) => "Decorators",
            (_, Family::Instant | Family::Lasting | Family::Code) => "Actions",
            _ => "Flow",
        };
        Self {
            key: kind.key.into(),
            category,
            family: kind.family,
            summary: kind.summary.into(),
            most_children: kind.most_children(),
            is_in_engine: kind.availability == Availability::Engine,
            fields: kind.settings_in_files().map(Field::from).collect(),
        }
    }

    fn of_game(kind: &GameKind) -> Self {
        let field = |setting: &GameSetting| Field {
            name: setting.name.clone(),
            ty: match setting.sort() {
                Sort::Integer { .. } => SettingType::Count,
                Sort::F32 | Sort::F64 | Sort::Converted(KeyType::Number) => SettingType::Number,
                Sort::Flag | Sort::Converted(KeyType::Flag) => SettingType::Flag,
                Sort::Position | Sort::Converted(KeyType::Position) => SettingType::Position,
                Sort::Text | Sort::Converted(_) | Sort::Other => SettingType::Text,
            },
            words: setting.words.clone(),
            is_converted: matches!(setting.sort(), Sort::Converted(_)),
            default: setting.default.clone(),
        };
        Self {
            key: kind.key.clone(),
            category: "Game",
            family: Family::Code,
            summary: kind.about.clone(),
            most_children: kind.takes_child.into(),
            is_in_engine: false,
            fields: kind.settings.iter().map(field).collect(),
        }
    }
}

impl From<&Setting> for Field {
    fn from(setting: &Setting) -> Self {
        let words = setting.ty.words().unwrap_or_default();
        Self {
            name: setting.name.into(),
            ty: setting.ty,
            words: words.iter().map(|&word| word.into()).collect(),
            is_converted: false,
            default: setting.default.map(String::from),
        }
    }
}

impl Field {
    /// Returns why a text is not a valid value of this setting. Unlike the checks of a tree, it
    /// works for detached nodes too.
    #[must_use]
    pub fn fault(&self, text: &str) -> Option<String> {
        match self.ty {
            _ if self.reads_keys() && setting::key(text).is_some() => None,
            _ if self.is_converted && !self.words.is_empty() => {
                crate::words::choice(&self.words, text).err()
            }
            _ if !self.words.is_empty() => setting::choice(&self.words, text).err(),
            SettingType::Number => setting::number(text).err(),
            SettingType::Count => setting::integer(text).err(),
            SettingType::Flag => setting::flag(text).err(),
            SettingType::Position => setting::position(text).err(),
            _ => None,
        }
    }

    /// Returns whether the setting may be a `$key`.
    #[must_use]
    pub fn reads_keys(&self) -> bool {
        use SettingType::{Count, Flag, Number, Position};
        self.is_converted || matches!(self.ty, Number | Count | Flag | Position)
    }

    /// Returns whether the setting is the name of a key.
    #[must_use]
    pub fn names_a_key(&self) -> bool {
        matches!(self.ty, SettingType::KeyUse(_) | SettingType::Finding(..))
    }
}
