//! What the examples share: the frame loop, the command line, and the check of a story.

use std::ffi::OsString;
use std::process::ExitCode;

use bt_world::{Recording, World};

/// The length of a frame, in seconds.
pub const DT: f32 = 0.05;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A run that has ended.
pub struct Playthrough {
    pub world: World,
    recording: Recording,
}

/// Steps the world for this many seconds, and calls `frame` after each step to tick the trees.
pub fn play(
    mut world: World,
    seconds: f32,
    mut frame: impl FnMut(&mut World) -> Result,
) -> Result<Playthrough> {
    let mut recording = Recording::new(&world);
    while world.time().as_secs_f32() < seconds {
        world.step(DT);
        frame(&mut world)?;
        recording.capture(&world);
    }
    Ok(Playthrough { world, recording })
}

/// An example's `main`: prints the story, and with `--svg FILE` draws the run too.
pub fn present(run: fn() -> Result<Playthrough>) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match show(run, &arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

pub fn show(run: fn() -> Result<Playthrough>, arguments: &[OsString]) -> Result {
    let svg = match arguments {
        [] => None,
        [flag, file] if flag == "--svg" => Some(file),
        _ => return Err(format!("usage: {} [--svg FILE]", env!("CARGO_CRATE_NAME")).into()),
    };
    let Playthrough { world, recording } = run()?;
    for entry in world.story() {
        println!("{entry}");
    }
    if let Some(file) = svg {
        std::fs::write(file, recording.to_svg())
            .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    }
    Ok(())
}

/// Asserts that this is the whole story, in order, and that a second run has the same times too.
#[cfg(test)]
pub fn assert_story(run: fn() -> Result<Playthrough>, expected: &[&str]) {
    let [first, second] = [run(), run()].map(|run| run.unwrap().world.take_story());
    let told: Vec<_> = first.iter().map(bt_world::Entry::sentence).collect();
    assert_eq!(told, expected);
    assert_eq!(first, second);
}
