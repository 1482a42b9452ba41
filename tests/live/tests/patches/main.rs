//! Patches random trees of every kind in mid-run, as compiled code, as reloads and as mods.
//! `BT_SEED=100 cargo test -p bt-live-tests --test patches` tries other trees.

#![allow(deprecated, reason = "random trees trip the lints")]

#[macro_use]
#[path = "../differential/kinds.rs"]
mod kinds;
mod oracle;
#[path = "../../build/patches.rs"]
mod patches;
mod play;
#[path = "../../build/random.rs"]
mod random;

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use bt_compiler::catalog::{Availability, KINDS};
use bt_core::Losses;
use bt_core::prelude::*;
use bt_live::{Mod, Reloading};
use bt_live_tests::Npc;
use bt_live_tests::editing::{Edited, eventually};
use fastrand::Rng;
use serde::de::DeserializeOwned;

use oracle::Snapshot;
use patches::Files;
use play::{Agent, Boxed, Game, Story};

const MOD_PATCHES: u64 = 500;

type Load = fn(&str) -> Boxed;
type Read<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

fn load<T: Agent + DeserializeOwned + 'static>(save: &str) -> Boxed {
    Box::new(serde_json::from_str::<T>(save).unwrap_or_else(|error| panic!("{error}: {save}")))
}

/// One compiled version of a tree.
struct Build {
    path: &'static str,
    spawn: fn() -> Boxed,
    load: Load,
    /// Loads a save as a tree that follows its file.
    follow: Load,
    load_mod: fn(&str, Read<'_>) -> AnyMod,
}

struct AnyMod {
    spawn: Box<dyn Fn() -> Boxed>,
    reload: Box<dyn Fn(Read<'_>)>,
}

macro_rules! families {
    (@false $path:tt) => { include_without_rust!(include_tree $path #[tree(mods)]); };
    (@true $path:tt) => { include_with_rust!(include_tree $path #[tree(mods, methods(shoot, reload))]); };
    (@$rust:tt $module:ident $path:tt) => {
        mod $module {
            use crate::*;

            families!(@$rust $path);
        }
    };
    (@build $module:ident $path:tt $host:ident) => {
        Build {
            path: $path,
            spawn: || Box::new($module::Compiled::new()),
            load: load::<$module::Compiled>,
            follow: load::<Reloading<$host::Compiled>>,
            load_mod: |path, read| {
                let loaded = Mod::<$host::Compiled>::load(path, read).unwrap();
                let copy = loaded.clone();
                AnyMod {
                    spawn: Box::new(move || Box::new(loaded.spawn($host::Compiled::new()))),
                    reload: Box::new(move |read| copy.reload(read).unwrap_or_else(|error| panic!("{error}"))),
                }
            },
        }
    };
    ($($rust:tt $family:ident $a:tt $b:tt $c:tt)*) => {
        $(mod $family {
            use crate::*;

            families!(@$rust a $a);
            families!(@$rust b $b);
            families!(@$rust c $c);

            pub const BUILDS: [Build; 3] =
                [families!(@build a $a a), families!(@build b $b a), families!(@build c $c a)];

            #[test]
            fn every_form_survives_its_patches() {
                check_family(&BUILDS);
            }
        })*

        /// Whether each struct has the game's kinds, and its build.
        const HOSTS: &[(bool, &Build)] = &[$(($rust, &$family::BUILDS[0])),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/patches.rs"));

/// A version of a tree, whose top file is `top`.
struct Version {
    top: String,
    files: Files,
}

impl Version {
    fn of(build: &Build) -> Self {
        let path = Path::new(build.path);
        let folder = fs::read_dir(path.parent().unwrap()).unwrap();
        let top = path.file_name().unwrap().display().to_string();
        let names = folder.map(|entry| entry.unwrap().file_name().display().to_string());
        let own = names.filter(|name| *name == top || name.starts_with("Part"));
        let read = |name| {
            (
                fs::read_to_string(path.with_file_name(&name)).unwrap(),
                name,
            )
        };
        let files = own.map(read).map(|(text, name)| (name, text)).collect();
        Self { top, files }
    }

    /// Any file but a subtree's is the top one, since a mod keeps its path through a patch.
    fn file(&self, path: &str) -> &str {
        let part = path.rfind("Part").map(|at| &path[at..]);
        &self.files[part.unwrap_or(&self.top)]
    }

    fn reader(&self) -> impl Fn(&str) -> io::Result<Vec<u8>> {
        |path| Ok(self.file(path).into())
    }
}

/// Saves an agent, loads it into the new version, and holds the result to the rules.
fn through_a_save(game: &Game, old: &Snapshot, new: &Version, load: Load) -> (Story, Losses) {
    let loaded = load(&old.save);
    let (after, losses) = (Snapshot::of(&*loaded, new), loaded.lost_on_load());
    old.assert_may_become(&after, losses);
    let story = game.go_on(loaded);
    old.assert_passed(&after, &story.first_events);
    story.assert_tasks_end(after.running_tasks(), losses.tasks);

    let again = load(&after.save);
    assert_eq!(again.save(), after.save, "a second save differs");
    let second = game.go_on(again);
    second.assert_same(&story, "a second save");
    second.assert_tasks_end(after.running_tasks(), losses.tasks);
    (
        Story {
            kept_tasks: after.running_tasks(),
            ..story
        },
        losses,
    )
}

/// Patches a mod at some moments, each a seed and a count of ticks, by a save and by a reload.
fn check_mod(
    host: &Build,
    held: &AnyMod,
    old: &Version,
    new: &Version,
    moments: &[(u64, u8)],
) -> Vec<(Snapshot, Story, Losses)> {
    (held.reload)(&old.reader());
    let play = |&(seed, ticks): &(u64, u8)| {
        let mut agent = (held.spawn)();
        let game = Game::played(&mut *agent, seed, ticks);
        (Snapshot::of(&*agent, old), game, agent)
    };
    let runs: Vec<_> = moments.iter().map(play).collect();
    (held.reload)(&new.reader());
    let check = |(before, game, agent): (Snapshot, Game, Boxed)| {
        let (story, losses) = through_a_save(&game, &before, new, host.follow);
        assert_eq!(losses.tasks, 0, "a mod can end any task: {losses}");
        let reloaded = game.go_on(agent);
        reloaded.assert_same(&story, "a reload");
        reloaded.assert_tasks_end(story.kept_tasks, 0);
        (before, story, losses)
    };
    runs.into_iter().map(check).collect()
}

/// Goes from the first version to the others in every form, and between all of them by saves.
fn check_family(builds: &[Build; 3]) {
    let (versions, host) = (builds.each_ref().map(Version::of), &builds[0]);
    let file = Edited::new(&format!("patches/{}", versions[0].top));
    let held = (host.load_mod)("Family.tbt", &versions[0].reader());
    let moments: Vec<_> = (0..24).zip((1..13).cycle()).collect();
    let newest = || (host.follow)(&(host.spawn)().save());
    for (from, to) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
        let (old, new) = (&versions[from], &versions[to]);
        let _report = Report(format!("from\n{}to\n{}", old.file(""), new.file("")));
        let follows = from == 0 && to > 0;
        if follows {
            let before = newest().nodes();
            file.write(new.file(""));
            newest().tick(&mut Npc::new(0), 0.0);
            eventually(|| !std::ptr::eq(newest().nodes(), before));
        }
        // The mod's struct has the keys of the first version, which another may lack.
        let modded = (from == 0).then(|| check_mod(host, &held, old, new, &moments));
        for (index, &(seed, ticks)) in moments.iter().enumerate() {
            let mut agent = (builds[from].spawn)();
            let game = Game::played(&mut *agent, seed, ticks);
            let before = Snapshot::of(&*agent, old);
            let _report = Report(format!("the save: {}", before.save));
            let (story, losses) = through_a_save(&game, &before, new, builds[to].load);
            if let Some((saved, as_mod, mod_losses)) = modded.as_ref().map(|all| &all[index]) {
                let _report = Report(format!("the mod's save: {}", saved.save));
                as_mod.assert_same(&story, "a mod");
                assert_eq!(
                    (&as_mod.running, mod_losses.run),
                    (&story.running, losses.run)
                );
            }
            if follows {
                let reloaded = game.go_on((host.follow)(&before.save));
                reloaded.assert_same(&story, "a reload of compiled code");
                reloaded.assert_tasks_end(story.kept_tasks, 0);
            } else if from == to {
                assert_eq!(losses, Losses::default());
                game.go_on(agent).assert_same(&story, "no save");
            }
        }
    }
}

fn check_mods(with_rust: bool) {
    let host = HOSTS.iter().find(|host| host.0 == with_rust).unwrap().1;
    let first = option_env!("BT_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap() * MOD_PATCHES);
    let held = (host.load_mod)("Random.tbt", &|_| {
        Ok("node 1 root 0 0\nnode 2 idle 0 0\nlink 1 2".into())
    });
    let (mut kinds, mut outcomes) = (BTreeSet::new(), [0; 2]);
    for seed in first..first + MOD_PATCHES {
        let (top, rng) = (random::top_file(seed), &mut Rng::with_seed(!seed));
        let old = Version {
            top: top.clone(),
            files: patches::shipped(seed, with_rust),
        };
        let (mut files, is_tuned) = (old.files.clone(), seed % 10 == 0);
        let name = rng
            .choice(old.files.keys())
            .filter(|_| rng.bool())
            .unwrap_or(&top);
        let text = files.get_mut(name).unwrap();
        *text = if is_tuned {
            text.replace("\"0.25\"", "\"0.35\"")
                .replace("\"0.5\"", "\"0.6\"")
        } else {
            patches::patched(text, with_rust, rng)
        };
        let _report = Report(
            format!("seed {seed}: {:#?}\nwith {name} as\n{text}", old.files).replace("\\n", "\n"),
        );
        let moments = [1..4, 3..8, 6..16].map(|ticks| (rng.u64(..), rng.u8(ticks)));
        for (before, story, losses) in
            check_mod(host, &held, &old, &Version { top, files }, &moments)
        {
            if is_tuned {
                assert_eq!(
                    (losses, &story.running),
                    (Losses::default(), &before.running)
                );
            }
            kinds.extend(before.kinds());
            outcomes[usize::from(losses.run)] += u64::from(!story.running.is_empty());
        }
    }
    assert!(
        outcomes.iter().all(|&count| count > MOD_PATCHES / 20),
        "{outcomes:?}"
    );
    for kind in KINDS
        .iter()
        .filter(|kind| kind.availability != Availability::RustOnly)
    {
        let is_left_out = kind.key == "root" || kind.key == "call" && !with_rust;
        assert!(
            kinds.contains(kind.key) || is_left_out,
            "no `{}` was patched",
            kind.key
        );
    }
}

/// Prints a case if it fails.
struct Report(String);

impl Drop for Report {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.0);
        }
    }
}

#[test]
fn mods_of_built_in_kinds_survive_their_patches() {
    check_mods(false);
}

#[test]
fn so_do_mods_with_the_game_s_kinds() {
    check_mods(true);
}
