use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;
use bt_bevy::bt_core::host::Random;
use bt_bevy::prelude::*;

use crate::support::{FRAME, Game, assert_near, at, warnings};

struct Bare;

impl Context for Bare {
    type Own = ();
    type Shared = Parallel;
    type Host = ();
}

behavior_tree! {
    struct Clock {
        ticks: Vec<f32>,
        draws: Vec<f32>,
        #[key]
        alert: bool,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Bare>, dt: f32) {
        sequence { self.ticks.push(dt), self.draws.push(cx.random()) }
    }
}

type Clocks = BehaviorPlugin<Clock, Bare>;

fn clock(game: &Game, entity: Entity) -> &Clock {
    game.get::<Behavior<Clock>>(entity).tree()
}

#[test]
fn the_settings_decide_when_a_tree_ticks() {
    let mut game = Game::new(Clocks::new());
    let new = Behavior::<Clock>::default;
    let cases = [
        (new(), vec![0.125; 8]),
        (new().with_interval(0.5), vec![0.5, 0.5]),
        (new().with_interval(0.5).with_phase(0.5), vec![0.25, 0.5]),
        (new().with_restart(false), vec![0.125]),
        (new().with_enabled(false), vec![]),
    ];
    let cases = cases.map(|(behavior, ticks)| (game.spawn(behavior), ticks));
    game.run(8);
    for (entity, ticks) in cases {
        assert_eq!(clock(&game, entity).ticks, ticks);
    }
}

#[test]
fn a_behavior_counts_as_changed_only_when_it_ticks() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Entity>);

    let mut game = Game::new(Clocks::new());
    let watch = |changed: Query<Entity, Changed<Behavior<Clock>>>, mut seen: ResMut<Seen>| {
        seen.0.extend(changed);
    };
    let watch = watch.after(BehaviorSystems);
    game.0.init_resource::<Seen>().add_systems(Update, watch);
    let new = Behavior::<Clock>::default;
    let behaviors = [new(), new().with_interval(0.5), new().with_enabled(false)];
    let entities = behaviors.map(|behavior| game.spawn(behavior));
    game.run(1);
    game.world().insert_resource(Seen::default());

    game.run(8);
    let seen = &game.world().resource::<Seen>().0;
    let counts = entities.map(|entity| seen.iter().filter(|&&ticked| ticked == entity).count());
    assert_eq!(counts, [8, 2, 0]);
}

#[test]
fn start_values_are_stored_or_refused() {
    let with = |values| Behavior::new(Clock::new()).with_values(values);
    assert!(with("alert true").is_ok_and(|behavior| behavior.tree().alert));
    assert!(with("alret true").is_err_and(|error| error.entry() == "alret true"));
}

#[test]
fn a_fixed_schedule_ticks_with_its_own_time() {
    let mut game = Game::new(Clocks::new().in_schedule(FixedUpdate));
    game.0
        .insert_resource(Time::<Fixed>::from_duration(FRAME / 2));
    let entity = game.spawn(Behavior::new(Clock::new()));
    game.run(2);
    assert_eq!(clock(&game, entity).ticks, [0.0625; 4]);
}

#[test]
fn a_run_condition_on_the_set_pauses() {
    let mut game = Game::new(Clocks::new());
    game.0
        .configure_sets(Update, BehaviorSystems.run_if(run_once));
    let entity = game.spawn(Behavior::new(Clock::new()));
    game.run(3);
    assert_eq!(clock(&game, entity).ticks, [0.125]);
}

#[test]
fn a_system_of_the_games_can_tick_instead() {
    #[derive(Component)]
    struct OnTurn;

    let mut game = Game::new(Clocks::new().by_hand());
    let waiting = game.spawn(Behavior::new(Clock::new()));
    let active = game.spawn((Behavior::new(Clock::new()), OnTurn));
    let take_turn = move |mut clocks: Agents<Clock, Bare, With<OnTurn>>| {
        clocks.tick_all(1.0);
        clocks.tick_all_with(3.0, |tree, agent, dt| tree.tick(agent, dt / 2.0));
        assert_eq!(clocks.tick(active, 2.0), Some(Status::Success));
        assert_eq!(clocks.tick(waiting, 2.0), None);
    };
    game.0.add_systems(Update, take_turn);
    game.run(1);
    assert_eq!(clock(&game, active).ticks, [1.0, 1.5, 2.0]);
    assert_eq!(clock(&game, waiting).ticks, [0.0; 0]);
}

#[test]
fn each_entity_draws_its_own_repeatable_numbers() {
    let draws = |seed| {
        let mut game = Game::new(Clocks::new());
        game.0.insert_resource(BehaviorSeed(seed));
        let new = Behavior::<Clock>::default;
        let entities = [new(), new(), new().with_seed(0)].map(|behavior| game.spawn(behavior));
        game.run(200);
        entities.map(|entity| clock(&game, entity).draws.clone())
    };
    let (first, again, other) = (draws(1), draws(1), draws(2));
    assert_eq!(first, again);
    assert_ne!(first[0], first[1]);
    assert_ne!(first[0], other[0]);
    assert_eq!(first[2], other[2], "its own seed wins");

    assert!(first[0].iter().all(|draw| (0.0..1.0).contains(draw)));
    let low = first[0].iter().filter(|&&draw| draw < 0.5).count();
    assert!((75..125).contains(&low), "{low} of 200");
}

#[test]
fn a_tree_without_a_host_may_write_its_transform() {
    struct Free;

    impl Context for Free {
        type Own = &'static mut Transform;
        type Shared = Parallel;
        type Host = ();
    }

    behavior_tree! {
        struct Balloon;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Free>, dt: f32) {
            cx.own.translation.y += dt
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Balloon, Free>::new());
    let balloon = game.spawn((Behavior::new(Balloon::new()), at(0.0, 0.0)));
    game.run(8);
    assert_near(game.position(balloon), [0.0, 1.0, 0.0]);
}

#[test]
fn a_system_in_the_tick_set_pauses_with_the_plugin() {
    let mut game = Game::new(Clocks::new().by_hand());
    let tick = |mut clocks: Agents<Clock, Bare>| clocks.tick_all(1.0);
    game.0
        .add_systems(Update, tick.in_set(BehaviorTickSystems))
        .configure_sets(Update, BehaviorSystems.run_if(run_once));
    let entity = game.spawn(Behavior::new(Clock::new()));
    game.run(3);
    assert_eq!(clock(&game, entity).ticks, [1.0]);
}

#[test]
fn parallel_trees_tick_on_several_threads_at_once() {
    #[derive(Resource, Default)]
    struct Meeting {
        threads: Mutex<HashSet<ThreadId>>,
        arrival: Condvar,
        has_waited_alone: AtomicBool,
    }

    impl Meeting {
        /// Waits for a second thread. The limit only keeps a failure from hanging.
        fn attend(&self) {
            let mut threads = self.threads.lock().unwrap();
            if threads.insert(thread::current().id()) {
                self.arrival.notify_all();
                let limit = Duration::from_mins(1);
                let wait = (self.arrival).wait_timeout_while(threads, limit, |all| all.len() < 2);
                if wait.unwrap().1.timed_out() {
                    self.has_waited_alone.store(true, Ordering::Relaxed);
                }
            }
        }
    }

    struct Social;

    impl Context for Social {
        type Own = ();
        type Shared = Parallel<Res<'static, Meeting>>;
        type Host = ();
    }

    behavior_tree! {
        struct Guest;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Social>, dt: f32) {
            cx.shared.attend()
        }
    }
    let mut game = Game::new(());
    game.0
        .init_resource::<Meeting>()
        .add_plugins(BehaviorPlugin::<Guest, Social>::new())
        .update();
    // The pool's size would not do here: a pool of one thread is a way for this test to fail.
    if thread::available_parallelism().unwrap().get() < 2 {
        eprintln!("skipped: this machine has one core");
        return;
    }
    for _ in 0..1000 {
        game.spawn(Behavior::new(Guest::new()));
    }
    game.run(1);
    let meeting = game.world().resource::<Meeting>();
    assert!(meeting.threads.lock().unwrap().len() >= 2);
    assert!(
        !meeting.has_waited_alone.load(Ordering::Relaxed),
        "the threads took turns"
    );
}

#[test]
fn a_missing_plugin_is_reported_once() {
    behavior_tree! {
        struct Orphan;

        fn tick(&mut self, cx: &mut (), dt: f32) {
            true
        }
    }
    warnings("Orphan");
    let mut game = Game::new(());
    let orphans = [(); 3].map(|()| Behavior::new(Orphan::new()));
    game.world().spawn_batch(orphans);
    game.run(1);
    let [warning] = warnings("Orphan").try_into().unwrap();
    assert!(warning.contains("will not tick: add `BehaviorPlugin::<"));
}

#[test]
#[should_panic = "plugin was already added"]
fn a_tree_cannot_have_two_plugins() {
    behavior_tree! {
        struct Anywhere;

        fn tick<C>(&mut self, cx: &mut C, dt: f32) {
            true
        }
    }
    Game::new((
        BehaviorPlugin::<Anywhere>::new(),
        BehaviorPlugin::<Anywhere, Bare>::new(),
    ));
}

#[test]
fn a_cooldown_runs_out_while_it_is_off_and_across_a_save() {
    behavior_tree! {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Cannon { shots: u32 }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Bare>, dt: f32) {
            cooldown(1.0) { self.shots += 1 }
        }
    }
    for (frames, shots) in [(6, 1), (7, 2)] {
        let mut game = Game::new(BehaviorPlugin::<Cannon, Bare>::new());
        let cannon = game.spawn(Behavior::new(Cannon::new()));
        game.run(1);
        game.get_mut::<Behavior<Cannon>>(cannon).set_enabled(false);
        let save = serde_json::to_string(game.get::<Behavior<Cannon>>(cannon)).unwrap();
        let loaded = game.spawn(serde_json::from_str::<Behavior<Cannon>>(&save).unwrap());
        game.run(frames);
        for entity in [cannon, loaded] {
            game.get_mut::<Behavior<Cannon>>(entity).set_enabled(true);
        }
        game.run(1);
        for entity in [cannon, loaded] {
            assert_eq!(game.get::<Behavior<Cannon>>(entity).tree().shots, shots);
        }
    }
}

#[test]
fn each_life_of_a_pooled_entity_draws_anew() {
    let lives = |respawn: fn(&mut Game, Entity)| {
        let mut game = Game::new(Clocks::new());
        let entity = game.spawn(Behavior::<Clock>::default());
        let live = |_| {
            respawn(&mut game, entity);
            game.run(1);
            clock(&game, entity).draws[0]
        };
        (0..100).map(live).collect::<Vec<_>>()
    };
    let ways: [fn(&mut Game, Entity); 2] = [
        |game, entity| {
            game.world()
                .entity_mut(entity)
                .insert(Behavior::<Clock>::default());
        },
        |game, entity| *game.get_mut(entity) = Behavior::<Clock>::default(),
    ];
    for respawn in ways {
        let draws = lives(respawn);
        let low = draws.iter().filter(|&&draw| draw < 0.5).count();
        assert!((30..70).contains(&low), "{low} of 100");
        assert_eq!(draws, lives(respawn));
    }
}

#[test]
#[should_panic = "take `&Transform` and write it with a command"]
fn a_context_that_writes_the_transform_of_a_spatial_agent_is_told_what_to_do() {
    struct Pushy;

    impl Context for Pushy {
        type Own = &'static mut Transform;
        type Shared = Parallel;
        type Host = Spatial;
    }

    behavior_tree! {
        struct Shover;
        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Pushy>, dt: f32) { true }
    }
    Game::new(BehaviorPlugin::<Shover, Pushy>::new());
}
