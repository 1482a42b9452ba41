//! The open files, and what the page can ask of them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bt_compiler::tbt::buffer::{self, Edit, Id, Item};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, EDITED};
use super::folder::Folder;
use super::play::Play;
use super::{describe, subtrees};
use crate::Failure;
use crate::load::{Loaded, load};
use crate::project::Project;
use crate::run::{Script, Setup};

#[derive(Deserialize)]
pub struct Request {
    /// The page shows this file in its current tab.
    file: Option<String>,
    /// The page has this revision of the state, which is not sent again while it is current.
    revision: u64,
    action: Action,
}

#[derive(Deserialize)]
enum Action {
    Look,
    Open(String),
    Create(String),
    /// Closes the file, and drops its unsaved edits.
    Close,
    Edit(Edit),
    /// Makes an edit that replaces the last one if that had the same number, so that typing is one
    /// undo step.
    Type(u64, Edit),
    Undo,
    Redo,
    Save,
    Settle {
        takes_disk: bool,
    },
    Copy(Vec<Item>),
    Extract(Id, String),
    Enter {
        path: String,
        creates: bool,
    },
    Play,
    Stop,
}

pub struct Editor {
    folder: Folder,
    setup: Setup,
    documents: Vec<Document>,
    listing: Vec<(String, Option<SystemTime>)>,
    revision: u64,
    /// The number of the last `Type`, if it was the last step.
    typing: Option<u64>,
    pub play: Option<Play>,
}

impl Editor {
    /// Opens a file, and any that have unsaved edits.
    pub fn new(folder: Folder, first: Option<&str>, setup: Setup) -> Result<Self, String> {
        let drafts = folder.list(EDITED);
        let mut editor = Self {
            listing: folder.list(""),
            folder,
            setup,
            documents: Vec::new(),
            // A page left open from an earlier run must not mistake its revision for a current one.
            revision: SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(1, |elapsed| elapsed.as_secs() << 16),
            typing: None,
            play: None,
        };
        first.map(|name| editor.open(name)).transpose()?;
        for (draft, _) in drafts {
            _ = editor.open(draft.trim_start_matches(EDITED).trim_start_matches('/'));
        }
        Ok(editor)
    }

    /// Returns the result of a request and, if anything has changed, all that the page shows.
    pub fn answer(&mut self, request: Request) -> Value {
        let (mut file, before) = (request.file.clone(), self.revision);
        let mut answer = match request.action {
            Action::Look => self.look(),
            action => {
                self.revision += 1;
                self.act(action, &mut file)
                    .unwrap_or_else(|reason| json!({ "refusal": reason }))
            }
        };
        if self.revision != before {
            self.follow_edits();
        }
        if self.revision != request.revision {
            let shown = self
                .documents
                .iter()
                .find(|document| Some(document.name()) == file.as_deref());
            answer["state"] = self.state(shown.or(self.documents.first()));
        }
        answer
    }

    fn look(&mut self) -> Value {
        let listing = self.folder.list("");
        let mut is_new = std::mem::replace(&mut self.listing, listing) != self.listing;
        for document in &mut self.documents {
            is_new |= document.follow_disk(&self.folder);
        }
        if is_new {
            (self.revision, self.typing) = (self.revision + 1, None);
        }
        json!({})
    }

    fn act(&mut self, action: Action, file: &mut Option<String>) -> Result<Value, String> {
        let typing = self.typing.take();
        match action {
            Action::Open(name) => *file = Some(self.open(&name)?),
            Action::Create(name) => {
                let has_ending = crate::disk::is_tree(Path::new(name.trim()));
                let name = format!("{}{}", name.trim(), if has_ending { "" } else { ".tbt" });
                *file = Some(self.create(Path::new(&name), buffer::example)?);
            }
            Action::Stop => self.play = None,
            action => {
                let name = self.open(file.as_deref().ok_or("Open a file first.")?)?;
                return self.act_on(&name, action, typing, file);
            }
        }
        Ok(json!({}))
    }

    fn act_on(
        &mut self,
        name: &str,
        action: Action,
        typing: Option<u64>,
        file: &mut Option<String>,
    ) -> Result<Value, String> {
        let path = self.folder.locate(name)?;
        let index = self
            .documents
            .iter()
            .position(|document| document.name() == name)
            .unwrap_or_default();
        // A mistake in the project file must not keep anyone from saving.
        let project = self.project(&path);
        let (document, mut answer) = (&mut self.documents[index], json!({}));
        match action {
            Action::Close => {
                self.documents.remove(index).drop_draft(&self.folder);
                return Ok(answer);
            }
            Action::Edit(edit) => {
                answer["added"] = json!(document.editable()?.apply(&edit, &project?.palette())?);
            }
            Action::Type(number, edit) => {
                let (buffer, palette) = (document.editable()?, project?.palette());
                if typing == Some(number) {
                    buffer.undo();
                }
                let before = buffer.bytes();
                buffer.apply(&edit, &palette)?;
                self.typing = (buffer.bytes() != before).then_some(number);
            }
            Action::Undo => document.editable()?.undo(),
            Action::Redo => document.editable()?.redo(),
            Action::Save => document.save(&self.folder)?,
            Action::Settle { takes_disk } => document.resolve_conflict(&self.folder, takes_disk)?,
            Action::Copy(items) => answer["text"] = json!(document.editable()?.copy(&items)),
            Action::Extract(id, written) => {
                let (project, mut rest) = (project?, document.editable()?.clone());
                let whole = rest.clone();
                answer["added"] =
                    json!(rest.apply(&Edit::Extract(id, written.clone()), &project.palette())?);
                let target = subtrees::locate(&written, &path, project.assets.as_deref());
                self.create(&target, |name| whole.branch_as_file(id, name))?;
                *self.documents[index].editable()? = rest;
            }
            Action::Enter {
                path: written,
                creates,
            } => {
                let target = subtrees::locate(&written, &path, project?.assets.as_deref());
                let name = self.folder.name(&target)?;
                match (target.exists(), creates) {
                    (true, _) => *file = Some(self.open(&name)?),
                    (false, true) => *file = Some(self.create(&target, buffer::stub)?),
                    (false, false) => answer["missing"] = json!(name),
                }
            }
            Action::Play => {
                self.play = Some(self.with_script(name, |script| {
                    Play::start(name, script, &self.setup, &self.folder)
                })?);
            }
            Action::Look | Action::Open(_) | Action::Create(_) | Action::Stop => {}
        }
        if let Err(reason) = self.documents[index].keep_draft(&self.folder) {
            answer["warning"] = json!(format!(
                "{reason} Unsaved edits will not outlive `bt edit`."
            ));
        }
        Ok(answer)
    }

    /// Opens a file, and returns the name of its tab.
    fn open(&mut self, name: &str) -> Result<String, String> {
        let name = self.folder.name(name)?;
        if self
            .documents
            .iter()
            .all(|document| document.name() != name)
        {
            self.documents.push(Document::open(&self.folder, &name)?);
        }
        Ok(name)
    }

    fn create(&mut self, path: &Path, text: impl FnOnce(&str) -> String) -> Result<String, String> {
        let name = self.folder.name(path)?;
        if self.folder.read(&name)?.is_some() {
            return Err(format!("There is a file `{name}` already."));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        self.folder.write(&name, text(&stem).as_bytes())?;
        self.listing = self.folder.list("");
        self.open(&name)
    }

    fn project(&self, path: &Path) -> Result<Project, String> {
        self.setup.options.project(path).map_err(reason)
    }

    fn unsaved(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let unsaved = |document: &Document| {
            Some((
                self.folder.locate(document.name()).ok()?,
                document.unsaved()?,
            ))
        };
        self.documents.iter().filter_map(unsaved).collect()
    }

    fn check(&self, name: &str) -> Result<(PathBuf, Project, Loaded), String> {
        let path = self.folder.locate(name)?;
        let project = self.project(&path)?;
        let loaded = load(&project, &path, &self.unsaved()).map_err(reason)?;
        Ok((path, project, loaded))
    }

    fn with_script<T>(
        &self,
        name: &str,
        run: impl FnOnce(&Script<'_>) -> Result<T, Failure>,
    ) -> Result<T, String> {
        let (file, project, loaded) = &self.check(name)?;
        if let Some(error) = loaded
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
        {
            return Err(format!("It cannot run: {}.", error.message));
        }
        let (watches, unsaved) = (false, &self.unsaved());
        run(&Script {
            file,
            loaded,
            project,
            watches,
            unsaved,
        })
        .map_err(reason)
    }

    fn follow_edits(&mut self) {
        if let Some(mut play) = self.play.take() {
            let file = play.file.clone();
            play.is_behind = self
                .with_script(&file, |script| {
                    play.follow(script, &self.setup, &self.folder)
                })
                .is_err();
            self.play = Some(play);
        }
    }

    fn state(&self, shown: Option<&Document>) -> Value {
        let tabs = self
            .documents
            .iter()
            .map(|document| json!({ "file": document.name(), "isUnsaved": document.unsaved().is_some() }));
        let play = self.play.as_ref().map(
            |play| json!({ "file": play.file, "cards": play.cards, "isBehind": play.is_behind }),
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
                let (palette, blank) = (project.palette(), buffer::EditBuffer::open(b""));
                let spell = |file: &Path| subtrees::spell(file, &path, project.assets.as_deref());
                if let Some(buffer) = document.buffer().or(blank.as_ref()) {
                    state["sheet"] = describe::buffer(buffer, &path, &loaded, &project, &palette);
                }
                let files = self
                    .listing
                    .iter()
                    .filter_map(|(name, _)| spell(&self.folder.path().join(name)));
                state["sheet"]["offers"]["file"] = files.collect();
                state["sheet"]["newFile"] = json!(spell(&path.with_file_name("Branch.tbt")));
                state["kinds"] = describe::kinds(&palette);
            }
            Some((_, Err(reason))) => state["trouble"] = json!(reason),
            None => {}
        }
        state
    }
}

fn reason(failure: Failure) -> String {
    match failure {
        Failure::Usage(reason) => reason,
        Failure::Mistakes => "The tree has mistakes, which `bt edit` has printed.".to_owned(),
    }
}
