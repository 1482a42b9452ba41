//! The table of `docs/performance.md`. Criterion times one contender after another, so a machine
//! whose speed drifts skews their ratios; here they take turns, and each keeps its best round.
//!
//! Arguments: the names of the workloads to run (all by default), and `--chart FILE`.

mod chart;
#[path = "../workloads/mod.rs"]
mod workloads;

use std::time::{Duration, Instant};

use workloads::{Crowd, Workload};

const ROUNDS: usize = 60;
const ROUND: Duration = Duration::from_millis(4);
/// This is a contender's time budget. One whose frame takes longer than a round gets fewer rounds.
const TIME_BUDGET: Duration = Duration::from_secs(3);

/// This is in the names of other ways to run a contender, as in "bt, from a file".
const VARIANT: &str = ", ";

struct Row {
    title: String,
    /// Each contender's nanoseconds for one agent and tick. Generated code is first.
    times: Vec<(&'static str, f64)>,
}

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let (mut names, mut chart) = (Vec::new(), None);
    while let Some(argument) = arguments.next() {
        if argument == "--chart" {
            chart = arguments.next();
        } else {
            names.push(argument);
        }
    }
    let mut workloads = workloads::all();
    workloads.retain(|workload| {
        names.is_empty() || names.iter().any(|name| workload.name.starts_with(name))
    });
    let rows = measure(&workloads);
    print_table(&rows);
    print_variants(&rows);
    chart.map_or(Ok(()), |path| std::fs::write(path, chart::svg(&rows)))
}

struct Timed {
    crowd: Box<dyn Crowd>,
    frames: u32,
    best: Duration,
    spent: Duration,
}

impl Timed {
    fn new(crowd: Box<dyn Crowd>) -> Self {
        let mut timed = Self {
            crowd,
            frames: 1,
            best: Duration::MAX,
            spent: Duration::ZERO,
        };
        while timed.round() < ROUND {
            timed.frames *= 2;
        }
        timed
    }

    fn round(&mut self) -> Duration {
        let start = Instant::now();
        for _ in 0..self.frames {
            self.crowd.frame();
        }
        let elapsed = start.elapsed();
        self.spent += elapsed;
        elapsed
    }
}

/// Every round visits every workload, so that rows can be compared with each other too.
fn measure(workloads: &[Workload]) -> Vec<Row> {
    let prepare = |workload: &Workload| -> Vec<_> {
        workload.assert_that_contenders_agree();
        workload
            .contenders
            .iter()
            .map(|contender| Timed::new(contender.warmed_up(workload.agents)))
            .collect()
    };
    let mut all: Vec<_> = workloads.iter().map(prepare).collect();
    for _ in 0..ROUNDS {
        for timed in all
            .iter_mut()
            .flatten()
            .filter(|timed| timed.spent < TIME_BUDGET)
        {
            // The others have evicted its agents from the cache.
            timed.crowd.frame();
            timed.best = timed.best.min(timed.round());
        }
    }
    let rows = workloads.iter().zip(all).map(|(workload, timed)| {
        let times = workload
            .contenders
            .iter()
            .zip(timed)
            .map(|(contender, timed)| {
                (
                    contender.name,
                    timed.best.as_secs_f64() * 1e9
                        / f64::from(timed.frames)
                        / f64::from(workload.agents),
                )
            });
        Row {
            title: format!("{}, {}", workload.name, with_commas(workload.agents)),
            times: times.collect(),
        }
    });
    rows.collect()
}

fn with_commas(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}

fn print_table(rows: &[Row]) {
    let mut columns: Vec<&str> = Vec::new();
    for (name, _) in rows.iter().flat_map(|row| &row.times) {
        if !columns.contains(name) && !name.contains(VARIANT) {
            columns.push(name);
        }
    }
    println!(
        "| Workload, agents | bt / hand-written | `{}` |",
        columns.join("` | `")
    );
    println!("|---|{}", "--:|".repeat(columns.len() + 1));
    for Row { title, times } in rows {
        let cells =
            columns.iter().map(
                |column| match times.iter().find(|(name, _)| name == column) {
                    Some((_, time)) if *time < 100.0 => format!("{time:.1}"),
                    Some((_, time)) => format!("{time:.0}"),
                    None => String::new(),
                },
            );
        println!(
            "| {title} | {:.2} | {} |",
            times[0].1 / times[1].1,
            cells.collect::<Vec<_>>().join(" | ")
        );
    }
}

fn print_variants(rows: &[Row]) {
    println!("\n| Workload, agents | Variant | Time | / plain `bt` | / hand-written |");
    println!("|---|---|--:|--:|--:|");
    for Row { title, times } in rows {
        for (name, time) in times {
            if name.contains(VARIANT) {
                let variant = name.trim_start_matches("bt, ");
                let (plain, by_hand) = (time / times[0].1, time / times[1].1);
                println!("| {title} | {variant} | {time:.2} | {plain:.2} | {by_hand:.2} |");
            }
        }
    }
}
