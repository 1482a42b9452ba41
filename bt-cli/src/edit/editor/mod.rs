//! The open files, and the answers to the page's requests.

mod file_actions;
mod request;
mod state;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bt_compiler::tbt::buffer;
use serde_json::{Value, json};

use super::document::{Document, stamp};
use super::drafts::Drafts;
use super::folder::{Folder, with_ending};
use super::play::Play;
use super::steps::Steps;
use super::trees::Trees;
use super::{reason, released_drafts, survey};
use crate::load::{Loaded, load};
use crate::project::Project;
use crate::run::{Script, Setup};
use crate::{Failure, output};
use request::{Action, Request};

pub struct Editor {
    folder: Folder,
    drafts: Drafts,
    setup: Setup,
    documents: Vec<Document>,
    steps: Steps,
    listing: Vec<(String, Option<SystemTime>)>,
    revision: u64,
    /// The file and the number of the last `Type`, if it was the last step.
    typing: Option<(String, u64)>,
    pub play: Option<Play>,
}

impl Editor {
    /// Opens a file, and any that have unsaved edits.
    pub fn new(folder: Folder, first: Option<&str>, setup: Setup) -> Result<Self, String> {
        let mut editor = Self {
            listing: folder.list(),
            folder,
            drafts: Drafts::of_user(),
            setup,
            documents: Vec::new(),
            steps: Steps::default(),
            // A page left open from an earlier run must not mistake its revision for a current one.
            revision: SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(1, |elapsed| elapsed.as_secs() << 16),
            typing: None,
            play: None,
        };
        released_drafts::take_over(&editor.folder, &editor.drafts);
        first.map(|name| editor.open(name)).transpose()?;
        for draft in editor.drafts.list() {
            match draft.map(|(_, content)| content.name_in(editor.folder.path())) {
                Ok(Some(name)) => _ = editor.open(&name),
                Ok(None) => {}
                Err(reason) => output::error(&reason),
            }
        }
        Ok(editor)
    }

    /// Returns the result of a request and, if anything has changed, all that the page shows.
    pub fn answer(&mut self, request: Request) -> Value {
        let (mut file, before) = (request.file, self.revision);
        let answer = self.act(request.action, &mut file);
        let mut answer = answer.unwrap_or_else(|reason| json!({ "refusal": reason }));
        if self.revision != before {
            for document in &mut self.documents {
                if let Err(reason) = document.keep_draft(&self.folder, &self.drafts) {
                    answer["warning"] = json!(reason);
                }
            }
            self.follow_edits();
        }
        if self.revision != request.revision {
            // If another page has closed the file, what is on its way must not reach a different one.
            let shown = file
                .and_then(|name| self.index_of(&name))
                .map(|index| &self.documents[index]);
            answer["state"] =
                self.state(shown.or(self.documents.first().filter(|_| request.revision == 0)));
        }
        answer
    }

    fn look(&mut self) {
        let listing = self.folder.list();
        let mut is_new = std::mem::replace(&mut self.listing, listing) != self.listing;
        for document in &mut self.documents {
            if document.follow_disk(&self.folder) {
                (is_new, self.typing) = (true, None);
            }
        }
        self.revision += u64::from(is_new);
    }

    fn act(&mut self, action: Action, file: &mut Option<String>) -> Result<Value, String> {
        self.revision += u64::from(!matches!(action, Action::Look | Action::Survey));
        match action {
            Action::Look => self.look(),
            Action::Survey => return Ok(json!({ "survey": survey::survey(&self.trees()) })),
            Action::Open(name) => *file = Some(self.open(&name)?),
            Action::Create(name) => {
                let name = self.folder.name(with_ending(&name))?;
                *file = Some(self.create(&name, buffer::example(&stem(&name)).as_bytes())?);
            }
            Action::Close {
                file: name,
                discards,
            } => {
                let Some(index) = self.index_of(&name) else {
                    return Ok(json!({}));
                };
                let unsaved = self.documents[index].unsaved().map(|bytes| stamp(&bytes));
                if unsaved.is_some() && unsaved != discards {
                    return Err(format!(
                        "`{name}` has been edited in the meantime, and stays open."
                    ));
                }
                self.documents.remove(index).drop_draft();
                self.typing = None;
                if *file == Some(name) {
                    let next = self.documents.get(index).or(self.documents.last());
                    *file = next.map(|document| document.name().to_owned());
                }
            }
            Action::Stop => self.play = None,
            Action::OnFile(name, action) => {
                let name = self.open(&name)?;
                let index = self.index_of(&name).unwrap_or_default();
                let answer = self.act_on(index, action, file);
                if file.as_ref() == Some(&name) {
                    *file = self
                        .documents
                        .get(index)
                        .map(|document| document.name().to_owned());
                }
                return answer;
            }
        }
        Ok(json!({}))
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.documents
            .iter()
            .position(|document| document.name() == name)
    }

    /// Opens a file, and returns the name of its tab.
    fn open(&mut self, name: &str) -> Result<String, String> {
        let name = self.folder.name(name)?;
        if self.index_of(&name).is_none() {
            self.documents
                .push(Document::open(&self.folder, &self.drafts, &name)?);
        }
        Ok(name)
    }

    fn create(&mut self, name: &str, bytes: &[u8]) -> Result<String, String> {
        if self.index_of(name).is_some() || self.folder.read(name)?.is_some() {
            return Err(format!("There is a file `{name}` already."));
        }
        self.folder.make_folder_of(name)?;
        self.folder.write(name, bytes)?;
        self.listing = self.folder.list();
        self.open(name)
    }

    fn trees(&self) -> Trees<'_> {
        Trees::new(&self.folder, &self.documents, &self.setup.options)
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
}

fn stem(name: &str) -> String {
    Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
