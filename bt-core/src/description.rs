//! What a tree is doing, as data. `explain` words it, and the live view draws and records it.

use core::fmt::{self, Display, Formatter};

use crate::machine::Reading;
use crate::{NodeInfo, Value};

/// One thing that is true of a tree between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// A node runs, and has come this far.
    Running(&'static NodeInfo, Option<Reading>),
    /// A node would answer without ticking its child.
    Closed(&'static NodeInfo, Reading),
    /// An event is held. It has an age in seconds once a tick has seen it.
    Event(&'static str, Option<f64>, Value),
    Key(&'static str, Value),
}

pub(crate) struct Explanation<F> {
    pub name: &'static str,
    pub nodes: &'static [NodeInfo],
    /// Lists the facts anew for each time that it is displayed.
    pub facts: F,
}

impl<F: Fn() -> I, I: Iterator<Item = Fact>> Display for Explanation<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut facts = (self.facts)().peekable();
        let runs = matches!(facts.peek(), Some(Fact::Running(..)));
        let not = if runs { "" } else { "not " };
        write!(f, "{} is {not}running", self.name)?;
        facts.try_for_each(|fact| match fact {
            Fact::Running(node, reading) => {
                let indent = 2 + 2 * node.ancestors(self.nodes).count();
                write!(f, "\n{:indent$}{node}", "")?;
                if let Some(reading) = reading {
                    write!(f, ": {reading}")?;
                }
                source(f, node)
            }
            Fact::Closed(node, reading) => {
                write!(f, "\n{node} {reading}")?;
                source(f, node)
            }
            Fact::Event(name, age, value) => {
                write!(f, "\nevent {name}")?;
                if value != Value::Empty {
                    write!(f, " with {value}")?;
                }
                match age {
                    Some(age) => write!(f, " is {age:.2} s old"),
                    None => f.write_str(" was just sent"),
                }
            }
            Fact::Key(name, value) => write!(f, "\nkey {name} = {value}"),
        })
    }
}

fn source(f: &mut Formatter<'_>, node: &NodeInfo) -> fmt::Result {
    write!(f, "  ({}:{})", node.file(), node.line())
}
