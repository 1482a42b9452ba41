//! The tree, with its unsaved edits, running in a world.

use std::collections::HashMap;

use bt_compiler::tbt::buffer::EditBuffer;
use bt_core::Tree;
use bt_live::__private::next_serial;
use bt_live::LiveView;
use serde_json::{Value, json};

use super::describe::number;
use super::folder::Folder;
use crate::Failure;
use crate::run::{Script, Setup, Stage};

pub struct Play {
    /// This is the name of the file that is running.
    pub file: String,
    /// The page shows an old version until the next tick, so the last two are kept. Each has the
    /// serial of its first frame and, for each node, the name of its file and its id there.
    pub versions: Vec<(u64, Value)>,
    /// Whether an edit has errors, so that an older version runs.
    pub is_behind: bool,
    stage: Stage,
    is_shown: bool,
    next_serial: u64,
}

impl Play {
    pub fn start(
        file: &str,
        script: &Script<'_>,
        setup: &Setup,
        folder: &Folder,
    ) -> Result<Self, Failure> {
        let mut play = Self {
            file: file.to_owned(),
            versions: Vec::new(),
            is_behind: false,
            stage: setup.stage(script)?,
            is_shown: false,
            next_serial: 0,
        };
        play.follow(script, setup, folder).map(|()| play)
    }

    /// Switches to the current version of the tree.
    pub fn follow(
        &mut self,
        script: &Script<'_>,
        setup: &Setup,
        folder: &Folder,
    ) -> Result<(), Failure> {
        let tree = setup.tree(script, self.stage.world.scene())?;
        self.stage.recast(&tree);
        let mut files = HashMap::new();
        for file in script.loaded.files.sources().files() {
            if let (Ok(name), Some(buffer)) = (
                folder.name(&file.path),
                EditBuffer::open(file.text.as_bytes()),
            ) {
                let ids = buffer
                    .drawing()
                    .cards
                    .iter()
                    .map(|card| (card.line + 1, card.id));
                files.insert(file.name.as_str(), (name, ids.collect::<HashMap<_, _>>()));
            }
        }
        let cards = tree.nodes().iter().map(|node| {
            let (name, ids) = files.get(node.file())?;
            Some((name, number(*ids.get(&(node.line() as usize))?)))
        });
        let cards = json!(cards.collect::<Vec<_>>());
        self.versions.retain(|(first, _)| *first < self.next_serial);
        if self.versions.last().is_none_or(|(_, last)| *last != cards) {
            self.versions.drain(..self.versions.len().saturating_sub(1));
            self.versions.push((self.next_serial, cards));
        }
        Ok(())
    }

    pub fn frame(&mut self, view: &LiveView) {
        if !std::mem::replace(&mut self.is_shown, true) {
            self.stage.show_in(view);
        }
        if !view.should_pause() {
            self.stage.tick(Some(view));
            self.stage.end_frame(Some(view));
            self.next_serial = next_serial(view);
        }
    }
}
