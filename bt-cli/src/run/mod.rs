//! `bt run`

mod actor;
mod cause;
mod limits;
mod live;
mod logger;
mod names;
mod picture;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bt_compiler::diagnostic::excerpt;
use bt_core::Tree;
use bt_core::host::Pattern;
use bt_live::Interpreter;
use bt_world::{Object, Recording, Scene, World};

use crate::load::{Loaded, Options, folder};
use crate::{Failure, output};
use limits::Limits;
use live::{FRAME, Live};
use names::Names;

const DEFAULT_LENGTH: Duration = Duration::from_secs(30);
/// The name of the object that runs the tree, in the built-in scene and by default in others.
const AGENT: &str = "Agent";

#[derive(clap::Args)]
pub struct Run {
    /// A .tbt file
    file: PathBuf,
    /// A scene in TOML, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Who runs the tree: Name, Prefix* or #Tag [default: Agent, or else the tree's name]
    #[arg(long, value_name = "PATTERN")]
    agent: Option<String>,
    /// How long to run, in the world's time [default: 30, and no end with --live]
    #[arg(long, value_name = "N", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// The seed of every random draw [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw the run as an animated picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Run in real time, show the tree and the world in the browser, and reload on save
    #[arg(long)]
    live: bool,
    /// The page's port on 127.0.0.1; 0 picks a free one [default: 7437, or a free one]
    #[arg(long, value_name = "N", requires = "live")]
    port: Option<u16>,
    /// The game's asset folder, where subtrees are looked for first
    #[arg(long, value_name = "DIR", value_parser = folder)]
    assets: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

impl Run {
    pub fn run(&self) -> Result<(), Failure> {
        let length = self.seconds.or((!self.live).then_some(DEFAULT_LENGTH));
        if length.is_none() && self.svg.is_some() {
            let reason =
                "`--svg` is written when the run ends, so with `--live` it needs `--seconds`";
            return Err(Failure::Usage(reason.to_owned()));
        }
        logger::install();
        let tree = self.tree()?;
        if let Some(file) = &self.svg {
            self.check_picture(file)?;
        }
        let mut world = self.world(tree.tree_name())?;
        let mut names = Names::new(&world);
        let agents = self.agents(&world, &names, tree.tree_name())?;
        self.limits.check_crowd(agents.len(), tree.nodes().len())?;
        let mut actors = actor::cast(&agents, &tree);
        let mut live = self.live.then(|| Live::start(self.port)).transpose()?;
        let mut recording = self.svg.as_ref().map(|file| (file, Recording::new(&world)));

        while length.is_none_or(|length| world.time() < length) {
            let dt = FRAME.as_secs_f32();
            world.step(dt);
            if let Some(live) = &live {
                live.show(&world, &actors);
            }
            for actor in &mut actors {
                actor.tick(&mut world, &mut names, dt, live.as_ref().map(Live::view));
            }
            if let Some((_, recording)) = &mut recording {
                recording.capture(&world);
            }
            let mut text = String::new();
            for entry in world.take_story() {
                _ = writeln!(text, "{entry}");
            }
            output::result(&text)?;
            if let Some(live) = &mut live {
                live.end_frame(&text);
            }
        }
        recording.map_or(Ok(()), |(file, recording)| {
            // A reload may have brought in another subtree.
            if self.live {
                self.check_picture(file)?;
            }
            picture::write(file, &recording.to_svg())
        })
    }

    fn load(&self) -> Result<Loaded, Failure> {
        Options::with_assets(self.assets.clone()).load(&self.file)
    }

    fn check_picture(&self, file: &Path) -> Result<(), Failure> {
        let mut inputs = vec![self.file.clone()];
        inputs.extend(self.scene.clone());
        if let Ok(loaded) = self.load() {
            inputs.extend(
                loaded
                    .files
                    .sources()
                    .files()
                    .iter()
                    .map(|it| it.path.clone()),
            );
        }
        picture::check(file, &inputs)
    }

    fn tree(&self) -> Result<Interpreter, Failure> {
        // The interpreter's errors say what it cannot run, but only the checks give warnings.
        let checked = self.load()?;
        let tree = bt_live::__private::open(&self.file, self.assets.as_deref(), self.live);
        let tree = tree.map_err(|error| {
            output::message(&error.to_string());
            Failure::Mistakes
        })?;
        for warning in &checked.diagnostics {
            output::message(&(warning.render(checked.files.sources(), true) + "\n"));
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
                .filter(|it| pattern.matches(it.name(), it.tags()));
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
                    let mut hints = defaults.into_iter().map(|it| names.hint(it, '`'));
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

    /// The story reads better if the agent is called what its tree is.
    fn sample(&self, tree_name: &str) -> Scene {
        let mut scene = Scene::sample();
        let is_free = scene.objects.iter().all(|it| it.name != tree_name);
        let agent = scene.objects.iter_mut().find(|it| it.name == AGENT);
        if let Some(agent) = agent.filter(|_| is_free && self.agent.is_none()) {
            tree_name.clone_into(&mut agent.name);
        }
        scene
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok();
    let length = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    length.ok_or("expected a number of seconds, 0 or more")
}
