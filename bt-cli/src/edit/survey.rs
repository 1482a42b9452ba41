//! Lists every node of the project, every use of a key and every call of a subtree, for searches.

use serde_json::{Value, json};

use super::describe::number;
use super::keys::{Keys, Place};
use super::trees::Trees;

pub fn survey(trees: &Trees<'_>) -> Value {
    let (mut entries, mut keys) = (Vec::new(), Keys::new(trees));
    let (mut uses, mut calls) = (Vec::new(), Vec::new());
    for tree in trees.all().iter().flatten() {
        let (file, drawing) = (&tree.name, tree.drawing());
        let spot = |id| {
            let card = drawing.card(id)?;
            let words = [card.key.as_str()]
                .into_iter()
                .chain(card.settings.iter().map(String::as_str));
            let text = words.collect::<Vec<_>>().join(" ");
            Some(
                json!({ "file": file, "item": { "Node": number(id) }, "name": card.name, "text": text }),
            )
        };
        for card in &drawing.cards {
            entries.extend(spot(card.id));
            if let Some(callee) = trees.callee(tree, card) {
                calls.push(json!({ "spot": spot(card.id), "file": callee.name }));
            }
        }
        let notes = drawing.notes.iter().enumerate();
        entries.extend(notes.map(
            |(place, note)| json!({ "file": file, "item": { "Note": place }, "text": note.text }),
        ));
        for mention in keys.of(tree).iter() {
            let spot = match &mention.place {
                Place::Slot(id, _) => spot(*id),
                Place::Name(name) => Some(json!({ "file": file, "text": name })),
                Place::Default(name) => {
                    Some(json!({ "file": file, "text": format!("the default of {name}") }))
                }
            };
            uses.push(json!({ "spot": spot, "key": mention.key, "role": mention.role, "isOwn": mention.is_own }));
        }
    }
    json!({ "spots": entries, "uses": uses, "calls": calls })
}
