//! Bevy's own types as keys and as settings.

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use bt_bevy::prelude::*;

use crate::support::{Game, at};

behavior_tree! {
    struct Hound {
        prey: Option<Entity>,
        prey_position: Vec3,
        kennel: Option<Vec2>,
        bitten: Option<Entity>,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { bb_here("kennel"), near("Hare", 20, "prey"), pounce("$prey", "$prey.position") }
    }

    fn pounce(prey: Entity, at: Vec3) {
        sequence { self.bitten = Some(prey), nav_position(at) }
    }
}

#[test]
fn entities_and_vectors_need_no_conversion() {
    let mut game = Game::new(BehaviorPlugin::<Hound>::new());
    let hare = game.spawn((Name::new("Hare"), at(3.0, -9.0)));
    let hound = game.spawn((Behavior::new(Hound::new()), at(1.0, -2.0)));
    game.run(2);
    let (tree, place) = (
        game.get::<Behavior<Hound>>(hound).tree(),
        game.position(hare),
    );
    assert_eq!((tree.prey, tree.bitten), (Some(hare), Some(hare)));
    assert_eq!(
        (tree.prey_position, tree.kennel),
        (place, Some(Vec2::new(1.0, 2.0)))
    );
    assert!(game.get::<Mover>(hound).destination().is_some());
}
