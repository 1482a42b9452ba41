//! Proves that a worker frees its vein however its job ends, and never dithers.
//!
//! `cargo test --example colony --features proofs`

use bt_core::prelude::*;
use bt_explore::{Explorer, Report};
use serde::Serialize;

use super::jobs::Mine;
use super::needs::Eat;
use super::site::{Colonist, Job, Site};
use super::worker::{DILIGENCE, INERTIA, Reservation, Worker};

trait Brain:
    Tree + for<'a> Task<(&'a mut Colonist, &'a mut Site)> + Clone + Serialize + Send + 'static
{
}

impl<T> Brain for T where
    T: Tree + for<'a> Task<(&'a mut Colonist, &'a mut Site)> + Clone + Serialize + Send + 'static
{
}

/// A need is absent, wins only while there is no job, or wins over a job too.
const NEEDS: [f32; 3] = [0.0, DILIGENCE + 1.0, DILIGENCE + INERTIA + 2.0];

fn reserved(site: &Site) -> usize {
    site.veins.iter().filter(|vein| vein.is_reserved).count()
}

/// One worker has any needs on any turn, and the game may abort it at any time.
fn whatever_happens(worker: impl Brain, site: Site) -> Report<'static> {
    let start = (Colonist::default(), site);
    Explorer::new(worker, start, |worker, (me, site), choice| {
        if choice.flag() {
            worker.end(&mut (&mut *me, site), true);
        } else {
            (me.hunger, me.fatigue) = (choice.among(&NEEDS), choice.among(&NEEDS));
            let _ = worker.tick(&mut (&mut *me, site), 1.0);
        }
        // No later turn depends on these, so they must not tell states apart.
        (me.hunger, me.fatigue, me.news) = (0.0, 0.0, None);
    })
    .always(
        "a vein is reserved only during a job",
        |worker, (_, site)| reserved(site) == usize::from(worker.is_doing("work") == Ok(true)),
    )
    .can_always_reach("all is dug", |_, (_, site)| {
        site.veins.iter().all(|vein| vein.ore + vein.sacks == 0)
    })
    .run()
}

/// Two workers share the site, and their needs grow as they do in the game.
fn as_needs_grow(worker: impl Brain) -> Report<'static> {
    let start = (None, Site::with_ore([4, 3]));
    Explorer::new(
        [worker.clone(), worker],
        start,
        |workers, (colonists, site), choice| {
            let newcomer = |_| Colonist {
                hunger: choice.among(&[0.0, 30.0, 45.0]),
                ..Colonist::default()
            };
            let colonists: &mut [_; 2] =
                colonists.get_or_insert_with(|| std::array::from_fn(newcomer));
            for (worker, me) in workers.iter_mut().zip(colonists) {
                me.live_a_turn();
                let _ = worker.tick(&mut (me, &mut *site), 1.0);
            }
        },
    )
    .always("each job has a vein of its own", |workers, (_, site)| {
        let at_work = workers
            .iter()
            .filter(|worker| worker.is_doing("work") == Ok(true));
        at_work.count() == reserved(site)
    })
    .run()
}

#[test]
fn every_reservation_is_released_and_no_branch_oscillates() {
    let report = whatever_happens(Worker::new(), Site::with_ore([1, 1]));
    report.assert_ok();
    assert!(report.never_started().is_empty(), "{report}");
    as_needs_grow(Worker::new()).assert_ok();
}

behavior_tree! {
    /// Frees its vein in a step, which an abort skips.
    #[derive(Clone, Serialize)]
    struct Careless;

    fn tick(&mut self, me: &mut Colonist, site: &mut Site, dt: f32) {
        reactive_utility(inertia = INERTIA) {
            me.hunger => task(Eat::new(), with = *me),
            DILIGENCE => work(),
        }
    }

    fn work() {
        sequence {
            site.veins[0].is_reserved = true,
            task(Mine::new(0), with = (&mut *me, &mut *site)),
            site.veins[0].is_reserved = false,
        }
    }
}

#[test]
fn a_reservation_in_steps_leaks() {
    let report = whatever_happens(Careless::new(), Site::with_ore([1, 1]));
    let leak = report.failure("a vein is reserved only during a job");
    assert_eq!(
        leak.map(bt_explore::Counterexample::frames),
        Some(2),
        "{report}"
    );
}

behavior_tree! {
    /// Keeps asking whether there is a job, although its own reservation hides the last one.
    #[derive(Clone, Serialize)]
    struct Doubter;

    fn tick(&mut self, me: &mut Colonist, site: &mut Site, dt: f32) {
        reactive_selector {
            reactive_sequence {
                site.next_job().is_some(),
                @if let Some(job) = site.next_job() as Option<Job> { work(job) } else { false },
            },
            wait(2.0),
        }
    }

    fn work(job: Job) {
        decorate(Reservation(job.vein()), with = (&mut *me, &mut *site)) {
            task(Mine::new(job.vein()), with = (&mut *me, &mut *site))
        }
    }
}

#[test]
fn a_job_that_hides_itself_oscillates() {
    let report = whatever_happens(Doubter::new(), Site::with_ore([1, 0]));
    assert_eq!(report.oscillations().len(), 1, "{report}");
}
