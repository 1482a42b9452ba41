//! A champion, whose tree designers draw, meets each fighter in `mods/`.
//!
//! `cargo run -p arena` plays the bouts at once. With `--features reload` it plays them in real
//! time, again and again, and follows `assets/Champion.tbt`.

mod bout;
mod fighter;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use bt_live::{LoadError, Mod, Reloading};

use bout::{Bout, FRAME};
use fighter::Fighter;

const MODS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mods");

fn load(name: &str) -> Result<Mod<Fighter>, LoadError> {
    Mod::load(&format!("{name}/Main.tbt"), |path| {
        fs::read(Path::new(MODS).join(path))
    })
}

fn fight(challenger: &Mod<Fighter>) {
    println!("== {}", challenger.path());
    let champion = Reloading::new(Fighter::new());
    let mut bout = Bout::new(champion, challenger.spawn(Fighter::new()));
    while let Some(story) = bout.step() {
        for line in story {
            println!("{line}");
        }
        if cfg!(feature = "reload") {
            std::thread::sleep(Duration::from_secs_f32(FRAME));
        }
    }
    if let Some(error) = bout.champion.error() {
        eprintln!("{error}");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    loop {
        let names = fs::read_dir(MODS)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<std::io::Result<Vec<_>>>()?;
        names.sort();
        for name in names {
            match load(&name.to_string_lossy()) {
                Ok(challenger) => fight(&challenger),
                Err(error) => eprintln!("{error}"),
            }
        }
        if !cfg!(feature = "reload") {
            return Ok(());
        }
    }
}
