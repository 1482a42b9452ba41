//! What the page can ask.

use bt_compiler::tbt::buffer::{Edit, Id, Item};
use serde::Deserialize;

use crate::edit::refactor::Refactor;

#[derive(Deserialize)]
pub struct Request {
    /// The page shows this file in its current tab.
    pub file: Option<String>,
    /// The page has this revision of the state, which is not sent again while it is current. A new
    /// page has 0.
    pub revision: u64,
    pub action: Action,
}

#[derive(Deserialize)]
pub enum Action {
    Look,
    Survey,
    Open(String),
    Create(String),
    /// Closes a file. Its unsaved edits are dropped only if the page has their stamp.
    Close {
        file: String,
        discards: Option<String>,
    },
    Stop,
    OnFile(String, FileAction),
}

/// What is done to one file.
#[derive(Deserialize)]
pub enum FileAction {
    Edit(Vec<Edit>),
    /// Makes an edit that replaces the last one if that had the same number, so that typing is one
    /// undo step.
    Type(u64, Typed),
    /// Undoes or redoes. With `is_alone`, a step of several files is taken in this one only.
    Travel {
        is_back: bool,
        is_alone: bool,
    },
    Save,
    /// Saves a file that is gone under another name.
    SaveAs(String),
    Settle {
        takes_disk: bool,
    },
    Copy(Vec<Item>),
    Extract(Id, String),
    Enter {
        path: String,
        creates: bool,
    },
    /// Previews a change or, with the stamp of its preview, makes it.
    Refactor(Refactor, Option<String>),
    Play,
}

#[derive(Deserialize)]
pub enum Typed {
    Edit(Edit),
    /// Gives a text to some slots, each named by its node and its place.
    Slots(Vec<(Id, usize)>, String),
}
