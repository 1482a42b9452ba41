//! An ant in the style of a Godot tree, where every leaf is a task with enter, process and exit:
//! here `start`, `tick` and `end`. With no target it roams, and with one it follows.
//!
//! `cargo run --example ant -- --svg ant.svg`

mod stage;

use bt_core::ObjectId;
use bt_core::host::{Body, Destination, Locate, MoveToken, Navigate, Progress};
use bt_core::prelude::*;
use bt_world::{Action, Agent, Cue, ObjectSpec, Obstacle, Scene, World};

const NEST: [f32; 3] = [-4.0, 0.0, 0.0];

behavior_tree! {
    struct Ant {
        target: Option<ObjectId>,
        spot: [f32; 3],
    }

    fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
        reactive_selector {
            // `with` hands a task the part of the blackboard that it needs, beside the context.
            sequence {
                self.target.is_some(),
                task(Follow, with = (&mut *cx, &mut self.target)),
            },
            sequence {
                task(PickSpot { radius: 4.0 }, with = (&mut *cx, &mut self.spot)),
                task(Play { animation: "sniff", left: 0.6 }),
                task(Walk::default(), with = (&mut *cx, self.spot)),
                wait(1.0, up_to = 2.0),
            },
        }
    }
}

/// Writes a random spot near the nest to the blackboard.
struct PickSpot {
    radius: f32,
}

impl Task<(&mut Agent<'_>, &mut [f32; 3])> for PickSpot {
    fn tick(&mut self, (ant, spot): &mut (&mut Agent<'_>, &mut [f32; 3]), _: f32) -> Status {
        let Some(point) = ant.reachable_point(NEST, self.radius) else {
            return Status::Failure;
        };
        **spot = point;
        ant.narrate("picks a spot");
        Status::Success
    }
}

/// Plays an animation to its end. It needs no blackboard, so it takes the plain context.
struct Play {
    animation: &'static str,
    left: f32,
}

impl Task<Agent<'_>> for Play {
    fn start(&mut self, ant: &mut Agent<'_>) {
        ant.narrate(format!("plays \"{}\"", self.animation));
    }

    fn tick(&mut self, _: &mut Agent<'_>, dt: f32) -> Status {
        self.left -= dt;
        if self.left > 0.0 {
            Status::Running
        } else {
            Status::Success
        }
    }
}

/// Walks to a spot from the blackboard.
#[derive(Default)]
struct Walk(MoveToken);

impl Task<(&mut Agent<'_>, [f32; 3])> for Walk {
    fn start(&mut self, (ant, spot): &mut (&mut Agent<'_>, [f32; 3])) {
        self.0 = ant.set_destination(Destination::new(*spot, 1.5, 0.2));
    }

    fn tick(&mut self, (ant, _): &mut (&mut Agent<'_>, [f32; 3]), _: f32) -> Status {
        match ant.progress() {
            Progress::Moving => Status::Running,
            Progress::Arrived => Status::Success,
            _ => Status::Failure,
        }
    }

    fn end(&mut self, (ant, _): &mut (&mut Agent<'_>, [f32; 3]), aborted: bool) {
        ant.narrate(if aborted {
            "gives up its walk"
        } else {
            "rests"
        });
        // A task that preempts this one has had its first tick by now: leave its move alone.
        if ant.latest_move() == self.0 {
            ant.stop();
        }
    }
}

/// Follows the target, and clears it from the blackboard once it is gone.
struct Follow;

type Tracking<'a, 'w> = (&'a mut Agent<'w>, &'a mut Option<ObjectId>);

impl Task<Tracking<'_, '_>> for Follow {
    fn start(&mut self, (ant, _): &mut Tracking<'_, '_>) {
        ant.narrate("follows its target");
    }

    fn tick(&mut self, (ant, target): &mut Tracking<'_, '_>, _: f32) -> Status {
        let Some(position) = target.and_then(|id| ant.position_of(id)) else {
            **target = None;
            return Status::Success;
        };
        ant.set_destination(Destination::new(position, 2.5, 1.0));
        Status::Running
    }

    fn end(&mut self, (ant, _): &mut Tracking<'_, '_>, _: bool) {
        ant.narrate("stops following");
        ant.stop();
    }
}

fn run() -> stage::Result<stage::Playthrough> {
    let crawl = Action::walk([[-4.0, 0.0, 1.0], [9.0, 0.0, 3.0]], 1.8);
    let scene = Scene::new(24.0, 14.0)
        .with_obstacle(Obstacle::new([3.0, 0.0, 1.5], [1.5, 0.5, 4.0]).facing(20.0))
        .with_object(ObjectSpec::new("Beetle", [-11.0, 0.0, -6.0]))
        .with_cue(Cue::new(3.0, "Beetle", crawl))
        .with_cue(Cue::new(15.0, "Beetle", Action::Remove));
    let mut world = World::new(&scene)?;
    let id = world.spawn(&ObjectSpec::new("Ant", NEST))?;
    let mut ant = Ant::new();

    stage::play(world, 24.0, |world| {
        // The game writes the blackboard, as an Area3D's signal would.
        let position = world.agent(id).position();
        if let Some(beetle) = world.nearby("Beetle", position, 3.0).first() {
            ant.target = Some(beetle.id());
        }
        world.agent(id).tick(&mut ant, stage::DT);
        Ok(())
    })
}

fn main() -> std::process::ExitCode {
    stage::present(run)
}

#[test]
fn story() {
    let story = [
        "Ant picks a spot",
        "Ant plays \"sniff\"",
        "Ant rests",
        "Ant picks a spot",
        "Ant plays \"sniff\"",
        "Ant rests",
        "Ant picks a spot",
        "Ant plays \"sniff\"",
        "Ant follows its target",
        "Ant gives up its walk",
        "Beetle is removed",
        "Ant stops following",
        "Ant picks a spot",
        "Ant plays \"sniff\"",
        "Ant rests",
    ];
    stage::assert_story(run, &story);
}
