//! An event-driven wolf. It costs nothing in its pool, and next to nothing asleep: the game sets
//! flags, and `when` guards notice. When it has died, its runner is reused for another breed.
//!
//! `cargo run --example wolf -- --svg wolf.svg`

mod stage;

use bt_core::host::Body;
use bt_core::prelude::*;
use bt_core::{ObjectId, Runner};
use bt_world::{Agent, ObjectSpec, World};

/// A preset: the numbers that the subtrees are run with.
#[derive(Clone, Copy)]
struct Breed {
    name: &'static str,
    calm_sight: f32,
    alert_sight: f32,
    patience: f32,
    creep_speed: f32,
}

const GRAY: Breed = Breed {
    name: "Gray wolf",
    calm_sight: 6.0,
    alert_sight: 9.0,
    patience: 2.0,
    creep_speed: 1.5,
};
const DIRE: Breed = Breed {
    name: "Dire wolf",
    calm_sight: 9.0,
    alert_sight: 14.0,
    patience: 0.5,
    creep_speed: 3.0,
};

behavior_tree! {
    struct Wolf {
        #[arg]
        breed: Breed,
        awake: bool,
        dead: bool,
        sight: f32,
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        selector {
            // A watched condition is evaluated only when its field has changed.
            when(self.dead, aborts = lower_priority, watch = [self.dead]) { die() },
            when(self.awake, aborts = lower_priority, watch = [self.awake]) {
                repeat {
                    reactive_selector {
                        stalk(self.breed.alert_sight, self.breed.patience, self.breed.creep_speed),
                        patrol(self.breed.calm_sight),
                    },
                },
            },
            sleep(),
        }
    }

    fn sleep() {
        sequence { cx.narrate("sleeps"), idle }
    }

    fn patrol(sight: f32) {
        sequence {
            { self.sight = sight; cx.narrate("patrols") },
            repeat { nav_patrol("Trail", speed = 2.0) },
        }
    }

    fn stalk(sight: f32, patience: f32, creep_speed: f32) {
        reactive_sequence {
            see("#Player", range = self.sight, field_of_view = 300.0),
            sequence {
                { self.sight = sight; cx.narrate(format!("is alerted, and its sight widens to {sight}")) },
                nav_face("target"),
                wait(patience),
                cx.narrate("creeps closer"),
                repeat {
                    sequence {
                        nav_target("target", speed = creep_speed, stop_distance = 1.5),
                        event_send("Bite"),
                        wait(1.0),
                    },
                },
            },
        }
    }

    fn die() {
        sequence { cx.narrate("falls"), wait(2.0), event_send("Gone") }
    }
}

/// The pool has this one slot.
struct Slot {
    runner: Runner<Wolf>,
    /// The body is `None` while the wolf is in the pool.
    body: Option<ObjectId>,
    bites: u32,
}

impl Slot {
    fn spawn(&mut self, world: &mut World, breed: Breed) -> stage::Result {
        let id = world.spawn(&ObjectSpec::new(breed.name, [11.0, 0.0, 0.0]).facing(-90.0))?;
        world.narrate(id, "leaves the pool");
        // Nothing of the last life is left: no flag, no timer, no place on the trail.
        self.runner.reset_to(&mut world.agent(id), Wolf::new(breed));
        (self.body, self.bites) = (Some(id), 0);
        Ok(())
    }

    fn tick(&mut self, world: &mut World, id: ObjectId) {
        let mut cx = world.agent(id);
        self.runner
            .tick_with(stage::DT, |wolf, dt| cx.tick(wolf, dt));

        match cx.sent().first().map(String::as_str) {
            Some("Bite") => {
                self.bites += 1;
                // The player strikes back at the second.
                if self.bites == 2 {
                    self.runner.tree_mut().dead = true;
                    world.set_view(id, None);
                }
            }
            Some("Gone") => {
                self.body = None;
                world.remove(id);
            }
            _ => {}
        }
    }
}

fn run() -> stage::Result<stage::Playthrough> {
    let mut world = World::new(&include_str!("scenes/wolf.toml").parse()?)?;
    let bones = world.first("Bones").ok_or("the scene has no bones")?;
    let trigger = world.agent(bones).position();
    let mut spawns = vec![(23.0, DIRE), (1.0, GRAY)];
    let mut slot = Slot {
        runner: Runner::new(Wolf::new(GRAY)),
        body: None,
        bites: 0,
    };

    stage::play(world, 35.0, |world| {
        let now = world.time().as_secs_f32();
        let Some(id) = slot.body else {
            let due = spawns.pop_if(|(time, _)| *time <= now);
            return due.map_or(Ok(()), |(_, breed)| slot.spawn(world, breed));
        };
        // The level's trigger volume, which would serve a whole pack.
        let wolf = slot.runner.tree_mut();
        if !wolf.awake && !world.nearby("#Player", trigger, 2.0).is_empty() {
            world.narrate(bones, "crack under the player's feet");
            wolf.awake = true;
        }
        slot.tick(world, id);
        Ok(())
    })
}

fn main() -> std::process::ExitCode {
    stage::present(run)
}

#[test]
fn story() {
    let story = [
        "Gray wolf leaves the pool",
        "Gray wolf sleeps",
        "Bones crack under the player's feet",
        "Gray wolf patrols",
        "Gray wolf is alerted, and its sight widens to 9",
        "Gray wolf patrols",
        "Gray wolf is alerted, and its sight widens to 9",
        "Gray wolf creeps closer",
        "Gray wolf sends Bite",
        "Gray wolf sends Bite",
        "Gray wolf falls",
        "Gray wolf sends Gone",
        "Gray wolf is removed",
        "Dire wolf leaves the pool",
        "Dire wolf sleeps",
        "Bones crack under the player's feet",
        "Dire wolf patrols",
        "Dire wolf is alerted, and its sight widens to 14",
        "Dire wolf creeps closer",
        "Dire wolf sends Bite",
        "Dire wolf sends Bite",
        "Dire wolf falls",
        "Dire wolf sends Gone",
        "Dire wolf is removed",
    ];
    stage::assert_story(run, &story);
}

#[test]
fn asleep_it_ignores_a_player_under_its_nose() -> stage::Result {
    let mut world = World::new(&include_str!("scenes/wolf.toml").parse()?)?;
    let id = world.spawn(&ObjectSpec::new("Wolf", [-18.0, 0.0, -1.0]))?;
    let mut wolf = Wolf::new(GRAY);
    wolf.sight = GRAY.calm_sight;
    for (awake, sees) in [(false, false), (false, false), (true, true)] {
        wolf.awake = awake;
        wolf.tick(&mut world.agent(id), stage::DT);
        assert_eq!(wolf.target != Value::Empty, sees);
    }
    Ok(())
}
