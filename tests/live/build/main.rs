//! Writes the random trees of the tests, and copies of `trees/` for tests to edit.

mod composed;
mod patches;
mod random;

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use random::Recipe;

/// How many trees there are of each size, whether they use the game's Rust, and whether they mostly
/// wait. A tree of 330 nodes is always split into functions.
const TREES: [(usize, usize, bool, bool); 6] = [
    (12, 30, false, false),
    (2, 330, false, false),
    (3, 45, true, false),
    (1, 330, true, false),
    (2, 40, false, true),
    (2, 40, true, true),
];

/// Whether each tree of files with parameters uses the game's Rust.
const COMPOSED: [bool; 4] = [false, false, false, true];

/// Whether each tree that is compiled with its patches uses the game's Rust.
const FAMILIES: [bool; 6] = [false, true, false, false, false, true];

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    println!("cargo::rerun-if-changed=trees");
    println!("cargo::rerun-if-env-changed=BT_SEED");
    let first =
        std::env::var("BT_SEED").map_or(0, |seed| seed.parse().expect("BT_SEED is a number"));
    write(&out.join("random.rs"), &random_trees(&out, first));
    write(&out.join("patches.rs"), &families(&out, first));
    write(&out.join("copies.rs"), &copies(&out));
}

/// They stand beside the copies, so that a copy can take the text of one and find its subtrees.
fn random_trees(out: &Path, first_seed: u64) -> String {
    let recipes = TREES.iter().flat_map(|&(count, size, with_rust, waits)| {
        vec![
            Recipe {
                size,
                with_rust,
                waits
            };
            count
        ]
    });
    let (mut source, folder) = (String::from("trees! {\n"), out.join("trees"));
    let mut seeds = first_seed..;
    let plain = recipes.zip(&mut seeds);
    let plain = plain.map(|(recipe, seed)| (seed, recipe.with_rust, random::files(seed, recipe)));
    let mut trees: Vec<_> = plain.collect();
    for (with_rust, seed) in COMPOSED.into_iter().zip(seeds) {
        trees.push((seed, with_rust, composed::files(seed, with_rust)));
    }
    for (seed, with_rust, files) in trees {
        for (name, text) in files {
            write(&folder.join(name), &text);
        }
        let path = folder.join(random::top_file(seed)).display().to_string();
        writeln!(source, "    {with_rust} seed_{seed} {path:?}").unwrap();
    }
    source + "}\n"
}

/// Each family is a random tree and two patches of its top file.
fn families(out: &Path, first_seed: u64) -> String {
    let (mut source, folder) = (String::from("families! {\n"), out.join("trees/patches"));
    // With the seeds of the random trees, a subtree could have the name of one in the folder above.
    for (with_rust, seed) in FAMILIES.into_iter().zip(first_seed + 50..) {
        let mut files = patches::shipped(seed, with_rust);
        let shipped = files.remove(&random::top_file(seed)).unwrap();
        for (name, text) in files {
            write(&folder.join(name), &text);
        }
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [first, second] = [(); 2].map(|()| patches::patched(&shipped, with_rust, rng));
        write!(source, "    {with_rust} seed_{seed}").unwrap();
        for (text, letter) in [shipped, first, second].iter().zip('a'..) {
            let path = folder.join(format!("Top{seed}{letter}.tbt"));
            write(&path, text);
            println!("cargo::rerun-if-changed={}", path.display());
            write!(source, " {:?}", path.display().to_string()).unwrap();
        }
        source += "\n";
    }
    source + "}\n"
}

/// Copies `trees/`, and returns the source of `with_copy!`.
fn copies(out: &Path) -> String {
    let mut source = String::from(
        "/// Hands the path of a file's copy to another macro.\n\
         #[macro_export]\n\
         macro_rules! with_copy {\n",
    );
    for entry in fs::read_dir("trees").unwrap() {
        let entry = entry.unwrap();
        let (name, copy) = (entry.file_name(), out.join("trees").join(entry.file_name()));
        write(&copy, &fs::read_to_string(entry.path()).unwrap());
        let (name, path) = (name.display().to_string(), copy.display().to_string());
        // A test that is killed cannot put its file back.
        println!("cargo::rerun-if-changed={path}");
        let rule = format!("{{ $then! {{ {path:?} $($rest)* }} }}");
        writeln!(source, "    ($then:ident {name:?} $($rest:tt)*) => {rule};").unwrap();
    }
    source + "}\n"
}

/// Dates the file before this run, or cargo would take it for an edit.
fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    let file = File::options().write(true).open(path).unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    file.set_modified(long_ago).unwrap();
}
