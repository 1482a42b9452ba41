//! A file and the kinds, as the page shows them. The page knows no rule of either.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use bt_compiler::catalog::SettingType;
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::palette::{Entry, Field, Palette};
use bt_compiler::source::Origin;
use bt_compiler::tbt::setting;
use bt_compiler::tbt::sheet::{Card, Id, Sheet};
use serde_json::{Value, json};

use crate::disk::canonical;
use crate::load::Loaded;
use crate::project::Project;

pub fn kinds(palette: &Palette) -> Value {
    let field = |it: &Field| {
        let offers = match it.ty {
            _ if !it.words.is_empty() => "words",
            _ if it.names_a_key() => "key",
            SettingType::Number | SettingType::Count => "number",
            SettingType::Flag => "flag",
            SettingType::Position => "position",
            SettingType::Event => "event",
            SettingType::Method => "method",
            SettingType::Path => "file",
            _ => "text",
        };
        json!({ "name": it.name, "type": offers, "words": it.words, "default": it.default })
    };
    let kind = |it: &Entry| {
        json!({
            "key": it.key,
            "category": it.category,
            "about": it.summary,
            "icon": it.family.icon(),
            "takesChildren": it.most_children > 0,
            "isRoot": it.key == "root",
            "fields": it.fields.iter().map(field).collect::<Value>(),
        })
    };
    palette.0.iter().map(kind).collect()
}

/// Ids go as the page's numbers do. A file with one that does not fit cannot be edited.
#[expect(clippy::cast_precision_loss, reason = "as above")]
pub fn number(id: Id) -> f64 {
    id as f64
}

pub fn sheet(
    sheet: &Sheet,
    path: &Path,
    loaded: &Loaded,
    project: &Project,
    palette: &Palette,
) -> Value {
    let drawing = sheet.drawing();
    let by_line: HashMap<_, _> = drawing.cards.iter().map(|it| (it.line, it.id)).collect();
    let sources = loaded.files.sources();
    let is_here: Vec<_> = sources
        .files()
        .iter()
        .map(|it| (&it.path, canonical(&it.path) == path))
        .collect();
    let place = |origin: &Origin| {
        let Origin::File(span) = origin else {
            return None;
        };
        let file = &sources[span.file];
        let start = file.text[..span.start].rfind('\n').map_or(0, |it| it + 1);
        is_here
            .contains(&(&file.path, true))
            .then(|| (file.line(span.start) - 1, span.start - start))
    };
    let problem = |it: &Diagnostic| {
        let here = place(&it.origin).or_else(|| it.chain.iter().rev().find_map(place));
        let linked = |line| {
            drawing
                .links
                .iter()
                .find(|it| it.line == line)
                .map(|it| it.child)
        };
        json!({
            "isError": it.is_error(),
            "message": it.message,
            "help": it.help,
            "place": match it.origin {
                Origin::File(span) => format!("{}:{}", sources[span.file].name, sources[span.file].line(span.start)),
                Origin::Token(_) => String::new(),
            },
            "node": here.and_then(|(line, _)| by_line.get(&line).copied().or_else(|| linked(line))).map(number),
            "setting": here.and_then(|(line, byte)| sheet.setting_at(line, byte)),
        })
    };
    let node = |card: &Card| {
        let (kind, link) = (palette.get(&card.key), drawing.link_above(card.id));
        let values = card.settings.iter().enumerate().map(|(index, text)| {
            let field = kind.and_then(|it| it.fields.get(index));
            json!({
                "text": text,
                "fault": field.and_then(|it| it.fault(text)),
                "flag": field.filter(|it| it.ty == SettingType::Flag).and_then(|_| setting::flag(text).ok()),
            })
        });
        json!({
            "id": number(card.id),
            "key": kind.map_or(&card.key, |it| &it.key),
            "x": card.x,
            "y": card.y,
            "values": values.collect::<Value>(),
            "parent": link.map(|it| number(it.parent)),
            "isOff": link.is_some_and(|it| it.is_off),
        })
    };
    let notes = drawing
        .notes
        .iter()
        .map(|it| json!({ "x": it.x, "y": it.y, "text": it.text }));
    json!({
        "name": loaded.name,
        "nodes": drawing.cards.iter().map(node).collect::<Value>(),
        "notes": notes.collect::<Value>(),
        "problems": loaded.diagnostics.iter().map(problem).collect::<Value>(),
        "steps": sheet.has_steps(),
        "offers": offers(sheet, loaded, project, palette),
    })
}

/// The words to complete with, for each type of field.
fn offers(sheet: &Sheet, loaded: &Loaded, project: &Project, palette: &Palette) -> Value {
    let mut keys: BTreeSet<_> = loaded
        .tree
        .keys()
        .iter()
        .map(|it| it.name.as_str())
        .collect();
    let (mut events, mut methods) = (BTreeSet::new(), BTreeSet::new());
    if let Some(manifest) = &project.manifest {
        keys.extend(manifest.keys.iter().map(|it| it.field.as_str()));
        methods.extend(manifest.methods.iter().map(String::as_str));
    }
    for card in &sheet.drawing().cards {
        let fields = palette.get(&card.key).map_or(&[][..], |it| &it.fields);
        for (field, text) in fields
            .iter()
            .zip(&card.settings)
            .filter(|it| !it.1.is_empty())
        {
            if field.names_a_key() {
                keys.insert(text);
            } else if field.ty == SettingType::Event || card.key.eq_ignore_ascii_case("event.send")
            {
                events.insert(text);
            }
        }
    }
    let readings: Vec<_> = keys.iter().map(|key| format!("${key}")).collect();
    json!({ "key": keys, "number": readings, "position": readings, "event": events, "method": methods })
}
