//! Makes a frame of each tick.

use std::sync::Arc;

use bt_core::__private::{DynTree, Fact, Named, Names, Shown, facts};
use bt_core::{NodeInfo, ObjectId, TraceEvent, Value};
use serde_json::Value as Json;

use super::describe;
use super::frame::{ABORTED, FAILED, Frame, MAX_EVENTS, RUNNING, SUCCEEDED, Summary, Tree};
use crate::watch::profile::Profile;

pub(super) type NameOf = Arc<dyn Fn(ObjectId) -> Option<String> + Send + Sync>;

#[derive(Default)]
pub(super) struct Tracer {
    pub profile: Profile,
    /// The tree's description is kept with the table that it was made from.
    tree: Option<(&'static [NodeInfo], Arc<Tree>)>,
    version: u64,
}

impl Tracer {
    /// Returns a tracer for another agent, whose versions go on from this one's.
    pub fn for_next_agent(&self) -> Self {
        Self {
            version: self.version,
            ..Self::default()
        }
    }

    /// Returns the frame of the tick that the profile has just traced, with no serial or time.
    pub fn capture_frame(
        &mut self,
        tree: &dyn DynTree,
        names: Option<&NameOf>,
        ground: Option<&Json>,
    ) -> (Arc<Tree>, Frame) {
        let described = self.describe(tree, ground);
        let mut states = vec![b'0'; described.nodes.len()];
        let mut frame = Frame {
            version: described.version,
            ..Frame::default()
        };
        for &(row, event) in &self.profile.events {
            let code = match event {
                TraceEvent::Started => 0,
                TraceEvent::Succeeded => SUCCEEDED,
                TraceEvent::Failed => FAILED,
                _ => ABORTED,
            };
            if code != 0 {
                states[row] = b'0' | code;
            }
            frame.events.push(4 * row + usize::from(code));
        }
        frame.events.truncate(MAX_EVENTS);
        // Not taken from the events, since tracing may begin in the middle of a run.
        for &row in &self.profile.running {
            states[row] |= RUNNING;
        }
        frame.states = states.into_iter().map(char::from).collect();
        self.read(tree, None, &|object| names?(object), &mut frame);
        (described, frame)
    }

    fn describe(&mut self, tree: &dyn DynTree, ground: Option<&Json>) -> Arc<Tree> {
        let rows = &self.profile.outline.rows;
        let known = self
            .tree
            .as_ref()
            .filter(|known| std::ptr::eq(known.0, tree.table()));
        if let Some((_, known)) = known.filter(|known| known.1.nodes.len() == rows.len()) {
            return Arc::clone(known);
        }
        self.version += 1;
        let described = Arc::new(Tree {
            version: self.version,
            epoch: known.map_or(self.version, |known| known.1.epoch),
            name: tree.name().to_owned(),
            keys: tree
                .key_names()
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
            nodes: rows.iter().map(describe::node).collect(),
            ground: ground.cloned(),
        });
        self.tree = Some((tree.table(), Arc::clone(&described)));
        described
    }

    /// The keys and fields of a nested tree become notes of the node that runs it.
    fn read(
        &self,
        tree: &dyn DynTree,
        host: Option<usize>,
        names: Names<'_, String>,
        frame: &mut Frame,
    ) {
        let add = |frame: &mut Frame, row: Option<usize>, name: &str, value: String| match row {
            Some(row) => frame.notes.push((row, name.to_owned(), value)),
            None => frame.fields.push((name.to_owned(), value)),
        };
        tree.fields(&mut |name, value| add(frame, host, name, Shown(value, names).to_string()));
        let row_of = |node| self.profile.outline.find(host, node);
        for fact in facts(tree) {
            match fact {
                Fact::Running(node, reading) if row_of(node).is_some() => {
                    let row = row_of(node);
                    if let Some(reading) = reading {
                        add(frame, row, "now", reading.to_string());
                    }
                    tree.bindings(node.id(), &mut |name, value| {
                        add(frame, row, name, Shown(value, names).to_string());
                    });
                    if let Some(nested) = tree.nested(node.id()) {
                        self.read(nested, row, names, frame);
                    }
                }
                Fact::Remembering(node, reading) if row_of(node).is_some() => {
                    add(frame, row_of(node), "memory", reading.to_string());
                }
                Fact::Event(name, _, Value::Empty) => {
                    add(frame, host, name, "event, held".to_owned());
                }
                Fact::Event(name, _, value) => {
                    add(
                        frame,
                        host,
                        name,
                        format!("event, with {}", short(value, names)),
                    );
                }
                Fact::Key(_, value) if host.is_none() => frame.values.push(short(value, names)),
                Fact::Key(name, value) => add(frame, host, name, short(value, names)),
                Fact::Running(..) | Fact::Remembering(..) => {}
            }
        }
    }

    pub fn epoch(&self) -> u64 {
        self.tree.as_ref().map_or(0, |known| known.1.epoch)
    }

    pub fn summary(&self) -> Summary {
        let counts = self.profile.nodes().iter().map(|node| {
            (
                node.runs,
                node.successes,
                node.failures,
                node.aborts,
                node.seconds.min(f64::MAX),
                node.busy.as_secs_f64(),
            )
        });
        Summary {
            epoch: self.epoch(),
            counts: counts.collect(),
            warnings: self
                .profile
                .oscillations()
                .iter()
                .map(ToString::to_string)
                .collect(),
        }
    }
}

fn short(value: Value, names: Names<'_, String>) -> String {
    match value {
        Value::Position([x, y, z]) => format!("{x:.2}, {y:.2}, {z:.2}"),
        _ => Named(value, names).to_string(),
    }
}
