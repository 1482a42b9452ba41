//! Two sentries from one `.tbt` file that reaches into the game: it calls methods, uses a kind that
//! the game defines, and sends and receives events. Start values make the two differ.
//!
//! `cargo run --example sentry -- --svg sentry.svg`

mod stage;

use bt_core::prelude::*;
use bt_world::{Agent, World};

// The file's branches, by priority:
//   see "#Player"   raise the alarm, remember the post, then shoot while there is ammo, or chase
//   bb.flag "alert" search at target.position, where the player was last seen
//   bb.has "post"   walk back to the post
//   "Alarm" event   turn toward the gate
//   "patrols" flag  walk the route named Beat
include_tree! {
    "AI/Sentry.tbt",
    struct Sentry {
        // No built-in node names this field, so `#[key]` is what lets start values reach it.
        #[key]
        ammo: f32,
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32);

    // A kind of our own. The file's setting becomes `rounds` at compile time.
    #[node("game.spend_ammo")]
    fn spend_ammo(rounds: f32 = 1.0) {
        sequence { self.ammo >= rounds, self.ammo -= rounds }
    }
}

/// What the file's `call` nodes call: `call "ReportBack"` is `cx.report_back()`.
trait Duties {
    fn shoot(&mut self);
    fn chase(&mut self);
    fn search(&mut self);
    fn report_back(&mut self);
}

impl Duties for Agent<'_> {
    fn shoot(&mut self) {
        self.narrate("shoots");
        self.make_noise(5.0);
    }

    fn chase(&mut self) {
        self.narrate("gives chase");
    }

    fn search(&mut self) {
        self.narrate("loses sight, and searches");
    }

    fn report_back(&mut self) {
        self.narrate("is back at the post");
    }
}

fn run() -> stage::Result<stage::Playthrough> {
    let world = World::new(&include_str!("scenes/sentry.toml").parse()?)?;
    let mut sentries = Vec::new();
    for (name, start_values) in [("Scout", "patrols true"), ("Keeper", "ammo 2; gate 2 0 1")] {
        let id = world.first(name).ok_or("the scene lacks a sentry")?;
        let mut tree = Sentry::new();
        tree.set_keys(start_values)?;
        sentries.push((id, tree));
    }
    let squad: Vec<_> = sentries.iter().map(|(id, _)| *id).collect();

    stage::play(world, 28.0, |world| {
        for (id, tree) in &mut sentries {
            let mut cx = world.agent(*id);
            cx.tick(tree, stage::DT);

            // One sentry's event goes out to the game, and comes back in to the others.
            if cx.sent().iter().any(|event| event == "Alarm") {
                for other in squad.iter().filter(|other| *other != id) {
                    world.send_event(*other, "Alarm");
                }
            }
        }
        Ok(())
    })
}

fn main() -> std::process::ExitCode {
    stage::present(run)
}

#[test]
fn story() {
    let story = [
        "Scout sends Alarm",
        "Scout gives chase",
        "Keeper receives Alarm",
        "Keeper sends Alarm",
        "Keeper shoots",
        "Keeper makes a noise",
        "Scout receives Alarm",
        "Keeper shoots",
        "Keeper makes a noise",
        "Keeper gives chase",
        "Keeper loses sight, and searches",
        "Scout loses sight, and searches",
        "Keeper sends AllClear",
        "Scout sends AllClear",
        "Keeper is back at the post",
        "Scout is back at the post",
    ];
    stage::assert_story(run, &story);
}

#[test]
fn afterward_only_ada_patrols() {
    let world = run().unwrap().world;
    let activity = |name| world.object(world.first(name).unwrap()).unwrap().activity();
    assert!(activity("Scout").starts_with("nav.patrol"));
    assert_eq!(activity("Keeper"), "");
}
