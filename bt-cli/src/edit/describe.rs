//! Describes a file and the kinds as JSON for the page, which knows the rules of neither.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use bt_compiler::catalog::SettingType;
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::canonical;
use bt_compiler::model::Owner;
use bt_compiler::names::snake_case;
use bt_compiler::palette::{Entry, Palette};
use bt_compiler::source::Origin;
use bt_compiler::syntax::{Argument, Declaration};
use bt_compiler::tbt::buffer::{Card, EditBuffer, Id};
use bt_compiler::tbt::setting;
use serde_json::{Value, json};

use super::slots::Slot;
use super::trees::{Tree, Trees};
use super::{states, synonyms};
use crate::load::Loaded;
use crate::vocabulary::words_of;

pub fn kinds(palette: &Palette) -> Value {
    let kind = |entry: &Entry| {
        json!({
            "key": entry.key,
            "category": entry.category,
            "about": entry.summary,
            "icon": entry.family.icon(),
            "takesChildren": entry.most_children > 0,
            "isRoot": entry.key == "root",
            "synonyms": synonyms::of(&entry.key),
        })
    };
    palette.0.iter().map(kind).collect()
}

/// Converts an id to a JavaScript number. A file with an id that does not fit cannot be edited.
#[expect(clippy::cast_precision_loss, reason = "as above")]
pub fn number(id: Id) -> f64 {
    id as f64
}

/// Describes a file. It has no tree if it is not text.
pub fn sheet(trees: &Trees<'_>, tree: Option<&Tree<'_>>, path: &Path, loaded: &Loaded) -> Value {
    let Some(tree) = tree else {
        let problems = EditBuffer::open(b"").map(|blank| problems(&blank, path, loaded));
        return json!({ "name": loaded.name, "nodes": [], "notes": [], "declarations": [], "problems": problems });
    };
    let drawing = tree.drawing();
    let slots: Vec<_> = drawing
        .cards
        .iter()
        .map(|card| trees.slots(tree, card))
        .collect();
    let node = |(card, slots): (&Card, &Vec<Slot>)| {
        let link = drawing.link_above(card.id);
        json!({
            "id": number(card.id),
            "key": tree.palette().get(&card.key).map_or(&card.key, |entry| &entry.key),
            "name": card.name,
            "x": card.x,
            "y": card.y,
            "slots": (0..slots.len()).map(|place| slot(trees, tree, card, slots, place)).collect::<Value>(),
            "parent": link.map(|link| number(link.parent)),
            "isOff": link.is_some_and(|link| link.is_off),
        })
    };
    let notes = drawing
        .notes
        .iter()
        .map(|note| json!({ "x": note.x, "y": note.y, "text": note.text }));
    let mut sheet = json!({ "name": loaded.name });
    // Unlike `json!`, these assignments do not copy.
    sheet["nodes"] = drawing.cards.iter().zip(&slots).map(node).collect();
    sheet["notes"] = notes.collect();
    sheet["declarations"] = tree.declarations().map(declaration).collect();
    sheet["problems"] = problems(&tree.buffer, path, loaded);
    sheet["offers"] = offers(tree, &slots, loaded);
    sheet
}

fn declaration(line: &Declaration) -> Value {
    json!({
        "declares": line.declares.word(),
        "name": line.name,
        "type": line.ty.word(),
        "types": line.declares.types().iter().map(|ty| ty.word()).collect::<Value>(),
        "value": line.value.as_ref().and_then(Argument::as_text).unwrap_or_default(),
    })
}

/// Describes a slot. What it lacks is left out, since a file may have thousands.
fn slot(trees: &Trees<'_>, tree: &Tree<'_>, card: &Card, slots: &[Slot], place: usize) -> Value {
    let Slot {
        field, index, text, ..
    } = &slots[place];
    let ty = match field.ty {
        _ if field.names_a_key() => "key",
        _ if is_word(card, place) => "word",
        _ if field.is_converted && field.ty == SettingType::Text => "reading",
        SettingType::Number | SettingType::Count | SettingType::Position => "reading",
        SettingType::Flag => "flag",
        SettingType::Event => "event",
        SettingType::Method => "method",
        SettingType::Path => "file",
        _ => "text",
    };
    let words = match ty {
        "word" => {
            let key = snake_case(&slots[0].text).unwrap_or_default();
            words_of(tree.project.manifest.as_ref(), &key)
        }
        _ if states::is(card, "goto") && place == 0 => {
            let states = states::reachable(trees, tree, card).into_iter();
            states.map(|(_, name)| name).collect()
        }
        _ => field.words.clone(),
    };
    let is_parameter = tree
        .declarations()
        .any(|line| setting::key(text) == Some(&line.name));
    let fault = field
        .fault(text)
        .filter(|_| index.is_some() && !is_parameter);
    let mut slot = json!({ "name": field.name, "type": ty, "text": text });
    for (name, value) in [
        ("index", index.map(Value::from)),
        ("fault", fault.map(Value::from)),
        (
            "flag",
            setting::flag(text)
                .ok()
                .filter(|_| ty == "flag")
                .map(Value::from),
        ),
        (
            "isShared",
            (place == 0 && states::is_shared(trees, tree, card)).then(|| true.into()),
        ),
        ("words", (!words.is_empty()).then(|| words.into())),
        (
            "hint",
            (field.ty == SettingType::Position).then(|| "x y z".into()),
        ),
    ] {
        if let Some(value) = value {
            slot[name] = value;
        }
    }
    slot
}

/// Whether a slot holds a word for the key in the node's first one.
fn is_word(card: &Card, place: usize) -> bool {
    place == 1 && (states::is(card, "bb.is") || states::is(card, "bb.choose"))
}

fn problems(buffer: &EditBuffer, path: &Path, loaded: &Loaded) -> Value {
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
    loaded.diagnostics.iter().map(problem).collect()
}

/// Returns the completions for each type of slot.
fn offers(tree: &Tree<'_>, slots: &[Vec<Slot>], loaded: &Loaded) -> Value {
    let mut keys: BTreeSet<_> = loaded
        .tree
        .keys()
        .iter()
        .filter(|key| key.owner() == Owner::Agent)
        .map(|key| key.name.as_str())
        .collect();
    keys.extend(tree.declarations().map(|line| line.name.as_str()));
    let (mut events, mut methods, mut words) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    if let Some(manifest) = &tree.project.manifest {
        keys.extend(manifest.keys.iter().map(|key| key.field.as_str()));
        methods.extend(manifest.methods.iter().map(String::as_str));
    }
    for (card, slots) in tree.drawing().cards.iter().zip(slots) {
        let filled = slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| !slot.text.is_empty());
        for (place, Slot { field, text, .. }) in filled {
            if field.names_a_key() {
                keys.insert(setting::key(text).unwrap_or(text));
            } else if field.ty == SettingType::Event || states::is(card, "event.send") {
                events.insert(text);
            } else if is_word(card, place) {
                words.insert(text);
            }
        }
    }
    let readings: Vec<_> = keys.iter().map(|key| format!("${key}")).collect();
    json!({ "key": keys, "reading": readings, "flag": readings, "event": events, "method": methods, "word": words })
}
