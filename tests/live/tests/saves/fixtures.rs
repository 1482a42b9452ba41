//! Saves that every later release must load. Never write them anew.

use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::include_copy;
use serde::{Deserialize, Serialize};

use crate::formats::Format;
use crate::smiths;

#[test]
fn an_agent_without_a_mod_and_one_with() {
    let fixtures: [(_, &[u8]); 4] = [
        (Format::Ron, include_bytes!("fixtures/v1_mod.ron")),
        (Format::Postcard, include_bytes!("fixtures/v1_mod.postcard")),
        (Format::Json, include_bytes!("fixtures/v2_mod.json")),
        (Format::Postcard, include_bytes!("fixtures/v2_mod.postcard")),
    ];
    let expected = Ok(smiths());
    for (format, fixture) in fixtures {
        assert_eq!(format.load(fixture), expected, "{format:?}");
    }
}

include_copy! {
    "Released.tbt",
    #[derive(Serialize, Deserialize)]
    #[tree(mods)]
    struct Released { ammo: u32 }
}

/// Each has four rounds, and was saved a second into a wait of 1,000.
#[track_caller]
fn assert_loads(json: &[u8], postcard: &[u8], resumes: bool) {
    for (format, fixture) in [(Format::Json, json), (Format::Postcard, postcard)] {
        let mut loaded: Reloading<Released> = format.load(fixture).unwrap();
        assert_eq!((loaded.ammo, loaded.lost_on_load().run), (4, !resumes));
        let rest = if resumes { 998.0 } else { 999.0 };
        let answers = [rest, 1.0].map(|dt| loaded.tick(&mut (), dt));
        assert_eq!(answers, [Status::Running, Status::Success], "{format:?}");
    }
}

#[test]
fn version_1_resumes_before_a_reload_and_restarts_after_one() {
    assert_loads(
        include_bytes!("fixtures/v1_before_reload.json"),
        include_bytes!("fixtures/v1_before_reload.postcard"),
        true,
    );
    assert_loads(
        include_bytes!("fixtures/v1_after_reload.json"),
        include_bytes!("fixtures/v1_after_reload.postcard"),
        false,
    );
}

#[test]
fn version_2_resumes_after_a_reload_in_another_process() {
    assert_loads(
        include_bytes!("fixtures/v2_after_reload.json"),
        include_bytes!("fixtures/v2_after_reload.postcard"),
        true,
    );
}
