//! How each job is done.

use bt_core::prelude::*;
use serde::Serialize;

use super::site::{Colonist, STORE, Site};

behavior_tree! {
    /// Digs until there is a load, or no more ore.
    #[derive(Clone, Serialize)]
    pub struct Mine { #[arg] vein: usize }

    fn tick(&mut self, me: &mut Colonist, site: &mut Site, dt: f32) {
        sequence {
            me.walk_to(site.veins[self.vein].place),
            me.tell("digs"),
            @while site.veins[self.vein].can_be_dug() {
                sequence {
                    wait(3.0),
                    { site.veins[self.vein].ore -= 1; site.veins[self.vein].sacks += 1 },
                }
            },
        }
    }
}

behavior_tree! {
    /// Takes a vein's sacks to the store, with any that are left from a dropped job.
    #[derive(Clone, Serialize)]
    pub struct Haul { #[arg] vein: usize, #[arg] sacks: u8 }

    fn tick(&mut self, me: &mut Colonist, site: &mut Site, dt: f32) {
        sequence {
            me.walk_to(site.veins[self.vein].place),
            @for _ in 0..u32::from(self.sacks) {
                { site.veins[self.vein].sacks -= 1; me.sacks = me.sacks.saturating_add(1) }
            },
            me.walk_to(STORE),
            site.stored += u32::from(std::mem::take(&mut me.sacks)),
            me.tell("delivers"),
        }
    }
}
