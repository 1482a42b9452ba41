//! What to do: see to a need, or take a job.

use bt_core::Decorator;
use bt_core::prelude::*;
use serde::Serialize;

use super::jobs::{Haul, Mine};
use super::needs::{Eat, Sleep};
use super::site::{Colonist, Job, Site};

/// A need must be stronger than this to count.
pub const DILIGENCE: f32 = 40.0;

/// This bonus keeps a colonist at what it has begun.
pub const INERTIA: f32 = 20.0;

behavior_tree! {
    #[derive(Clone, Serialize)]
    pub struct Worker;

    fn tick(&mut self, me: &mut Colonist, site: &mut Site, dt: f32) {
        reactive_utility(inertia = INERTIA) {
            me.hunger => task(Eat::new(), with = *me),
            me.fatigue => task(Sleep::new(), with = *me),
            DILIGENCE => @if let Some(job) = site.next_job() as Option<Job> {
                work(job)
            } else {
                wait(2.0)
            },
        }
    }

    fn work(job: Job) {
        decorate(Reservation(job.vein()), with = (&mut *me, &mut *site)) {
            @match job {
                Job::Mine { vein } => task(Mine::new(vein), with = (&mut *me, &mut *site)),
                Job::Haul { vein, sacks } => task(Haul::new(vein, sacks), with = (&mut *me, &mut *site)),
            }
        }
    }
}

/// Keeps the others from a vein. `end` comes however the job ends, so no reservation leaks.
#[derive(Clone, Serialize)]
pub struct Reservation(pub usize);

impl Decorator<(&mut Colonist, &mut Site)> for Reservation {
    #[inline]
    fn start(&mut self, (_, site): &mut (&mut Colonist, &mut Site)) {
        site.veins[self.0].is_reserved = true;
    }

    #[inline]
    fn end(&mut self, (me, site): &mut (&mut Colonist, &mut Site), aborted: bool) {
        site.veins[self.0].is_reserved = false;
        if aborted {
            me.tell("drops the job, and frees its vein");
        }
    }
}
