//! Makes a frame of each tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_core::__private::{DynTree, Fact, Names, Reading, Shown, facts};
use bt_core::{NodeInfo, ObjectId, Value};
use serde_json::Value as Json;

use super::describe;
use super::frame::{ABORTED, Frame, MAX_EVENTS, RUNNING, STARTED, Summary, Tree, event};
use crate::watch::profile::Profile;

/// The fields of no more trees than this are shown for the slots of one tree.
const MAX_SLOTS: usize = 32;

pub(super) type NameOf = Arc<dyn Fn(ObjectId) -> Option<String> + Send + Sync>;

#[derive(Default)]
pub(super) struct Tracer {
    pub profile: Profile,
    /// The tree's description is kept with the table that it was made from.
    tree: Option<(&'static [NodeInfo], Arc<Tree>)>,
    version: u64,
    /// For each slot that has run, which of the trees in its own tree's fields it ran last.
    slots: BTreeMap<usize, usize>,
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
            warnings: Some(self.profile.ongoing().map(|it| it.to_string()).collect()),
            ..Frame::default()
        };
        for &(row, what) in &self.profile.events {
            let event = event(row, what);
            let code = event.to_le_bytes()[0] & ABORTED;
            if code != STARTED {
                states[row] = b'0' | code;
            }
            frame.events.push(event);
        }
        frame.events.truncate(MAX_EVENTS);
        // Not taken from the events, since tracing may begin in the middle of a run.
        for &row in &self.profile.running {
            states[row] |= RUNNING;
        }
        frame.states = states.into_iter().map(char::from).collect();
        let names = &|object| names?(object);
        self.read(tree, None, names, &mut frame);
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
        if known.is_none() {
            self.slots.clear();
        }
        let described = Arc::new(Tree {
            version: self.version,
            epoch: known.map_or(self.version, |known| known.1.epoch),
            ground: ground.cloned(),
            ..describe::tree(tree, rows)
        });
        self.tree = Some((tree.table(), Arc::clone(&described)));
        described
    }

    /// The keys and fields of a nested tree become notes of the node that runs it.
    fn read(
        &mut self,
        tree: &dyn DynTree,
        host: Option<usize>,
        names: Names<'_, String>,
        frame: &mut Frame,
    ) {
        let add = |frame: &mut Frame, row: Option<usize>, name: &str, value: String| match row {
            Some(row) => frame.notes.push((row, name.to_owned(), value)),
            None => frame.fields.push((name.to_owned(), value)),
        };
        let mut in_slots = Vec::new();
        tree.slots(&mut |nested| in_slots.push(nested));
        tree.fields(&mut |name, value| add(frame, host, name, Shown(value, names).to_string()));
        for fact in facts(tree) {
            let row = match fact {
                Fact::Running(node, _) | Fact::Remembering(node, _) => {
                    self.profile.outline.find(host, node)
                }
                _ => host,
            };
            match (fact, row) {
                (Fact::Running(node, reading), Some(slot)) => {
                    if let Some(reading) = reading {
                        add(frame, row, "now", reading.to_string());
                    }
                    tree.bindings(node.id(), &mut |name, value| {
                        add(frame, row, name, Shown(value, names).to_string());
                    });
                    if let Some(nested) = tree.nested(node.id()) {
                        let mut held = in_slots.iter();
                        let place = held.position(|&it| std::ptr::addr_eq(it, nested));
                        self.slots.extend(place.map(|place| (slot, place)));
                        self.read(nested, row, names, frame);
                    }
                }
                (Fact::Remembering(node, reading), Some(_)) => {
                    let mut children =
                        (tree.table().iter()).filter(|it| it.parent() == Some(node.id()));
                    let state = match reading {
                        Reading::InState(index) => children.nth(index.into()),
                        _ => None,
                    };
                    let text = state.map_or(reading.to_string(), |it| format!("is in {it}"));
                    add(frame, row, "memory", text);
                }
                (Fact::Event(name, _, Value::Empty), _) => {
                    add(frame, host, name, "event, held".to_owned());
                }
                (Fact::Event(name, _, value), _) => {
                    let value = describe::value(value, names);
                    add(frame, host, name, format!("event, with {value}"));
                }
                (Fact::Key(_, value), None) => frame.values.push(describe::value(value, names)),
                (Fact::Key(name, value), _) => {
                    add(frame, host, name, describe::value(value, names));
                }
                (Fact::Running(..) | Fact::Remembering(..), None) => {}
            }
        }
        // A slot's tree keeps its fields between runs.
        for (place, nested) in in_slots.iter().enumerate().take(MAX_SLOTS) {
            let idle = self.slots.iter().filter(|&(&row, &last)| {
                let node = self.profile.outline.rows[row].node;
                let is_here = self.profile.outline.find(host, node) == Some(row);
                last == place && is_here && !tree.runs(node.id())
            });
            let idle: Vec<_> = idle.map(|(&row, _)| row).collect();
            let title = match in_slots.len() {
                1 => nested.name().to_owned(),
                _ => format!("{} {}", nested.name(), place + 1),
            };
            let mut show = |name: &str, value: String| {
                for &row in &idle {
                    add(frame, Some(row), name, value.clone());
                }
                add(frame, host, &format!("{title} › {name}"), value);
            };
            nested.fields(&mut |name, value| show(name, Shown(value, names).to_string()));
            for key in nested.key_names() {
                show(
                    key,
                    describe::value(nested.key(key).unwrap_or_default(), names),
                );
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
