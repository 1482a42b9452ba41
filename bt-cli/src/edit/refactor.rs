//! Works out the changes that reach across files: renaming a key or a state, moving a file, removing
//! a parameter.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::rc::Rc;

use bt_compiler::catalog::SettingType;
use bt_compiler::names::snake_case;
use bt_compiler::tbt::buffer::{Edit, EditBuffer, Id, Part, check_key_name};
use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::with_ending;
use super::keys::{DETAILS, Keys, Mention, Place};
use super::slots::{self, Form};
use super::states;
use super::steps::{Step, Version};
use super::subtrees::Includer;
use super::trees::{Tree, Trees};

#[derive(Deserialize)]
pub enum Refactor {
    /// Renames a key of the agent in every file, or a `param` or `local` of the open one.
    RenameKey {
        old: String,
        new: String,
        is_own: bool,
    },
    /// Renames a state of the open file, with the `goto` nodes that lead to it.
    RenameState(Id, String),
    /// Moves the open file, and changes the paths that lead to it and from it.
    Move(String),
    /// Removes a parameter of the open file, and its argument from each caller.
    RemoveParameter(String),
}

#[derive(Default)]
pub struct Plan {
    pub step: Step,
    /// For each file, the lines that go and those that come.
    pub preview: Vec<Value>,
    pub warnings: BTreeSet<String>,
}

impl Refactor {
    pub fn plan(&self, trees: &Trees<'_>, file: &str) -> Result<Plan, String> {
        let (mut plan, here) = (Plan::default(), trees.named(file)?);
        match self {
            Self::RenameKey { old, new, is_own } => {
                let all = if *is_own {
                    vec![here]
                } else {
                    plan.everything(trees, &here, old)?
                };
                plan.rename_key(trees, &all, [old, new.trim()], *is_own)?;
            }
            Self::RenameState(id, new) => plan.rename_state(trees, &here, *id, new.trim())?,
            Self::Move(name) => plan.move_file(trees, &here, &with_ending(name))?,
            Self::RemoveParameter(name) => plan.remove_parameter(trees, &here, name)?,
        }
        Ok(plan)
    }
}

impl Plan {
    /// Returns the folder's trees, and warns of what is out of reach. A broken file that holds a word
    /// is refused, since the change might miss it there.
    fn everything<'a>(
        &mut self,
        trees: &Trees<'a>,
        here: &Tree<'_>,
        word: &str,
    ) -> Result<Vec<Rc<Tree<'a>>>, String> {
        let mut all = Vec::new();
        for tree in trees.all() {
            match tree {
                Ok(tree)
                    if tree.drawing().is_broken
                        && tree.buffer.lines().any(|line| line.contains(word)) =>
                {
                    return Err(format!(
                        "`{}` has `{word}` in it, and cannot be read in full. Mend it in a text editor first.",
                        tree.name
                    ));
                }
                Ok(tree) => all.push(tree),
                Err(reason) => {
                    self.warnings
                        .insert(format!("{reason} It is left as it is."));
                }
            }
        }
        let is_outside = |path: &Path| !path.starts_with(trees.folder.path());
        let runs_one_outside = |tree: &Rc<Tree<'_>>| {
            let mut callees = tree
                .drawing()
                .cards
                .iter()
                .filter_map(|card| trees.callee(tree, card));
            callees.any(|callee| is_outside(&callee.path))
        };
        if here.project.inputs.iter().any(|input| is_outside(input))
            || all.iter().any(runs_one_outside)
        {
            let warning = "The project goes on outside the folder that is being edited, and nothing there is changed.";
            self.warnings.insert(warning.into());
        }
        Ok(all)
    }

    fn add(
        &mut self,
        trees: &Trees<'_>,
        tree: &Tree<'_>,
        name: &str,
        edits: &[Edit],
    ) -> Result<(), String> {
        if edits.is_empty() && name == tree.name {
            return Ok(());
        }
        let mut new = EditBuffer::clone(&tree.buffer);
        new.apply_all(edits, tree.palette())
            .map_err(|reason| format!("In `{}`: {reason}", tree.name))?;
        let only_in = |one: &EditBuffer, other: &EditBuffer| -> Value {
            let shared: HashSet<_> = other.lines().collect();
            one.lines().filter(|line| !shared.contains(line)).collect()
        };
        let from = Version {
            name: tree.name.clone(),
            saved: trees.folder.read_existing(&tree.name)?,
            shown: tree.buffer.bytes(),
        };
        if from.saved != from.shown {
            self.warnings.insert(format!(
                "The unsaved edits in `{}` are saved too.",
                tree.name
            ));
        }
        self.preview.push(json!({
            "file": tree.name, "to": name,
            "removed": only_in(&tree.buffer, &new), "added": only_in(&new, &tree.buffer),
        }));
        let (name, saved, shown) = (name.to_owned(), new.bytes(), new.bytes());
        self.step.0.push([from, Version { name, saved, shown }]);
        Ok(())
    }

    fn rename_key(
        &mut self,
        trees: &Trees<'_>,
        all: &[Rc<Tree<'_>>],
        [old, new]: [&str; 2],
        is_own: bool,
    ) -> Result<(), String> {
        check_key_name(new)?;
        if old == new {
            return Err("That is its name already.".into());
        } else if let Some(ending) = DETAILS.iter().find(|ending| new.ends_with(**ending)) {
            return Err(format!(
                "A name that ends in `{ending}` is a detail of another key."
            ));
        }
        let (mut keys, taken) = (Keys::new(trees), fields_of(new));
        for tree in all {
            let mentions = keys.of(tree);
            let (renamed, others): (Vec<_>, Vec<_>) = mentions
                .iter()
                .partition(|mention| mention.key == old && mention.is_own == is_own);
            for other in others
                .iter()
                .filter(|other| !fields_of(&other.key).is_disjoint(&taken))
            {
                let (file, key) = (&tree.name, &other.key);
                if !is_own && !other.is_own {
                    self.warnings.insert(format!(
                        "`{file}` has a key `{key}` already. The two become one key."
                    ));
                } else if !renamed.is_empty() && key == new {
                    return Err(format!(
                        "`{key}` means something else in `{file}`. Choose another name."
                    ));
                }
            }
            self.warn_of_game(trees, tree, [old, new], is_own);
            self.add(
                trees,
                tree,
                &tree.name,
                &respell(trees, tree, &renamed, new),
            )?;
        }
        if self.step.0.is_empty() {
            return Err(format!("No file uses the key `{old}`."));
        }
        Ok(())
    }

    /// Warns of what only the game's Rust knows about a key.
    fn warn_of_game(
        &mut self,
        trees: &Trees<'_>,
        tree: &Tree<'_>,
        names @ [old, _]: [&str; 2],
        is_own: bool,
    ) {
        let fields = tree
            .project
            .manifest
            .iter()
            .flat_map(|manifest| &manifest.keys);
        for key in fields.filter(|_| !is_own) {
            if names
                .iter()
                .any(|name| snake_case(name).as_ref() == Some(&key.field))
            {
                self.warnings.insert(format!(
                    "The game has a field `{}`. Its Rust is not changed.",
                    key.field
                ));
            }
        }
        for card in &tree.drawing().cards {
            let is_games = tree.project.kinds().iter().any(|kind| kind.key == card.key);
            let may_be_key = |slot: &slots::Slot| {
                slot.text == old
                    && (slot.form == Form::Surplus
                        || is_games && slot.field.ty == SettingType::Text)
            };
            if card.settings.iter().any(|text| text == old)
                && trees.slots(tree, card).iter().any(may_be_key)
            {
                self.warnings.insert(format!(
                    "A `{}` in `{}` has the text `{old}`, which is left as it is. Change it if it means the key.",
                    card.key, tree.name
                ));
            }
        }
    }

    fn rename_state(
        &mut self,
        trees: &Trees<'_>,
        here: &Tree<'_>,
        id: Id,
        new: &str,
    ) -> Result<(), String> {
        let state = here
            .drawing()
            .card(id)
            .filter(|card| states::is(card, "state"));
        let old = states::name(
            trees,
            here,
            state.ok_or_else(|| format!("Node {id} is not a state."))?,
        );
        if old == new {
            return Err("That is its name already.".into());
        }
        let all = self.everything(trees, here, &old)?;
        let renamed = states::namesakes(trees, &all, (here.path.clone(), id), &old);
        for tree in &all {
            let (cards, mut edits) = (tree.drawing().cards.iter(), Vec::new());
            for card in cards.filter(|card| renamed.contains(&(tree.path.clone(), card.id))) {
                if states::reachable(trees, tree, card)
                    .iter()
                    .any(|(_, name)| name == new)
                {
                    return Err(format!("`{}` has a state `{new}` already.", tree.name));
                }
                edits.push(Edit::Set(card.id, 0, new.to_owned()));
            }
            self.add(trees, tree, &tree.name, &edits)?;
        }
        Ok(())
    }

    fn move_file(&mut self, trees: &Trees<'_>, here: &Tree<'_>, name: &str) -> Result<(), String> {
        let (new, name) = (trees.folder.locate(name)?, trees.folder.name(name)?);
        if new.exists() {
            return Err(format!("There is a file `{name}` already."));
        }
        let includer = Includer::new(&new, &trees.project(&new)?);
        self.add(
            trees,
            here,
            &name,
            &repoint(
                &here.buffer,
                [here.includer(), &includer],
                Some(&here.path),
                &new,
            )?,
        )?;
        let word = here.path.file_name().unwrap_or_default().to_string_lossy();
        for tree in self
            .everything(trees, here, &word)?
            .iter()
            .filter(|tree| tree.path != here.path)
        {
            let edits = repoint(&tree.buffer, [tree.includer(); 2], Some(&here.path), &new);
            let edits = edits.map_err(|reason| format!("In `{}`: {reason}", tree.name))?;
            self.add(trees, tree, &tree.name, &edits)?;
        }
        self.warnings
            .insert("Paths in Rust source are not changed.".into());
        Ok(())
    }

    fn remove_parameter(
        &mut self,
        trees: &Trees<'_>,
        here: &Tree<'_>,
        name: &str,
    ) -> Result<(), String> {
        let place = here.parameters().iter().position(|line| line.name == name);
        let index = 1 + place.ok_or_else(|| format!("There is no parameter `{name}`."))?;
        self.add(trees, here, &here.name, &[Edit::Undeclare(name.to_owned())])?;
        let word = here.path.file_name().unwrap_or_default().to_string_lossy();
        for tree in self
            .everything(trees, here, &word)?
            .iter()
            .filter(|tree| tree.path != here.path)
        {
            let callers = tree.drawing().cards.iter().filter(|card| {
                card.settings.len() > index
                    && trees
                        .callee(tree, card)
                        .is_some_and(|callee| callee.path == here.path)
            });
            let edits: Vec<_> = callers.map(|card| Edit::Unset(card.id, index)).collect();
            self.add(trees, tree, &tree.name, &edits)?;
        }
        Ok(())
    }
}

/// The fields that a key and its details have in a compiled tree.
fn fields_of(key: &str) -> HashSet<String> {
    let endings = DETAILS.into_iter().chain([""]);
    endings
        .filter_map(|ending| snake_case(&format!("{key}{ending}")))
        .collect()
}

/// Returns the edits that write a new name in each mention.
fn respell(trees: &Trees<'_>, tree: &Tree<'_>, mentions: &[&Mention], new: &str) -> Vec<Edit> {
    let (mut declarations, mut settings) = (Vec::new(), Vec::new());
    for mention in mentions {
        let text = mention.around.join(new);
        match &mention.place {
            Place::Name(name) => declarations.push(Edit::Redeclare(name.clone(), Part::Name, text)),
            Place::Default(name) => {
                declarations.push(Edit::Redeclare(name.clone(), Part::Value, text));
            }
            Place::Slot(id, place) => {
                let card = tree.drawing().card(*id).into_iter();
                settings.extend(
                    card.flat_map(|card| slots::set(card, &trees.slots(tree, card), *place, &text)),
                );
            }
        }
    }
    // A line that could be a sentence is a declaration only while a node uses its name.
    declarations.extend(settings);
    declarations
}

/// Returns the edits after which each `subtree` node runs the file that it does now, when the nodes
/// go from one includer to another and a file is made at `new`, or moved there from `old`.
pub fn repoint(
    buffer: &EditBuffer,
    [before, after]: [&Includer; 2],
    old: Option<&Path>,
    new: &Path,
) -> Result<Vec<Edit>, String> {
    let mut edits = Vec::new();
    for card in &buffer.drawing().cards {
        let Some((written, named)) = card
            .path
            .as_ref()
            .and_then(|path| Some((path, before.find(path)?)))
        else {
            continue;
        };
        let file = if Some(&*named) == old { new } else { &named };
        let means_it = |path: &String| after.meanings(path, old, new) == [file];
        // A path in the wrong letter case has no exact meaning, and is left alone if it still works.
        let still_works = || {
            file == named
                && after.meanings(written, old, new).is_empty()
                && after.find(written).as_ref() == Some(&named)
        };
        if !means_it(written) && !still_works() {
            let path = after
                .spellings_like(file, (written, &named))
                .into_iter()
                .find(means_it);
            let path = path.ok_or_else(|| {
                format!("No path would lead to `{written}` alone. Choose another name or folder.")
            })?;
            edits.push(Edit::Set(card.id, 0, path));
        }
    }
    Ok(edits)
}
