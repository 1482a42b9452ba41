//! The game's window, which reads the keys and draws the shapes.

mod menu;

use bevy::prelude::*;
use bevy::window::WindowResolution;
use bt_bevy::{BehaviorGizmosPlugin, LiveViewPlugin};
use stealth::guard::Mood;
use stealth::level::{self, Gem, Wall};
use stealth::player::{self, Input, Player, RADIUS};
use stealth::{METER, Outcome};

fn main() -> AppExit {
    let window = Window {
        title: "Stealth".to_owned(),
        resolution: WindowResolution::new(1000, 660),
        ..default()
    };
    let windows = WindowPlugin {
        primary_window: Some(window),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(windows), stealth::rules, menu::plugin));
    if cfg!(feature = "dev") {
        app.add_plugins(stealth::guard::load_as_asset);
    }
    app.add_plugins((LiveViewPlugin::default(), BehaviorGizmosPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.05, 0.06, 0.08)))
        .add_systems(Startup, set_the_stage)
        .add_systems(
            Update,
            (read_keys, restart, dress, label_guards, tell_the_outcome),
        )
        .run()
}

#[derive(Component)]
struct Banner;

/// Text that follows a guard, and does not turn with it.
#[derive(Component)]
struct Label(Entity);

fn set_the_stage(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn(Sprite::from_color(
        Color::srgb(0.1, 0.12, 0.15),
        level::SIZE,
    ));
    let above = Transform::from_xyz(0.0, level::SIZE.y / 2.0 + 25.0, 9.0);
    commands.spawn((
        Banner,
        Text2d::default(),
        TextFont::from_font_size(16.0),
        above,
    ));
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut input: ResMut<Input>) {
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    input.direction = vec2(
        held([KeyCode::KeyD, KeyCode::ArrowRight]) - held([KeyCode::KeyA, KeyCode::ArrowLeft]),
        held([KeyCode::KeyW, KeyCode::ArrowUp]) - held([KeyCode::KeyS, KeyCode::ArrowDown]),
    );
    input.runs = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
}

type OfTheLevel = Or<(With<Name>, With<Wall>, With<Gem>, With<Label>)>;

fn restart(
    keys: Res<ButtonInput<KeyCode>>,
    level: Query<Entity, (With<Transform>, OfTheLevel)>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        for entity in &level {
            commands.entity(entity).despawn();
        }
        commands.insert_resource(Outcome::Sneaking);
        commands.run_system_cached(level::spawn);
        commands.run_system_cached(player::spawn);
    }
}

type Role = (Entity, Option<&'static Wall>, Has<Gem>, Has<Mood>);
type Newcomer = Or<(Added<Wall>, Added<Gem>, Added<Player>, Added<Mood>)>;

fn dress(newcomers: Query<Role, Newcomer>, mut commands: Commands) {
    for (entity, wall, is_gem, is_guard) in &newcomers {
        let color = match wall {
            Some(_) => Color::srgb(0.27, 0.31, 0.38),
            None if is_gem => Color::srgb(0.25, 0.8, 0.52),
            None if is_guard => Color::srgb(0.96, 0.4, 0.37),
            None => Color::srgb(0.42, 0.69, 1.0),
        };
        let size = wall.map_or(Vec2::splat(2.0 * RADIUS), |wall| wall.0);
        commands
            .entity(entity)
            .insert(Sprite::from_color(color, size));
        if is_guard {
            commands.spawn((
                Label(entity),
                Text2d::default(),
                TextFont::from_font_size(13.0),
            ));
        }
    }
}

fn label_guards(
    mut labels: Query<(&Label, &mut Text2d, &mut Transform)>,
    guards: Query<(&Mood, &Transform), Without<Label>>,
) {
    for (label, mut text, mut transform) in &mut labels {
        if let Ok((mood, guard)) = guards.get(label.0) {
            text.0.clone_from(&mood.0);
            transform.translation = guard.translation + vec3(0.0, 0.7 * METER, 5.0);
        }
    }
}

fn tell_the_outcome(outcome: Res<Outcome>, mut banner: Single<&mut Text2d, With<Banner>>) {
    let words = match *outcome {
        Outcome::Sneaking => {
            "Reach the green gem. Arrows sneak; Shift runs, and is heard. Escape pauses."
        }
        Outcome::Caught => "Caught! R starts again.",
        Outcome::Escaped => "The gem is yours. R starts again.",
    };
    words.clone_into(&mut banner.0);
}
