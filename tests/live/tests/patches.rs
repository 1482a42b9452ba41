//! A save of a random tree, loaded after random edits, never resumes at the wrong node.

use std::collections::BTreeSet;

use bt_core::NodeInfo;
use bt_core::host::Random;
use bt_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

struct SeededGame(fastrand::Rng);

impl Random for SeededGame {
    fn random(&mut self) -> f32 {
        self.0.f32()
    }
}

fn act(game: &mut SeededGame, _word: &str, _number: u32) -> Status {
    [Status::Running, Status::Success, Status::Failure][game.0.usize(..3)]
}

/// The labels from the top down to a node.
fn path(tree: &impl Tree, node: &'static NodeInfo) -> Vec<&'static str> {
    let above = |node: &&NodeInfo| Some(&tree.nodes()[node.parent()?]);
    let nodes = std::iter::successors(Some(node), above);
    nodes.map(NodeInfo::label).collect()
}

/// The running nodes that have no running child.
fn tips(tree: &impl Tree) -> Vec<&'static NodeInfo> {
    let has_running_child = |id| tree.active_path().any(|node| node.parent() == Some(id));
    let running = tree.active_path();
    running
        .filter(|node| !has_running_child(node.id()))
        .collect()
}

/// Returns how many of the saves resumed.
fn check<Shipped, Patched>(has_twins: bool) -> usize
where
    Shipped: Default + Tree + Task<SeededGame> + Serialize + DeserializeOwned,
    Patched: Default + Tree + Task<SeededGame> + Serialize + DeserializeOwned,
{
    let mut resumed = 0;
    let (mut shipped, mut game) = (Shipped::default(), SeededGame(fastrand::Rng::with_seed(1)));
    for tick in 0..600 {
        if tick % 10 == 0 {
            shipped = Shipped::default();
        }
        shipped.tick(&mut game, 0.1);
        let save = serde_json::to_string(&shipped).unwrap();
        let unedited: Shipped = serde_json::from_str(&save).unwrap();
        assert_eq!(serde_json::to_string(&unedited).unwrap(), save);

        let mut patched: Patched = serde_json::from_str(&save).unwrap();
        let before: BTreeSet<_> =
            (tips(&shipped).into_iter().map(|node| path(&shipped, node))).collect();
        let after: BTreeSet<_> =
            (tips(&patched).into_iter().map(|node| path(&patched, node))).collect();
        if patched.lost_on_load().run {
            assert!(after.is_empty());
            let all: Vec<_> = patched
                .nodes()
                .iter()
                .map(|node| path(&patched, node))
                .collect();
            // Decorators differ only in numbers, and a branch may have gone to a twin of its parent.
            let is_plain = |path: &Vec<&str>| path[0].starts_with("act") && all.contains(path);
            let must_resume = !has_twins && before.len() == 1 && before.iter().all(is_plain);
            assert!(!must_resume, "restarted, with {before:?} still there");
        } else {
            let leaves = |paths: &BTreeSet<Vec<&'static str>>| {
                paths
                    .iter()
                    .map(|labels| labels[0])
                    .collect::<BTreeSet<_>>()
            };
            assert_eq!(
                leaves(&after),
                leaves(&before),
                "{before:?} became {after:?}"
            );
            resumed += usize::from(!after.is_empty());
        }
        // Whatever it has become is a state that the new tree can be in.
        for _ in 0..3 {
            let save = serde_json::to_string(&patched).unwrap();
            patched = serde_json::from_str(&save).unwrap();
            patched.tick(&mut game, 0.1);
        }
    }
    resumed
}

macro_rules! tree {
    ($name:ident $cx:ident $($node:tt)*) => {
        behavior_tree! {
            #[derive(Serialize, Deserialize)]
            #[tree(resume_after_edits)]
            struct $name;

            fn tick(&mut self, $cx: &mut SeededGame, dt: f32) { $($node)* }
        }
    };
}

macro_rules! families {
    ($cx:ident $($test:ident $has_twins:literal { $($shipped:tt)* } [$($patch:ident { $($patched:tt)* })*])*) => {$(
        #[test]
        fn $test() {
            tree!(Shipped $cx $($shipped)*);
            $(tree!($patch $cx $($patched)*);)*
            let resumed = [$(check::<Shipped, $patch>($has_twins)),*];
            assert!(resumed.iter().any(|&count| count > 0));
        }
    )*};
}

include!(concat!(env!("OUT_DIR"), "/patches.rs"));
