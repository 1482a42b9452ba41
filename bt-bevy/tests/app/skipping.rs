//! A frame skips the agents that sleep, and nothing else tells.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bevy_app::Update;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::TimeUpdateStrategy;
use bt_bevy::bt_core::Quiet;
use bt_bevy::prelude::*;
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, eventually};
use serde::{Deserialize, Serialize};
use serde_json::{from_str, to_string};

use crate::support::{FRAME, Game, Serially};

behavior_tree! {
    #[derive(Clone, Serialize, Deserialize)]
    struct Dozer { alarm: bool }

    fn tick<C: Context<Host = Spatial>>(&mut self, cx: &mut Agent<'_, '_, '_, C>, dt: f32) {
        reactive_selector {
            sequence { event_received("Hit"), cooldown(6.0) { event_send("ouch") } },
            selector {
                when(self.alarm, aborts = lower_priority, watch = [self.alarm]) {
                    sequence { event_send("alarmed"), self.alarm = false }
                },
                sequence { wait(4.0), event_send("rested"), timeout(7.5) { idle() } },
            },
        }
    }
}

type Dozing = Behavior<Dozer>;

/// Does one of the things that a game can do to a sleeper.
fn disturb(game: &mut Game, agents: &[Entity], random: &mut fastrand::Rng) {
    let [agent, other] = [(); 2].map(|()| agents[random.usize(..agents.len())]);
    match random.u8(..12) {
        0 => game.get_mut::<Dozing>(agent).tree_mut().alarm = true,
        1 => {
            let mut behavior = game.get_mut::<Dozing>(agent);
            behavior.bypass_change_detection().tree_mut().alarm = true;
        }
        2 => game.world().trigger(ToTree::new(agent, "Hit")),
        3 => *game.get_mut(agent) = game.get::<Dozing>(other).clone(),
        4 if agent != other => {
            let world = game.world();
            let mut query = world.query::<&mut Dozing>();
            if let Ok([mut one, mut two]) = query.get_many_mut(world, [agent, other]) {
                std::mem::swap(&mut *one, &mut *two);
            }
        }
        5 => game
            .get_mut::<Dozing>(agent)
            .set_enabled(random.u8(..4) > 0),
        6 if random.u8(..3) == 0 => _ = game.world().entity_mut(agent).insert(Disabled),
        6 | 7 => _ = game.world().entity_mut(agent).remove::<Disabled>(),
        8 => {
            let save = to_string(game.get::<Dozing>(other)).unwrap();
            let loaded: Dozing = from_str(&save).unwrap();
            game.world().entity_mut(agent).insert(loaded);
        }
        _ => {}
    }
}

/// Plays 2,000 frames with 100 agents, and calls `each` before every frame. Returns who says what.
fn story(mut game: Game, each: impl Fn(&mut Game, &[Entity])) -> Vec<Vec<(usize, String)>> {
    let agents: Vec<_> = (0..100).map(|_| game.spawn(Dozing::default())).collect();
    // The two apps of a test have different systems, which take up entity ids.
    let relative = |(entity, name)| {
        let index = agents.iter().position(|&agent| agent == entity).unwrap();
        (index, name)
    };
    let mut random = fastrand::Rng::with_seed(7);
    let frames = (0..2000).map(|_| {
        disturb(&mut game, &agents, &mut random);
        each(&mut game, &agents);
        game.run(1);
        game.sent().into_iter().map(relative).collect()
    });
    frames.collect()
}

fn does_as_if_ticked_on_every_frame<C: Context<Host = Spatial>>() {
    let mut polled = Game::new(BehaviorPlugin::<Dozer, C>::new().by_hand());
    let tick = |mut agents: Agents<Dozer, C>| {
        agents.tick_all_with(FRAME.as_secs_f32(), Dozer::tick);
    };
    (polled.0).add_systems(Update, tick.in_set(BehaviorTickSystems));
    // By hand nothing moves the clock of a disabled entity, which the plugin does.
    let enable = |game: &mut Game, agents: &[Entity]| {
        for &agent in agents {
            game.world().entity_mut(agent).remove::<Disabled>();
        }
    };
    let expected = story(polled, enable);
    for event in ["ouch", "alarmed", "rested"] {
        let said = expected.iter().flatten().filter(|(_, name)| name == event);
        assert!(said.count() > 50, "{event} hardly happens");
    }
    let asleep = story(Game::new(BehaviorPlugin::<Dozer, C>::new()), enable);
    assert_eq!(first_difference(&asleep, &expected), None);
}

fn first_difference<'a, T: PartialEq>(
    one: &'a [T],
    two: &'a [T],
) -> Option<(usize, (&'a T, &'a T))> {
    let mut frames = one.iter().zip(two).enumerate();
    frames.find(|(_, (one, two))| one != two)
}

#[test]
fn sleepers_do_as_if_ticked_on_every_frame() {
    does_as_if_ticked_on_every_frame::<Serially>();
    does_as_if_ticked_on_every_frame::<DefaultContext>();
}

/// Assigning to every agent makes the frame visit them all, and floats do not add these frames exactly.
#[test]
fn a_restored_sleeper_goes_on_exactly() {
    let game = || {
        let mut game = Game::new(BehaviorPlugin::<Dozer>::new());
        let frame = TimeUpdateStrategy::ManualDuration(Duration::from_millis(100));
        game.0.insert_resource(frame);
        game
    };
    let restore = |game: &mut Game, agents: &[Entity]| {
        for &agent in agents {
            *game.get_mut(agent) = game.get::<Dozing>(agent).clone();
        }
    };
    let (restored, expected) = (story(game(), restore), story(game(), |_, _| {}));
    assert_eq!(first_difference(&restored, &expected), None);
}

#[test]
fn a_timer_stands_still_while_its_sleeper_is_disabled() {
    let mut game = Game::new(BehaviorPlugin::<Dozer>::new());
    let agent = game.spawn(Dozing::default());
    game.run(16);
    game.world().entity_mut(agent).insert(Disabled);
    game.run(100);
    game.world().entity_mut(agent).remove::<Disabled>();
    game.run(15);
    assert_eq!(game.said(), [""; 0]);
    game.run(1);
    assert_eq!(game.said(), ["rested"]);
}

static QUESTIONS: AtomicUsize = AtomicUsize::new(0);

/// Counts how often it is asked whether it is quiet.
struct Stone;

impl<C> Task<C> for Stone {
    fn tick(&mut self, _: &mut C, _: f32) -> Status {
        Status::Running
    }
}

impl Quiet for Stone {
    fn quiet_for(&self) -> f64 {
        QUESTIONS.fetch_add(1, Ordering::Relaxed);
        f64::INFINITY
    }

    fn sleep(&mut self, _: f64) {}
}

#[test]
fn a_frame_looks_only_at_the_agents_that_were_touched() {
    behavior_tree! {
        struct Statue;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { task(Stone) }
    }
    let mut game = Game::new(BehaviorPlugin::<Statue>::new());
    let statues = [(); 1000].map(|()| game.spawn(Behavior::new(Statue::new())));
    game.spawn((Behavior::new(Statue::new()), Disabled));
    game.run(3);
    QUESTIONS.store(0, Ordering::Relaxed);
    game.run(50);
    assert_eq!(QUESTIONS.load(Ordering::Relaxed), 0);
    game.get_mut::<Behavior<Statue>>(statues[999]).tree_mut();
    game.run(50);
    assert!((1..10).contains(&QUESTIONS.load(Ordering::Relaxed)));
}

bt_live_tests::with_copy! {
    include_tree "Sleeper.tbt",
    struct Sleeper;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32);
}

#[test]
fn a_reload_wakes_a_sleeper() {
    let mut game = Game::new(BehaviorPlugin::<Reloading<Sleeper>>::new());
    game.spawn(Behavior::new(Reloading::new(Sleeper::new())));
    game.run(5);
    let file = Edited::new("Sleeper.tbt");
    file.save(&["event.send Reloaded"]);
    eventually(|| {
        game.run(1);
        game.said() == ["Reloaded"]
    });
}

#[test]
fn a_version_2_save_holds_the_time_that_was_slept() {
    let mut game = Game::new(BehaviorPlugin::<Dozer>::new());
    let agent = game.spawn(Dozing::default());
    game.run(16);
    let bytes = postcard::to_allocvec(game.get::<Dozing>(agent)).unwrap();
    let saves: [Dozing; 2] = [
        from_str(include_str!("save-v2.json")).unwrap(),
        postcard::from_bytes(&bytes).unwrap(),
    ];
    for save in saves {
        game.world().entity_mut(agent).insert(save);
        game.run(15);
        assert_eq!(game.said(), [""; 0]);
        game.run(1);
        assert_eq!(game.said(), ["rested"]);
    }
}

#[test]
fn a_version_1_save_without_field_names_ends_at_its_runner() {
    let runner = bt_bevy::bt_core::Runner::new(Dozer::new()).with_interval(0.5);
    let behavior = (1_u32, 3_u64, 4_u64, false, runner);
    let bytes = postcard::to_allocvec(&(behavior, "next")).unwrap();
    let (behavior, next): (Dozing, &str) = postcard::from_bytes(&bytes).unwrap();
    assert_eq!((behavior.interval(), next), (0.5, "next"));
}
