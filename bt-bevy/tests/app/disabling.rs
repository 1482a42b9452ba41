//! Bevy's `Disabled`, and a disabling component of the game's own.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bt_bevy::bt_core::ObjectId;
use bt_bevy::object_of;
use bt_bevy::prelude::*;

use crate::support::{Game, assert_near, at};

#[derive(Component, Default)]
#[component(storage = "SparseSet")]
struct Pooled;

struct Census;

impl Context for Census {
    type Own = ();
    type Shared = Parallel<Query<'static, 'static, &'static Name>>;
    type Host = Spatial;
}

struct Stay;

impl Task<Agent<'_, '_, '_, Census>> for Stay {
    fn tick(&mut self, _: &mut Agent<'_, '_, '_, Census>, _: f32) -> Status {
        Status::Running
    }

    fn end(&mut self, cx: &mut Agent<'_, '_, '_, Census>, _: bool) {
        let farewell = format!("Left {} behind", cx.shared.count());
        bt_bevy::bt_core::host::Events::on_tree_event(cx, &farewell);
    }
}

behavior_tree! {
    struct Scout { target: Option<ObjectId>, target_position: [f32; 3] }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Census>, dt: f32) {
        reactive_sequence {
            selector { near("Orc", 99.0), bb_clear("target") },
            succeed { sequence { event_received("Ping"), event_send("Pong") } },
            parallel { nav_position([10.0, 0.0, 50.0], speed = 8.0), task(Stay) },
        }
    }
}

fn scout(game: &Game, entity: Entity) -> &Scout {
    game.get::<Behavior<Scout>>(entity).tree()
}

/// Runs a test with each of the two components, and with the game's registered before the plugin
/// is added and after.
macro_rules! with_each_way {
    (|$game:ident, $Off:ident| $body:block) => {{
        fn test<$Off: Component + Default>(mut $game: Game) $body
        let register = |app: &mut App| app.register_disabling_component::<Pooled>();
        let plugin = BehaviorPlugin::<Scout, Census>::new;
        test::<Disabled>(Game::new(plugin()));
        test::<Pooled>(Game::new((register, plugin())));
        test::<Pooled>(Game::new((plugin(), register)));
    }};
}

#[test]
fn a_disabled_agent_pauses_and_keeps_a_recent_event() {
    with_each_way!(|game, Off| {
        let agent = game.spawn((Behavior::new(Scout::new()), Off::default()));
        game.world().trigger(ToTree::new(agent, "Ping"));
        game.run(8);
        assert_eq!(game.said(), [""; 0]);
        game.world().entity_mut(agent).remove::<Off>();
        game.run(1);
        assert_eq!(game.said(), ["Pong"]);
    });
}

#[test]
fn despawning_a_disabled_agent_aborts() {
    with_each_way!(|game, Off| {
        let agent = game.spawn(Behavior::new(Scout::new()));
        game.run(1);
        game.world().entity_mut(agent).insert(Off::default());
        game.world().despawn(agent);
        assert_eq!(game.said(), ["Left 0 behind"]);
    });
}

#[test]
fn the_games_own_queries_are_filtered_as_ever() {
    let register = |app: &mut App| app.register_disabling_component::<Pooled>();
    let mut game = Game::new((register, BehaviorPlugin::<Scout, Census>::new()));
    let agent = game.spawn(Behavior::new(Scout::new()));
    game.spawn(Name::new("Awake"));
    game.spawn((Name::new("Asleep"), Disabled));
    game.spawn((Name::new("Spare"), Pooled));
    game.run(1);
    game.world().despawn(agent);
    assert_eq!(game.said(), ["Left 1 behind"]);
    let world = game.world();
    assert_eq!(world.query::<&Name>().iter(world).count(), 1);
}

#[test]
fn an_object_that_was_named_while_disabled_is_found_once_it_is_enabled() {
    with_each_way!(|game, Off| {
        let agent = game.spawn(Behavior::new(Scout::new()));
        let orc = game.spawn((Name::new("Orc"), at(3.0, 0.0), Off::default()));
        game.run(2);
        assert_eq!(scout(&game, agent).target, None);
        game.world().entity_mut(orc).remove::<Off>();
        game.run(1);
        assert_eq!(scout(&game, agent).target, Some(object_of(orc)));
    });
}

#[test]
fn the_children_of_a_disabled_parent_stay_where_they_are() {
    with_each_way!(|game, Off| {
        let ship = game.spawn((at(6.0, 0.0), Off::default()));
        let deck = game.spawn((at(4.0, 0.0), Off::default(), ChildOf(ship)));
        game.spawn((Name::new("Orc"), at(1.0, 0.0), ChildOf(deck)));
        let agent = game.spawn((Behavior::new(Scout::new()), ChildOf(deck)));
        game.run(3);
        assert_near(scout(&game, agent).target_position, [11.0, 0.0, 0.0]);
        assert_near(game.position(agent), [0.0, 0.0, 3.0]);
    });
}

#[test]
fn an_event_ages_while_its_entity_is_disabled() {
    with_each_way!(|game, Off| {
        let new = || Behavior::new(Scout::new());
        let agents = [(); 2].map(|()| game.spawn((new(), Off::default())));
        for agent in agents {
            game.world().trigger(ToTree::new(agent, "Ping"));
            game.run(1);
        }
        game.run(7);
        for agent in agents {
            game.world().entity_mut(agent).remove::<Off>();
        }
        game.run(1);
        assert_eq!(game.sent(), [(agents[1], "Pong".to_owned())]);
    });
}
