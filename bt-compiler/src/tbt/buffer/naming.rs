//! Keeps the comment lines that name nodes in step with those nodes.

use std::collections::HashSet;

use super::draft::Draft;
use super::drawing::{Card, Drawing, Id};
use crate::names::check_node_name;
use crate::tbt::name;

/// Sets a node's name, or clears it if the text is blank.
pub fn set(draft: &mut Draft<'_>, card: &Card, text: &str) -> Result<(), String> {
    let text = text.trim();
    let mut old = draft.drawing.names.iter().filter(|it| it.id == card.id);
    if !text.is_empty() {
        if card.is_root() {
            return Err("The root goes by the name of the tree.".into());
        }
        check_node_name(text).map_err(|cause| format!("That cannot be its name: {cause}."))?;
        let line = name::write(card.id, text);
        match old.next() {
            Some(first) => draft.line(first.line).text = (line + &first.comment).into(),
            None => _ = draft.lines_above.insert(card.line, line),
        }
    }
    for other in old {
        draft.remove(other.line);
    }
    Ok(())
}

/// Names the copies of nodes. A name tells nodes apart, so one that is taken gets a number.
pub struct Copies<'a> {
    here: HashSet<&'a str>,
    copied: HashSet<&'a str>,
    from: &'a Drawing,
}

impl<'a> Copies<'a> {
    pub fn new(from: &'a Drawing, to: &'a Drawing) -> Self {
        let [copied, here] = [from, to].map(|drawing| {
            let cards = drawing.cards.iter();
            cards.filter_map(|card| card.name.as_deref()).collect()
        });
        Self { here, copied, from }
    }

    /// Names the node that was added last.
    pub fn name(&self, draft: &mut Draft<'_>, original: &Card, copy: Id) {
        let Some(name) = &original.name else { return };
        let (mut free, mut number) = (name.clone(), 1);
        while self.here.contains(&*free) || number > 1 && self.copied.contains(&*free) {
            number += 1;
            free = format!("{name} {number}");
        }
        let line = self.from.names.iter().find(|line| line.id == original.id);
        let comment = line.map_or("", |line| &line.comment);
        let nodes = &mut draft.new_lines[1];
        nodes.insert(nodes.len() - 1, name::write(copy, &free) + comment);
    }
}
