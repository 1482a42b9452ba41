//! `bt edit`

mod describe;
mod document;
mod drafts;
mod editor;
mod folder;
mod keys;
mod play;
mod refactor;
mod released_drafts;
mod slots;
mod states;
mod steps;
mod subtrees;
mod survey;
mod synonyms;
mod trees;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bt_live::__private::{Call, Reply};

use crate::Failure;
use crate::run::{Pace, Setup};
use crate::serve::Port;
use editor::Editor;
use folder::Folder;

/// These are the editor's own files. The page loads the live view's files too.
const FILES: &[(&str, &str)] = bt_live::__page![
    "index.html",
    "editor.css",
    "editor.js",
    "editing/commands.js",
    "editing/controls.js",
    "editing/declarations.js",
    "editing/dialogs.js",
    "editing/file-commands.js",
    "editing/keyboard.js",
    "editing/lists.js",
    "editing/navigation.js",
    "editing/outline.js",
    "editing/panels.js",
    "editing/play.js",
    "editing/pointer.js",
    "editing/search.js",
    "editing/settings.js",
    "editing/sheet-canvas.js",
    "editing/shortcuts.js",
    "editing/store.js",
];

#[derive(clap::Args)]
pub struct Edit {
    /// A .tbt file, or a folder of them
    #[arg(default_value = ".", value_name = "FILE or FOLDER")]
    path: PathBuf,
    #[command(flatten)]
    port: Port,
    #[command(flatten, next_help_heading = "Checks and Play")]
    setup: Setup,
}

impl Edit {
    pub fn run(self) -> Result<(), Failure> {
        let path = self.path.canonicalize();
        let path = path.map_err(|cause| {
            Failure::Usage(format!("cannot open `{}`: {cause}", self.path.display()))
        })?;
        self.setup.options.project(&self.path)?;
        let (folder, file) = match path.parent().zip(path.file_name()) {
            Some((folder, file)) if !path.is_dir() => (folder, Some(file.to_string_lossy())),
            _ => (path.as_path(), None),
        };
        let editor = Editor::new(Folder::new(folder.to_owned()), file.as_deref(), self.setup);
        let editor = Arc::new(Mutex::new(editor.map_err(Failure::Usage)?));
        let served = Arc::clone(&editor);
        let view = self.port.serve("Edit", move |call| answer(call, &served))?;
        let mut pace = Pace::new();
        loop {
            if let Some(play) = &mut lock(&editor).play {
                play.frame(&view);
            }
            pace.wait();
        }
    }
}

fn answer(call: &Call, editor: &Mutex<Editor>) -> Option<Reply> {
    match call.route() {
        ("POST", "/private/edit") => Some(match serde_json::from_slice(&call.body) {
            Ok(request) => Reply::data(&lock(editor).answer(request)),
            Err(error) => Reply::refusal(400, &error.to_string()),
        }),
        ("GET", _) => call.file(FILES),
        _ => None,
    }
}

fn lock(editor: &Mutex<Editor>) -> MutexGuard<'_, Editor> {
    editor.lock().unwrap_or_else(PoisonError::into_inner)
}

fn reason(failure: Failure) -> String {
    match failure {
        Failure::Usage(reason) => reason,
        Failure::Mistakes => "The tree has mistakes, which `bt edit` has printed.".to_owned(),
    }
}
