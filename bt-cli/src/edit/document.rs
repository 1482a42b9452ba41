//! An open file, and what keeps it in step with the disk.

use bt_compiler::limits::MAX_FILE_BYTES;
use bt_compiler::tbt::buffer::EditBuffer;

use super::folder::Folder;

/// These folders keep the unsaved edits, and the files as they were when the edits began.
pub const EDITED: &str = ".bt-drafts/edited";
const BASE: &str = ".bt-drafts/base";
/// JavaScript's numbers cannot tell larger ids apart.
const MAX_ID: u128 = 1 << 53;

pub struct Document {
    name: String,
    /// The buffer is `None` if the file is not text.
    buffer: Option<EditBuffer>,
    /// The file as it was last read or written.
    base: Option<Vec<u8>>,
    /// This is set if the file has changed on disk while there are unsaved edits.
    pub has_conflict: bool,
}

impl Document {
    pub fn open(folder: &Folder, name: &str) -> Result<Self, String> {
        let kept = |kind| folder.read(&format!("{kind}/{name}")).ok().flatten();
        let draft = kept(EDITED).as_deref().and_then(buffer_of);
        let base = if draft.is_some() {
            kept(BASE)
        } else {
            folder.read(name)?
        };
        if draft.is_none() && base.is_none() {
            return Err(format!("There is no file `{name}`."));
        }
        // An undo leads back from a draft to the file.
        let buffer = match (base.as_deref().and_then(buffer_of), draft) {
            (Some(mut buffer), Some(draft)) => {
                buffer.replace(draft);
                Some(buffer)
            }
            (buffer, draft) => draft.or(buffer),
        };
        let mut document = Self {
            name: name.to_owned(),
            buffer,
            base,
            has_conflict: false,
        };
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
            _ => Some("This file cannot be read in full. Mend it in a text editor first."),
        }
    }

    pub fn editable(&mut self) -> Result<&mut EditBuffer, String> {
        let reason = self.read_only_reason();
        let buffer = self.buffer.as_mut().filter(|_| reason.is_none());
        buffer.ok_or_else(|| reason.unwrap_or_default().to_owned())
    }

    /// Returns the buffer's bytes, if they differ from what was last read or written.
    pub fn unsaved(&self) -> Option<Vec<u8>> {
        Some(self.buffer.as_ref()?.bytes()).filter(|bytes| Some(bytes) != self.base.as_ref())
    }

    pub fn keep_draft(&self, folder: &Folder) -> Result<(), String> {
        let [edited, base] = [EDITED, BASE].map(|kind| format!("{kind}/{}", self.name));
        let Some(bytes) = self.unsaved() else {
            self.drop_draft(folder);
            return Ok(());
        };
        match &self.base {
            Some(bytes) if folder.read(&base)? != self.base => folder.write(&base, bytes)?,
            Some(_) => {}
            None => folder.remove(&base),
        }
        folder.write(&edited, &bytes)
    }

    pub fn drop_draft(&self, folder: &Folder) {
        for kind in [EDITED, BASE] {
            folder.remove(&format!("{kind}/{}", self.name));
        }
    }

    /// Loads a change from the disk, unless edits would be lost. Returns whether anything is new.
    pub fn follow_disk(&mut self, folder: &Folder) -> bool {
        let disk = folder
            .read(&self.name)
            .unwrap_or_else(|_| self.base.clone());
        let is_changed = disk != self.base;
        let has_conflict = is_changed
            && disk.is_some()
            && self.unsaved().is_some_and(|edited| Some(edited) != disk);
        if is_changed && !has_conflict {
            self.set_base(disk, true);
            _ = self.keep_draft(folder);
        }
        std::mem::replace(&mut self.has_conflict, has_conflict) != has_conflict
            || is_changed && !has_conflict
    }

    /// Ends a conflict. The losing version is not gone yet: an undo brings the edits back, and the
    /// disk keeps its file until a save.
    pub fn resolve_conflict(&mut self, folder: &Folder, takes_disk: bool) -> Result<(), String> {
        self.set_base(folder.read(&self.name)?, takes_disk);
        self.has_conflict = false;
        Ok(())
    }

    /// Makes the disk's bytes the base, and loads them if `should_load` is set. The content of a
    /// deleted file stays, as unsaved edits.
    fn set_base(&mut self, disk: Option<Vec<u8>>, should_load: bool) {
        if let Some(new) = disk.as_deref().filter(|_| should_load).map(buffer_of) {
            match (&mut self.buffer, new) {
                (Some(buffer), Some(new)) => buffer.replace(new),
                (buffer, new) => *buffer = new,
            }
        }
        self.base = disk;
    }

    pub fn save(&mut self, folder: &Folder) -> Result<(), String> {
        self.follow_disk(folder);
        if self.has_conflict {
            return Err("The file has changed on disk. Choose which to keep first.".to_owned());
        }
        if let Some(bytes) = self.unsaved() {
            folder.write(&self.name, &bytes)?;
            self.base = Some(bytes);
        }
        Ok(())
    }
}

fn buffer_of(bytes: &[u8]) -> Option<EditBuffer> {
    EditBuffer::open(bytes).filter(|_| bytes.len() <= MAX_FILE_BYTES)
}
