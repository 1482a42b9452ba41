//! How the compiler's time grows with a tree: `cargo bench --bench build_time [-- NODES...]`.
//!
//! Each tree is built in a crate of its own, which depends on bt-core with no features.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

type Shape = fn(usize) -> String;

const SHAPES: [(&str, Shape); 3] = [("wide", wide), ("deep", deep), ("random", random)];
const BUILDS: [(&str, &[&str]); 3] = [
    ("check", &["check"]),
    ("debug", &["build"]),
    ("release", &["build", "--release"]),
];

/// The best of this many builds counts, since one can take twice as long as the next on a busy
/// machine.
const ROUNDS: usize = 3;

const PRELUDE: &str = "
use bt_core::prelude::*;

pub struct Game(u32);
pub struct Step(u32);

impl Game {
    fn test(&self, id: u32) -> bool { self.0 & id == 0 }
    fn act(&mut self, id: u32) { self.0 = self.0.rotate_left(5) ^ id }
}

impl Task<Game> for Step {
    fn tick(&mut self, game: &mut Game, _: f32) -> Status {
        game.act(self.0);
        if game.test(3) { Status::Success } else { Status::Running }
    }

    fn end(&mut self, game: &mut Game, aborted: bool) { game.act(aborted.into()) }
}

pub fn run(tree: &mut Big, game: &mut Game, dt: f32) -> Status { tree.tick(game, dt) }
";

fn main() -> Result<(), Box<dyn Error>> {
    let mut sizes: Vec<usize> = std::env::args()
        .filter_map(|argument| argument.parse().ok())
        .collect();
    if sizes.is_empty() {
        sizes = vec![500, 1_000, 5_000];
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build_time");
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("bt-core");
    fs::create_dir_all(folder.join("src"))?;
    let dependency = format!("bt-core = {{ path = '{}' }}", core.display());
    fs::write(
        folder.join("Cargo.toml"),
        format!(
            "[package]\nname = 'big'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependency}"
        ),
    )?;
    for (_, arguments) in BUILDS {
        seconds_to_build(&folder, &wide(10), arguments)?;
    }

    println!(
        "| Shape | Nodes | {} |\n|---|--:|--:|--:|--:|",
        BUILDS.map(|(name, _)| name).join(" | ")
    );
    for (shape, tree) in SHAPES {
        // The sizes take turns, so that a busy minute does not fall on one of them alone.
        let mut rows = vec![[f64::INFINITY; BUILDS.len()]; sizes.len()];
        for _ in 0..ROUNDS {
            for (&nodes, row) in sizes.iter().zip(&mut rows) {
                for ((_, arguments), best) in BUILDS.into_iter().zip(row) {
                    *best = best.min(seconds_to_build(&folder, &tree(nodes), arguments)?);
                }
            }
        }
        for (nodes, row) in sizes.iter().zip(rows) {
            let cells = row.map(|seconds| format!("{seconds:.2} s"));
            println!("| {shape} | {nodes} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

fn seconds_to_build(folder: &Path, top: &str, arguments: &[&str]) -> Result<f64, Box<dyn Error>> {
    let blackboard =
        "#[tree(allow(starved_siblings, unreachable_node, short_timeout))] pub struct Big;";
    let tree = format!("{blackboard} fn tick(&mut self, cx: &mut Game, dt: f32) {{\n{top}\n}}");
    fs::write(
        folder.join("src/lib.rs"),
        format!("{PRELUDE} behavior_tree! {{ {tree} }}"),
    )?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).arg("--quiet").current_dir(folder);
    cargo
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", folder.join("target"));
    let start = Instant::now();
    if !cargo.status()?.success() {
        return Err(format!("{} did not build", folder.display()).into());
    }
    Ok(start.elapsed().as_secs_f64())
}

/// Returns the source of a leaf. Conditions, actions, tasks and waits come in equal parts.
fn leaf(id: usize) -> String {
    match id % 4 {
        0 => format!("cx.test({id})"),
        1 => format!("task(Step({id}))"),
        2 => format!("cx.act({id})"),
        _ => format!("wait({id})"),
    }
}

fn wide(nodes: usize) -> String {
    let branches = (0..(nodes - 1) / 3)
        .map(|id| format!("reactive_sequence {{ cx.test({id}), {} }}", leaf(id)));
    format!(
        "reactive_selector {{ {} }}",
        branches.collect::<Vec<_>>().join(",\n")
    )
}

/// Returns the source of branches of 127 levels side by side, since no tree may be deeper.
fn deep(nodes: usize) -> String {
    let tower = |levels: std::ops::Range<usize>| {
        levels.fold(leaf(1), |inner, id| {
            let kind = [
                "sequence",
                "selector",
                "reactive_sequence",
                "reactive_selector",
            ][id % 4];
            format!(
                "{kind} {{ {},\n{inner}, {} }}",
                leaf(id / 4),
                leaf(id / 4 + 1)
            )
        })
    };
    let levels = (nodes - 1 - nodes.div_ceil(381)) / 3;
    let towers = (0..levels)
        .step_by(127)
        .map(|first| tower(first..levels.min(first + 127)));
    format!("selector {{ {} }}", towers.collect::<Vec<_>>().join(",\n"))
}

fn random(nodes: usize) -> String {
    grow(nodes, &mut 1)
}

fn grow(nodes: usize, seed: &mut u32) -> String {
    const DECORATORS: [&str; 6] = [
        "invert",
        "succeed",
        "repeat(3)",
        "cooldown(2)",
        "timeout(5)",
        "once",
    ];
    const COMPOSITES: [&str; 9] = [
        "sequence",
        "sequence",
        "sequence",
        "selector",
        "selector",
        "selector",
        "reactive_sequence",
        "reactive_selector",
        "parallel",
    ];
    *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    let draw = (*seed >> 8) as usize;
    if nodes == 1 {
        return leaf(draw % 1000);
    }
    if nodes == 2 || draw.is_multiple_of(5) {
        return format!(
            "{} {{ {} }}",
            DECORATORS[draw / 5 % DECORATORS.len()],
            grow(nodes - 1, seed)
        );
    }
    let count = (2 + draw / 5 % 4).min(nodes - 1);
    let children: Vec<_> = (0..count)
        .map(|child| grow((nodes - 1 + child) / count, seed))
        .collect();
    format!(
        "{} {{ {} }}",
        COMPOSITES[draw / 20 % COMPOSITES.len()],
        children.join(",\n")
    )
}
