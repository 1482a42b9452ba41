//! Why a whole tree failed, for the story of `bt run`.

use std::sync::Arc;

use bt_core::{NodeInfo, TraceEvent};

use super::tick::Tick;
use super::{Shape, reasons};
use crate::watch::profile::outline::Outline;
use crate::watch::view::describe;
use crate::watch::view::frame::{FAILED, Frame, event};

/// Explains failed ticks. It keeps what it knows of the last tree, which a crowd shares.
#[derive(Default)]
pub struct Failures(Option<(Outline, Shape)>);

impl Failures {
    /// Returns the nodes whose own failure went all the way up, in order, with any reason for it.
    /// `events` are those of the tree's last tick.
    pub fn culprits(
        &mut self,
        tree: &dyn bt_core::Tree,
        events: &[(&'static NodeInfo, TraceEvent)],
    ) -> Vec<(&'static NodeInfo, Option<String>)> {
        self.0
            .take_if(|(outline, _)| !std::ptr::eq(outline.top, tree.nodes()));
        let (outline, shape) = self.0.get_or_insert_with(|| {
            let outline = Outline::new(tree.nodes());
            let described = describe::tree(tree.__as_dyn(), &outline.rows);
            (outline, Shape::new(Arc::new(described)))
        });
        let events = events.iter();
        let events =
            events.filter_map(|&(node, what)| Some(event(outline.find(None, node)?, what)));
        let values = tree.keys().iter().map(|key| {
            let value = tree.get_key(key).unwrap_or_default();
            describe::value(value, &|_| None)
        });
        let frame = Frame {
            events: events.collect(),
            values: values.collect(),
            ..Frame::default()
        };
        let tick = Tick::new(shape, &frame, &frame.events, true);
        let (mut left, mut culprits) = (Vec::from_iter(frame.events.len().checked_sub(1)), vec![]);
        while let Some(index) = left.pop() {
            let (node, inputs) = (&tree.nodes()[tick.row(index)], &tick.inputs[index]);
            match inputs.last() {
                Some(&last) if tick.code(last) == FAILED => left.extend(inputs.iter().rev()),
                Some(_) => culprits.push((node, Some("its child succeeded".to_owned()))),
                None => culprits.push((node, reasons::of(&tick, index, "is"))),
            }
        }
        culprits
    }
}
