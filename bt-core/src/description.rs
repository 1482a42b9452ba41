//! What a tree is doing, as data. `explain` words it, and the live view draws and records it.

use core::fmt::{self, Display, Formatter};

use crate::machine::{Reading, Reflect, Sealed, running_in};
use crate::{NodeInfo, NodePath, Value};

/// One thing that is true of a tree between two ticks.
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
pub fn facts(tree: &dyn Reflect) -> impl Iterator<Item = Fact> {
    let running = running(tree)
        .map(|node| Fact::Running(node, tree.reading(node.id()).filter(|it| !it.is_memory())));
    let remembering = tree.table().iter().filter_map(|node| {
        let reading = tree.reading(node.id()).filter(Reading::is_memory)?;
        Some(Fact::Remembering(node, reading))
    });
    let (names, mailboxes, now) = tree.mailboxes();
    let events = names
        .iter()
        .zip(mailboxes)
        .filter(|(_, held)| held.is_held());
    let events = events.map(move |(name, held)| Fact::Event(name, held.age(now), held.value()));
    let keys = tree.key_names().iter();
    let keys = keys.filter_map(|&key| Some(Fact::Key(key, tree.key(key)?)));
    running.chain(remembering).chain(events).chain(keys)
}

fn running(tree: &dyn Reflect) -> impl Iterator<Item = &'static NodeInfo> {
    running_in(tree.table(), |node| tree.runs(node.id()))
}

pub(crate) fn visit_running(tree: &dyn Reflect, visit: &mut dyn FnMut(NodePath<'_>)) {
    for node in running(tree) {
        visit(NodePath::__new(node, None));
        if let Some(nested) = tree.nested(node.id()) {
            visit_running(nested, &mut |inner| {
                visit(NodePath::__new(node, Some(&inner)));
            });
        }
    }
}

pub(crate) fn has_restarted(tree: &dyn Reflect) -> bool {
    let mut nested = running(tree).filter_map(|node| tree.nested(node.id()));
    tree.has_restarted() || nested.any(has_restarted)
}

/// `None` if nothing has that name.
pub fn is_doing(tree: &dyn Reflect, name: &str) -> Option<bool> {
    let is_it = |node: &NodeInfo| node.is_named(name) || node.id() == 0 && tree.name() == name;
    let within = |node: &NodeInfo| is_doing(tree.nested(node.id())?, name);
    if running(tree).any(|node| is_it(node) || within(node) == Some(true)) {
        return Some(true);
    }
    let nodes = || tree.table().iter();
    let is_known =
        nodes().any(is_it) || tree.knows_within(name) || nodes().any(|it| within(it).is_some());
    is_known.then_some(false)
}

pub(crate) struct Explanation<'a, T>(pub &'a T);

impl<T: Sealed> Display for Explanation<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        explain(self.0.__reflect(), 0, f)
    }
}

fn explain(tree: &dyn Reflect, margin: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let not = if tree.runs(0) { "" } else { "not " };
    write!(f, "{:margin$}{} is {not}running", "", tree.name())?;
    facts(tree).try_for_each(|fact| {
        write!(f, "\n{:margin$}", "")?;
        match fact {
            Fact::Running(node, reading) => {
                let indent = 2 + 2 * node.ancestors(tree.table()).count();
                write!(f, "{:indent$}{node}", "")?;
                bindings(tree, node, f)?;
                if let Some(reading) = reading {
                    write!(f, ": {reading}")?;
                }
                source(f, node)?;
                tree.nested(node.id()).map_or(Ok(()), |nested| {
                    writeln!(f)?;
                    explain(nested, margin + indent + 2, f)
                })
            }
            Fact::Remembering(node, reading) => {
                write!(f, "{node} {reading}")?;
                source(f, node)
            }
            Fact::Event(name, age, value) => {
                write!(f, "event {name}")?;
                if value != Value::Empty {
                    write!(f, " with {value}")?;
                }
                match age {
                    Some(age) => write!(f, " is {age:.2} s old"),
                    None => f.write_str(" was just sent"),
                }
            }
            Fact::Key(name, value) => write!(f, "key {name} = {value}"),
        }
    })
}

fn bindings(tree: &dyn Reflect, node: &NodeInfo, f: &mut Formatter<'_>) -> fmt::Result {
    let (mut lead, mut result) = (" with", Ok(()));
    tree.bindings(node.id(), &mut |name, value| {
        result = result.and_then(|()| match value {
            Some(value) => write!(f, "{lead} {name} = {value:?}"),
            None => write!(f, "{lead} {name} = _"),
        });
        lead = ",";
    });
    result
}

fn source(f: &mut Formatter<'_>, node: &NodeInfo) -> fmt::Result {
    write!(f, "  ({}:{})", node.file(), node.line())
}
