//! The `colony` example: needs by utility, jobs by `@match`, and trees in trees.

#[path = "../../examples/colony"]
mod example {
    mod jobs;
    mod needs;
    pub(super) mod site;
    pub(super) mod worker;
}

use std::hint::black_box;

use bt_core::prelude::*;
use example::site::{BUNKS, Colonist, Job, KITCHEN, STORE, Site};
use example::worker::{DILIGENCE, INERTIA, Worker};

use super::{Contender, Crowd, Workload};

pub fn workload() -> Workload {
    Workload {
        name: "colony",
        agents: 10_000,
        contenders: vec![
            Contender::of("bt", Colonies::<Worker>::new),
            Contender::of("hand-written", Colonies::<HandWritten>::new),
        ],
    }
}

/// Sites of two colonists each, whose veins never run out.
struct Colonies<B>(Vec<(Site, [(Colonist, B); 2])>);

impl<B: Default> Colonies<B> {
    fn new(agents: u32) -> Self {
        let mut draws = fastrand::Rng::with_seed(1);
        let mut colonist = |_| {
            let [hunger, fatigue] = [(); 2].map(|()| f32::from(draws.u8(..60)));
            (
                Colonist {
                    hunger,
                    fatigue,
                    ..Colonist::default()
                },
                B::default(),
            )
        };
        let sites = (0..agents / 2).map(|_| (Site::with_ore([4, 3]), [0, 1].map(&mut colonist)));
        Self(sites.collect())
    }
}

impl<B: for<'a> Task<(&'a mut Colonist, &'a mut Site)>> Crowd for Colonies<B> {
    fn frame(&mut self) {
        let dt = black_box(1.0);
        for (site, colonists) in &mut self.0 {
            site.veins.iter_mut().for_each(|vein| vein.ore |= 8);
            for (me, brain) in colonists {
                me.live_a_turn();
                brain.tick(&mut (me, site), dt);
            }
        }
    }

    fn totals(&self) -> (u32, u32) {
        let mix = |sum: u32, part: u32| sum.rotate_left(5) ^ part;
        let parts = self.0.iter().flat_map(|(site, colonists)| {
            colonists.iter().flat_map(|(me, _)| {
                let news = me.news.unwrap_or_default().bytes().map(u32::from).sum();
                let place = me.place.cast_unsigned();
                [
                    site.stored,
                    place,
                    me.hunger.to_bits(),
                    me.fatigue.to_bits(),
                    news,
                ]
            })
        });
        (parts.fold(0, mix), 0)
    }
}

/// In the hand-written colonist, every plan is a walk and then something to do there.
#[derive(Default)]
struct HandWritten {
    plan: Plan,
    is_there: bool,
    vein: u8,
    sacks: u8,
    place: i32,
    timer: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Plan {
    #[default]
    None,
    Eat,
    Sleep,
    Loiter,
    Mine,
    Load,
    Deliver,
}

impl HandWritten {
    #[inline]
    fn begin(&mut self, plan: Plan, place: i32, timer: f32) {
        (self.plan, self.place, self.timer, self.is_there) = (plan, place, timer, false);
    }

    #[inline]
    fn take_job(&mut self, site: &mut Site) {
        let Some(job) = site.next_job() else {
            (self.plan, self.timer, self.is_there) = (Plan::Loiter, 2.0, true);
            return;
        };
        let vein = &mut site.veins[job.vein()];
        (vein.is_reserved, self.vein) = (true, u8::from(job.vein() == 1));
        match job {
            Job::Mine { .. } => self.begin(Plan::Mine, vein.place, 0.0),
            Job::Haul { sacks, .. } => {
                self.begin(Plan::Load, vein.place, 0.0);
                self.sacks = sacks;
            }
        }
    }

    /// Advances the plan, and returns whether it is done.
    #[inline]
    fn go_on(&mut self, me: &mut Colonist, site: &mut Site, dt: f32) -> bool {
        if !self.is_there {
            if me.walk_to(self.place) == Status::Running {
                return false;
            }
            self.is_there = true;
            match self.plan {
                Plan::Eat => me.tell("eats"),
                Plan::Sleep => me.tell("sleeps"),
                Plan::Mine => me.tell("digs"),
                _ => {}
            }
        }
        let vein = &mut site.veins[usize::from(self.vein)];
        match self.plan {
            Plan::Mine => {
                if self.timer <= 0.0 {
                    if !vein.can_be_dug() {
                        vein.is_reserved = false;
                        return true;
                    }
                    self.timer = 3.0;
                }
                self.timer -= dt;
                if self.timer <= 0.0 {
                    (vein.ore, vein.sacks) = (vein.ore - 1, vein.sacks + 1);
                }
                false
            }
            Plan::Load => {
                (vein.sacks, me.sacks) = (vein.sacks - 1, me.sacks.saturating_add(1));
                self.sacks -= 1;
                if self.sacks == 0 {
                    // No vein is next to the store, so this step cannot arrive.
                    self.begin(Plan::Deliver, STORE, 0.0);
                    me.walk_to(STORE);
                }
                false
            }
            Plan::Deliver => {
                vein.is_reserved = false;
                site.stored += u32::from(std::mem::take(&mut me.sacks));
                me.tell("delivers");
                true
            }
            plan => {
                self.timer -= dt;
                match plan {
                    _ if self.timer > 0.0 => return false,
                    Plan::Eat => me.hunger = 0.0,
                    Plan::Sleep => me.fatigue = 0.0,
                    _ => {}
                }
                true
            }
        }
    }
}

impl Task<(&mut Colonist, &mut Site)> for HandWritten {
    #[inline]
    fn tick(&mut self, (me, site): &mut (&mut Colonist, &mut Site), dt: f32) -> Status {
        let (before, vein) = (self.plan, usize::from(self.vein));
        let works = !matches!(before, Plan::None | Plan::Eat | Plan::Sleep);
        let favor = |runs| if runs { INERTIA } else { 0.0 };
        let hunger = me.hunger + favor(before == Plan::Eat);
        let fatigue = me.fatigue + favor(before == Plan::Sleep);
        let diligence = DILIGENCE + favor(works);
        let mut drops_job = false;
        if hunger >= fatigue && hunger >= diligence {
            if before != Plan::Eat {
                self.begin(Plan::Eat, KITCHEN, 3.0);
                drops_job = works && before != Plan::Loiter;
            }
        } else if fatigue >= diligence {
            if before != Plan::Sleep {
                self.begin(Plan::Sleep, BUNKS, 6.0);
                drops_job = works && before != Plan::Loiter;
            }
        } else if !works {
            self.take_job(site);
        }
        let is_done = self.go_on(me, site, dt);
        if drops_job {
            site.veins[vein].is_reserved = false;
            me.tell("drops the job, and frees its vein");
        }
        if is_done {
            self.plan = Plan::None;
            return Status::Success;
        }
        Status::Running
    }
}
