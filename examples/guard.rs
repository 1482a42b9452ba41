//! A guard from `.tbt` files, with no Rust of its own. It wanders, hears a crate, says so, walks
//! around a wall to look, waits, and goes back to wandering.
//!
//! `cargo run --example guard -- --svg guard.svg`

mod stage;

use bt_core::host::Body;
use bt_core::prelude::*;
use bt_world::World;

// This is `struct Guard`. The file names AI/Wander.tbt as a subtree, which is compiled in too.
include_tree!("AI/Guard.tbt");

fn run() -> stage::Result<stage::Playthrough> {
    let world = World::new(&include_str!("scenes/guard.toml").parse()?)?;
    let id = world.first("Guard").ok_or("the scene has no guard")?;
    let mut guard = Guard::new();
    let mut last_leaf = None;

    stage::play(world, 23.0, |world| {
        // The context. It implements the traits by which the tree's nodes walk and hear.
        let mut cx = world.agent(id);
        cx.tick(&mut guard, stage::DT);

        let leaf = guard.active_path().last();
        if let Some(leaf) = leaf.filter(|_| leaf != last_leaf) {
            let [x, _, z] = cx.position();
            let verb = match leaf.kind() {
                "nav.wander" => "wanders off from",
                "nav.target" => "goes to look, from",
                _ => "waits at",
            };
            cx.narrate(format!("{verb} ({x:.1}, {z:.1})"));
        }
        last_leaf = leaf;
        Ok(())
    })
}

fn main() -> std::process::ExitCode {
    stage::present(run)
}

#[test]
fn story() {
    let story = [
        "Guard wanders off from (-6.0, 0.0)",
        "Guard waits at (-5.5, 3.6)",
        "Guard wanders off from (-5.5, 3.6)",
        "Crate makes a noise",
        "Guard sends Heard",
        "Guard goes to look, from (-5.8, 2.6)",
        // It comes upon the crate, at (9, -1), from the far end of the wall.
        "Guard waits at (8.3, -0.3)",
        "Guard wanders off from (8.3, -0.3)",
        "Guard waits at (-5.0, 2.3)",
    ];
    stage::assert_story(run, &story);
}

#[test]
fn command_line() {
    let file = std::env::temp_dir().join(format!("bt-guard-{}.svg", std::process::id()));
    stage::show(run, &["--svg".into(), file.clone().into()]).unwrap();
    let svg = std::fs::read_to_string(&file).unwrap();
    std::fs::remove_file(&file).unwrap();
    assert!(svg.contains("Guard sends Heard") && svg.contains("<animateTransform"));

    let error = stage::show(run, &["--svg".into()]).unwrap_err();
    assert_eq!(error.to_string(), "usage: guard [--svg FILE]");
}
