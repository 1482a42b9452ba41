//! The small changes that edits are made of. Lines keep their numbers until the draft is finished.

use std::collections::{HashMap, HashSet};

use super::drawing::{Card, Drawing, Id, Item, Link, NOTE};
use super::text::Line;
use crate::diagnostic::excerpt;
use crate::palette::{Field, Palette};
use crate::tbt::lines::{NODE_FIELDS, OFF_LINK};
use crate::tbt::write::{key_token, quoted};

pub struct Draft<'a> {
    pub drawing: &'a Drawing,
    pub palette: &'a Palette,
    lines: Vec<Line>,
    removed: HashSet<usize>,
    /// These lines are inserted before all lines, after the last node, and after all lines.
    pub new_lines: [Vec<String>; 3],
    /// Each of these is inserted above the line that has its number.
    pub lines_above: HashMap<usize, String>,
    added: Vec<Item>,
    last_id: Id,
}

impl<'a> Draft<'a> {
    pub fn new(lines: &[Line], drawing: &'a Drawing, palette: &'a Palette) -> Self {
        let linked = drawing
            .links
            .iter()
            .flat_map(|link| [link.parent, link.child]);
        let ids = drawing.cards.iter().map(|card| card.id).chain(linked);
        // A new node must not take over a name whose own node is missing.
        let ids = ids.chain(drawing.names.iter().map(|name| name.id));
        Self {
            drawing,
            palette,
            lines: lines.to_vec(),
            removed: HashSet::new(),
            new_lines: Default::default(),
            lines_above: HashMap::new(),
            added: Vec::new(),
            // The engine's ids are `i32`s, and this leaves room for any paste.
            last_id: ids
                .filter(|id| (0..1 << 30).contains(id))
                .max()
                .unwrap_or(0),
        }
    }

    pub fn finish(self) -> (Vec<Line>, Vec<Item>) {
        let first_end = self.lines.first().map(|line| line.end);
        let end = first_end.filter(|end| !end.is_empty()).unwrap_or("\n");
        let new = |text: &String| Line {
            text: text.as_str().into(),
            end,
        };
        let [first, nodes, last] = (self.new_lines).map(|texts| texts.iter().map(new).collect());
        let after_nodes = self
            .drawing
            .cards
            .last()
            .map_or(self.lines.len(), |card| card.line + 1);
        let kept = |range: std::ops::Range<usize>| {
            let kept = range.filter(|line| !self.removed.contains(line));
            kept.flat_map(|line| {
                let above = self.lines_above.get(&line).map(new);
                above.into_iter().chain([self.lines[line].clone()])
            })
            .collect::<Vec<_>>()
        };
        let rest = kept(after_nodes..self.lines.len());
        let mut lines = [first, kept(0..after_nodes), nodes, rest, last].concat();
        for line in lines
            .iter_mut()
            .rev()
            .skip(1)
            .filter(|line| line.end.is_empty())
        {
            line.end = end;
        }
        (lines, self.added)
    }

    pub fn card(&self, id: Id) -> Result<&'a Card, String> {
        (self.drawing.card(id)).ok_or_else(|| format!("There is no node {id}."))
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn line(&mut self, line: usize) -> &mut Line {
        &mut self.lines[line]
    }

    pub fn remove(&mut self, line: usize) {
        self.removed.insert(line);
    }

    pub fn cut(&mut self, is_cut: impl Fn(&Link) -> bool) {
        let links = self.drawing.links.iter().filter(|link| is_cut(link));
        self.removed.extend(links.map(|link| link.line));
    }

    /// Adds a node, whose settings are tokens already.
    pub fn add_node(
        &mut self,
        key: &str,
        [x, y]: [f32; 2],
        settings: &[String],
        comment: &str,
    ) -> Id {
        let mut ids = self.last_id + 1..;
        self.last_id = ids
            .find(|&id| self.drawing.card(id).is_none())
            .unwrap_or_default();
        let head = format!(
            "node {} {} {} {}",
            self.last_id,
            key_token(key),
            x + 0.0,
            y + 0.0
        );
        self.new_lines[1].push([&[head], settings].concat().join(" ") + comment);
        self.added.push(Item::Node(self.last_id));
        self.last_id
    }

    /// Adds a node with its defaults written out, as the engine does.
    pub fn add_kind(&mut self, key: &str, at: [f32; 2]) -> Id {
        let fields = self.palette.get(key).map_or(&[][..], |entry| &entry.fields);
        let defaults = fields
            .iter()
            .map_while(|field| field.default.as_deref().map(quoted));
        self.add_node(key, at, &defaults.collect::<Vec<_>>(), "")
    }

    pub fn add_link(&mut self, parent: Id, child: Id, is_off: bool, comment: &str) {
        let keyword = if is_off { OFF_LINK } else { "link " };
        self.new_lines[2].push(format!("{keyword}{parent} {child}{comment}"));
    }

    pub fn add_note(&mut self, at: [f32; 2], text: &str, comment: &str) {
        let earlier = self
            .added
            .iter()
            .filter(|item| matches!(item, Item::Note(_)));
        self.added
            .push(Item::Note(self.drawing.notes.len() + earlier.count()));
        self.new_lines[2].push(note_line(at, text) + comment);
    }

    pub fn place(&mut self, card: &Card, [x, y]: [f32; 2]) {
        for (index, old, new) in [(3, card.x, x), (4, card.y, y)] {
            if old.to_bits() != new.to_bits() {
                self.lines[card.line].set_token(index, &(new + 0.0).to_string());
            }
        }
    }

    /// Changes a setting, and writes the defaults of any that are missing before it.
    pub fn set(&mut self, card: &Card, index: usize, value: &str) {
        let fields = self.fields(card);
        let written = self.lines[card.line].tokens().len() - NODE_FIELDS;
        for missing in written..index {
            let default = fields
                .get(missing)
                .and_then(|field| field.default.as_deref());
            self.lines[card.line].set_token(NODE_FIELDS + missing, &quoted(default.unwrap_or("")));
        }
        self.lines[card.line].set_token(NODE_FIELDS + index, &quoted(value));
    }

    pub fn fields(&self, card: &Card) -> &'a [Field] {
        self.palette
            .get(&card.key)
            .map_or(&[], |entry| &entry.fields)
    }

    /// Returns how many children a kind can have. An unknown kind may have any number, as in the
    /// engine.
    pub fn most_children(&self, key: &str) -> Result<usize, String> {
        match self
            .palette
            .get(key)
            .map_or(usize::MAX, |entry| entry.most_children)
        {
            0 => Err(format!("`{}` takes no children.", excerpt(key))),
            most => Ok(most),
        }
    }

    /// Refuses another child for a parent that has all that it takes.
    pub fn check_room(&self, parent: &Card, newcomer: Option<Id>) -> Result<(), String> {
        let is_other =
            |link: &&Link| link.parent == parent.id && !link.is_off && Some(link.child) != newcomer;
        let key = excerpt(&parent.key);
        match self.most_children(&parent.key)? {
            most if self.drawing.links.iter().filter(is_other).count() < most => Ok(()),
            1 => Err(format!(
                "`{key}` takes one child. Cut its link first, or add a `sequence` beneath it."
            )),
            most => Err(format!(
                "`{key}` takes {most} children. Cut one of its links first."
            )),
        }
    }

    /// Moves apart a node and those of its siblings that share an x, in their order, and returns the
    /// node's place. Another node can then take that place without changing the order.
    pub fn untie(&mut self, card: &Card) -> [f32; 2] {
        let (drawing, mut place, mut last) = (self.drawing, [card.x, card.y], f32::MIN);
        let link = drawing.link_above(card.id);
        let siblings = link
            .into_iter()
            .flat_map(|link| drawing.children(link.parent));
        for sibling in siblings.filter_map(|&id| drawing.card(id)) {
            last = if sibling.x > last {
                sibling.x
            } else {
                nudged(last)
            };
            self.place(sibling, [last, sibling.y]);
            if sibling.id == card.id {
                place[0] = last;
            }
        }
        place
    }

    /// Nudges each node that has come to share its x with a sibling, since the engine might run
    /// those in either order. Returns whether it moved any.
    pub fn break_ties(&mut self, before: &Drawing) -> bool {
        let (drawing, mut has_moved) = (self.drawing, false);
        let parent = |drawing: &Drawing, id| {
            drawing
                .link_above(id)
                .map(|link| (link.parent, link.is_off))
        };
        let bits = |x: f32| (x + 0.0).to_bits();
        for family in &drawing.cards {
            let children = drawing.children(family.id).iter();
            let (settled, new): (Vec<_>, Vec<_>) = children
                .filter_map(|&id| drawing.card(id))
                .partition(|card| {
                    before
                        .card(card.id)
                        .is_some_and(|old| bits(old.x) == bits(card.x))
                        && parent(before, card.id) == parent(drawing, card.id)
                });
            let mut taken: HashSet<_> = settled.iter().map(|card| bits(card.x)).collect();
            for card in new {
                let mut x = card.x;
                while !taken.insert(bits(x)) && x < f32::MAX {
                    (x, has_moved) = (nudged(x), true);
                }
                self.place(card, [x, card.y]);
            }
        }
        has_moved
    }
}

fn nudged(x: f32) -> f32 {
    (x + 1.0).max(x.next_up())
}

pub fn note_line([x, y]: [f32; 2], text: &str) -> String {
    format!("{NOTE}{} {} {}", x + 0.0, y + 0.0, quoted(text))
}
