//! The timers and memories in the text of `Tree::explain`, worded as for a compiled tree.

use std::fmt::{self, Write};

use bt_compiler::catalog::Rule;
use bt_compiler::model::{NodeId, Value};
use bt_core::__private::Mailbox;
use bt_core::{NodeInfo, Status};

use super::Machine;
use crate::version::Version;

impl Machine {
    pub fn explain(
        &self,
        out: &mut impl Write,
        version: &Version,
        path: impl Iterator<Item = &'static NodeInfo>,
    ) -> fmt::Result {
        let not = if self.runs(0) { "" } else { "not " };
        write!(out, "{} is {not}running", version.name)?;
        for node in path {
            let parents = std::iter::successors(node.parent(), |&id| version.nodes[id].parent());
            let indent = 2 + 2 * parents.count();
            write!(out, "\n{:indent$}{node}", "")?;
            if let Ok(id) = version.rows.binary_search(&node.id()) {
                self.progress(out, version, id)?;
            }
            source(out, node)?;
        }
        self.closed_branches(out, version)?;
        for (name, mailbox) in version.events.iter().zip(&self.mailboxes) {
            match *mailbox {
                Mailbox::Empty => {}
                Mailbox::Sent => write!(out, "\nevent {name} was just sent")?,
                Mailbox::Since(then) => {
                    write!(out, "\nevent {name} is {:.2} s old", self.clock.since(then))?;
                }
            }
        }
        Ok(())
    }

    fn progress(&self, out: &mut impl Write, version: &Version, id: NodeId) -> fmt::Result {
        let (node, seat) = (&version.tree[id], version.seats[id]);
        match node.rule() {
            Rule::Wait => write!(out, ": {:.2} s left", self.timers[seat]),
            Rule::Timeout => write!(out, ": {:.2} s used", self.timers[seat]),
            Rule::Repeat | Rule::Retry if *node.setting("times") != Value::Count(0) => {
                write!(out, ": {} counted", self.counts[seat])
            }
            _ => Ok(()),
        }
    }

    fn closed_branches(&self, out: &mut impl Write, version: &Version) -> fmt::Result {
        for (id, node) in version.tree.nodes.iter().enumerate() {
            let (info, seat) = (version.info(id), version.seats[id]);
            match (node.rule(), self.latest.get(id + 1)) {
                (Rule::Cooldown, _) if self.clock.is_before(self.deadlines[seat]) => {
                    let left = self.deadlines[seat].since(self.clock);
                    write!(out, "\n{info} is ready in {left:.2} s")?;
                }
                (Rule::Once, Some(Some(result @ (Status::Success | Status::Failure)))) => {
                    write!(out, "\n{info} remembers {result:?}")?;
                }
                _ => continue,
            }
            source(out, info)?;
        }
        Ok(())
    }
}

fn source(out: &mut impl Write, node: &NodeInfo) -> fmt::Result {
    write!(out, "  ({}:{})", node.file(), node.line())
}
