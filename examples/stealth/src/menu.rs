//! The pause menu. Pausing Bevy's virtual time is all that it takes to stop the guards.

use std::fs;

use bevy::prelude::*;
use stealth::save;

const SAVE_FILE: &str = "quicksave.ron";
const CHOICES: &str = "Paused\n\nEscape: go on\nF5: save\nF9: load\nR: start again";

#[derive(Component)]
struct Menu;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (toggle, choose).chain());
}

fn spawn(mut commands: Commands) {
    let above_all = Transform::from_xyz(0.0, 0.0, 20.0);
    commands.spawn((
        Menu,
        Text2d::default(),
        TextFont::from_font_size(24.0),
        above_all,
    ));
}

fn toggle(
    keys: Res<ButtonInput<KeyCode>>,
    mut time: ResMut<Time<Virtual>>,
    mut menu: Single<&mut Text2d, With<Menu>>,
) {
    if !keys.just_pressed(KeyCode::Escape) {
        return;
    }
    if menu.0.is_empty() {
        time.pause();
        CHOICES.clone_into(&mut menu.0);
    } else {
        time.unpause();
        menu.0.clear();
    }
}

fn choose(
    keys: Res<ButtonInput<KeyCode>>,
    menu: Single<(Entity, &Text2d), With<Menu>>,
    mut commands: Commands,
) {
    let (menu, text) = *menu;
    let action = match keys.get_just_pressed().next() {
        _ if text.is_empty() => return,
        Some(KeyCode::F5) => save_to_file,
        Some(KeyCode::F9) => load_from_file,
        _ => return,
    };
    commands.queue(move |world: &mut World| {
        let message = action(world).unwrap_or_else(|error| {
            let cause = error.to_string();
            format!("{SAVE_FILE}: {}", cause.lines().next().unwrap_or_default())
        });
        world
            .entity_mut(menu)
            .insert(Text2d(format!("{CHOICES}\n\n{message}")));
    });
}

/// The old save stays whole until the new one is.
fn save_to_file(world: &mut World) -> Result<String> {
    let draft = format!("{SAVE_FILE}.new");
    fs::write(&draft, save::save(world)?)?;
    fs::rename(draft, SAVE_FILE)?;
    Ok("Saved.".to_owned())
}

fn load_from_file(world: &mut World) -> Result<String> {
    save::load(world, &fs::read_to_string(SAVE_FILE)?)?;
    Ok("Loaded.".to_owned())
}
