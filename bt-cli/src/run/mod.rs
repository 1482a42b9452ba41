//! `bt run`

mod actor;
mod live;
mod logger;

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use bt_core::Tree;
use bt_live::Interpreter;
use bt_world::{Recording, Scene, World};

use crate::load::{Options, folder};
use crate::{Failure, output};
use live::{FRAME, Live};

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
        let mut world = self.world(tree.tree_name())?;
        let mut actors = actor::cast(&world, self.agent.as_deref(), &tree)?;
        let mut live = self.live.then(|| Live::start(self.port)).transpose()?;
        let mut recording = self.svg.as_ref().map(|file| (file, Recording::new(&world)));

        while length.is_none_or(|length| world.time() < length) {
            let dt = FRAME.as_secs_f32();
            world.step(dt);
            if let Some(live) = &live {
                live.show(&world, &actors);
            }
            for actor in &mut actors {
                actor.tick(&mut world, dt, live.as_ref().map(Live::view));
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
            std::fs::write(file, recording.to_svg()).map_err(|cause| {
                Failure::Usage(format!("cannot write `{}`: {cause}", file.display()))
            })
        })
    }

    fn tree(&self) -> Result<Interpreter, Failure> {
        // The interpreter's errors say what it cannot run, but only the checks give warnings.
        let checked = Options::with_assets(self.assets.clone()).load(&self.file)?;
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
        let scene = self
            .scene
            .as_ref()
            .map_or_else(|| Ok(self.sample(tree_name)), Scene::load);
        let world = scene.and_then(|scene| {
            let seed = self.seed.unwrap_or(scene.seed);
            World::new(&scene.with_seed(seed))
        });
        world.map_err(|error| Failure::Usage(error.to_string()))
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
