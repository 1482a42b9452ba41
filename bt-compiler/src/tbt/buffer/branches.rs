//! Copies parts of a file to text, and pastes them back.

use std::collections::{HashMap, HashSet};

use super::draft::Draft;
use super::drawing::{Card, Drawing, Id, Item};
use super::naming::Copies;
use super::text::{self, Line};
use super::tidy::clearance;
use crate::catalog::Kind;
use crate::syntax::{Declares, KeyType};
use crate::tbt::lex::Token;
use crate::tbt::lines::NODE_FIELDS;
use crate::tbt::write::key_token;
use crate::tbt::{quoted, setting};

/// How far to the right of its original a duplicate lands.
const ASIDE: f32 = 40.0;

pub fn copy(lines: &[Line], drawing: &Drawing, items: &[Item]) -> String {
    let all = copied_lines(lines, drawing, items).into_iter();
    all.flat_map(|line| [&*lines[line].text, "\n"]).collect()
}

/// The comment lines directly above a node or a link, where `bt fmt` puts what was at its end. Those
/// that begin a file are about the file.
fn comments_above(lines: &[Line], drawing: &Drawing, line: usize) -> Vec<usize> {
    let is_name = |line| {
        drawing
            .names
            .binary_search_by_key(&line, |name| name.line)
            .is_ok()
    };
    let block = (0..line)
        .rev()
        .take_while(|&line| lines[line].is_plain_comment() || is_name(line));
    let block: Vec<_> = block.collect();
    let is_heading = block.last() == Some(&0);
    let comments = block.into_iter().rev();
    comments
        .filter(|&line| !is_heading && !is_name(line))
        .collect()
}

/// The lines of some items and of the links between them, each after the comments above it.
pub fn copied_lines(lines: &[Line], drawing: &Drawing, items: &[Item]) -> Vec<usize> {
    let commented = |line| {
        comments_above(lines, drawing, line)
            .into_iter()
            .chain([line])
    };
    let items: HashSet<_> = items.iter().collect();
    let has = |id| items.contains(&Item::Node(id));
    let cards = drawing
        .cards
        .iter()
        .filter(|card| has(card.id))
        .map(|card| card.line);
    let within = drawing
        .links
        .iter()
        .filter(|link| has(link.parent) && has(link.child));
    let notes = drawing.notes.iter().enumerate();
    let notes = notes.filter(|&(index, _)| items.contains(&Item::Note(index)));
    let names = drawing.names.iter().filter(|name| has(name.id));
    let (cards, within) = (
        cards.flat_map(commented),
        within.flat_map(|link| commented(link.line)),
    );
    cards
        .chain(names.map(|name| name.line))
        .chain(within)
        .chain(notes.map(|(_, note)| note.line))
        .collect()
}

pub fn as_file(lines: &[Line], drawing: &Drawing, top: Id, name: &str) -> String {
    let cards = drawing.branches(&[top]);
    let items: Vec<_> = cards.iter().map(|card| Item::Node(card.id)).collect();
    let root = (1..Id::MAX)
        .find(|&id| !items.contains(&Item::Node(id)))
        .unwrap_or(1);
    let [x, y] = cards
        .first()
        .map_or([0.0; 2], |card| [card.x, card.y - 110.0]);
    let (name, branch) = (quoted(name), copy(lines, drawing, &items));
    let parameters = handed_over(drawing, top).into_iter();
    let parameters: String = parameters
        .flat_map(|(name, ty)| {
            [
                format!("param {} {}", key_token(name), ty.word()),
                "\n".into(),
            ]
        })
        .collect();
    format!("tree {name}\n{parameters}node {root} root {x} {y}\n{branch}link {root} {top}\n")
}

/// The parameters that a branch needs as a file of its own: one for each `param` and `local` that it
/// may use. The agent's keys need none.
pub fn handed_over(drawing: &Drawing, top: Id) -> Vec<(&str, KeyType)> {
    let mut mentioned = HashSet::new();
    for card in drawing.branches(&[top]) {
        let of_kind = Kind::by_key(&card.key).map(Kind::settings_in_files);
        let left_out = of_kind.into_iter().flatten().skip(card.settings.len());
        let defaults = left_out.filter_map(|setting| setting.default);
        for text in card.settings.iter().map(String::as_str).chain(defaults) {
            let name = setting::key(text).unwrap_or(text);
            mentioned.insert(name);
            mentioned.extend(name.rsplit_once('.').map(|(base, _)| base));
        }
    }
    let lines = drawing.declarations.iter().map(|(_, line)| line);
    let used = lines.filter(|line| mentioned.contains(line.name.as_str()));
    used.filter_map(|line| match line.declares {
        Declares::Param => Some((line.name.as_str(), line.ty)),
        Declares::Local => Some((line.name.as_str(), KeyType::Key)),
        Declares::Key => None,
    })
    .collect()
}

/// The line that gives the tree its name.
pub fn name_line(lines: &[Line], drawing: &Drawing) -> Option<usize> {
    let names_it = |line: &Line| {
        let words: Vec<_> = line.tokens().iter().map(Token::text).collect();
        (words.split_first()).is_some_and(|(first, rest)| {
            first.eq_ignore_ascii_case("tree") && Some(rest.join(" ")) == drawing.name
        })
    };
    lines.iter().rposition(names_it)
}

pub fn duplicate(draft: &mut Draft<'_>, tops: &[Id]) -> Result<(), String> {
    let (drawing, lines) = (draft.drawing, draft.lines().to_vec());
    let is_root = |&id: &Id| drawing.card(id).is_some_and(Card::is_root);
    if tops.iter().any(is_root) {
        return Err("The root cannot be duplicated.".into());
    }
    let cards = drawing.branches(tops);
    let places: Vec<_> = cards.iter().map(|card| [card.x + ASIDE, card.y]).collect();
    add_copies(
        draft,
        &lines,
        drawing,
        &cards,
        [ASIDE, clearance(drawing, &places)],
    );
    Ok(())
}

pub fn paste(draft: &mut Draft<'_>, text: &str, [x, y]: [f32; 2]) -> Result<(), String> {
    // The blank line keeps a first comment with its node.
    let lines = text::split(format!("\n{text}").as_bytes())
        .map(|(_, lines)| lines)
        .unwrap_or_default();
    let drawing = Drawing::of(&lines);
    let has_root = draft.drawing.cards.iter().any(Card::is_root);
    let cards = drawing
        .cards
        .iter()
        .filter(|card| !(has_root && card.is_root()));
    let cards: Vec<_> = cards.collect();
    let notes = drawing.notes.iter().map(|note| [note.x, note.y]);
    let places = cards.iter().map(|card| [card.x, card.y]).chain(notes);
    let corner = places.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    let Some([left, top]) = corner.filter(|_| !drawing.is_broken) else {
        return Err("The clipboard holds no nodes that can be read.".into());
    };
    let [dx, dy] = [x - left, y - top];
    let places: Vec<_> = cards
        .iter()
        .map(|card| [card.x + dx, card.y + dy])
        .collect();
    let dy = dy + clearance(draft.drawing, &places);
    add_copies(draft, &lines, &drawing, &cards, [dx, dy]);
    for note in &drawing.notes {
        draft.add_note(
            [note.x + dx, note.y + dy],
            &note.text,
            lines[note.line].comment(),
        );
    }
    Ok(())
}

fn add_copies(
    draft: &mut Draft<'_>,
    lines: &[Line],
    from: &Drawing,
    cards: &[&Card],
    [dx, dy]: [f32; 2],
) {
    let (mut ids, copies) = (HashMap::new(), Copies::new(from, draft.drawing));
    let comments = |line| {
        let above = comments_above(lines, from, line).into_iter();
        above.map(|line| lines[line].text.to_string())
    };
    for card in cards {
        let line = &lines[card.line];
        draft.new_lines[1].extend(comments(card.line));
        let settings = line.tokens().into_iter().skip(NODE_FIELDS);
        let settings: Vec<_> = settings
            .map(|token| line.text[token.span].to_owned())
            .collect();
        ids.insert(
            card.id,
            draft.add_node(
                &card.key,
                [card.x + dx, card.y + dy],
                &settings,
                line.comment(),
            ),
        );
        copies.name(draft, card, ids[&card.id]);
    }
    for link in &from.links {
        if let (Some(&parent), Some(&child)) = (ids.get(&link.parent), ids.get(&link.child)) {
            draft.new_lines[2].extend(comments(link.line));
            draft.add_link(parent, child, link.is_off, lines[link.line].comment());
        }
    }
}
