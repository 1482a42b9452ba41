//! The nodes, links and notes that a file's lines describe.

use std::collections::{HashMap, HashSet};

use super::text::Line;
use crate::names::check_node_name;
use crate::source::{Origin, Sources};
use crate::syntax::Declaration;
use crate::tbt::lex::{Lexer, Token};
use crate::tbt::lines::{self, LinkLine};
use crate::tbt::report::Report;
use crate::tbt::setting;

/// How the comment that holds a note begins.
pub(super) const NOTE: &str = "# note ";

/// A node's id in its file.
pub type Id = i128;

/// Something that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
pub enum Item {
    /// A node.
    Node(Id),
    /// A note, by its place among them.
    Note(usize),
}

/// A card is a node as it is drawn. Its line is counted from 0.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are the parts of its line")]
pub struct Card {
    pub id: Id,
    pub key: String,
    pub x: f32,
    pub y: f32,
    pub settings: Vec<String>,
    pub line: usize,
    /// This comes from a `# name` line.
    pub name: Option<String>,
    /// A `subtree` node's path, with `/` for the backslashes that its setting reads as escapes.
    pub path: Option<String>,
}

/// A `# name` line, whose node may be missing.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub id: Id,
    pub text: String,
    /// The rest of the line.
    pub comment: String,
    pub line: usize,
}

/// A link, whose nodes may be missing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are the parts of its line")]
pub struct Link {
    pub parent: Id,
    pub child: Id,
    pub is_off: bool,
    pub line: usize,
}

/// A text on the canvas.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are the parts of its line")]
pub struct Note {
    pub x: f32,
    pub y: f32,
    pub text: String,
    pub line: usize,
}

/// Nodes, links and notes, in the order of their lines. They need not make a tree.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// This is the name in the file's `tree` line.
    pub name: Option<String>,
    /// The nodes that could be read.
    pub cards: Vec<Card>,
    /// These are the links that could be read.
    pub links: Vec<Link>,
    /// The notes.
    pub notes: Vec<Note>,
    /// This is set if a line could not be read, or two nodes have one id. An edit would then be a
    /// guess.
    pub is_broken: bool,
    /// These are the `param`, `key` and `local` lines, each with its number from 0.
    pub declarations: Vec<(usize, Declaration)>,
    pub(super) names: Vec<Name>,
    cards_by_id: HashMap<Id, usize>,
    links_by_child: HashMap<Id, usize>,
    children: HashMap<Id, Vec<Id>>,
}

impl Card {
    pub(super) fn is_root(&self) -> bool {
        self.key.eq_ignore_ascii_case("root")
    }

    /// Whether the settings after the first are arguments for a file.
    pub(super) fn is_subtree(&self) -> bool {
        self.key.eq_ignore_ascii_case("subtree")
    }
}

impl Drawing {
    pub(super) fn of(lines: &[Line]) -> Self {
        let text: String = lines.iter().flat_map(|line| [&*line.text, "\n"]).collect();
        let mut sources = Sources::default();
        let file = sources.add("".into(), String::new(), text);
        let (source, mut drawing) = (&sources[file], Self::default());
        if source.text.trim().is_empty() {
            return drawing;
        }
        let mut report = Report::new(file, source);
        let parsed = lines::parse(&source.text, &mut report).unwrap_or_default();
        drawing.is_broken = report.has_errors();
        for node in &parsed.nodes {
            let (id, line) = (node.id.value, source.line(node.id.span.start) - 1);
            let (Some(key), Some((x, _)), Some(settings)) = (&node.key, &node.x, &node.settings)
            else {
                continue;
            };
            if drawing.cards_by_id.contains_key(&id) {
                drawing.is_broken = true;
                continue;
            }
            drawing.cards_by_id.insert(id, drawing.cards.len());
            drawing.cards.push(Card {
                id,
                key: key.text(),
                x: *x,
                y: setting::number(lines[line].tokens()[4].verbatim).unwrap_or_default(),
                settings: settings.iter().map(Token::text).collect(),
                line,
                name: None,
                path: settings
                    .first()
                    .filter(|_| key.text().eq_ignore_ascii_case("subtree"))
                    .map(|path| {
                        path.verbatim
                            .replace(r"\\", "/")
                            .replace("\\\"", "\"")
                            .replace('\\', "/")
                    }),
            });
        }
        for written in parsed.names {
            let line = source.line(written.span.start) - 1;
            let end = written.span.end - source.line_start(line + 1);
            drawing.add_name(Name {
                id: written.id.value,
                text: written.name,
                comment: lines[line].text[end..].to_owned(),
                line,
            });
        }
        let link = |written: &LinkLine, is_off| {
            Some(Link {
                parent: written.parent.value,
                child: written.child.as_ref()?.value,
                is_off,
                line: source.line(written.span.start) - 1,
            })
        };
        let on = parsed
            .links
            .iter()
            .filter_map(|written| link(written, false));
        let off = parsed
            .off_links
            .iter()
            .filter_map(|written| link(written, true));
        drawing.links = on.chain(off).collect();
        drawing.notes = lines.iter().enumerate().filter_map(note).collect();
        for declaration in parsed.declarations {
            if let Origin::File(span) = declaration.origin {
                let index = source.line(span.start) - 1;
                drawing.declarations.push((index, declaration));
            }
        }
        drawing.name = parsed.name;
        drawing.index_links();
        drawing
    }

    /// As in the reader, a node takes its first valid name.
    fn add_name(&mut self, name: Name) {
        if let Some(&index) = self.cards_by_id.get(&name.id)
            && check_node_name(&name.text).is_ok()
            && !self.cards[index].is_root()
        {
            let card = &mut self.cards[index];
            card.name.get_or_insert_with(|| name.text.clone());
        }
        self.names.push(name);
    }

    /// Indexes the links by parent and by child. A node that is linked twice counts as the child of
    /// the first parent that runs it.
    fn index_links(&mut self) {
        let mut children: HashMap<_, Vec<_>> = HashMap::new();
        for (index, link) in self.links.iter().enumerate() {
            if let (Some(_), Some(child)) = (self.card(link.parent), self.card(link.child))
                && !self.links_by_child.contains_key(&link.child)
            {
                children
                    .entry(link.parent)
                    .or_default()
                    .push((child.x, child.id));
                self.links_by_child.insert(link.child, index);
            }
        }
        for (parent, mut children) in children {
            children.sort_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)));
            self.children
                .insert(parent, children.into_iter().map(|(_, id)| id).collect());
        }
    }

    /// The node with this id.
    #[must_use]
    pub fn card(&self, id: Id) -> Option<&Card> {
        Some(&self.cards[*self.cards_by_id.get(&id)?])
    }

    /// The link to a node's parent.
    #[must_use]
    pub fn link_above(&self, child: Id) -> Option<&Link> {
        Some(&self.links[*self.links_by_child.get(&child)?])
    }

    /// A node's children from left to right, those that are switched off included.
    #[must_use]
    pub fn children(&self, parent: Id) -> &[Id] {
        self.children.get(&parent).map_or(&[], Vec::as_slice)
    }

    /// Some nodes and all that is beneath them, each once, parents first.
    #[must_use]
    pub fn branches(&self, tops: &[Id]) -> Vec<&Card> {
        let (mut seen, mut cards) = (HashSet::new(), Vec::new());
        let mut stack: Vec<_> = tops.iter().rev().collect();
        while let Some(&id) = stack.pop() {
            if seen.insert(id) {
                cards.extend(self.card(id));
                stack.extend(self.children(id).iter().rev());
            }
        }
        cards
    }
}

fn note((line, content): (usize, &Line)) -> Option<Note> {
    let tokens = Lexer::new(content.text.strip_prefix(NOTE)?, 0).take(4);
    match &tokens.collect::<Result<Vec<_>, _>>().ok()?[..] {
        [x, y, text] if text.quoted => Some(Note {
            x: setting::number(x.verbatim).ok()?,
            y: setting::number(y.verbatim).ok()?,
            text: text.text(),
            line,
        }),
        _ => None,
    }
}
