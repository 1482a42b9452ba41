//! Entities that have new ids after a load.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bt_bevy::object_of;
use bt_bevy::prelude::*;
use bt_live::{Mod, Reloading};

use crate::support::Game;

behavior_tree! {
    struct Squire {
        #[key]
        foe: Option<ObjectId>,
        #[entities]
        friends: Vec<Entity>,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { wait(9.0) }
}

fn squire(entity: Entity) -> Squire {
    let mut squire = Squire::new();
    (squire.foe, squire.friends) = (Some(object_of(entity)), vec![entity]);
    squire
}

behavior_tree! {
    #[derive(MapEntities)]
    #[tree(mods)]
    struct Knight {
        #[arg]
        #[entities]
        lord: Entity,
        #[key]
        foe: Option<ObjectId>,
        squire: Squire,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        parallel {
            slot(self.squire),
            task::<Squire>(squire(self.lord)),
            sequence { wait(0.25), event_take("Insult", "foe"), wait(9.0) },
        }
    }
}

/// An entity that is mapped twice comes out as the third.
fn chain(game: &mut Game) -> (Entity, Entity, EntityHashMap<Entity>) {
    let [old, new, wrong] = [(); 3].map(|()| game.spawn(()));
    (
        old,
        new,
        EntityHashMap::from_iter([(old, new), (new, wrong)]),
    )
}

#[test]
fn nested_keys_marked_fields_and_held_events_are_each_mapped_once() {
    let mut game = Game::new(BehaviorPlugin::<Knight>::new());
    let (old, new, mut map) = chain(&mut game);
    let mut tree = Knight::new(old);
    tree.squire = squire(old);
    let knight = game.spawn(Behavior::new(tree));
    game.world()
        .trigger(ToTree::new(knight, "Insult").with_value(object_of(old)));
    game.run(1);
    Component::map_entities(&mut *game.get_mut::<Behavior<Knight>>(knight), &mut map);
    game.run(2);

    let tree = game.get::<Behavior<Knight>>(knight).tree();
    assert_eq!((tree.lord, tree.foe), (new, Some(object_of(new))));
    assert_eq!(
        (&*tree.squire.friends, tree.squire.foe),
        (&[new][..], Some(object_of(new)))
    );
    let name_of = |object| {
        Some(if object == object_of(new) {
            "Newcomer"
        } else {
            "Stranger"
        })
    };
    let text = tree.explain_with(name_of).to_string();
    assert!(
        text.matches("Newcomer").count() >= 3 && !text.contains("Stranger"),
        "{text}"
    );
}

#[test]
fn a_mods_own_keys_and_the_structs_are_each_mapped_once() {
    let (old, new, mut map) = chain(&mut Game::new(()));
    let text = "node 1 root 0 0\nnode 2 sequence 0 0\nnode 3 bb.has 0 0 prey\nnode 4 bb.has 9 0 foe\n\
                link 1 2\nlink 2 3\nlink 2 4";
    let hunter = Mod::<Knight>::load("Hunter.tbt", |_| Ok(text.into())).unwrap();
    let mut behavior: Behavior<Reloading<Knight>> = Behavior::new(hunter.spawn(Knight::new(old)));
    for key in ["prey", "foe"] {
        behavior
            .tree_mut()
            .set_key(key, object_of(old).into())
            .unwrap();
    }
    Component::map_entities(&mut behavior, &mut map);
    for key in ["prey", "foe"] {
        assert_eq!(behavior.tree().get_key(key), Some(object_of(new).into()));
    }
    assert_eq!(behavior.tree().lord, new);
}
