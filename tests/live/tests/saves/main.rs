//! Saves of a `Reloading`, whether it runs compiled code, a new version of its file or a mod.

#[path = "../../../saves/formats.rs"]
#[expect(unused, reason = "the tests of bare trees use the rest")]
mod formats;
#[path = "../../../behavior/host.rs"]
#[expect(dead_code, reason = "only `formats` names it")]
mod host;

mod fixtures;
mod smiths;

use bt_core::prelude::*;
use bt_live::{Mod, Reloading};
use bt_live_tests::editing::{Edited, reload};
use bt_live_tests::include_copy;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use formats::Format;
use smiths::smiths;

/// Saves an agent that ends on its second tick from now.
#[track_caller]
fn assert_resumes_in_every_format<T>(agent: &T)
where
    T: Tree + Task<()> + PartialEq + Serialize + DeserializeOwned,
{
    for format in Format::ALL.into_iter().chain([Format::Toml]) {
        let mut loaded = format.round_trip(agent);
        assert!(loaded == *agent && !loaded.lost_on_load().run, "{format:?}");
        assert_eq!(loaded.tick(&mut (), 0.5), Status::Running, "{format:?}");
        assert!(loaded != *agent, "{format:?}");
        assert_eq!(loaded.tick(&mut (), 1.5), Status::Success, "{format:?}");
    }
}

#[test]
fn an_agent_resumes_with_a_mod_and_without() {
    let (plain, modded) = smiths();
    assert_resumes_in_every_format(&plain);
    assert_resumes_in_every_format(&modded);
    assert_ne!(plain, modded);
}

#[test]
fn so_does_one_with_no_fields() {
    behavior_tree! {
        #[derive(PartialEq, Serialize, Deserialize)]
        #[tree(mods)]
        struct Idler;

        fn tick(&mut self, cx: &mut (), dt: f32) { wait(3.0) }
    }
    let text = "node 1 root 0 0\nnode 2 wait 0 0 3\nlink 1 2";
    let lazy = Mod::load("Lazy.tbt", |_| Ok(text.into())).unwrap();
    for mut idler in [Reloading::new(Idler::new()), lazy.spawn(Idler::new())] {
        idler.tick(&mut (), 1.0);
        assert_resumes_in_every_format(&idler);
    }
}

#[test]
fn compiled_code_is_saved_as_the_bare_tree_whatever_its_fields_are_named() {
    behavior_tree! {
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        struct Forester { run: bool, tree: u8 = 7, version: u32 = 1 }

        fn tick(&mut self, cx: &mut (), dt: f32) { wait(3.0) }
    }
    let mut bare = Forester::new();
    bare.tick(&mut (), 1.0);
    let wrapped = Reloading::new(bare.clone());
    for format in Format::ALL.into_iter().chain([Format::Toml]) {
        assert_eq!(format.save(&wrapped), format.save(&bare));
    }
    assert_resumes_in_every_format(&wrapped);
}

#[test]
fn a_save_after_a_reload_resumes() {
    include_copy! {
        "Saves.tbt",
        #[derive(PartialEq, Serialize, Deserialize)]
        struct Sleeper { ammo: u32 }
    }
    let (file, mut tree) = (Edited::new("Saves.tbt"), Reloading::new(Sleeper::new()));
    tree.ammo = 4;
    tree.tick(&mut (), 1.0);
    let before = Format::Json.save(&tree);
    reload::<Reloading<Sleeper>>(&file, &["bb.number count 1 true", "wait 3"]);
    tree.tick(&mut (), 1.0);
    assert_resumes_in_every_format(&tree);
    let after = Format::Json.save(&tree);
    assert!(Format::Json.load::<Sleeper>(&after).is_err());

    // An older run loads too, and gives way to the latest version.
    reload::<Reloading<Sleeper>>(&file, &["wait 2"]);
    for (save, is_lost) in [(before, false), (after, true)] {
        let mut loaded: Reloading<Sleeper> = Format::Json.load(&save).unwrap();
        assert_eq!((loaded.lost_on_load().run, loaded.ammo), (is_lost, 4));
        let answers = [(); 2].map(|()| loaded.tick(&mut (), 1.0));
        assert_eq!(answers, [Status::Running, Status::Success]);
    }
}
