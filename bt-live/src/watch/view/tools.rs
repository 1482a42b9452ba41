//! What `bt run`, `bt replay` and `bt edit` add to the view.

use std::io;
use std::sync::Arc;

use bt_compiler::syntax::KeyType;
use bt_core::ObjectId;
use serde_json::Value as Json;

use super::http::{Call, Reply};
use super::live_view::LiveView;
use super::recorder::Recorder;

/// What never changes in a world. `page/panels/world.js` gives its shape, and that of a moment.
pub type Ground = Arc<Json>;

/// Serves on loopback, by default as `LiveView::serve` does, and lets `extension` answer first.
///
/// # Errors
///
/// As `LiveView::serve_on`.
pub fn serve_with(
    port: Option<u16>,
    extension: impl Fn(&Call) -> Option<Reply> + Send + Sync + 'static,
) -> io::Result<LiveView> {
    LiveView::on_loopback(port, extension)
}

/// Forgets the agents so far, and draws a world beside the next ones' tree. The page can name these
/// objects when it sets a key.
pub fn show_world(view: &LiveView, ground: &Ground, objects: Vec<ObjectId>) {
    view.shared.clear(Arc::clone(ground));
    Arc::make_mut(&mut view.shared.focus().glossary).objects = objects;
}

/// Lets the page set these keys only to values of their types.
pub fn declare_keys(view: &LiveView, types: impl Iterator<Item = (String, KeyType)>) {
    Arc::make_mut(&mut view.shared.focus().glossary).types = types.collect();
}

/// The moment is made for the traced agent, by its name, and goes with its last tick.
pub fn show_moment(view: &LiveView, moment: impl FnOnce(&str) -> Json) {
    let traced = view.shared.focus().agent.clone();
    let moment = traced.map(|agent| moment(&agent.name).to_string());
    if let Some(frame) = view.shared.focus().history.last_mut() {
        frame.moment = moment;
    }
}

/// Does for a recording what `show_world` and `show_moment` do for a view.
pub fn record_world(recorder: &mut Recorder, ground: &Ground, moment: &Json) {
    recorder.ground = Some(Arc::clone(ground));
    if let Some(frame) = recorder.last_mut() {
        frame.moment = Some(moment.to_string());
    }
}

/// Returns the number that the page will see on the next frame.
#[must_use]
pub fn next_serial(view: &LiveView) -> u64 {
    view.shared.focus().history.next_serial()
}
