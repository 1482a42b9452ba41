//! Describes a file and the kinds as JSON for the page, which knows the rules of neither.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use bt_compiler::catalog::{Kind, SettingType};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::model::Owner;
use bt_compiler::palette::{Entry, Field, Palette};
use bt_compiler::source::Origin;
use bt_compiler::tbt::buffer::{Card, EditBuffer, Id};
use bt_compiler::tbt::setting;
use serde_json::{Value, json};

use crate::disk::canonical;
use crate::load::Loaded;
use crate::project::Project;

pub fn kinds(palette: &Palette) -> Value {
    let field = |field: &Field| {
        let offers = match field.ty {
            _ if !field.words.is_empty() => "words",
            _ if field.names_a_key() => "key",
            SettingType::Number | SettingType::Count => "number",
            SettingType::Flag => "flag",
            SettingType::Position => "position",
            SettingType::Event => "event",
            SettingType::Method => "method",
            SettingType::Path => "file",
            _ => "text",
        };
        json!({ "name": field.name, "type": offers, "words": field.words, "default": field.default })
    };
    let kind = |entry: &Entry| {
        let all = Kind::by_key(&entry.key).map_or(&[][..], |kind| kind.settings);
        let by_name = all
            .iter()
            .filter(|setting| setting.is_named_in_files)
            .map(|setting| {
                let default = format!("{}={}", setting.name, setting.default.unwrap_or_default());
                json!({ "name": setting.name, "type": "text", "words": [], "default": default })
            });
        json!({
            "key": entry.key,
            "category": entry.category,
            "about": entry.summary,
            "icon": entry.family.icon(),
            "takesChildren": entry.most_children > 0,
            "isRoot": entry.key == "root",
            "fields": entry.fields.iter().map(field).chain(by_name).collect::<Value>(),
        })
    };
    palette.0.iter().map(kind).collect()
}

/// Converts an id to a JavaScript number. A file with an id that does not fit cannot be edited.
#[expect(clippy::cast_precision_loss, reason = "as above")]
pub fn number(id: Id) -> f64 {
    id as f64
}

pub fn buffer(
    buffer: &EditBuffer,
    path: &Path,
    loaded: &Loaded,
    project: &Project,
    palette: &Palette,
) -> Value {
    let drawing = buffer.drawing();
    let by_line: HashMap<_, _> = drawing
        .cards
        .iter()
        .map(|card| (card.line, card.id))
        .collect();
    let sources = loaded.files.sources();
    let is_here: Vec<_> = sources
        .files()
        .iter()
        .map(|file| (&file.path, canonical(&file.path) == path))
        .collect();
    let place = |origin: &Origin| {
        let Origin::File(span) = origin else {
            return None;
        };
        let file = &sources[span.file];
        let start = file.text[..span.start]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        is_here
            .contains(&(&file.path, true))
            .then(|| (file.line(span.start) - 1, span.start - start))
    };
    let problem = |diagnostic: &Diagnostic| {
        let here =
            place(&diagnostic.origin).or_else(|| diagnostic.chain.iter().rev().find_map(place));
        let linked = |line| {
            drawing
                .links
                .iter()
                .find(|link| link.line == line)
                .map(|link| link.child)
        };
        json!({
            "isError": diagnostic.is_error(),
            "message": diagnostic.message,
            "help": diagnostic.help,
            "place": match diagnostic.origin {
                Origin::File(span) => format!("{}:{}", sources[span.file].name, sources[span.file].line(span.start)),
                Origin::Token(_) => String::new(),
            },
            "node": here.and_then(|(line, _)| by_line.get(&line).copied().or_else(|| linked(line))).map(number),
            "setting": here.and_then(|(line, byte)| buffer.setting_at(line, byte)),
        })
    };
    let is_parameter = |text: &str| {
        let mut lines = drawing.declarations.iter();
        lines.any(|(_, line)| setting::key(text) == Some(&line.name))
    };
    let node = |card: &Card| {
        let (kind, link) = (palette.get(&card.key), drawing.link_above(card.id));
        let values = card.settings.iter().enumerate().map(|(index, text)| {
            let field = kind.and_then(|entry| entry.fields.get(index));
            json!({
                "text": text,
                "fault": field.filter(|_| !is_parameter(text)).and_then(|field| field.fault(text)),
                "flag": field.filter(|field| field.ty == SettingType::Flag).and_then(|_| setting::flag(text).ok()),
            })
        });
        json!({
            "id": number(card.id),
            "key": kind.map_or(&card.key, |entry| &entry.key),
            "name": card.name,
            "x": card.x,
            "y": card.y,
            "values": values.collect::<Value>(),
            "parent": link.map(|link| number(link.parent)),
            "isOff": link.is_some_and(|link| link.is_off),
        })
    };
    let notes = drawing
        .notes
        .iter()
        .map(|note| json!({ "x": note.x, "y": note.y, "text": note.text }));
    json!({
        "name": loaded.name,
        "nodes": drawing.cards.iter().map(node).collect::<Value>(),
        "notes": notes.collect::<Value>(),
        "problems": loaded.diagnostics.iter().map(problem).collect::<Value>(),
        "steps": buffer.has_steps(),
        "offers": offers(buffer, loaded, project, palette),
    })
}

/// Returns the completions for each type of field.
fn offers(buffer: &EditBuffer, loaded: &Loaded, project: &Project, palette: &Palette) -> Value {
    let mut keys: BTreeSet<_> = loaded
        .tree
        .keys()
        .iter()
        .filter(|key| key.owner() == Owner::Agent)
        .map(|key| key.name.as_str())
        .collect();
    let declarations = buffer.drawing().declarations.iter();
    keys.extend(declarations.map(|(_, line)| line.name.as_str()));
    let (mut events, mut methods) = (BTreeSet::new(), BTreeSet::new());
    if let Some(manifest) = &project.manifest {
        keys.extend(manifest.keys.iter().map(|key| key.field.as_str()));
        methods.extend(manifest.methods.iter().map(String::as_str));
    }
    for card in &buffer.drawing().cards {
        let fields = palette
            .get(&card.key)
            .map_or(&[][..], |entry| &entry.fields);
        for (field, text) in fields
            .iter()
            .zip(&card.settings)
            .filter(|(_, text)| !text.is_empty())
        {
            if field.names_a_key() {
                keys.insert(setting::key(text).unwrap_or(text));
            } else if field.ty == SettingType::Event || card.key.eq_ignore_ascii_case("event.send")
            {
                events.insert(text);
            }
        }
    }
    let readings: Vec<_> = keys.iter().map(|key| format!("${key}")).collect();
    json!({ "key": keys, "number": readings, "position": readings, "event": events, "method": methods })
}
