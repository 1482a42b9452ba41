//! Saving and loading need no heap.

use crate::everything::{Everything, Story};
use crate::formats::*;

#[test]
fn every_kind_is_saved_and_loaded_without_allocating() {
    let (mut story, mut buffer) = (Story::new(1), [0; 16384]);
    for _ in 0..50 {
        story.play(3);
        let tree = story.runner.tree();
        let heap = allocation_counter::measure(|| {
            serde_json::to_writer(&mut buffer[..], tree).unwrap();
            let save = postcard::to_slice(tree, &mut buffer).unwrap();
            assert!(postcard::from_bytes::<Everything>(save).unwrap() == *tree);
        });
        assert_eq!(heap.count_total, 0);
    }
}

#[test]
fn nor_does_a_patch_allocate() {
    version!(Old |cx| { sequence { once { true }, cooldown(30) { true }, task(Job('a')) } });
    version!(Edited |cx| { selector { task(Job('b')), once { true } } });
    let save = Format::Postcard.save(&ticked(Old::new()));
    let heap = allocation_counter::measure(|| {
        let lost = postcard::from_bytes::<Edited>(&save)
            .unwrap()
            .lost_on_load();
        assert_eq!(
            (lost.run, lost.tasks, lost.cooldowns, lost.results),
            (true, 0, 1, 0)
        );
    });
    assert_eq!(heap.count_total, 0);
}
