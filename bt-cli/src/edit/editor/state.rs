//! Gathers all that the page shows.

use bt_compiler::tbt::buffer;
use serde_json::{Value, json};

use super::Editor;
use crate::edit::describe;
use crate::edit::document::{Document, stamp};
use crate::edit::subtrees::Includer;

impl Editor {
    pub(super) fn state(&self, shown: Option<&Document>) -> Value {
        let tabs = self.documents.iter().map(|document| {
            let unsaved = document.unsaved().map(|bytes| stamp(&bytes));
            json!({ "file": document.name(), "unsaved": unsaved, "isGone": document.is_gone })
        });
        let play = self.play.as_ref().map(
            |play| json!({ "file": play.file, "versions": play.versions, "isBehind": play.is_behind }),
        );
        let mut state = json!({
            "revision": self.revision,
            "files": self.listing.iter().map(|(name, _)| name).collect::<Vec<_>>(),
            "tabs": tabs.collect::<Value>(),
            "file": shown.map(Document::name),
            "hasConflict": shown.is_some_and(|document| document.has_conflict),
            "trouble": shown.and_then(Document::read_only_reason),
            "play": play,
        });
        match shown.map(|document| (document, self.check(document.name()))) {
            Some((document, Ok((path, project, loaded)))) => {
                let trees = self.trees();
                let tree = trees.named(document.name()).ok();
                let includer = Includer::new(&path, &project);
                let files = self.listing.iter();
                let files =
                    files.filter_map(|(name, _)| includer.spell(&self.folder.path().join(name)));
                state["sheet"] = describe::sheet(&trees, tree.as_deref(), &path, &loaded);
                state["sheet"]["offers"]["file"] = files.collect();
                let own = document
                    .buffer()
                    .map_or([false; 2], buffer::EditBuffer::has_steps);
                let shared =
                    [true, false].map(|is_back| self.steps.next(document, is_back).is_some());
                state["sheet"]["steps"] = json!([own[0] || shared[0], own[1] || shared[1]]);
                state["kinds"] = describe::kinds(&project.palette());
            }
            Some((_, Err(reason))) => state["trouble"] = json!(reason),
            None => {}
        }
        state
    }
}
