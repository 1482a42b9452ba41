//! Says why a node failed, was aborted, or was not ticked. It reads nothing but a tree and a frame,
//! so a game, a recording and `bt run` get the same answers.

mod aborts;
#[cfg(feature = "reload")]
mod failures;
mod reasons;
mod shape;
mod skips;
mod tick;

#[cfg(feature = "reload")]
pub use failures::Failures;
pub(super) use shape::Shape;

use super::frame::{ABORTED, FAILED, Frame, MAX_EVENTS};
use tick::Tick;

#[derive(Clone)]
pub(super) struct Cause {
    /// This is the node that decided.
    pub node: usize,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Causes {
    /// Each failure and abort has a cause, by the index of its event.
    pub endings: Vec<(usize, Cause)>,
    /// Each branch that the frame's last tick left out has a cause, by its top node.
    pub skips: Vec<(usize, Cause)>,
}

pub(super) fn of(shape: &Shape, frame: &Frame) -> Causes {
    let mut causes = Causes::default();
    let nodes = shape.nodes().len();
    if nodes == 0 || frame.events.iter().any(|event| event / 4 >= nodes) {
        return causes;
    } else if frame.events.len() >= MAX_EVENTS {
        let text = "This tick had too many events to tell causes".to_owned();
        causes.skips.push((0, Cause { node: 0, text }));
        return causes;
    }
    let mut start = 0;
    for end in frame.ticks.iter().copied().map(Some).chain([None]) {
        let Some(events) = frame.events.get(start..end.unwrap_or(frame.events.len())) else {
            break;
        };
        let tick = Tick::new(shape, frame, events, end.is_none());
        let aborts = aborts::of(&tick);
        for (index, abort) in aborts.iter().enumerate() {
            let cause = match tick.code(index) {
                FAILED => Some(tick.failure(index)),
                ABORTED => abort.clone(),
                _ => None,
            };
            (causes.endings).extend(cause.map(|cause| (start + index, cause)));
        }
        match end {
            Some(end) => start = end,
            None => causes.skips = skips::of(&tick, &aborts),
        }
    }
    causes
}
