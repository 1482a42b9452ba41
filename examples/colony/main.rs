//! Three miners share two veins. Their tree is spread over modules: `worker` weighs needs against work
//! and holds a job's reservation, and `jobs` and `needs` have a tree for each thing to do.
//!
//! `cargo run --example colony`

mod jobs;
mod needs;
#[cfg(all(test, feature = "proofs"))]
mod proofs;
mod site;
mod worker;

use bt_core::prelude::*;
use site::{Colonist, Site};
use worker::Worker;

const TURNS: u32 = 60;

/// The story, and how the site is left.
fn run() -> (Vec<String>, Site) {
    let (mut site, mut story) = (Site::with_ore([4, 3]), Vec::new());
    let mut colonists = [("Red", 0.0), ("Blue", 45.0), ("Green", 30.0)].map(|(name, hunger)| {
        let colonist = Colonist {
            hunger,
            ..Colonist::default()
        };
        (name, colonist, Worker::new())
    });
    for turn in 0..TURNS {
        for (name, me, worker) in &mut colonists {
            me.live_a_turn();
            worker.tick(me, &mut site, 1.0);
            story.extend(
                me.news
                    .take()
                    .map(|news| format!("{turn:2}  {name} {news}")),
            );
        }
        // What an animation system would ask.
        let at_work = colonists
            .iter()
            .filter(|(_, _, worker)| worker.is_doing("work") == Ok(true));
        let reserved = site.veins.iter().filter(|vein| vein.is_reserved);
        assert_eq!(at_work.count(), reserved.count());
    }
    (story, site)
}

fn main() {
    let (story, site) = run();
    println!(
        "{}\n{} sacks are in the store",
        story.join("\n"),
        site.stored
    );
}

#[test]
fn story() {
    let (story, site) = run();
    let beginning = [
        " 2  Blue eats",
        " 3  Red digs",
        " 6  Green digs",
        "14  Green drops the job, and frees its vein",
        "18  Red delivers",
        "21  Red eats",
        "23  Green eats",
        "24  Blue digs",
    ];
    assert_eq!(story[..beginning.len()], beginning);
    assert_eq!(site.stored, 7, "no ore is lost with a dropped job");
}
