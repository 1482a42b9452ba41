//! A monster in the style of a Unity tree: plain conditions and actions on the game's own struct,
//! which implements no host trait. It patrols around its post, pursues inside a radius, attacks in
//! range, and goes back. The world here only moves the player and draws the picture.
//!
//! `cargo run --example monster -- --svg monster.svg`

mod stage;

use bt_core::host::{Body as _, Turn as _};
use bt_core::prelude::*;
use bt_world::{Action, Cue, ObjectSpec, Scene, View, World};

const PATROL_RADIUS: f32 = 3.0;
const PURSUIT_RADIUS: f32 = 6.0;
const ATTACK_RANGE: f32 = 1.5;

behavior_tree! {
    struct Brain {
        #[arg]
        post: Point,
        spot: Point,
    }

    fn tick(&mut self, monster: &mut Monster, dt: f32) {
        reactive_selector {
            sequence {
                monster.is_near(monster.player, ATTACK_RANGE),
                monster.attack(),
                wait(1.0),
            },
            reactive_sequence {
                monster.is_near(monster.player, PURSUIT_RADIUS),
                monster.walk("pursues the player", monster.player, 3.0 * dt),
            },
            sequence {
                !monster.is_near(self.post, PATROL_RADIUS * 1.5),
                monster.walk("goes back to its post", self.post, 2.5 * dt),
            },
            sequence {
                self.spot = monster.spot_around(self.post),
                monster.walk("patrols", self.spot, 1.5 * dt),
                wait(0.5),
            },
        }
    }
}

type Point = [f32; 2];

#[derive(Default)]
struct Monster {
    position: Point,
    yaw: f32,
    player: Point,
    seed: u32,
    doing: &'static str,
    news: Vec<&'static str>,
}

impl Monster {
    // A condition returns a bool.
    fn is_near(&self, [x, y]: Point, radius: f32) -> bool {
        (x - self.position[0]).hypot(y - self.position[1]) <= radius
    }

    // An action that is over at once returns nothing.
    fn attack(&mut self) {
        self.doing = "attacks";
        self.news.push(self.doing);
    }

    // One that takes time returns a `Status`, and is called again while that is `Running`.
    fn walk(&mut self, why: &'static str, to: Point, step: f32) -> Status {
        if std::mem::replace(&mut self.doing, why) != why {
            self.news.push(why);
        }
        if self.is_near(to, step) {
            self.position = to;
            return Status::Success;
        }
        let [x, y] = self.position;
        self.yaw = (to[0] - x).atan2(to[1] - y);
        self.position = [x + step * self.yaw.sin(), y + step * self.yaw.cos()];
        Status::Running
    }

    fn spot_around(&mut self, center: Point) -> Point {
        center.map(|coordinate| {
            self.seed = self
                .seed
                .wrapping_mul(1_664_525)
                .wrapping_add(1_013_904_223);
            let draw = f32::from(self.seed.to_be_bytes()[0]) / 255.0;
            coordinate + PATROL_RADIUS * (2.0 * draw - 1.0)
        })
    }
}

fn run() -> stage::Result<stage::Playthrough> {
    let approach = Action::walk([[1.0, 0.0, 2.0], [5.0, 0.0, 4.0]], 2.0);
    let scene = Scene::new(32.0, 18.0)
        .with_cue(Cue::new(2.0, "Player", approach))
        .with_cue(Cue::new(
            13.0,
            "Player",
            Action::walk([[15.0, 0.0, -8.0]], 7.0),
        ))
        .with_object(ObjectSpec::new("Player", [11.0, 0.0, -2.0]));
    let mut world = World::new(&scene)?;
    let player = world.first("Player").ok_or("the scene has no player")?;
    let id = world.spawn(&ObjectSpec::new("Monster", [-4.0, 0.0, 0.0]))?;
    world.set_view(id, View::new(PURSUIT_RADIUS, 360.0));

    let post = [-4.0, 0.0];
    let mut brain = Brain::new(post);
    let mut monster = Monster {
        position: post,
        ..Monster::default()
    };

    stage::play(world, 24.0, |world| {
        let [x, _, z] = world.agent(player).position();
        monster.player = [x, z];
        brain.tick(&mut monster, stage::DT);

        world.teleport(id, [monster.position[0], 0.0, monster.position[1]]);
        world.agent(id).set_yaw(monster.yaw);
        world.set_activity(id, monster.doing);
        for news in monster.news.drain(..) {
            world.narrate(id, news);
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
        "Monster patrols",
        "Monster pursues the player",
        "Monster attacks",
        "Monster attacks",
        "Monster attacks",
        "Monster pursues the player",
        "Monster goes back to its post",
        "Monster patrols",
    ];
    stage::assert_story(run, &story);
}
