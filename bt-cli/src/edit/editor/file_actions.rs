//! Carries out what the page asks of one file.

use bt_compiler::tbt::buffer::{self, Edit, Id, Item};
use serde_json::{Value, json};

use super::request::{FileAction, Typed};
use super::{Editor, stem};
use crate::edit::document::{buffer_of, stamp};
use crate::edit::folder::with_ending;
use crate::edit::play::Play;
use crate::edit::refactor::{Refactor, repoint};
use crate::edit::subtrees::Includer;
use crate::edit::{slots, states};

impl Editor {
    pub(super) fn act_on(
        &mut self,
        index: usize,
        action: FileAction,
        file: &mut Option<String>,
    ) -> Result<Value, String> {
        let (name, typing) = (&self.documents[index].name().to_owned(), self.typing.take());
        let document = &mut self.documents[index];
        match action {
            FileAction::Edit(edits) => return Ok(json!({ "added": self.edit(index, &edits)? })),
            FileAction::Type(number, typed) => {
                let visit = (name.clone(), number);
                self.type_in(index, typed, typing.as_ref() == Some(&visit), visit)?;
            }
            FileAction::Travel { is_back, is_alone } => {
                return Ok(self.travel(index, is_back, is_alone));
            }
            FileAction::Save => document.save(&self.folder)?,
            FileAction::SaveAs(new) => self.save_as(index, &new, file)?,
            FileAction::Settle { takes_disk } => {
                document.resolve_conflict(&self.folder, takes_disk)?;
            }
            FileAction::Copy(items) => {
                return Ok(json!({ "text": document.editable()?.copy(&items) }));
            }
            FileAction::Extract(id, new) => {
                return Ok(json!({ "added": self.extract(index, id, &new)? }));
            }
            FileAction::Enter { path, creates } => {
                let tree = self.folder.locate(name)?;
                let includer = Includer::new(&tree, &self.project(&tree)?);
                let target = includer
                    .find(&path)
                    .unwrap_or_else(|| includer.place_for(&path));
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
        let palette = self
            .project(&self.folder.locate(self.documents[index].name())?)?
            .palette();
        let added = self.documents[index]
            .editable()?
            .apply_all(edits, &palette)?;
        self.steps.note_edit(self.documents[index].name());
        Ok(added)
    }

    fn type_in(
        &mut self,
        index: usize,
        typed: Typed,
        goes_on: bool,
        visit: (String, u64),
    ) -> Result<(), String> {
        let buffer = self.documents[index].editable()?;
        if goes_on {
            buffer.undo();
        }
        let before = buffer.bytes();
        let made = self
            .edits_of(&visit.0, typed)
            .and_then(|edits| self.edit(index, &edits));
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
            let card = tree
                .drawing()
                .card(id)
                .ok_or_else(|| format!("There is no node {id}."))?;
            edits.extend(slots::set(card, &trees.slots(&tree, card), place, &text));
            if place == 0 && states::is_shared(&trees, &tree, card) {
                return Err(
                    "A subtree goes to this state. Select it alone, and press Rename.".into(),
                );
            } else if place == 0 {
                let gotos = states::gotos(&trees, &tree, card).into_iter();
                edits.extend(gotos.map(|(_, id)| Edit::Set(id, 0, text.clone())));
            }
        }
        Ok(edits)
    }

    fn travel(&mut self, index: usize, is_back: bool, is_alone: bool) -> Value {
        match self.steps.next(&self.documents[index], is_back) {
            Some(step) if !is_alone => {
                let taken = self.with_files_moving(|editor| {
                    editor
                        .steps
                        .travel(step, is_back, &editor.folder, &mut editor.documents)
                });
                return json!({ "obstacle": taken.err() });
            }
            Some(step) => self.steps.forget(step, is_back),
            None => {}
        }
        self.documents[index].travel(is_back);
        json!({})
    }

    fn refactor(
        &mut self,
        name: &str,
        refactor: &Refactor,
        seen: Option<String>,
    ) -> Result<Value, String> {
        self.look();
        let plan = refactor.plan(&self.trees(), name)?;
        plan.step.check(&self.folder, &self.documents)?;
        let stamp = stamp(&plan.step);
        match seen {
            None => Ok(
                json!({ "preview": { "stamp": stamp, "files": plan.preview, "warnings": plan.warnings } }),
            ),
            Some(seen) if seen != stamp => {
                Err("A file has changed since the preview, so nothing was done.".into())
            }
            Some(_) => {
                self.with_files_moving(|editor| {
                    editor
                        .steps
                        .make(plan.step, &editor.folder, &mut editor.documents)
                })?;
                Ok(json!({}))
            }
        }
    }

    /// Runs a change that may move files, and keeps the listing and Play with them.
    fn with_files_moving<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let playing = self
            .play
            .as_ref()
            .and_then(|play| self.index_of(&play.file));
        let result = change(self);
        if let Some((play, index)) = self.play.as_mut().zip(playing) {
            self.documents[index].name().clone_into(&mut play.file);
        }
        self.listing = self.folder.list();
        result
    }

    fn save_as(
        &mut self,
        mut index: usize,
        name: &str,
        file: &mut Option<String>,
    ) -> Result<(), String> {
        let name = self.folder.name(with_ending(name))?;
        if !self.documents[index].is_gone {
            return Err("The file is on disk again. Save it, or move it.".into());
        }
        self.folder.make_folder_of(&name)?;
        if let Some(other) = self.index_of(&name).filter(|&other| other != index) {
            if self.documents[other].unsaved().is_some() {
                return Err(format!(
                    "`{name}` has unsaved edits of its own. Close it first."
                ));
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
            return Err(format!(
                "The path `{written}` leads to another file already. Choose another name."
            ));
        }
        let (mut rest, palette) = (self.documents[index].editable()?.clone(), project.palette());
        let branch = buffer_of(rest.branch_as_file(id, &stem(&new)).as_bytes());
        let mut branch = branch.ok_or("The branch is too large for a file.")?;
        let moved = Includer::new(&target, &self.project(&target)?);
        branch.apply_all(
            &repoint(&branch, [&includer, &moved], None, &target)?,
            &palette,
        )?;
        let edits = [Edit::Extract(id, written)];
        // The file is made only if the edit will be allowed.
        rest.apply_all(&edits, &palette)?;
        self.create(&new, &branch.bytes())?;
        self.edit(index, &edits)
    }
}
