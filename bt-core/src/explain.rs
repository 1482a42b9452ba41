//! The text of [`Tree::explain`](crate::Tree::explain).

use core::fmt::{self, Display, Formatter};

use crate::builtin::Mailbox;
use crate::machine::{self, Compiled, Role, State};
use crate::{NodeInfo, Status};

pub(crate) struct Explanation<'a, T>(pub(crate) &'a T);

impl<T: Compiled> Display for Explanation<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (tree, state) = (self.0, self.0.state());
        let mut path = machine::running(state).peekable();
        write!(
            f,
            "{} is {}",
            T::NAME,
            if path.peek().is_some() {
                "running"
            } else {
                "not running"
            }
        )?;
        for node in path {
            let indent = 2 + 2 * node.ancestors(T::State::NODES).count();
            write!(f, "\n{:indent$}{node}", "")?;
            progress(f, state, node)?;
            source(f, node)?;
        }
        closed_branches(f, state)?;
        events(f, state)?;
        for (key, value) in T::KEYS.iter().filter_map(|key| Some((key, tree.get(key)?))) {
            write!(f, "\nkey {key} = {value}")?;
        }
        Ok(())
    }
}

fn source(f: &mut Formatter<'_>, node: &NodeInfo) -> fmt::Result {
    write!(f, "  ({}:{})", node.file(), node.line())
}

fn progress(f: &mut Formatter<'_>, state: &impl State, node: &NodeInfo) -> fmt::Result {
    let memory = state.memory();
    match (node.role, state.wait_left(node.lane)) {
        (Role::Task, Some(left)) => write!(f, ": {left:.2} s left"),
        (Role::Timeout(timer), _) => write!(f, ": {:.2} s used", memory.timers[usize::from(timer)]),
        (Role::Service(timer), _) => {
            write!(f, ": due in {:.2} s", memory.timers[usize::from(timer)])
        }
        (Role::Loop(Some(count)), _) => {
            write!(f, ": {} counted", memory.counts[usize::from(count)])
        }
        _ => Ok(()),
    }
}

/// The nodes that would answer without ticking their child.
fn closed_branches<S: State>(f: &mut Formatter<'_>, state: &S) -> fmt::Result {
    let memory = state.memory();
    let now = memory.clock.copied().unwrap_or_default();
    for node in S::NODES {
        match node.role {
            Role::Cooldown(index) if now.is_before(memory.cooldowns[usize::from(index)]) => {
                write!(
                    f,
                    "\n{node} is ready in {:.2} s",
                    memory.cooldowns[usize::from(index)].since(now)
                )?;
            }
            Role::Once(index) if memory.onces[usize::from(index)].0 != Status::Running => {
                write!(
                    f,
                    "\n{node} remembers {:?}",
                    memory.onces[usize::from(index)].0
                )?;
            }
            _ => continue,
        }
        source(f, node)?;
    }
    Ok(())
}

fn events<S: State>(f: &mut Formatter<'_>, state: &S) -> fmt::Result {
    let memory = state.memory();
    let now = memory.clock.copied().unwrap_or_default();
    for (name, mailbox) in S::EVENTS.iter().zip(memory.events) {
        match *mailbox {
            Mailbox::Empty => {}
            Mailbox::Sent => write!(f, "\nevent {name} was just sent")?,
            Mailbox::Since(then) => write!(f, "\nevent {name} is {:.2} s old", now.since(then))?,
        }
    }
    Ok(())
}
