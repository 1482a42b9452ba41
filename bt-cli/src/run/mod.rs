//! `bt run`

mod actor;
mod cause;
mod limits;
mod logger;
mod names;
mod output_file;
mod scenery;
mod setup;
mod stage;
mod stand_ins;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use bt_world::Recording;

use crate::load::load;
use crate::serve::Port;
use crate::{Failure, output};
use output_file::cannot_write;
pub use setup::{Script, Setup};
pub use stage::{Pace, Stage};

const DEFAULT_LENGTH: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(mut_arg("port", |port| port.requires("live")))]
pub struct RunCommand {
    /// A .tbt file
    file: PathBuf,
    /// How long to run, in the world's time [default: 30, and no end with --live]
    #[arg(long, value_name = "N", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Draw the run as an animated picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Record the first agent, for `bt replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Run in real time, show the tree and the world in the browser, and reload on save
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    port: Port,
    #[command(flatten)]
    setup: Setup,
}

impl RunCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let length = self.seconds.or((!self.live).then_some(DEFAULT_LENGTH));
        if length.is_none() && self.svg.is_some() {
            let reason =
                "`--svg` is written when the run ends, so with `--live` it needs `--seconds`";
            return Err(Failure::Usage(reason.to_owned()));
        }
        let (loaded, project) = self.setup.options.load_valid(&self.file)?;
        self.check_outputs()?;
        let mut stage = self.setup.stage(&Script {
            file: &self.file,
            loaded: &loaded,
            project: &project,
            watches: self.live,
            unsaved: &[],
        })?;
        let view = self
            .live
            .then(|| self.port.serve("Watch", |_| None))
            .transpose()?;
        if let Some(view) = &view {
            stage.show_in(view);
        }
        if let Some(file) = &self.record {
            stage
                .record_to(file)
                .map_err(|cause| cannot_write(file, &cause))?;
        }
        let mut picture = self
            .svg
            .as_ref()
            .map(|file| (file, Recording::new(&stage.world)));

        let mut pace = Pace::new();
        while length.is_none_or(|length| stage.world.time() < length) {
            if !view.as_ref().is_some_and(bt_live::LiveView::should_pause) {
                stage.tick(view.as_ref());
                if let Some((_, picture)) = &mut picture {
                    picture.capture(&stage.world);
                }
                output::result(&stage.end_frame(view.as_ref()))?;
            }
            if self.live {
                pace.wait();
            }
        }
        if let Some(file) = &self.record {
            stage
                .stop_recording()
                .map_err(|cause| cannot_write(file, &cause))?;
        }
        picture.map_or(Ok(()), |(file, picture)| {
            // A reload may have brought in another subtree.
            if self.live {
                self.check_outputs()?;
            }
            fs::write(file, picture.to_svg()).map_err(|cause| cannot_write(file, &cause))
        })
    }

    fn check_outputs(&self) -> Result<(), Failure> {
        let outputs = [
            ("--svg", "picture", &self.svg),
            ("--record", "recording", &self.record),
        ];
        for (option, noun, file) in outputs {
            let Some(file) = file else { continue };
            let project = self.setup.options.project(&self.file)?;
            let mut inputs = vec![self.file.clone()];
            inputs.extend(self.setup.scene.iter().chain(&project.inputs).cloned());
            if let Ok(loaded) = load(&project, &self.file, &[]) {
                let files = loaded.files.sources().files().iter();
                inputs.extend(files.map(|file| file.path.clone()));
            }
            output_file::check(option, noun, file, &inputs)?;
        }
        Ok(())
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok();
    let length = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    length.ok_or("expected a number of seconds, 0 or more")
}
