//! Changes of several files that are written, undone and redone as one step.

use super::document::Document;
use super::folder::Folder;

/// A file on one side of a step.
#[derive(Hash)]
pub struct Version {
    pub name: String,
    /// The disk has these bytes.
    pub saved: Vec<u8>,
    /// The editor has these, which differ if there are unsaved edits.
    pub shown: Vec<u8>,
}

/// Each file before a step, and after it.
#[derive(Hash, Default)]
pub struct Step(pub Vec<[Version; 2]>);

/// The steps that can be undone, and those that can be redone. Each is kept as it would be applied.
#[derive(Default)]
pub struct Steps {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl Steps {
    pub fn make(
        &mut self,
        step: Step,
        folder: &Folder,
        documents: &mut [Document],
    ) -> Result<(), String> {
        step.apply(folder, documents, false)?;
        self.undone.clear();
        self.done.push(step.reversed());
        Ok(())
    }

    /// Finds the step that an undo or a redo in a document has come to.
    pub fn next(&self, document: &Document, is_back: bool) -> Option<usize> {
        let is_here = |[from, _]: &[Version; 2]| {
            from.name == document.name()
                && document
                    .buffer()
                    .is_some_and(|buffer| buffer.bytes() == from.shown)
        };
        let steps = if is_back { &self.done } else { &self.undone };
        steps.iter().rposition(|step| step.0.iter().any(is_here))
    }

    pub fn travel(
        &mut self,
        index: usize,
        is_back: bool,
        folder: &Folder,
        documents: &mut [Document],
    ) -> Result<(), String> {
        let (from, to) = self.stacks(is_back);
        from[index].apply(folder, documents, is_back)?;
        to.push(from.remove(index).reversed());
        Ok(())
    }

    pub fn forget(&mut self, index: usize, is_back: bool) {
        self.stacks(is_back).0.remove(index);
    }

    /// Forgets what could be redone in a file, as any new edit does.
    pub fn note_edit(&mut self, name: &str) {
        self.undone
            .retain(|step| step.0.iter().all(|[from, _]| from.name != name));
    }

    fn stacks(&mut self, is_back: bool) -> (&mut Vec<Step>, &mut Vec<Step>) {
        if is_back {
            (&mut self.done, &mut self.undone)
        } else {
            (&mut self.undone, &mut self.done)
        }
    }
}

impl Step {
    fn reversed(self) -> Self {
        Self(self.0.into_iter().map(|[from, to]| [to, from]).collect())
    }

    /// Checks that every file is as the step expects it, and can be written.
    pub fn check(&self, folder: &Folder, documents: &[Document]) -> Result<(), String> {
        let open = |name: &str| documents.iter().find(|document| document.name() == name);
        for [from, to] in &self.0 {
            let (name, saved) = (&from.name, folder.read_existing(&from.name)?);
            if open(name).is_some_and(|document| document.has_conflict) {
                return Err(format!(
                    "`{name}` has changed on disk. Choose which to keep first."
                ));
            }
            let shown = open(name).and_then(|document| Some(document.buffer()?.bytes()));
            if *shown.as_ref().unwrap_or(&saved) != from.shown
                || ![&from.saved, &from.shown].contains(&&saved)
            {
                return Err(format!("`{name}` has changed since."));
            }
            folder.check_writable(name)?;
            if to.name != *name && (open(&to.name).is_some() || folder.read(&to.name)?.is_some()) {
                return Err(format!("There is a file `{}` already.", to.name));
            }
        }
        Ok(())
    }

    /// Writes all files, or none.
    fn apply(
        &self,
        folder: &Folder,
        documents: &mut [Document],
        is_back: bool,
    ) -> Result<(), String> {
        self.check(folder, documents)?;
        for (count, [from, to]) in self.0.iter().enumerate() {
            if let Err(mut reason) = write(folder, from, to) {
                let failures = self.0[..count]
                    .iter()
                    .filter_map(|[from, to]| write(folder, to, from).err());
                reason.extend(
                    failures.map(|failure| format!(" Nor could a file be put back: {failure}")),
                );
                return Err(reason);
            }
        }
        for [from, to] in &self.0 {
            if let Some(document) = documents
                .iter_mut()
                .find(|document| document.name() == from.name)
            {
                document.follow_step(&to.name, &to.saved, &to.shown, is_back);
            }
        }
        Ok(())
    }
}

fn write(folder: &Folder, from: &Version, to: &Version) -> Result<(), String> {
    folder.rename(&from.name, &to.name)?;
    if folder.read(&to.name)?.as_ref() == Some(&to.saved) {
        return Ok(());
    }
    folder
        .write(&to.name, &to.saved)
        .inspect_err(|_| _ = folder.rename(&to.name, &from.name))
}
