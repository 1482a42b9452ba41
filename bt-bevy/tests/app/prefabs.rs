//! Agents that come from data: brains by name, and clones.

use bt_bevy::prelude::*;
use bt_bevy::{BoxedTree, Brain, BrainPlugin, Brains};
use bt_live::Mod;

use crate::support::*;

behavior_tree! {
    #[tree(mods)]
    struct Roamer { walks: u32 }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { self.walks += 1, event_send("Roam"), nav_wander(20.0) }
    }
}

#[test]
fn a_name_chooses_a_compiled_tree_or_a_mod() {
    let text = "node 1 root 0 0\nnode 2 event.send 0 0 Modded\nlink 1 2";
    let modded = Mod::<Roamer>::load("Main.tbt", |_| Ok(text.into())).unwrap();
    let mut game = Game::new(BrainPlugin::<DefaultContext>::default());
    warnings("");
    (game.world().resource_mut::<Brains>())
        .add("roamer", Roamer::new)
        .add("modded", move || modded.spawn(Roamer::new()));
    let agent = game.spawn(serde_json::from_str::<Brain>(r#""roamer""#).unwrap());
    game.spawn(Brain("roamre".into()));
    game.run(2);
    assert_eq!(game.said(), ["Roam"]);
    assert_eq!(
        game.get::<Behavior<BoxedTree>>(agent).tree().tree_name(),
        "Roamer"
    );
    assert!(warnings("roamre")[0].ends_with(r#"none of ["modded", "roamer"]"#));

    game.world()
        .entity_mut(agent)
        .insert(Brain("modded".into()));
    game.run(1);
    assert_eq!(game.said(), ["Modded"]);
    assert!(game.get::<Mover>(agent).destination().is_none());
}

#[test]
fn a_clone_can_be_a_fresh_agent() {
    let mut game = Game::new(BehaviorPlugin::<Roamer>::new());
    let original = game.spawn(Behavior::new(Roamer::new()).with_interval(0.25));
    game.run(3);
    let clones = [(); 2].map(|()| {
        game.world().entity_mut(original).clone_and_spawn_with_opt_out(|cloner| {
            cloner.override_clone_behavior::<Behavior<Roamer>>(Behavior::<Roamer>::clone_as_new());
        })
    });
    let behavior = game.get::<Behavior<Roamer>>(clones[0]);
    assert_eq!(
        (
            behavior.tree().walks,
            behavior.interval(),
            behavior.status()
        ),
        (0, 0.25, None)
    );
    let goal = |game: &Game, agent| game.get::<Mover>(agent).destination();
    assert!(goal(&game, original).is_some() && goal(&game, clones[0]).is_none());
    game.run(2);
    assert_ne!(
        goal(&game, clones[0]).unwrap(),
        goal(&game, clones[1]).unwrap()
    );
}

#[test]
fn the_same_brain_goes_on_and_a_removed_one_stops() {
    let mut game = Game::new((
        BrainPlugin::<DefaultContext>::default(),
        BehaviorPlugin::<Roamer>::new(),
    ));
    (game.world().resource_mut::<Brains>())
        .add("boxed", Roamer::new)
        .add_behavior("typed", Behavior::<Roamer>::default);
    let agent = game.spawn(());
    for name in ["boxed", "typed", "boxed"] {
        for _ in 0..2 {
            game.world().entity_mut(agent).insert(Brain(name.into()));
            game.run(1);
        }
        assert_eq!(game.said(), ["Roam"]);
        assert_eq!(
            game.world().entity(agent).contains::<Behavior<Roamer>>(),
            name == "typed"
        );
    }
    game.world().entity_mut(agent).remove::<Brain>();
    assert!(!game.world().entity(agent).contains::<Behavior<BoxedTree>>());
    assert!(game.get::<Mover>(agent).destination().is_none());
}
