//! What scenes and inspectors do to the components.

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{AppTypeRegistry, ReflectComponent};
use bevy_reflect::ReflectRef;
use bevy_reflect::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_transform::prelude::Transform;
use bt_bevy::prelude::*;
use bt_bevy::{Brain, BrainPlugin, Brains};
use bt_live::{Mod, Reloading};
use serde::de::DeserializeSeed;

use crate::support::*;

behavior_tree! {
    #[derive(Clone, Reflect, serde::Serialize, serde::Deserialize)]
    #[tree(mods)]
    struct Deer {
        walks: u32,
        #[reflect(ignore)]
        born: Option<std::time::SystemTime>,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { self.walks += 1, bb_set("calm", true), nav_wander(20.0) }
    }
}

fn deer_in_mid_walk() -> (Game, Entity) {
    let mut game = Game::new(BehaviorPlugin::<Deer>::new());
    game.0.register_type::<Behavior<Deer>>();
    let deer = game.spawn((Behavior::new(Deer::new()), Tags::new(["Deer"])));
    game.run(2);
    (game, deer)
}

fn load_as_a_scene_does(game: &mut Game, behavior: &str, from: Entity, onto: Entity) {
    write_scene(game, &[behavior, "Mover", "Tags"], from, onto);
}

fn write_scene(game: &mut Game, components: &[&str], from: Entity, onto: Entity) {
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    for name in components {
        let registration = registry.get_with_short_type_path(name).unwrap();
        let component = registration.data::<ReflectComponent>().unwrap();
        let value = component.reflect(game.0.world().entity(from)).unwrap();
        let value = value.reflect_clone().unwrap();
        let text = serde_json::to_string(&ReflectSerializer::new(&*value, &registry)).unwrap();
        let value = ReflectDeserializer::new(&registry)
            .deserialize(&mut serde_json::Deserializer::from_str(&text));
        component.apply_or_insert_mapped(
            &mut game.world().entity_mut(onto),
            &*value.unwrap(),
            &registry,
            &mut (),
            bevy_ecs::relationship::RelationshipHookMode::Run,
        );
    }
    let transform = *game.get::<Transform>(from);
    game.world().entity_mut(onto).insert(transform);
}

#[test]
fn a_scene_holds_an_agent_in_mid_walk() {
    let (mut game, original) = deer_in_mid_walk();
    let other = game.spawn(Behavior::new(Deer::new()));
    game.run(1);
    let copies = [game.spawn(()), other];
    for copy in copies {
        load_as_a_scene_does(&mut game, "Behavior<Deer>", original, copy);
    }
    game.run(200);
    let walks = |agent| game.get::<Behavior<Deer>>(agent).tree().walks;
    for copy in copies {
        assert!(game.get::<Tags>(copy).contains("Deer"));
        assert!(walks(copy) > 1 && walks(copy) == walks(original));
        assert_near(game.position(copy), game.position(original));
    }
}

#[test]
fn a_scene_holds_an_agent_with_a_mod_and_one_without() {
    type AnyDeer = Behavior<Reloading<Deer>>;
    let text = "node 1 root 0 0\nnode 2 sequence 0 0\nnode 3 bb.number 0 0 laps 1 true\n\
                node 4 nav.wander 9 0 20\nlink 1 2\nlink 2 3\nlink 2 4";
    let restless = Mod::<Deer>::load("Restless.tbt", |_| Ok(text.into())).unwrap();
    for (tree, walks) in [
        (Reloading::new(Deer::new()), 1_u32),
        (restless.spawn(Deer::new()), 0),
    ] {
        let mut game = Game::new(BehaviorPlugin::<Reloading<Deer>>::new());
        game.0.register_type::<AnyDeer>();
        let original = game.spawn((Behavior::new(tree), Tags::new(["Deer"])));
        game.run(2);
        assert_eq!(
            game.get::<AnyDeer>(original).path("tree.tree.walks"),
            Ok(&walks)
        );

        let copy = game.spawn(());
        load_as_a_scene_does(&mut game, "Behavior<Reloading<Deer>>", original, copy);
        game.run(200);
        let [ours, theirs] = [original, copy].map(|agent| game.get::<AnyDeer>(agent).tree());
        assert!(ours.walks > 1 || matches!(ours.get_key("laps"), Some(Value::Number(2.0..))));
        assert_eq!(theirs.explain().to_string(), ours.explain().to_string());
        assert_eq!(theirs.mod_path(), ours.mod_path());
        assert_near(game.position(copy), game.position(original));
    }
}

#[test]
fn an_inspector_sees_the_fields() {
    let (game, deer) = deer_in_mid_walk();
    let behavior = game.get::<Behavior<Deer>>(deer);
    let names = |value: &dyn PartialReflect| match value.reflect_ref() {
        ReflectRef::Struct(fields) => fields
            .iter_fields()
            .map(|(name, _)| name.to_owned())
            .collect::<Vec<_>>(),
        _ => panic!("{value:?} has no fields"),
    };
    assert_eq!(names(behavior), ["enabled", "interval", "status", "tree"]);
    assert_eq!(names(behavior.tree()), ["walks", "calm"]);
    assert_eq!(behavior.path("status"), Ok(&Some(Status::Running)));
    assert_eq!(behavior.path("tree.walks"), Ok(&1_u32));
    assert_eq!(behavior.path("tree.calm.0"), Ok(&true));

    let mover = game.get::<Mover>(deer);
    let goal = mover.destination().unwrap().position;
    assert_eq!(mover.path("trip.0.to.position"), Ok(&goal));
    let tag = game
        .get::<Tags>(deer)
        .path::<std::borrow::Cow<str>>(".0[0]");
    assert_eq!(tag.unwrap(), "Deer");
}

fn edit<V: Reflect>(game: &mut Game, deer: Entity, path: &str, value: V) {
    let mut behavior = game.get_mut::<Behavior<Deer>>(deer);
    *behavior.path_mut(path).unwrap() = value;
}

#[test]
fn an_edit_of_a_field_leaves_the_agent_running() {
    let (mut game, deer) = deer_in_mid_walk();
    let goal = game.get::<Mover>(deer).destination();
    edit(&mut game, deer, "tree.walks", 7_u32);
    edit(&mut game, deer, "interval", 1000.0_f32);
    game.run(1);
    assert_eq!(game.get::<Mover>(deer).destination(), goal);
    // It has long arrived, but is not due to hear of it.
    game.run(200);
    assert_eq!(game.get::<Behavior<Deer>>(deer).tree().walks, 7);

    edit(&mut game, deer, "interval", -1.0_f32);
    let saved = serde_json::to_string(game.get::<Behavior<Deer>>(deer)).unwrap();
    let loaded: Behavior<Deer> = serde_json::from_str(&saved).unwrap();
    assert_eq!(loaded.path("interval"), Ok(&0.0_f32));
    game.run(2);
    assert_eq!(game.get::<Behavior<Deer>>(deer).tree().walks, 8);
}

#[test]
fn switching_it_off_aborts_as_the_method_does() {
    let (mut game, deer) = deer_in_mid_walk();
    edit(&mut game, deer, "enabled", false);
    game.run(1);
    assert!(game.get::<Mover>(deer).destination().is_none());
    edit(&mut game, deer, "enabled", true);
    game.run(1);
    assert_eq!(game.get::<Behavior<Deer>>(deer).tree().walks, 2);
}

#[test]
fn fields_alone_make_an_agent_that_starts_at_the_top() {
    let (mut game, deer) = deer_in_mid_walk();
    let fields = game
        .get::<Behavior<Deer>>(deer)
        .to_dynamic_struct()
        .unwrap();
    let copy = game.spawn(Behavior::<Deer>::from_reflect(&fields).unwrap());
    game.run(1);
    assert_eq!(game.get::<Behavior<Deer>>(copy).tree().walks, 2);
}

#[test]
fn tags_stay_a_sorted_set() {
    let mut tags: Tags = serde_json::from_str(r#"["c", "a", "c"]"#).unwrap();
    assert!(tags.insert("b") && !tags.insert("a"));
    assert_eq!(serde_json::to_string(&tags).unwrap(), r#"["a","b","c"]"#);

    *tags.path_mut(".0[0]").unwrap() = std::borrow::Cow::from("c");
    assert!(tags.remove("c") && !tags.remove("c"));
    assert_eq!(tags, Tags::new(["b"]));
}

#[test]
fn instances_of_a_prefab_draw_their_own_numbers_unless_it_has_a_seed() {
    let (mut game, _) = deer_in_mid_walk();
    let new = Behavior::<Deer>::default;
    for (prefab, in_step) in [(new(), false), (new().with_seed(7), true)] {
        let prefab = game.spawn(prefab);
        let instances = [(); 2].map(|()| game.spawn(()));
        for instance in instances {
            write_scene(&mut game, &["Behavior<Deer>"], prefab, instance);
        }
        game.run(1);
        let [first, second] = instances.map(|deer| game.get::<Mover>(deer).destination().unwrap());
        assert_eq!(first == second, in_step);
    }
}

#[test]
fn a_scene_over_a_live_agent_ends_its_task_and_keeps_the_saved_move() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Graze;

    impl Task<Agent<'_, '_, '_>> for Graze {
        fn tick(&mut self, _: &mut Agent, _: f32) -> Status {
            Status::Running
        }

        fn end(&mut self, cx: &mut Agent, _: bool) {
            cx.trigger("Ended", Value::Empty);
        }
    }

    behavior_tree! {
        #[derive(Clone, Reflect, serde::Serialize, serde::Deserialize)]
        struct Cow { starts: u32 }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            sequence { self.starts += 1, parallel { task(Graze), nav_position([99.0, 0.0, 0.0], speed = 8.0) } }
        }
    }
    for order in [["Behavior<Cow>", "Mover"], ["Mover", "Behavior<Cow>"]] {
        let mut game = Game::new(BehaviorPlugin::<Cow>::new());
        game.0.register_type::<Behavior<Cow>>();
        let [saved, live] = [(); 2].map(|()| game.spawn(Behavior::new(Cow::new())));
        game.run(2);
        write_scene(&mut game, &order, saved, live);
        game.run(2);
        assert_eq!(game.sent(), [(live, "Ended".to_owned())]);
        assert_eq!(game.get::<Behavior<Cow>>(live).tree().starts, 1);
        assert_near(game.position(live), [4.0, 0.0, 0.0]);
    }
}

#[test]
fn a_clone_never_copies_a_running_tree() {
    let (mut game, deer) = deer_in_mid_walk();
    let clone = game.world().entity_mut(deer).clone_and_spawn();
    assert!(game.get::<Tags>(clone).contains("Deer"));
    assert!(!game.world().entity(clone).contains::<Behavior<Deer>>());
}

#[test]
fn a_scene_holds_an_agent_with_a_brain_in_mid_walk() {
    for order in [
        ["Brain", "Behavior<Deer>", "Mover"],
        ["Mover", "Behavior<Deer>", "Brain"],
    ] {
        let (mut game, _) = deer_in_mid_walk();
        game.0.add_plugins(BrainPlugin::<DefaultContext>::default());
        (game.world().resource_mut::<Brains>())
            .add_behavior("shy", Behavior::<Deer>::default)
            .add_behavior("tame", Behavior::<Deer>::default);
        let [original, other] = ["shy", "tame"].map(|name| game.spawn(Brain(name.into())));
        game.run(2);
        let copies = [game.spawn(()), other];
        for copy in copies {
            write_scene(&mut game, &order, original, copy);
        }
        game.run(200);
        for copy in copies {
            assert_near(game.position(copy), game.position(original));
        }
        game.world().entity_mut(other).insert(Brain("tame".into()));
        assert_eq!(game.get::<Behavior<Deer>>(other).tree().walks, 0);
    }
}
