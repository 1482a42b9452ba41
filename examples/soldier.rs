//! A soldier in Unreal's style: combat, investigation and patrol under observing guards, a service
//! that refreshes the target, a claim on cover, and a latent ability. In the middle of the fight
//! the whole game, world and all, is saved and loaded.
//!
//! `cargo run --example soldier -- --svg soldier.svg`

#[cfg(all(test, feature = "proofs"))]
mod soldier_proofs;
mod stage;

use bt_core::host::{Body, Ray, Sight};
use bt_core::prelude::*;
use bt_core::{Decorator, ObjectId, Ticket};
use bt_world::{Agent, View, World};
use serde::{Deserialize, Serialize};

const SIGHT: f32 = 14.0;

type Context<'a> = Agent<'a, &'a mut Systems>;

behavior_tree! {
    #[derive(Clone, Serialize, Deserialize)]
    struct Soldier {
        target: Option<ObjectId>,
        noise: Option<[f32; 3]>,
        cover: Option<ObjectId>,
    }

    fn tick(&mut self, cx: &mut Context<'_>, dt: f32) {
        service(self.target = visible_enemy(cx), every = 0.25) {
            repeat {
                selector {
                    when(self.target.is_some(), aborts = both, watch = [self.target]) { combat() },
                    when(self.noise.is_some(), aborts = lower_priority, watch = [self.noise]) {
                        investigate(),
                    },
                    sequence { cx.narrate("patrols"), repeat { nav_patrol("Beat") } },
                },
            },
        }
    }

    fn combat() {
        sequence {
            { self.noise = None; cx.narrate("sees the player") },
            self.cover = Some(free_cover(cx)?),
            decorate(Claim(self.cover?)) {
                sequence {
                    nav_target("cover", speed = 5.0, stop_distance = 0.3),
                    repeat { sequence { nav_face("target"), throw_grenade(), wait(0.5) } },
                },
            },
        }
    }

    fn throw_grenade() {
        // Runs until the game hands the ticket back.
        latent(|ticket| begin_throw(cx, ticket), on_abort = cx.narrate("breaks off the throw"))
    }

    fn investigate() {
        sequence {
            cx.narrate("investigates"),
            succeed { nav_target("noise", speed = 3.0, stop_distance = 1.5) },
            wait(2.0),
            bb_clear("noise"),
        }
    }
}

/// The game's systems, which every soldier shares.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Systems {
    claimed: Vec<ObjectId>,
    /// The animations that are playing, with the seconds left until each calls back.
    throws: Vec<(Ticket, f32)>,
}

fn visible_enemy(cx: &mut Context<'_>) -> Option<ObjectId> {
    let (me, feet) = (cx.id(), cx.position());
    let nearest = *cx.world().nearby("#Player", feet, SIGHT).first()?;
    let eyes = |[x, y, z]: [f32; 3]| [x, y + 1.6, z];
    let ray = Ray::new(me, eyes(feet), nearest.id(), eyes(nearest.position()));
    cx.is_clear(ray).then_some(ray.target)
}

fn free_cover(cx: &mut Context<'_>) -> Option<ObjectId> {
    let feet = cx.position();
    let spots: Vec<_> = cx
        .world()
        .nearby("#Cover", feet, 20.0)
        .iter()
        .map(|cover| cover.id())
        .collect();
    spots
        .into_iter()
        .find(|spot| !cx.game.claimed.contains(spot))
}

fn begin_throw(cx: &mut Context<'_>, ticket: Ticket) {
    cx.narrate("winds up a grenade");
    cx.game.throws.push((ticket, 2.5));
}

/// Holds a cover spot while its child runs. `end` comes however the branch ends, so none leaks.
#[derive(Clone, Serialize, Deserialize)]
struct Claim(ObjectId);

impl Decorator<Context<'_>> for Claim {
    fn start(&mut self, cx: &mut Context<'_>) {
        cx.game.claimed.push(self.0);
        cx.narrate("claims cover");
    }

    fn end(&mut self, cx: &mut Context<'_>, _aborted: bool) {
        cx.game.claimed.retain(|&spot| spot != self.0);
        cx.narrate("releases its cover");
    }
}

/// All that is saved beside the world.
#[derive(Serialize, Deserialize)]
struct Game {
    id: ObjectId,
    soldier: Soldier,
    systems: Systems,
}

impl Game {
    fn tick(&mut self, world: &mut World) {
        // Perception writes the blackboard; the guard that watches the key does the rest.
        if let Some(noise) = world.noises().find(|noise| noise.age < stage::DT) {
            self.soldier.noise = Some(noise.position);
        }
        let finished = self.systems.throws.extract_if(.., |(_, left)| {
            *left -= stage::DT;
            *left <= 0.0
        });
        for (ticket, _) in finished {
            if self.soldier.complete(ticket, true) {
                world.narrate(self.id, "throws it");
            } else {
                world.narrate(self.id, "refuses the animation's late callback");
            }
        }
        world.set_view(self.id, View::new(SIGHT, 360.0));
        let mut cx = world.agent(self.id).with(&mut self.systems);
        cx.tick(&mut self.soldier, stage::DT);
    }
}

fn play(mut save_at: Option<f32>) -> stage::Result<stage::Playthrough> {
    let world = World::new(&include_str!("scenes/soldier.toml").parse()?)?;
    let mut game = Game {
        id: world.first("Soldier").ok_or("the scene has no soldier")?,
        soldier: Soldier::new(),
        systems: Systems::default(),
    };

    stage::play(world, 20.0, |world| {
        if save_at
            .take_if(|time| world.time().as_secs_f32() >= *time)
            .is_some()
        {
            let save = serde_json::to_string(&(&*world, &game))?;
            (*world, game) = serde_json::from_str(&save)?;
            world.narrate(None, "The game is saved and loaded");
        }
        game.tick(world);
        Ok(())
    })
}

fn run() -> stage::Result<stage::Playthrough> {
    play(Some(10.0))
}

fn main() -> std::process::ExitCode {
    stage::present(run)
}

#[test]
fn story() {
    let story = [
        "Soldier patrols",
        "Bottle makes a noise",
        "Soldier investigates",
        "Soldier sees the player",
        "Soldier claims cover",
        "Soldier winds up a grenade",
        "The game is saved and loaded",
        "Soldier throws it",
        "Soldier winds up a grenade",
        "Soldier breaks off the throw",
        "Soldier releases its cover",
        "Soldier patrols",
        "Soldier refuses the animation's late callback",
    ];
    stage::assert_story(run, &story);
}

#[test]
fn a_save_at_any_time_changes_nothing() {
    let ending = |save_at| {
        let mut world = play(save_at).unwrap().world;
        let mut story = world.take_story();
        story.retain(|entry| entry.object.is_some());
        let positions: Vec<_> = world.objects().map(bt_world::Object::position).collect();
        (story, positions)
    };
    let unsaved = ending(None);
    for seconds in 0..20_u8 {
        assert_eq!(
            ending(Some(seconds.into())),
            unsaved,
            "saved at {seconds} s"
        );
    }
}
