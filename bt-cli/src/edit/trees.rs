//! The project's trees as they are now, with unsaved edits. One request reads each at most once.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bt_compiler::files::absolute;
use bt_compiler::palette::Palette;
use bt_compiler::syntax::{Declaration, Declares};
use bt_compiler::tbt::buffer::{Card, Drawing, EditBuffer};

use super::document::{Document, buffer_of};
use super::folder::Folder;
use super::reason;
use super::slots::{Slot, slots};
use super::subtrees::Includer;
use crate::disk::relative;
use crate::load::Options;
use crate::project::{Project, Projects};

pub struct Trees<'a> {
    pub folder: &'a Folder,
    documents: &'a [Document],
    options: &'a Options,
    projects: RefCell<Projects>,
    read: RefCell<HashMap<PathBuf, Result<Rc<Tree<'a>>, String>>>,
}

pub struct Tree<'a> {
    /// This is the page's name for the file, or its whole path if it is outside the folder.
    pub name: String,
    pub path: PathBuf,
    pub buffer: Cow<'a, EditBuffer>,
    pub project: Project,
    palette: OnceCell<Palette>,
    includer: OnceCell<Includer>,
}

impl<'a> Trees<'a> {
    pub fn new(folder: &'a Folder, documents: &'a [Document], options: &'a Options) -> Self {
        Self {
            folder,
            documents,
            options,
            projects: RefCell::default(),
            read: RefCell::default(),
        }
    }

    pub fn named(&self, name: &str) -> Result<Rc<Tree<'a>>, String> {
        self.at(&self.folder.locate(name)?)
    }

    /// Returns every tree in the folder, or why it cannot be read.
    pub fn all(&self) -> Vec<Result<Rc<Tree<'a>>, String>> {
        let names = self.folder.list().into_iter();
        names
            .map(|(name, _)| self.at(&self.folder.path().join(name)))
            .collect()
    }

    /// Returns the tree that a `subtree` node runs.
    pub fn callee(&self, tree: &Tree<'_>, card: &Card) -> Option<Rc<Tree<'a>>> {
        let written = card.path.as_ref()?;
        self.at(&tree.includer().find(written)?).ok()
    }

    pub fn slots(&self, tree: &Tree<'_>, card: &Card) -> Vec<Slot> {
        let parameters = self.callee(tree, card).map(|callee| callee.parameters());
        slots(card, tree.palette(), &parameters.unwrap_or_default())
    }

    pub fn project(&self, path: &Path) -> Result<Project, String> {
        let project = self
            .options
            .project_among(&mut self.projects.borrow_mut(), path);
        project.map_err(reason)
    }

    fn at(&self, path: &Path) -> Result<Rc<Tree<'a>>, String> {
        let mut read = self.read.borrow_mut();
        read.entry(path.to_owned())
            .or_insert_with(|| self.load(path))
            .clone()
    }

    fn load(&self, path: &Path) -> Result<Rc<Tree<'a>>, String> {
        let name = relative(path, self.folder.path())
            .unwrap_or_else(|| absolute(path).display().to_string());
        let buffer = match self
            .documents
            .iter()
            .find(|document| document.name() == name)
        {
            Some(document) => document.buffer().map(Cow::Borrowed),
            None => {
                let bytes = bt_compiler::files::read(path);
                let bytes = bytes.map_err(|cause| format!("Cannot read `{name}`: {cause}."))?;
                buffer_of(&bytes).map(Cow::Owned)
            }
        };
        Ok(Rc::new(Tree {
            buffer: buffer.ok_or_else(|| format!("`{name}` cannot be read as text."))?,
            name,
            path: path.to_owned(),
            project: self.project(path)?,
            palette: OnceCell::new(),
            includer: OnceCell::new(),
        }))
    }
}

impl Tree<'_> {
    pub fn drawing(&self) -> &Drawing {
        self.buffer.drawing()
    }

    pub fn palette(&self) -> &Palette {
        self.palette.get_or_init(|| self.project.palette())
    }

    pub fn includer(&self) -> &Includer {
        self.includer
            .get_or_init(|| Includer::new(&self.path, &self.project))
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.drawing().declarations.iter().map(|(_, line)| line)
    }

    pub fn parameters(&self) -> Vec<Declaration> {
        let parameters = self
            .declarations()
            .filter(|line| line.declares == Declares::Param);
        parameters.cloned().collect()
    }
}
