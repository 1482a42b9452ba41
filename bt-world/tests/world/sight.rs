use bt_core::ObjectId;
use bt_core::host::{Ray, Sight};
use bt_world::Obstacle;

use crate::{wall, yard};

fn is_clear(obstacles: &[Obstacle], from: [f32; 3], to: [f32; 3]) -> bool {
    let (mut world, id) = yard(obstacles, [-9.0, 0.0, 0.0]);
    world
        .agent(id)
        .is_clear(Ray::new(id, from, ObjectId(9), to))
}

#[test]
fn a_wall_blocks_only_what_is_behind_it() {
    let walls = [wall(0.0, 0.0, 1.0, 4.0), wall(0.0, 15.0, 1.0, 1.0)];
    let eye = [-5.0, 1.6, 0.0];
    assert!(is_clear(&[], eye, [5.0, 1.6, 0.0]));
    assert!(!is_clear(&walls, eye, [5.0, 1.6, 0.0]));
    assert!(is_clear(&walls, eye, [-0.6, 1.6, 0.0]));
    assert!(is_clear(&walls, eye, [5.0, 1.6, 5.0]));
    assert!(is_clear(&walls, eye, eye));
}

#[test]
fn low_cover_hides_the_chest_but_not_the_head() {
    let cover = [Obstacle::new([4.0, 0.0, 0.0], [0.5, 1.2, 4.0])];
    assert!(!is_clear(&cover, [-5.0, 1.6, 0.0], [5.0, 0.8, 0.0]));
    assert!(is_clear(&cover, [-5.0, 1.6, 0.0], [5.0, 1.52, 0.0]));
}

#[test]
fn a_turned_wall_blocks_where_it_stands() {
    let turned = [wall(0.0, 0.0, 0.2, 20.0).facing(45.0)];
    assert!(is_clear(&turned, [4.0, 1.0, 6.0], [-6.0, 1.0, -4.0]));
    assert!(!is_clear(&turned, [-6.0, 1.0, -4.0], [-4.0, 1.0, -6.0]));
}

#[test]
fn a_ray_that_is_not_finite_is_blocked() {
    assert!(!is_clear(&[], [0.0; 3], [f32::NAN; 3]));
}
