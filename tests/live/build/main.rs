//! Writes the random trees of the tests, and copies of `trees/` for tests to edit.

mod patches;
mod random;

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// How many trees there are of each size, and whether they use the game's Rust. A tree of 330
/// nodes is always split into functions.
const TREES: [(usize, usize, bool); 4] = [
    (12, 30, false),
    (2, 330, false),
    (4, 45, true),
    (1, 330, true),
];

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    println!("cargo::rerun-if-changed=trees");
    println!("cargo::rerun-if-env-changed=BT_SEED");
    let first =
        std::env::var("BT_SEED").map_or(0, |seed| seed.parse().expect("BT_SEED is a number"));
    write(&out.join("random.rs"), &random_trees(&out, first));
    write(&out.join("patches.rs"), &patches::source(first));
    write(&out.join("copies.rs"), &copies(&out));
}

fn random_trees(out: &Path, first_seed: u64) -> String {
    let trees = TREES
        .iter()
        .flat_map(|&(count, size, rust)| vec![(size, rust); count]);
    let mut source = String::from("trees! {\n");
    for ((size, with_rust), seed) in trees.zip(first_seed..) {
        let folder = out.join(format!("random/{seed}"));
        for (name, text) in random::files(seed, size, with_rust) {
            write(&folder.join(name), &text);
        }
        let sort = if with_rust {
            "with_rust"
        } else {
            "without_rust"
        };
        let path = folder.join("Top.tbt").display().to_string();
        writeln!(source, "    {sort} seed_{seed} {path:?}").unwrap();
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
