//! The world as the page draws it.

use std::collections::VecDeque;

use bt_world::{Object, World};
use serde_json::{Value, json};

use super::actor::Actor;

/// At most this many things are drawn, since every frame of the last 30 seconds is kept.
const MAX_DRAWN: usize = 200;
/// A noise's ring has spread after this many seconds.
const RIPPLE: f32 = 1.2;
/// Obstacles lower than the default eye height are drawn as cover.
const EYE_HEIGHT: f32 = 1.6;

/// Describes the world as it is now. The traced agent comes first, so that it is always drawn.
pub fn moment(world: &World, actors: &[Actor], traced: &str, story: &VecDeque<String>) -> Value {
    let first = actors.iter().filter(|actor| actor.name == traced);
    let agents = first
        .chain(actors.iter().filter(|actor| actor.name != traced))
        .filter_map(|actor| Some(thing(world.object(actor.id)?, &actor.name, true)));
    let is_prop = |object: &&Object| {
        let is_agent = actors
            .binary_search_by_key(&object.id(), |actor| actor.id)
            .is_ok();
        !is_agent && object.children().is_empty()
    };
    let props = world
        .objects()
        .filter(is_prop)
        .map(|prop| thing(prop, prop.name(), false));
    let noises = world.noises().take_while(|noise| noise.age < RIPPLE).map(|noise| {
            json!({ "at": flat(noise.position), "radius": noise.radius, "spread": noise.age / RIPPLE })
        });
    json!({
        "things": agents.chain(props).take(MAX_DRAWN).collect::<Value>(),
        "noises": noises.take(MAX_DRAWN).collect::<Value>(),
        "story": story,
    })
}

pub fn ground(world: &World) -> Value {
    let scene = world.scene();
    let obstacles = scene.obstacles.iter().map(|obstacle| {
        json!({
            "at": flat(obstacle.position),
            "size": flat(obstacle.size),
            "yaw": obstacle.facing.to_radians(),
            "isLow": obstacle.position[1] + obstacle.size[1] < EYE_HEIGHT,
        })
    });
    let routes = world
        .objects()
        .filter(|object| !object.children().is_empty())
        .map(|route| {
            let points = route.children().iter().filter_map(|&id| world.object(id));
            points
                .map(|point| json!(flat(point.position())))
                .collect::<Value>()
        });
    json!({
        "size": [scene.width, scene.depth],
        "obstacles": obstacles.collect::<Value>(),
        "routes": routes.collect::<Value>(),
    })
}

fn thing(object: &Object, name: &str, is_agent: bool) -> Value {
    json!({
        "name": name,
        "at": flat(object.position()),
        "yaw": is_agent.then(|| short(object.yaw())),
        "cone": object.view().map(|view| [view.range, view.field_of_view.to_radians()].map(short)),
    })
}

fn flat([x, _, z]: [f32; 3]) -> [f64; 2] {
    [x, z].map(short)
}

/// Rounds a number to the digits that a picture needs.
fn short(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0
}
