//! Saves of format version 1, which every later release must load. Never write them anew.

use bt_core::host::Destination;

use crate::everything::{Save, Story};
use crate::formats::*;

/// Each fixture is a list of saves from one story, this many frames apart.
const FRAMES_APART: usize = 7;
const SAVES: usize = 24;

#[track_caller]
fn resumes(format: Format, fixture: &[u8]) {
    let saves: Vec<Save> = format.load(fixture).unwrap();
    assert_eq!(saves.len(), SAVES);
    let mut story = Story::new(1);
    for save in saves {
        story.play(FRAMES_APART);
        let mut loaded = story.with(save);
        let [ours, theirs] =
            [&story, &loaded].map(|story| story.runner.tree().explain().to_string());
        assert_eq!(ours, theirs);
        assert_eq!(loaded.play(30), story.clone().play(30));
    }
}

#[test]
fn json() {
    resumes(Format::Json, include_bytes!("fixtures/v1.json"));
}

#[test]
fn ron() {
    resumes(Format::Ron, include_bytes!("fixtures/v1.ron"));
}

#[test]
fn postcard() {
    resumes(Format::Postcard, include_bytes!("fixtures/v1.postcard"));
}

#[test]
fn a_destination() {
    let json = br#"{"version":1,"position":[1.0,0.0,-2.0],"speed":"inf","stop_distance":0.5}"#;
    let numbers = [1.0, 0.0, -2.0, f32::INFINITY, 0.5].map(f32::to_le_bytes);
    let postcard = [&[1], numbers.as_flattened()].concat();
    let expected = Destination::new([1.0, 0.0, -2.0], f32::INFINITY, 0.5);
    assert_eq!(Format::Json.load(json), Ok(expected));
    assert_eq!(Format::Postcard.load(&postcard), Ok(expected));
}

#[test]
fn a_throttle_beside_an_idle() {
    let mut tree = tree!(sequence { @throttle(2.0) { true }, @idle });
    tree.tick(&mut Game::default(), 1.0);
    let fixture = include_bytes!("fixtures/v1_throttle.json");
    assert_eq!(Format::Json.load(fixture), Ok(tree));
}
