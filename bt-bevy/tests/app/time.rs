//! Pauses, and clocks that the game sets.

use bevy_app::{App, FixedUpdate, Update};
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, Virtual};
use bt_bevy::prelude::*;

use crate::support::{FRAME, Game, assert_near};

behavior_tree! {
    struct Hiker { ticks: u32 }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        reactive_sequence { self.ticks += 1, nav_position([1000.0, 0.0, 0.0], speed = 8.0) }
    }
}

behavior_tree! {
    struct Listener { listens: bool = true }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { self.listens, hear(0.5), event_send("Heard") }
    }
}

fn bang(game: &mut Game) {
    game.world().write_message(Noise::new(Vec3::X, 500.0));
}

#[test]
fn nothing_ticks_while_the_game_is_paused() {
    let pauses: [fn(&mut Time<Virtual>); 2] = [Time::pause, |time| time.set_relative_speed(0.0)];
    for pause in pauses {
        let mut game = Game::new(BehaviorPlugin::<Hiker>::new());
        let hiker = game.spawn(Behavior::new(Hiker::new()));
        game.run(2);
        pause(&mut game.world().resource_mut());
        game.run(10);
        let mut time = game.world().resource_mut::<Time<Virtual>>();
        time.unpause();
        time.set_relative_speed(1.0);
        game.run(1);
        assert_eq!(game.get::<Behavior<Hiker>>(hiker).tree().ticks, 3);
        assert_near(game.position(hiker), [3.0, 0.0, 0.0]);
    }
}

#[test]
fn movers_walk_and_noises_age_when_time_is_replaced() {
    fn run_with_new_clocks(game: &mut Game, frames: u32) {
        for _ in 0..frames {
            let mut time = Time::<()>::default();
            time.advance_by(FRAME);
            game.world().insert_resource(time);
            game.world().run_schedule(Update);
        }
    }
    let mut game = Game::new((
        BehaviorPlugin::<Hiker>::new(),
        BehaviorPlugin::<Listener>::new(),
    ));
    let hiker = game.spawn((Behavior::new(Hiker::new()), Behavior::new(Listener::new())));
    game.run(20);
    game.get_mut::<Behavior<Listener>>(hiker).tree_mut().listens = false;
    bang(&mut game);
    run_with_new_clocks(&mut game, 8);
    assert_near(game.position(hiker), [28.0, 0.0, 0.0]);
    game.get_mut::<Behavior<Listener>>(hiker).tree_mut().listens = true;
    run_with_new_clocks(&mut game, 1);
    assert_eq!(game.said(), [""; 0]);
}

#[test]
fn two_schedules_neither_walk_an_agent_nor_age_a_noise_twice() {
    for (frames, heard) in [(3, 1), (7, 0)] {
        let mut game = Game::new(|app: &mut App| {
            app.insert_resource(Time::<Fixed>::from_duration(FRAME / 2))
                .add_plugins(BehaviorPlugin::<Hiker>::new().in_schedule(FixedUpdate))
                .add_plugins(BehaviorPlugin::<Listener>::new());
        });
        let hiker = game.spawn((Behavior::new(Hiker::new()), Behavior::new(Listener::new())));
        game.get_mut::<Behavior<Listener>>(hiker).tree_mut().listens = false;
        bang(&mut game);
        game.run(frames);
        game.get_mut::<Behavior<Listener>>(hiker).tree_mut().listens = true;
        game.run(1);
        assert_eq!(game.said().len(), heard);
        game.run(9 - frames);
        assert_near(game.position(hiker), [10.0, 0.0, 0.0]);
    }
}

#[test]
fn a_slow_guard_hears_a_noise_on_any_frame_between_its_ticks() {
    for frame in 0..32 {
        let mut game = Game::new(BehaviorPlugin::<Listener>::new());
        game.spawn(Behavior::new(Listener::new()).with_interval(2.0));
        game.run(frame);
        bang(&mut game);
        game.run(48);
        assert_eq!(game.said(), ["Heard"], "on frame {frame}");
    }
}
