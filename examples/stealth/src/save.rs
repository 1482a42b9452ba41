//! Saves the level, and loads it over the one that is being played.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bt_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Outcome;
use crate::guard::{GuardTree, Mood};
use crate::player::Player;

type Place = ([f32; 3], [f32; 4]);
type GuardParts = (Behavior<GuardTree>, Mover, Mood);

#[derive(Serialize, Deserialize)]
struct Level {
    /// The guards know the player by this id, which is another after a restart.
    player_id: u64,
    player: Place,
    guards: Vec<(String, GuardParts, Place)>,
    state: BehaviorState,
    outcome: Outcome,
}

fn place_of(transform: &Transform) -> Place {
    (transform.translation.into(), transform.rotation.into())
}

fn transform_at((position, rotation): Place) -> Transform {
    Transform::from_translation(position.into()).with_rotation(Quat::from_array(rotation))
}

/// Returns the level as text.
///
/// # Errors
///
/// If there is no player.
pub fn save(world: &mut World) -> Result<String> {
    let mut players = world.query_filtered::<(Entity, &Transform), With<Player>>();
    let mut guards = world.query::<(&Name, &Behavior<GuardTree>, &Mover, &Mood, &Transform)>();
    let (player, transform) = players.single(world)?;
    let guards = guards
        .iter(world)
        .map(|(name, behavior, mover, mood, transform)| {
            let parts = (behavior.clone(), mover.clone(), mood.clone());
            (name.to_string(), parts, place_of(transform))
        });
    Ok(ron::to_string(&Level {
        player_id: player.to_bits(),
        player: place_of(transform),
        guards: guards.collect(),
        state: world.resource::<BehaviorState>().clone(),
        outcome: *world.resource(),
    })?)
}

/// Puts the player and the guards back where they were, in the middle of what they were doing.
///
/// # Errors
///
/// If the text is no save of this level. Nothing has changed then.
pub fn load(world: &mut World, text: &str) -> Result {
    let mut level: Level = ron::from_str(text)?;
    let player = world
        .query_filtered::<Entity, With<Player>>()
        .single(world)?;
    let old_player = Entity::try_from_bits(level.player_id).ok_or("the save has no player")?;
    let mut new_ids = (old_player, player);

    let mut names = world.query_filtered::<(Entity, &Name), With<Mood>>();
    let mut guards = Vec::new();
    for (saved_name, mut parts, place) in level.guards {
        let found = names
            .iter(world)
            .find(|(_, name)| name.as_str() == saved_name);
        let (guard, _) = found.ok_or_else(|| format!("the level has no guard `{saved_name}`"))?;
        parts.0.map_entities(&mut new_ids);
        guards.push((guard, (parts, transform_at(place))));
    }
    level.state.map_entities(&mut new_ids);

    world.insert_batch(guards);
    world
        .entity_mut(player)
        .insert((Player::default(), transform_at(level.player)));
    world.insert_resource(level.state);
    world.insert_resource(level.outcome);
    Ok(())
}
