//! An open file, and what keeps it in step with the disk.

use std::hash::{DefaultHasher, Hash, Hasher};

use bt_compiler::limits::MAX_FILE_BYTES;
use bt_compiler::tbt::buffer::EditBuffer;

use super::drafts::{Content, Draft, Drafts};
use super::folder::Folder;

/// JavaScript's numbers cannot tell larger ids apart.
const MAX_ID: u128 = 1 << 53;
const UNREADABLE: &str = "This file cannot be read in full. Mend it in a text editor first.";

pub struct Document {
    name: String,
    /// The buffer is `None` if the file is not text.
    buffer: Option<EditBuffer>,
    /// The file as it was last read or written.
    base: Option<Vec<u8>>,
    /// This is set from when the disk has a change that would lose edits, until the user chooses.
    pub has_conflict: bool,
    /// This is set while the file is not on disk.
    pub is_gone: bool,
    draft: Option<Draft>,
    /// This is the stamp of what the draft holds.
    kept: String,
}

impl Document {
    pub fn open(folder: &Folder, drafts: &Drafts, name: &str) -> Result<Self, String> {
        let adopted = drafts.adopt(&folder.locate(name)?);
        let adopted = adopted.and_then(|(draft, content)| {
            Some((draft, buffer_of(content.edited.as_slice())?, content.base))
        });
        let (draft, edited, base) = match adopted {
            Some((draft, edited, base)) => (
                Some(draft),
                Some(edited),
                base.map(|base| base.as_slice().to_vec()),
            ),
            None => (None, None, Some(folder.read_existing(name)?)),
        };
        let mut document = Self {
            name: name.to_owned(),
            buffer: base.as_deref().and_then(buffer_of),
            base,
            has_conflict: false,
            is_gone: false,
            draft,
            kept: String::new(),
        };
        // An undo leads back from a draft to the file.
        if let Some(edited) = edited {
            document.show(edited);
        }
        document.follow_disk(folder);
        Ok(document)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn buffer(&self) -> Option<&EditBuffer> {
        self.buffer.as_ref()
    }

    /// Returns why the file cannot be edited, if it cannot.
    pub fn read_only_reason(&self) -> Option<&'static str> {
        match self.buffer.as_ref().map(EditBuffer::drawing) {
            Some(drawing)
                if drawing
                    .cards
                    .iter()
                    .any(|card| card.id.unsigned_abs() >= MAX_ID) =>
            {
                Some("This file has an id that is too large to edit. `bt fmt` renumbers it.")
            }
            Some(drawing) if !drawing.is_broken => None,
            _ => Some(UNREADABLE),
        }
    }

    pub fn editable(&mut self) -> Result<&mut EditBuffer, String> {
        let reason = self.read_only_reason();
        let buffer = self.buffer.as_mut().filter(|_| reason.is_none());
        buffer.ok_or_else(|| reason.unwrap_or_default().to_owned())
    }

    /// Undoes or redoes a step. That works in a broken file too, whose history may hold edits.
    pub fn travel(&mut self, is_back: bool) {
        match &mut self.buffer {
            Some(buffer) if is_back => buffer.undo(),
            Some(buffer) => buffer.redo(),
            None => {}
        }
    }

    /// Returns the buffer's bytes, if closing the file would lose them.
    pub fn unsaved(&self) -> Option<Vec<u8>> {
        let bytes = self.buffer.as_ref()?.bytes();
        (self.is_gone || Some(&bytes) != self.base.as_ref()).then_some(bytes)
    }

    /// Brings the draft up to date. It tries once for each version.
    pub fn keep_draft(&mut self, folder: &Folder, drafts: &Drafts) -> Result<(), String> {
        let Some(edited) = self.unsaved() else {
            self.drop_draft();
            return Ok(());
        };
        let content = Content::new(&folder.path().join(&self.name), self.base.clone(), edited);
        if std::mem::replace(&mut self.kept, stamp(&content)) == self.kept {
            return Ok(());
        }
        let draft = self.draft.take().map_or_else(|| drafts.create(), Ok);
        let written = draft.and_then(|draft| self.draft.insert(draft).write(&content));
        written.map_err(|cause| {
            format!("Cannot keep a draft: {cause}. Unsaved edits will not outlive `bt edit`.")
        })
    }

    pub fn drop_draft(&mut self) {
        self.kept.clear();
        if let Some(draft) = self.draft.take() {
            draft.remove();
        }
    }

    /// Loads a change from the disk, unless edits would be lost. Returns whether anything is new.
    pub fn follow_disk(&mut self, folder: &Folder) -> bool {
        let Ok(disk) = folder.read(&self.name) else {
            return false;
        };
        let before = (self.has_conflict, self.is_gone);
        self.is_gone = disk.is_none();
        let Some(disk) = disk.filter(|disk| Some(disk) != self.base.as_ref()) else {
            self.has_conflict = false;
            return before != (false, self.is_gone);
        };
        let new = buffer_of(&disk);
        // What is not text cannot be a step, and so would end the history.
        let ends_history =
            |buffer: &EditBuffer| new.is_none() && buffer.has_steps().contains(&true);
        let would_lose = self.has_conflict
            || self.unsaved().is_some()
            || self.buffer().is_some_and(ends_history);
        self.has_conflict =
            would_lose && self.buffer().is_some_and(|buffer| buffer.bytes() != disk);
        if self.has_conflict {
            return before != (true, false);
        }
        match new {
            Some(new) => self.show(new),
            None => self.buffer = None,
        }
        self.base = Some(disk);
        true
    }

    /// Ends a conflict. An undo leads to the version that lost.
    pub fn resolve_conflict(&mut self, folder: &Folder, takes_disk: bool) -> Result<(), String> {
        let disk = folder.read_existing(&self.name)?;
        let mine = self.buffer.clone().filter(|_| !takes_disk);
        match buffer_of(&disk) {
            Some(theirs) => self.show(theirs),
            None if takes_disk => return Err(UNREADABLE.to_owned()),
            None => {}
        }
        if let Some(mine) = mine {
            self.show(mine);
        }
        (self.base, self.has_conflict) = (Some(disk), false);
        Ok(())
    }

    pub fn save(&mut self, folder: &Folder) -> Result<(), String> {
        self.follow_disk(folder);
        if self.has_conflict {
            return Err("The file has changed on disk. Choose which to keep first.".to_owned());
        }
        if let Some(bytes) = self.unsaved() {
            folder.write(&self.name, &bytes)?;
            (self.base, self.is_gone) = (Some(bytes), false);
        }
        Ok(())
    }

    /// Gives the document another file. One that is there already is treated as a change on disk.
    pub fn retarget(&mut self, name: String) {
        self.name = name;
    }

    /// Follows a change that the editor has written itself. It undoes or redoes a step if that gives
    /// the bytes to show, and otherwise adds one.
    pub fn follow_step(&mut self, name: &str, saved: &[u8], shown: &[u8], is_back: bool) {
        (self.name, self.base) = (name.to_owned(), Some(saved.to_vec()));
        let Some(buffer) = self.buffer.clone().filter(|buffer| buffer.bytes() != shown) else {
            return;
        };
        self.travel(is_back);
        if self.buffer().is_some_and(|buffer| buffer.bytes() != shown) {
            self.buffer = Some(buffer);
            if let Some(new) = buffer_of(shown) {
                self.show(new);
            }
        }
    }

    fn show(&mut self, new: EditBuffer) {
        match &mut self.buffer {
            Some(buffer) => buffer.replace(new),
            None => self.buffer = Some(new),
        }
    }
}

pub fn buffer_of(bytes: &[u8]) -> Option<EditBuffer> {
    EditBuffer::open(bytes).filter(|_| bytes.len() <= MAX_FILE_BYTES)
}

/// Returns a short text that tells versions of something apart.
pub fn stamp(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}
