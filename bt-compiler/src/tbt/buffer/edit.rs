//! The edits that can be made to a file.

use std::collections::HashSet;

use super::declaring::{self, Part};
use super::draft::{Draft, note_line};
use super::drawing::{Card, Id, Item};
use super::text::has_meaning;
use super::{branches, naming, tidy};
use crate::diagnostic::excerpt;
use crate::limits::MAX_SETTINGS;
use crate::tbt::lines::{NODE_FIELDS, OFF_LINK};
use crate::tbt::quoted;
use crate::tbt::write::key_token;

/// Where a link meets a node.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub enum Pin {
    /// The top pin takes the link from the node's parent.
    Top(Id),
    /// The bottom pin takes the links to the node's children.
    Bottom(Id),
}

/// One step, which one undo takes back.
#[derive(Clone, Debug, serde::Deserialize)]
pub enum Edit {
    /// Adds a node of a kind at a place, and links it to a pin if there is one. Where that pin's one
    /// link is taken, the node goes into the link.
    Add(String, [f32; 2], Option<Pin>),
    /// Links a parent to a child, in place of the child's old link.
    Link(Id, Id),
    /// Cuts every link at a pin.
    Cut(Pin),
    /// Moves items by a distance.
    Move(Vec<Item>, [f32; 2]),
    /// Removes items and their links. Their children stay.
    Delete(Vec<Item>),
    /// Removes items that have been copied, along with the comments that the copy has.
    Take(Vec<Item>),
    /// Copies branches to a free place, with no link above.
    Duplicate(Vec<Id>),
    /// Adds what a text in the file format holds, with its top left corner at a place.
    Paste(String, [f32; 2]),
    /// Changes a node's setting.
    Set(Id, usize, String),
    /// Removes a node's setting. The later ones move up.
    Unset(Id, usize),
    /// Names a node. A blank text clears its name.
    SetName(Id, String),
    /// Changes a node's kind, and keeps the settings that have the same name.
    ChangeKind(Id, String),
    /// Inserts a node of a kind above a node.
    Wrap(Id, String),
    /// Puts a `subtree` node with a path in place of a branch.
    Extract(Id, String),
    /// Switches a branch off, or on again.
    Switch(Id),
    /// Adds a note.
    AddNote([f32; 2], String),
    /// Changes a note's text.
    SetNote(usize, String),
    /// Lays these branches out again, or the whole file if the list is empty.
    Tidy(Vec<Id>),
    /// Adds a `param`, `key` or `local` line, given that word and a name.
    Declare(String, String),
    /// Changes a part of the line that declares a name.
    Redeclare(String, Part, String),
    /// Removes the line that declares a name.
    Undeclare(String),
    /// Renames the tree.
    Name(String),
}

impl Edit {
    /// Whether it can share a draft with others of which this is true, which saves reading the file
    /// again after each.
    pub(super) fn is_independent(&self) -> bool {
        matches!(self, Self::Set(..) | Self::Cut(_))
    }

    pub(super) fn make(&self, draft: &mut Draft<'_>) -> Result<(), String> {
        match self {
            Self::Add(key, at, pin) => draft.add(key, *at, *pin)?,
            Self::Link(parent, child) => draft.link(draft.card(*parent)?, draft.card(*child)?)?,
            Self::Cut(Pin::Top(id)) => draft.cut(|link| link.child == *id),
            Self::Cut(Pin::Bottom(id)) => draft.cut(|link| link.parent == *id),
            Self::Move(items, by) => draft.shift(items, *by),
            Self::Delete(items) => draft.delete(items),
            Self::Take(items) => draft.take(items),
            Self::Duplicate(tops) => branches::duplicate(draft, tops)?,
            Self::Paste(text, at) => branches::paste(draft, text, *at)?,
            Self::Set(_, MAX_SETTINGS.., _) | Self::Unset(_, MAX_SETTINGS..) => {
                return Err("No kind has that many settings.".into());
            }
            Self::Set(id, index, value) => draft.set(draft.card(*id)?, *index, value),
            Self::Unset(id, index) => {
                let line = draft.card(*id)?.line;
                draft.line(line).remove_token(NODE_FIELDS + index);
            }
            Self::SetName(id, text) => naming::set(draft, draft.card(*id)?, text)?,
            Self::ChangeKind(id, key) => draft.change_kind(draft.card(*id)?, key)?,
            Self::Wrap(id, key) => draft.wrap(draft.card(*id)?, key)?,
            Self::Extract(id, path) => draft.extract(draft.card(*id)?, path)?,
            Self::Switch(id) => draft.switch(draft.card(*id)?)?,
            Self::AddNote(at, text) => draft.add_note(*at, text, ""),
            Self::SetNote(index, text) => {
                let note = draft
                    .drawing
                    .notes
                    .get(*index)
                    .ok_or("There is no such note.")?;
                draft
                    .line(note.line)
                    .rewrite(&note_line([note.x, note.y], text));
            }
            Self::Tidy(tops) => tidy::tidy(draft, tops),
            Self::Declare(word, name) => declaring::add(draft, word, name)?,
            Self::Redeclare(name, part, text) => declaring::change(draft, name, *part, text)?,
            Self::Undeclare(name) => declaring::remove(draft, name)?,
            Self::Name(name) => draft.name(name),
        }
        Ok(())
    }
}

const ROOT_AS_CHILD: &str = "The root cannot be a child.";

impl Draft<'_> {
    fn add(&mut self, key: &str, at: [f32; 2], pin: Option<Pin>) -> Result<(), String> {
        self.refuse_second_root(key)?;
        if let Some(child) = pin.and_then(|pin| self.only_link(pin))
            && self.most_children(key).is_ok()
        {
            return self.wrap(self.card(child)?, key);
        }
        let new = self.add_kind(key, [at[0], at[1] + tidy::clearance(self.drawing, &[at])]);
        match pin {
            Some(Pin::Top(child)) if self.card(child)?.is_root() => {
                return Err(ROOT_AS_CHILD.into());
            }
            Some(Pin::Bottom(_)) if key == "root" => return Err(ROOT_AS_CHILD.into()),
            Some(Pin::Top(child)) => {
                self.most_children(key)?;
                self.relink(new, child);
            }
            Some(Pin::Bottom(parent)) => {
                self.check_room(self.card(parent)?, None)?;
                self.add_link(parent, new, false, "");
            }
            None => {}
        }
        Ok(())
    }

    /// The child at the end of a pin's link, if the pin has room for no other.
    fn only_link(&self, pin: Pin) -> Option<Id> {
        match pin {
            Pin::Top(child) => Some(self.drawing.link_above(child)?.child),
            Pin::Bottom(parent) => {
                let takes_one = self.most_children(&self.drawing.card(parent)?.key) == Ok(1);
                let mut links = self.drawing.links.iter();
                let link = links.find(|link| takes_one && link.parent == parent && !link.is_off)?;
                Some(link.child)
            }
        }
    }

    fn refuse_second_root(&self, key: &str) -> Result<(), String> {
        let is_second = key == "root" && self.drawing.cards.iter().any(Card::is_root);
        (!is_second)
            .then_some(())
            .ok_or_else(|| "This tree has a root already.".into())
    }

    fn link(&mut self, parent: &Card, child: &Card) -> Result<(), String> {
        if parent.id == child.id {
            return Err("A node cannot be linked to itself.".into());
        } else if child.is_root() {
            return Err(ROOT_AS_CHILD.into());
        }
        self.check_room(parent, Some(child.id))?;
        if self
            .drawing
            .branches(&[child.id])
            .iter()
            .any(|card| card.id == parent.id)
        {
            return Err("That would make a cycle: a node cannot be beneath itself.".into());
        }
        self.relink(parent.id, child.id);
        Ok(())
    }

    /// Gives a node another parent. The old link's comment goes to the new one.
    fn relink(&mut self, parent: Id, child: Id) {
        let old = self.drawing.link_above(child);
        let comment = old.map(|link| self.lines()[link.line].comment().to_owned());
        self.cut(|link| link.child == child);
        self.add_link(parent, child, false, &comment.unwrap_or_default());
    }

    fn shift(&mut self, items: &[Item], [dx, dy]: [f32; 2]) {
        let drawing = self.drawing;
        for item in items {
            match *item {
                Item::Node(id) => {
                    if let Some(card) = drawing.card(id) {
                        self.place(card, [card.x + dx, card.y + dy]);
                    }
                }
                Item::Note(index) => {
                    if let Some(note) = drawing.notes.get(index) {
                        let text = note_line([note.x + dx, note.y + dy], &note.text);
                        self.line(note.line).rewrite(&text);
                    }
                }
            }
        }
    }

    fn delete(&mut self, items: &[Item]) {
        let items: HashSet<_> = items.iter().collect();
        self.cut(|link| {
            [link.parent, link.child]
                .iter()
                .any(|&id| items.contains(&Item::Node(id)))
        });
        for name in &self.drawing.names {
            if items.contains(&Item::Node(name.id)) {
                self.remove(name.line);
            }
        }
        for item in items {
            let line = match *item {
                Item::Node(id) => self.drawing.card(id).map(|card| card.line),
                Item::Note(index) => self.drawing.notes.get(index).map(|note| note.line),
            };
            if let Some(line) = line {
                self.remove(line);
            }
        }
    }

    /// Removes what a copy of some items holds. A link that leads out of them leaves its comment behind.
    fn take(&mut self, items: &[Item]) {
        let copied = branches::copied_lines(self.lines(), self.drawing, items);
        for line in copied {
            self.remove(line);
        }
        let items: HashSet<_> = items.iter().collect();
        for link in &self.drawing.links {
            let [parent, child] =
                [link.parent, link.child].map(|id| items.contains(&Item::Node(id)));
            let comment = self.lines()[link.line].comment().trim().to_owned();
            match comment {
                _ if parent == child => {}
                _ if comment.is_empty() => self.remove(link.line),
                _ if has_meaning(&comment) => {
                    self.line(link.line).text = format!("# {comment}").into();
                }
                _ => self.line(link.line).text = comment.into(),
            }
        }
    }

    fn change_kind(&mut self, card: &Card, key: &str) -> Result<(), String> {
        let entry = self
            .palette
            .get(key)
            .ok_or_else(|| format!("There is no kind `{}`.", excerpt(key)))?;
        let children = self.drawing.children(card.id).len();
        self.refuse_second_root(key)?;
        if key == "root" && self.drawing.link_above(card.id).is_some() {
            return Err(ROOT_AS_CHILD.into());
        } else if children > entry.most_children {
            let most = self.most_children(key)?;
            return Err(format!(
                "This node has {children} children, and `{key}` takes {most}."
            ));
        }
        if card.key.eq_ignore_ascii_case(key) {
            return Ok(());
        }
        let old = self.fields(card).iter().zip(&card.settings);
        let settings = entry.fields.iter().map_while(|field| {
            let kept = old
                .clone()
                .find(|(old_field, _)| old_field.name == field.name);
            Some(format!(
                " {}",
                quoted(kept.map(|(_, value)| value).or(field.default.as_ref())?)
            ))
        });
        let line = self.line(card.line);
        line.set_token(2, &key_token(key));
        let (start, end) = (line.tokens()[4].span.end, line.end_of_tokens());
        let settings: String = settings.collect();
        line.text = [&line.text[..start], &settings, &line.text[end..]]
            .concat()
            .into();
        Ok(())
    }

    /// Gives a new node the place of an old one under its parent.
    fn take_place(&mut self, old: &Card, new: Id) -> Result<(), String> {
        if let Some(link) = self.drawing.link_above(old.id) {
            let comment = self.lines()[link.line].comment().to_owned();
            self.add_link(link.parent, new, link.is_off, &comment);
        }
        self.cut(|link| link.child == old.id);
        (!old.is_root())
            .then_some(())
            .ok_or_else(|| ROOT_AS_CHILD.into())
    }

    fn wrap(&mut self, card: &Card, key: &str) -> Result<(), String> {
        self.most_children(key)?;
        self.refuse_second_root(key)?;
        if key == "root" && self.drawing.link_above(card.id).is_some() {
            return Err(ROOT_AS_CHILD.into());
        }
        let place = self.untie(card);
        let new = self.add_kind(key, place);
        self.take_place(card, new)?;
        self.add_link(new, card.id, false, "");
        let fields = self.palette.get(key).map_or(0, |entry| entry.fields.len());
        self.shift(
            &self.branch(card),
            [0.0, tidy::height(fields) + tidy::GAP[1]],
        );
        Ok(())
    }

    fn branch(&self, top: &Card) -> Vec<Item> {
        let cards = self.drawing.branches(&[top.id]).into_iter();
        cards.map(|card| Item::Node(card.id)).collect()
    }

    fn extract(&mut self, card: &Card, path: &str) -> Result<(), String> {
        if card.is_root() {
            return Err("Choose a branch beneath the root.".into());
        }
        let arguments = branches::handed_over(self.drawing, card.id).into_iter();
        let arguments = arguments.map(|(name, _)| quoted(&format!("${name}")));
        let settings: Vec<_> = [quoted(path)].into_iter().chain(arguments).collect();
        let place = self.untie(card);
        let new = self.add_node("subtree", place, &settings, "");
        for line in branches::copied_lines(self.lines(), self.drawing, &self.branch(card)) {
            self.remove(line);
        }
        self.take_place(card, new)
    }

    fn switch(&mut self, card: &Card) -> Result<(), String> {
        let link = self
            .drawing
            .link_above(card.id)
            .ok_or("This node has no parent to be switched off from.")?;
        let (parent, child) = (link.parent, link.child);
        if link.is_off {
            self.check_room(self.card(parent)?, Some(child))?;
        }
        let keyword = if link.is_off { "link " } else { OFF_LINK };
        self.line(link.line)
            .rewrite(&format!("{keyword}{parent} {child}"));
        Ok(())
    }

    fn name(&mut self, name: &str) {
        let text = format!("tree {}", quoted(name));
        match branches::name_line(self.lines(), self.drawing) {
            Some(line) => self.line(line).rewrite(&text),
            None => self.new_lines[0].push(text),
        }
    }
}
