//! The thief.

use bevy::prelude::*;
use bt_bevy::prelude::*;

use crate::level::{self, Gem};
use crate::{METER, Outcome};

pub const RADIUS: f32 = 0.3 * METER;
const SNEAKING: f32 = 2.2 * METER;
const RUNNING: f32 = 5.0 * METER;
/// How far a running step is heard, and how many seconds it takes.
const LOUDNESS: f32 = 6.0 * METER;
const STRIDE: f32 = 0.3;

#[derive(Component, Default)]
pub struct Player {
    next_step: f32,
}

#[derive(Resource, Default)]
pub struct Input {
    pub direction: Vec2,
    pub runs: bool,
}

pub fn spawn(mut commands: Commands) {
    let start = level::at([-10.0, -5.0], 3.0);
    commands.spawn((Name::new("Player"), Player::default(), start));
}

pub fn walk(
    player: Single<(Entity, &mut Player, &mut Transform)>,
    input: Res<Input>,
    time: Res<Time>,
    mut noises: MessageWriter<Noise>,
) {
    let (entity, mut player, mut transform) = player.into_inner();
    let speed = if input.runs { RUNNING } else { SNEAKING };
    let step = input.direction.normalize_or_zero() * speed * time.delta_secs();
    let room = Rect::from_center_size(Vec2::ZERO, level::SIZE).inflate(-RADIUS);
    // One axis at a time, so that the player slides along a wall.
    for part in [step.with_y(0.0), step.with_x(0.0)] {
        let to = transform.translation.xy() + part;
        if room.contains(to) && level::walls().all(|wall| !wall.inflate(RADIUS).contains(to)) {
            transform.translation += part.extend(0.0);
        }
    }
    if input.runs && step != Vec2::ZERO && time.elapsed_secs() >= player.next_step {
        player.next_step = time.elapsed_secs() + STRIDE;
        noises.write(Noise::new(transform.translation, LOUDNESS).made_by(entity));
    }
}

pub fn take_the_gem(
    player: Single<&Transform, With<Player>>,
    gem: Single<&Transform, With<Gem>>,
    mut outcome: ResMut<Outcome>,
) {
    if player.translation.xy().distance(gem.translation.xy()) < 2.0 * RADIUS {
        *outcome = Outcome::Escaped;
    }
}
