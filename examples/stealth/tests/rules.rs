//! The game with no window.

use std::time::Duration;

use bevy::gizmos::GizmoPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bt_bevy::prelude::*;
use stealth::guard::{self, GuardTree, Mood};
use stealth::player::{self, Input, Player};
use stealth::{METER, Outcome, level, save};

/// The level with only one guard, who stands here and faces right.
struct Game {
    app: App,
    guard: Entity,
}

impl Game {
    fn new(guard: Vec2, player: Vec2) -> Self {
        Self::with(|_: &mut App| {}, guard, player)
    }

    fn with(plugin: impl Plugin, guard: Vec2, player: Vec2) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            AssetPlugin::default(),
            MeshPlugin,
            GizmoPlugin,
            stealth::rules,
            plugin,
        ))
        .add_plugins(bt_bevy::BehaviorGizmosPlugin::default())
        .insert_resource(Outcome::Escaped)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            20,
        )));
        app.finish();
        // Until the physics knows of the walls, nothing moves.
        for _ in 0..3 {
            app.update();
        }
        let world = app.world_mut();
        let guards: Vec<_> = world
            .query_filtered::<Entity, With<Mood>>()
            .iter(world)
            .collect();
        world.despawn(guards[1]);
        world.insert_resource(Outcome::Sneaking);
        world
            .entity_mut(guards[0])
            .insert(Transform::from_translation(guard.extend(0.0) * METER));
        let mut game = Self {
            app,
            guard: guards[0],
        };
        game.put_player(player);
        game
    }

    fn put_player(&mut self, at: Vec2) {
        let world = self.app.world_mut();
        let mut players = world.query_filtered::<&mut Transform, With<Player>>();
        players.single_mut(world).unwrap().translation = at.extend(0.0) * METER;
    }

    /// Plays the game, and returns the guard's moods in order. It asserts that the guard never
    /// enters a wall.
    fn play(&mut self, seconds: f32) -> Vec<String> {
        let (mut moods, end) = (
            Vec::new(),
            self.app.world().resource::<Time>().elapsed_secs() + seconds,
        );
        while self.app.world().resource::<Time>().elapsed_secs() < end {
            self.app.update();
            let guard = self.app.world().entity(self.guard);
            let place = guard.get::<Transform>().unwrap().translation.xy();
            assert!(level::walls().all(|wall| !wall.contains(place)));
            moods.push(guard.get::<Mood>().unwrap().0.clone());
        }
        moods.dedup();
        moods
    }

    fn guard_position(&self) -> Vec3 {
        self.app
            .world()
            .get::<Transform>(self.guard)
            .unwrap()
            .translation
    }

    fn outcome(&self) -> Outcome {
        *self.app.world().resource()
    }
}

#[test]
fn a_guard_chases_and_catches_whom_it_sees() {
    let mut game = Game::new(vec2(-1.0, 2.8), vec2(3.0, 2.8));
    assert_eq!(game.play(3.0), ["Chasing", "Caught"]);
    assert_eq!(game.outcome(), Outcome::Caught);
}

#[test]
fn a_wall_hides_the_player() {
    let mut game = Game::new(vec2(6.0, 2.8), vec2(9.0, 2.8));
    assert_eq!(game.play(1.0), ["Patrolling"]);
}

#[test]
fn a_guard_that_loses_the_player_searches_and_gives_up() {
    let mut game = Game::new(vec2(-1.0, 2.8), vec2(4.0, 2.8));
    assert_eq!(game.play(0.3), ["Chasing"]);
    game.put_player(vec2(-11.5, -6.5));
    assert_eq!(game.play(20.0), ["Searching", "Giving up", "Patrolling"]);
}

#[test]
fn running_is_heard_through_a_wall_and_the_guard_walks_around_it() {
    let mut game = Game::new(vec2(6.0, 2.8), vec2(9.0, 2.8));
    game.app.insert_resource(Input {
        direction: Vec2::Y,
        runs: false,
    });
    assert_eq!(game.play(0.1), ["Patrolling"]);
    game.app.insert_resource(Input {
        direction: Vec2::NEG_Y,
        runs: true,
    });
    game.play(0.1);
    game.app.insert_resource(Input::default());
    assert!(
        game.app
            .world()
            .get::<Mover>(game.guard)
            .unwrap()
            .destination()
            .is_some()
    );
    assert_eq!(game.play(8.0), ["Listening", "Chasing", "Caught"]);
}

#[test]
fn the_gem_wins() {
    let mut game = Game::new(vec2(-5.0, -2.8), vec2(10.0, 4.0));
    game.app.insert_resource(Input {
        direction: Vec2::Y,
        runs: false,
    });
    game.play(1.0);
    assert_eq!(game.outcome(), Outcome::Escaped);
}

#[test]
fn a_paused_guard_does_not_catch_a_player_within_reach() {
    let mut game = Game::new(vec2(-1.0, 2.8), vec2(-0.7, 2.8));
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..10 {
        game.app.update();
    }
    assert_eq!(game.outcome(), Outcome::Sneaking);
    game.app
        .world_mut()
        .resource_mut::<Time<Virtual>>()
        .unpause();
    assert_eq!(game.play(0.1), ["Caught"]);
}

/// Saves in mid-chase, and loads that into another game, whose player has another id.
fn assert_a_chase_is_saved(new: fn(Vec2, Vec2) -> Game) {
    let mut first = new(vec2(-1.0, 2.8), vec2(4.0, 2.8));
    assert_eq!(first.play(0.3), ["Chasing"]);
    let text = save::save(first.app.world_mut()).unwrap();

    let mut second = new(vec2(-5.0, -2.8), vec2(10.0, -6.0));
    let world = second.app.world_mut();
    let player = world
        .query_filtered::<Entity, With<Player>>()
        .single(world)
        .unwrap();
    world.despawn(player);
    world.run_system_cached(player::spawn).unwrap();
    assert!(save::load(world, &text[..text.len() / 2]).is_err());
    save::load(world, &text).unwrap();

    for _ in 0..20 {
        first.app.update();
        second.app.update();
        assert_eq!(second.guard_position(), first.guard_position());
    }
    assert_eq!(second.play(3.0), ["Chasing", "Caught"]);
}

#[test]
fn a_level_is_saved_and_loaded_in_mid_chase() {
    assert_a_chase_is_saved(Game::new);
}

#[test]
fn in_development_the_guard_runs_the_asset_and_is_saved_too() {
    assert_a_chase_is_saved(|guard, player| {
        let mut game = Game::with(guard::load_as_asset, guard, player);
        game.app.insert_resource(Outcome::Escaped);
        // The limit only keeps a failure from hanging.
        let has_loaded = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            game.app.update();
            let behavior = game.app.world().get::<Behavior<GuardTree>>(game.guard);
            behavior.unwrap().tree().mod_path() == Some("Guard.tbt")
        });
        assert!(has_loaded);
        game.app.insert_resource(Outcome::Sneaking);
        game
    });
}
