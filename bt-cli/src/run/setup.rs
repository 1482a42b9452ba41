//! The world that a tree is to run in, and who runs it there.

use std::path::{Path, PathBuf};

use bt_compiler::diagnostic::excerpt;
use bt_compiler::manifest::DeclaredKey;
use bt_compiler::syntax::{KeyType, Sort};
use bt_core::Tree;
use bt_core::host::Pattern;
use bt_live::__private::{Opening, StandIn, open};
use bt_live::Interpreter;
use bt_world::{Object, Scene, World};

use super::limits::Limits;
use super::names::Names;
use super::stage::Stage;
use super::{actor, logger, stand_ins};
use crate::load::{Loaded, Options};
use crate::project::Project;
use crate::{Failure, output};

/// The name of the object that runs the tree, in the built-in scene and by default in others.
const AGENT: &str = "Agent";

#[derive(clap::Args)]
pub struct Setup {
    /// A scene in TOML, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// Who runs the tree: Name, Prefix* or #Tag [default: Agent, or else the tree's name]
    #[arg(long, value_name = "PATTERN")]
    agent: Option<String>,
    /// The seed of every random draw [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make a game's kind or method fail or take time: NAME=fail, NAME=2 or NAME=fail:2 (repeatable)
    #[arg(long = "stand-in", value_name = "SCRIPT", value_parser = stand_ins::parse)]
    stand_ins: Vec<(String, StandIn)>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    limits: Limits,
}

/// A file that has passed the checks, and how to read it again.
pub struct Script<'a> {
    pub file: &'a Path,
    pub loaded: &'a Loaded,
    pub project: &'a Project,
    pub watches: bool,
    pub unsaved: &'a [(PathBuf, Vec<u8>)],
}

impl Setup {
    pub fn stage(&self, script: &Script<'_>) -> Result<Stage, Failure> {
        logger::install();
        let world = self.world(&script.loaded.name)?;
        let tree = self.tree(script, world.scene())?;
        let names = Names::new(&world);
        let agents = self.agents(&world, &names, tree.tree_name())?;
        self.limits.check_crowd(agents.len(), tree.nodes().len())?;
        let actors = actor::cast(&agents, &tree);
        let fields = script.project.manifest.iter().flat_map(|it| &it.keys);
        let types = fields.filter_map(|key| Some((key.field.clone(), type_of(key)?)));
        Ok(Stage::new(world, names, actors, types.collect()))
    }

    pub fn tree(&self, script: &Script<'_>, scene: &Scene) -> Result<Interpreter, Failure> {
        let Script {
            loaded, project, ..
        } = script;
        let opening = Opening {
            assets: project.assets.clone(),
            watches: script.watches,
            stand_ins: Some(stand_ins::gather(
                &self.stand_ins,
                scene,
                project,
                &loaded.tree,
            )?),
            unsaved: script.unsaved.to_vec(),
        };
        let mut tree = open(script.file, opening).map_err(|error| {
            output::message(&error.to_string());
            Failure::Mistakes
        })?;
        for declared in project
            .manifest
            .iter()
            .flat_map(|manifest| &manifest.keys)
            .rev()
        {
            let key = loaded
                .tree
                .keys()
                .iter()
                .find(|key| key.field == declared.field);
            if let Some((key, start)) = key.zip(declared.start.as_ref()) {
                let quote = if declared.words.is_empty() { "" } else { "\"" };
                _ = tree.set_keys(&format!("{} {quote}{start}{quote}", key.name));
            }
        }
        Ok(tree)
    }

    fn world(&self, tree_name: &str) -> Result<World, Failure> {
        let scene = match &self.scene {
            Some(file) => self.limits.load(file)?,
            None => self.sample(tree_name),
        };
        let seed = self.seed.unwrap_or(scene.seed);
        Ok(World::new(&scene.with_seed(seed))?)
    }

    /// The objects that run the tree.
    fn agents<'w>(
        &self,
        world: &'w World,
        names: &Names,
        tree_name: &str,
    ) -> Result<Vec<&'w Object>, Failure> {
        let matching = |pattern: Pattern<'_>| {
            let objects = world
                .objects()
                .filter(|object| pattern.matches(object.name(), object.tags()));
            Some(objects.collect::<Vec<_>>()).filter(|objects| !objects.is_empty())
        };
        let agents = match &self.agent {
            Some(text) => matching(Pattern::new(text)).ok_or_else(|| {
                let hint = names.hint(Pattern::new(text), '`');
                format!("no object in the scene matches `{}`{hint}", excerpt(text))
            }),
            None => {
                let defaults = [AGENT, tree_name].map(Pattern::Name);
                defaults.into_iter().find_map(matching).ok_or_else(|| {
                    let mut hints = defaults.into_iter().map(|pattern| names.hint(pattern, '`'));
                    format!(
                        "the scene has no object named `{AGENT}` or `{}`; `--agent` says who runs the tree{}",
                        excerpt(tree_name),
                        hints.find(|hint| !hint.is_empty()).unwrap_or_default()
                    )
                })
            }
        };
        agents.map_err(Failure::Usage)
    }

    /// Returns the built-in scene, with its agent named after the tree so that the story reads
    /// better.
    fn sample(&self, tree_name: &str) -> Scene {
        let mut scene = Scene::sample();
        let is_free = scene.objects.iter().all(|object| object.name != tree_name);
        let agent = scene.objects.iter_mut().find(|object| object.name == AGENT);
        if let Some(agent) = agent.filter(|_| is_free && self.agent.is_none()) {
            tree_name.clone_into(&mut agent.name);
        }
        scene
    }
}

/// What one of the game's fields holds, if its type tells.
fn type_of(key: &DeclaredKey) -> Option<KeyType> {
    let ty = key.ty.replace(' ', "");
    let inner = ty
        .strip_prefix("Option<")
        .and_then(|it| it.strip_suffix('>'));
    match Sort::of(inner.unwrap_or(&ty)) {
        _ if !key.words.is_empty() => Some(KeyType::Word),
        Sort::F32 | Sort::F64 | Sort::Integer { .. } => Some(KeyType::Number),
        Sort::Flag => Some(KeyType::Flag),
        Sort::Position => Some(KeyType::Position),
        _ => KeyType::of_engine(&ty),
    }
}
