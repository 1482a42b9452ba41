//! The manual's blocks that are not Rust.

#[test]
fn the_scene_of_the_worlds_page_opens() {
    let (_, rest) = include_str!("../../../docs/world.md")
        .split_once("```toml")
        .unwrap();
    let scene = rest.split_once("```").unwrap().0.parse().unwrap();
    assert!(
        bt_world::World::new(&scene)
            .unwrap()
            .first("#Target")
            .is_some()
    );
}
