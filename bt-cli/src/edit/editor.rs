//! The open files, and what the page can ask of them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bt_compiler::tbt::buffer::{self, Edit, Id, Item};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, buffer_of, stamp};
use super::drafts::Drafts;
use super::folder::{Folder, with_ending};
use super::play::Play;
use super::refactor::{Refactor, repoint};
use super::steps::Steps;
use super::subtrees::Includer;
use super::trees::Trees;
use super::{describe, reason, released_drafts, slots, states, survey};
use crate::load::{Loaded, load};
use crate::project::Project;
use crate::run::{Script, Setup};
use crate::{Failure, output};

#[derive(Deserialize)]
pub struct Request {
    /// The page shows this file in its current tab.
    file: Option<String>,
    /// The page has this revision of the state, which is not sent again while it is current. A new
    /// page has 0.
    revision: u64,
    action: Action,
}

#[derive(Deserialize)]
enum Action {
    Look,
    Survey,
    Open(String),
    Create(String),
    /// Closes a file. Its unsaved edits are dropped only if the page has their stamp.
    Close { file: String, discards: Option<String> },
    Stop,
    OnFile(FileAction),
}

/// What is done to the file that the page shows.
#[derive(Deserialize)]
enum FileAction {
    Edit(Vec<Edit>),
    /// Makes an edit that replaces the last one if that had the same number, so that typing is one
    /// undo step.
    Type(u64, Typed),
    /// Undoes or redoes. With `is_alone`, a step of several files is taken in this one only.
    Travel { is_back: bool, is_alone: bool },
    Save,
    /// Saves a file that is gone under another name.
    SaveAs(String),
    Settle { takes_disk: bool },
    Copy(Vec<Item>),
    Extract(Id, String),
    Enter { path: String, creates: bool },
    /// Previews a change or, with the stamp of its preview, makes it.
    Refactor(Refactor, Option<String>),
    Play,
}

#[derive(Deserialize)]
enum Typed {
    Edit(Edit),
    /// Gives a text to some slots, each named by its node and its place.
    Slots(Vec<(Id, usize)>, String),
}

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
            let shown = file.and_then(|name| self.index_of(&name)).map(|index| &self.documents[index]);
            answer["state"] = self.state(shown.or(self.documents.first().filter(|_| request.revision == 0)));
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
            Action::Close { file: name, discards } => {
                let Some(index) = self.index_of(&name) else {
                    return Ok(json!({}));
                };
                let unsaved = self.documents[index].unsaved().map(|bytes| stamp(&bytes));
                if unsaved.is_some() && unsaved != discards {
                    return Err(format!("`{name}` has been edited in the meantime, and stays open."));
                }
                self.documents.remove(index).drop_draft();
                self.typing = None;
                if *file == Some(name) {
                    let next = self.documents.get(index).or(self.documents.last());
                    *file = next.map(|document| document.name().to_owned());
                }
            }
            Action::Stop => self.play = None,
            Action::OnFile(action) => {
                let name = self.open(file.as_deref().ok_or("Open a file first.")?)?;
                let index = self.index_of(&name).unwrap_or_default();
                let answer = self.act_on(index, action, file);
                if file.as_ref() == Some(&name) {
                    *file = self.documents.get(index).map(|document| document.name().to_owned());
                }
                return answer;
            }
        }
        Ok(json!({}))
    }

    fn act_on(&mut self, index: usize, action: FileAction, file: &mut Option<String>) -> Result<Value, String> {
        let (name, typing) = (&self.documents[index].name().to_owned(), self.typing.take());
        let document = &mut self.documents[index];
        match action {
            FileAction::Edit(edits) => return Ok(json!({ "added": self.edit(index, &edits)? })),
            FileAction::Type(number, typed) => {
                let visit = (name.clone(), number);
                self.type_in(index, typed, typing.as_ref() == Some(&visit), visit)?;
            }
            FileAction::Travel { is_back, is_alone } => return Ok(self.travel(index, is_back, is_alone)),
            FileAction::Save => document.save(&self.folder)?,
            FileAction::SaveAs(new) => self.save_as(index, &new, file)?,
            FileAction::Settle { takes_disk } => document.resolve_conflict(&self.folder, takes_disk)?,
            FileAction::Copy(items) => return Ok(json!({ "text": document.editable()?.copy(&items) })),
            FileAction::Extract(id, new) => return Ok(json!({ "added": self.extract(index, id, &new)? })),
            FileAction::Enter { path, creates } => {
                let tree = self.folder.locate(name)?;
                let includer = Includer::new(&tree, &self.project(&tree)?);
                let target = includer.find(&path).unwrap_or_else(|| includer.place_for(&path));
                let new = self.folder.name(&target)?;
                *file = Some(match (target.exists(), creates) {
                    (true, _) => self.open(&new)?,
                    (false, true) => {
                        self.folder.check_folder_of(name)?;
                        self.create(&new, buffer::stub(&stem(&new)).as_bytes())?
                    }
                    (false, false) => return Ok(json!({ "missing": new })),
                });
            }
            FileAction::Refactor(refactor, seen) => return self.refactor(name, &refactor, seen),
            FileAction::Play => {
                self.play = Some(self.with_script(name, |script| {
                    Play::start(name, script, &self.setup, &self.folder)
                })?);
            }
        }
        Ok(json!({}))
    }

    fn edit(&mut self, index: usize, edits: &[Edit]) -> Result<Vec<Item>, String> {
        let palette = self.project(&self.folder.locate(self.documents[index].name())?)?.palette();
        let added = self.documents[index].editable()?.apply_all(edits, &palette)?;
        self.steps.note_edit(self.documents[index].name());
        Ok(added)
    }

    fn type_in(&mut self, index: usize, typed: Typed, goes_on: bool, visit: (String, u64)) -> Result<(), String> {
        let buffer = self.documents[index].editable()?;
        if goes_on {
            buffer.undo();
        }
        let before = buffer.bytes();
        let made = self.edits_of(&visit.0, typed).and_then(|edits| self.edit(index, &edits));
        let buffer = self.documents[index].editable()?;
        // A keystroke that is refused leaves what was typed before it.
        if goes_on && made.is_err() {
            buffer.redo();
        }
        self.typing = (buffer.bytes() != before).then_some(visit);
        made.map(drop)
    }

    fn edits_of(&self, name: &str, typed: Typed) -> Result<Vec<Edit>, String> {
        let (places, text) = match typed {
            Typed::Edit(edit) => return Ok(vec![edit]),
            Typed::Slots(places, text) => (places, text),
        };
        let (trees, mut edits) = (self.trees(), Vec::new());
        let tree = trees.named(name)?;
        for (id, place) in places {
            let card = tree.drawing().card(id).ok_or_else(|| format!("There is no node {id}."))?;
            edits.extend(slots::set(card, &trees.slots(&tree, card), place, &text));
            if place == 0 {
                edits.extend(states::follow_rename(&trees, &tree, card, &text));
            }
        }
        Ok(edits)
    }

    fn travel(&mut self, index: usize, is_back: bool, is_alone: bool) -> Value {
        match self.steps.next(&self.documents[index], is_back) {
            Some(step) if !is_alone => {
                let taken = self.with_files_moving(|editor| {
                    editor.steps.travel(step, is_back, &editor.folder, &mut editor.documents)
                });
                return json!({ "obstacle": taken.err() });
            }
            Some(step) => self.steps.forget(step, is_back),
            None => {}
        }
        self.documents[index].travel(is_back);
        json!({})
    }

    fn refactor(&mut self, name: &str, refactor: &Refactor, seen: Option<String>) -> Result<Value, String> {
        self.look();
        let plan = refactor.plan(&self.trees(), name)?;
        plan.step.check(&self.folder, &self.documents)?;
        let stamp = stamp(&plan.step);
        match seen {
            None => Ok(json!({ "preview": { "stamp": stamp, "files": plan.preview, "warnings": plan.warnings } })),
            Some(seen) if seen != stamp => Err("A file has changed since the preview, so nothing was done.".into()),
            Some(_) => {
                self.with_files_moving(|editor| editor.steps.make(plan.step, &editor.folder, &mut editor.documents))?;
                Ok(json!({}))
            }
        }
    }

    /// Runs a change that may move files, and keeps the listing and Play with them.
    fn with_files_moving<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let playing = self.play.as_ref().and_then(|play| self.index_of(&play.file));
        let result = change(self);
        if let Some((play, index)) = self.play.as_mut().zip(playing) {
            self.documents[index].name().clone_into(&mut play.file);
        }
        self.listing = self.folder.list();
        result
    }

    fn save_as(&mut self, mut index: usize, name: &str, file: &mut Option<String>) -> Result<(), String> {
        let name = self.folder.name(with_ending(name))?;
        if !self.documents[index].is_gone {
            return Err("The file is on disk again. Save it, or move it.".into());
        }
        self.folder.make_folder_of(&name)?;
        if let Some(other) = self.index_of(&name).filter(|&other| other != index) {
            if self.documents[other].unsaved().is_some() {
                return Err(format!("`{name}` has unsaved edits of its own. Close it first."));
            }
            self.documents.remove(other);
            index -= usize::from(other < index);
        }
        *file = Some(name.clone());
        self.with_files_moving(|editor| {
            editor.documents[index].retarget(name);
            editor.documents[index].save(&editor.folder)
        })
    }

    fn extract(&mut self, index: usize, id: Id, new: &str) -> Result<Vec<Item>, String> {
        let new = self.folder.name(with_ending(new))?;
        let name = self.documents[index].name();
        self.folder.check_folder_of(name)?;
        let (path, target) = (self.folder.locate(name)?, self.folder.locate(&new)?);
        let project = self.project(&path)?;
        let includer = Includer::new(&path, &project);
        let written = includer.spell(&target);
        let written = written.ok_or_else(|| format!("No path leads from this file to `{new}`."))?;
        if includer.meanings(&written, None, &target) != [&*target] {
            return Err(format!("The path `{written}` leads to another file already. Choose another name."));
        }
        let (mut rest, palette) = (self.documents[index].editable()?.clone(), project.palette());
        let branch = buffer_of(rest.branch_as_file(id, &stem(&new)).as_bytes());
        let mut branch = branch.ok_or("The branch is too large for a file.")?;
        let moved = Includer::new(&target, &self.project(&target)?);
        branch.apply_all(&repoint(&branch, [&includer, &moved], None, &target)?, &palette)?;
        let edits = [Edit::Extract(id, written)];
        // The file is made only if the edit will be allowed.
        rest.apply_all(&edits, &palette)?;
        self.create(&new, &branch.bytes())?;
        self.edit(index, &edits)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.documents.iter().position(|document| document.name() == name)
    }

    /// Opens a file, and returns the name of its tab.
    fn open(&mut self, name: &str) -> Result<String, String> {
        let name = self.folder.name(name)?;
        if self.index_of(&name).is_none() {
            self.documents.push(Document::open(&self.folder, &self.drafts, &name)?);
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

    fn state(&self, shown: Option<&Document>) -> Value {
        let tabs = self.documents.iter().map(|document| {
            let unsaved = document.unsaved().map(|bytes| stamp(&bytes));
            json!({ "file": document.name(), "unsaved": unsaved, "isGone": document.is_gone })
        });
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
                let trees = self.trees();
                let tree = trees.named(document.name()).ok();
                let includer = Includer::new(&path, &project);
                let files = self.listing.iter();
                let files = files.filter_map(|(name, _)| includer.spell(&self.folder.path().join(name)));
                state["sheet"] = describe::sheet(&trees, tree.as_deref(), &path, &loaded);
                state["sheet"]["offers"]["file"] = files.collect();
                let own = document.buffer().map_or([false; 2], buffer::EditBuffer::has_steps);
                let shared = [true, false].map(|is_back| self.steps.next(document, is_back).is_some());
                state["sheet"]["steps"] = json!([own[0] || shared[0], own[1] || shared[1]]);
                state["kinds"] = describe::kinds(&project.palette());
            }
            Some((_, Err(reason))) => state["trouble"] = json!(reason),
            None => {}
        }
        state
    }
}

fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into()
}
