//! A game that restores its state and plays the same inputs again gets the same frames.

use std::collections::BTreeSet;
use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::prelude::*;
use bt_bevy::bt_core::Ticket;
use bt_bevy::prelude::*;
use serde::Serialize;

use crate::support::{Serially, at};

const FRAMES: usize = 2000;
const GUARDS: u8 = 4;

behavior_tree! {
    #[derive(Clone, Serialize)]
    struct Guard { ticket: Option<Ticket> }

    fn tick<C: Context<Host = Spatial>>(&mut self, cx: &mut Agent<'_, '_, '_, C>, dt: f32) {
        reactive_selector {
            sequence { event_received("Hit"), event_send("Shout") },
            sequence { cooldown(2.0) { hear(1.0) }, event_send("Heard"), nav_target("noise", 9.0) },
            sequence {
                nav_wander(3.0, 5.0),
                succeed { sequence { chance(0.5), near("#Guard", 6.0), event_send("Met") } },
                timeout(0.6) { latent(|ticket| self.ticket = Some(ticket)) },
                event_send("Paid"),
                wait(0.1, up_to = 0.5),
            },
        }
    }
}

#[derive(Resource, Default)]
struct Said(Vec<(Entity, String)>);

#[derive(Clone)]
struct Snapshot {
    guards: Vec<(Behavior<Guard>, Mover, Transform)>,
    state: BehaviorState,
    time: Time,
}

struct Match {
    app: App,
    guards: Vec<Entity>,
}

impl Match {
    fn new<C: Context<Host = Spatial>>(is_threaded: bool) -> Self {
        let mut app = App::new();
        app.init_resource::<Time>()
            .init_resource::<Said>()
            .add_plugins(BehaviorPlugin::<Guard, C>::new())
            .add_observer(
                |event: On<FromTree>, mut said: ResMut<Said>, mut noises: MessageWriter<Noise>| {
                    said.0.push((event.entity, event.name.to_string()));
                    if event.name == "Shout" {
                        noises.write(Noise::new(Vec3::Z, 9.0).made_by(event.entity));
                    }
                },
            );
        if !is_threaded {
            app.edit_schedule(Update, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        }
        let spawn = |index: u8| {
            let behavior = Behavior::new(Guard::new()).with_interval(f32::from(index % 2) * 0.1);
            let place = at(f32::from(index) * 2.0, 0.0);
            app.world_mut()
                .spawn((behavior, Tags::new(["Guard"]), place))
                .id()
        };
        let guards = (0..GUARDS).map(spawn).collect();
        Self { app, guards }
    }

    /// Plays one frame, whose input follows from its number, and returns what was said.
    fn play(&mut self, frame: usize) -> String {
        let (world, mut input) = (self.app.world_mut(), fastrand::Rng::with_seed(frame as u64));
        let guard = self.guards[input.usize(..self.guards.len())];
        let ticket = world.get::<Behavior<Guard>>(guard).unwrap().tree().ticket;
        match (input.u8(..200), ticket) {
            (0, _) => _ = world.entity_mut(guard).insert(Behavior::new(Guard::new())),
            (1..3, _) => world.trigger(ToTree::new(guard, "Hit")),
            (3..5, _) => _ = world.write_message(Noise::new(Vec3::X * input.f32() * 8.0, 6.0)),
            (5..40, Some(ticket)) => world.trigger(CompleteTicket::new(guard, ticket, true)),
            _ => {}
        }
        world
            .resource_mut::<Time>()
            .advance_by(Duration::from_micros(input.u64(10_000..40_000)));
        world.run_schedule(Update);
        format!("{:?}", std::mem::take(&mut world.resource_mut::<Said>().0))
    }

    /// Returns all that a game would take a checksum of.
    fn text(&self) -> String {
        let Snapshot { guards, state, .. } = self.save();
        let guards = guards.iter().map(|(behavior, mover, place)| {
            (
                behavior,
                mover,
                place.translation.to_array(),
                place.rotation.to_array(),
            )
        });
        serde_json::to_string(&(guards.collect::<Vec<_>>(), state)).unwrap()
    }

    fn save(&self) -> Snapshot {
        let world = self.app.world();
        let save = |&guard: &Entity| {
            let (behavior, mover, place) =
                world
                    .entity(guard)
                    .components::<(&Behavior<Guard>, &Mover, &Transform)>();
            (behavior.clone(), mover.clone(), *place)
        };
        Snapshot {
            guards: self.guards.iter().map(save).collect(),
            state: world.resource::<BehaviorState>().clone(),
            time: *world.resource(),
        }
    }

    fn restore(&mut self, snapshot: Snapshot) {
        let world = self.app.world_mut();
        for (&guard, (behavior, mover, place)) in self.guards.iter().zip(snapshot.guards) {
            *world.get_mut(guard).unwrap() = behavior;
            *world.get_mut(guard).unwrap() = mover;
            *world.get_mut(guard).unwrap() = place;
        }
        world.insert_resource(snapshot.state);
        world.insert_resource(snapshot.time);
    }
}

/// Rolls back 1 to 8 frames on every frame, and compares with a peer that never does.
fn assert_in_sync<C: Context<Host = Spatial>>(is_threaded: bool) {
    let mut peer = Match::new::<C>(is_threaded);
    let expected: Vec<_> = (0..FRAMES)
        .map(|frame| (peer.play(frame), peer.text()))
        .collect();
    for event in ["Shout", "Heard", "Met", "Paid"] {
        let frames = expected.iter().filter(|(said, _)| said.contains(event));
        assert!(frames.count() > 5, "{event} hardly happens");
    }

    let mut game = Match::new::<C>(is_threaded);
    let (mut before, mut depths) = (vec![game.save()], BTreeSet::new());
    let mut network = fastrand::Rng::with_seed(1);
    for latest in 0..FRAMES {
        let first = latest.saturating_sub(network.usize(1..=8));
        depths.insert(latest - first);
        before.truncate(first + 1);
        game.restore(before[first].clone());
        for (frame, (said, _)) in expected.iter().enumerate().take(latest + 1).skip(first) {
            assert_eq!(&game.play(frame), said, "frame {frame}, played at {latest}");
            before.push(game.save());
        }
        assert_eq!(game.text(), expected[latest].1, "frame {latest}");
    }
    assert!(depths.into_iter().eq(0..=8));
}

#[test]
fn a_rollback_on_one_thread_gives_the_same_frames() {
    assert_in_sync::<Serially>(false);
}

#[test]
fn a_rollback_on_several_threads_gives_the_same_frames() {
    assert_in_sync::<DefaultContext>(true);
}
