//! Saves of each format version, which every later release must load. Never write them anew.

use bt_core::host::Destination;
use serde::de::IgnoredAny;

use crate::everything::{Everything, Save, Story};
use crate::formats::*;

/// Each fixture is a list of saves from one story, this many frames apart.
const FRAMES_APART: usize = 7;
const SAVES: usize = 24;
const JSON: &[u8] = include_bytes!("fixtures/v1.json");

/// What a tree is doing, on one line and without the places in the source.
fn summary(tree: &Everything) -> String {
    let text = tree.explain().to_string();
    let lines = text
        .lines()
        .filter(|line| !line.starts_with("field nested"));
    let lines: Vec<_> = lines
        .map(|line| line.split("  (").next().unwrap().trim())
        .collect();
    lines.join(" | ")
}

/// The rules of time have changed since, so the story no longer leads to these saves. Instead, the
/// release that wrote them has explained each.
#[test]
fn each_tree_is_where_its_release_says() {
    #[derive(Deserialize)]
    struct WithoutRunner {
        tree: Everything,
    }
    let saves: Vec<(WithoutRunner, IgnoredAny)> = Format::Json.load(JSON).unwrap();
    let expected: Vec<_> = include_str!("fixtures/v1_explained.txt").lines().collect();
    assert_eq!((saves.len(), expected.len()), (SAVES, SAVES));
    for ((save, _), expected) in saves.iter().zip(expected) {
        assert_eq!(summary(&save.tree), expected);
    }
}

/// Each save goes on as its JSON twin does after a save by this build.
#[track_caller]
fn resumes(format: Format, fixture: &[u8]) {
    let saves: Vec<Save> = format.load(fixture).unwrap();
    let twins: Vec<Save> = Format::Json.load(JSON).unwrap();
    assert_eq!(saves.len(), SAVES);
    let mut story = Story::new(1);
    for (save, twin) in saves.into_iter().zip(twins) {
        story.play(FRAMES_APART);
        let mut both = [save, format.round_trip(&twin)].map(|save| story.with(save));
        assert!(!both[0].runner.tree().lost_on_load().run);
        let [loaded, expected] = both.each_mut().map(|story| {
            let explained = story.runner.tree().explain().to_string();
            (explained, story.play(30))
        });
        assert_eq!(loaded, expected);
    }
}

#[test]
fn json() {
    resumes(Format::Json, JSON);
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
fn a_throttle_beside_an_idle_in_either_spelling() {
    let fixture = include_bytes!("fixtures/v1_throttle.json");
    let with_sigils = ticked(tree!(sequence { @throttle(2.0) { true }, @idle }));
    assert_eq!(Format::Json.load(fixture), Ok(with_sigils));
    let bare = ticked(tree!(sequence { throttle(2.0) { true }, idle }));
    assert_eq!(Format::Json.load(fixture), Ok(bare));
}

/// They are saves of one story, after these many frames.
const VERSION_4_FRAMES: [usize; 4] = [0, 20, 75, 150];

#[test]
fn version_4_in_each_format() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Saves {
        saves: Vec<Save>,
    }
    let saves = VERSION_4_FRAMES.map(|frames| {
        let mut story = Story::new(1);
        story.play(frames);
        story.save()
    });
    let expected = Saves {
        saves: saves.into(),
    };
    let fixtures: [(_, &[u8]); 5] = [
        (Format::Json, include_bytes!("fixtures/v4.json")),
        (Format::Ron, include_bytes!("fixtures/v4.ron")),
        (Format::Toml, include_bytes!("fixtures/v4.toml")),
        (Format::Cbor, include_bytes!("fixtures/v4.cbor")),
        (Format::Postcard, include_bytes!("fixtures/v4.postcard")),
    ];
    for (format, fixture) in fixtures {
        assert_eq!(
            format.load::<Saves>(fixture).unwrap(),
            expected,
            "{format:?}"
        );
    }
}
