//! What a tree is doing, as data. `explain` words it, and the live view draws and records it.

use core::fmt::{self, Debug, Display, Formatter, Write};

use crate::builtin::held_in;
use crate::machine::{DynTree, Reading, Sealed};
use crate::nested_trees::running;
use crate::{NodeInfo, ObjectId, Value};

/// A fact is something that is true of a tree between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// A node runs, and has come this far.
    Running(&'static NodeInfo, Option<Reading>),
    /// A node has something in its memory.
    Remembering(&'static NodeInfo, Reading),
    /// An event is held. It has an age in seconds once a tick has seen it.
    Event(&'static str, Option<f64>, Value),
    Key(&'static str, Value),
}

/// Describes a tree: its running nodes from the top down, its nodes' memory, its events and its keys.
pub fn facts(tree: &dyn DynTree) -> impl Iterator<Item = Fact> {
    let running = running(tree).map(|node| {
        Fact::Running(
            node,
            tree.reading(node.id())
                .filter(|reading| !reading.is_memory()),
        )
    });
    let remembering = tree.table().iter().filter_map(|node| {
        let reading = tree.reading(node.id()).filter(Reading::is_memory)?;
        Some(Fact::Remembering(node, reading))
    });
    let (inboxes, mailboxes, now) = tree.mailboxes();
    let events = held_in(inboxes, mailboxes);
    let events = events.map(move |(name, held)| Fact::Event(name, held.age(now), held.value()));
    let keys = tree.key_names().iter();
    let keys = keys.filter_map(|&key| Some(Fact::Key(key, tree.key(key)?)));
    running.chain(remembering).chain(events).chain(keys)
}

/// Gives the game's name for an object, if it has one.
pub type Names<'a, N> = &'a dyn Fn(ObjectId) -> Option<N>;

pub(crate) struct Explanation<'a, T, F>(pub &'a T, pub F);

impl<T: Sealed, F: Fn(ObjectId) -> Option<N>, N: Display> Display for Explanation<'_, T, F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        explain(self.0.__as_dyn(), 0, &self.1, f)
    }
}

fn explain(
    tree: &dyn DynTree,
    margin: usize,
    names: Names<'_, impl Display>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let not = if tree.runs(0) { "" } else { "not " };
    write!(f, "{:margin$}{} is {not}running", "", tree.name())?;
    let mut line = |fact| {
        write!(f, "\n{:margin$}", "")?;
        match fact {
            Fact::Running(node, reading) => {
                let indent = 2 + 2 * node.ancestors(tree.table()).count();
                write!(f, "{:indent$}{node}", "")?;
                bindings(tree, node, names, f)?;
                if let Some(reading) = reading {
                    write!(f, ": {reading}")?;
                }
                source(f, node)?;
                tree.nested(node.id()).map_or(Ok(()), |nested| {
                    writeln!(f)?;
                    explain(nested, margin + indent + 2, names, f)
                })
            }
            Fact::Remembering(node, reading) => {
                let state = match reading {
                    Reading::InState(index) => node.children(tree.table()).nth(index.into()),
                    _ => None,
                };
                match state {
                    Some(state) => write!(f, "{node} is in {state}")?,
                    None => write!(f, "{node} {reading}")?,
                }
                source(f, node)
            }
            Fact::Event(name, age, value) => {
                write!(f, "event {name}")?;
                if value != Value::Empty {
                    write!(f, " with {}", Named(value, names))?;
                }
                match age {
                    Some(age) => write!(f, " is {age:.2} s old"),
                    None => f.write_str(" was just sent"),
                }
            }
            Fact::Key(name, value) => write!(f, "key {name} = {}", Named(value, names)),
        }
    };
    let mut result = facts(tree).try_for_each(&mut line);
    tree.fields(&mut |name, value| {
        result = result
            .and_then(|()| write!(f, "\n{:margin$}field {name} = {}", "", Shown(value, names)));
    });
    result
}

/// What a key holds.
pub struct Named<'a, N>(pub Value, pub Names<'a, N>);

impl<N: Display> Display for Named<'_, N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = match self.0 {
            Value::Object(object) => self.1(object),
            _ => None,
        };
        match name {
            Some(name) => write!(f, "{name} ({})", self.0),
            None => write!(f, "{}", self.0),
        }
    }
}

/// A value of the game's, cut short if it is long, or a placeholder for one that is not `Debug`.
pub struct Shown<'a, N>(pub Option<&'a dyn Debug>, pub Names<'a, N>);

impl<N: Display> Display for Shown<'_, N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(value) = self.0 else {
            return f.write_char('_');
        };
        let mut filter = Filter {
            out: f,
            names: self.1,
            room: 200,
            matched: 0,
            object: 0,
        };
        write!(filter, "{value:?}").or_else(|_| f.write_char('…'))
    }
}

/// Passes `Debug` text on, with a name after each `ObjectId(7)`. It fails when it is full, which
/// stops a value that would never end.
struct Filter<'a, 'b, N> {
    out: &'a mut Formatter<'b>,
    names: Names<'a, N>,
    room: usize,
    /// How much of `ObjectId(` has just gone by, and the digits since.
    matched: usize,
    object: u64,
}

impl<N: Display> Write for Filter<'_, '_, N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.out.write_char(character)?;
            let awaited = "ObjectId(".chars().nth(self.matched);
            if let (None, Some(digit)) = (awaited, character.to_digit(10)) {
                self.object = self.object.saturating_mul(10).saturating_add(digit.into());
                continue;
            } else if (awaited, character) == (None, ')')
                && let Some(name) = (self.names)(ObjectId(self.object))
            {
                write!(self.out, " {name}")?;
            }
            self.matched = if awaited == Some(character) {
                self.matched + 1
            } else {
                0
            };
            self.object = 0;
        }
        Ok(())
    }
}

fn bindings(
    tree: &dyn DynTree,
    node: &NodeInfo,
    names: Names<'_, impl Display>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let (mut lead, mut result) = (" with", Ok(()));
    tree.bindings(node.id(), &mut |name, value| {
        result = result.and_then(|()| write!(f, "{lead} {name} = {}", Shown(value, names)));
        lead = ",";
    });
    result
}

fn source(f: &mut Formatter<'_>, node: &NodeInfo) -> fmt::Result {
    write!(f, "  ({}:{})", node.file(), node.line())
}
