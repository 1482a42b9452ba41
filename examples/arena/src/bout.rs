//! Two fighters, until one is down.

use std::ops::DerefMut;

use bt_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fighter::{Corner, Fighter, Stance};

pub const FRAME: f32 = 0.1;
const FRAMES: u32 = 600;

/// A compiled, a reloading or a modded fighter.
pub trait Brain: Task<Corner> + DerefMut<Target = Fighter> {}

impl<T: Task<Corner> + DerefMut<Target = Fighter>> Brain for T {}

#[derive(Serialize, Deserialize)]
pub struct Bout<A, B> {
    pub champion: A,
    pub challenger: B,
    health: [f32; 2],
    frame: u32,
}

impl<A: Brain, B: Brain> Bout<A, B> {
    pub fn new(champion: A, challenger: B) -> Self {
        Self {
            champion,
            challenger,
            health: [12.0; 2],
            frame: 0,
        }
    }

    /// Plays a frame and tells what happened in it, unless the bout is over.
    pub fn step(&mut self) -> Option<Vec<String>> {
        if self.frame == FRAMES || self.health.iter().any(|&health| health <= 0.0) {
            return None;
        }
        self.frame += 1;
        let fighters: [&mut dyn Brain; 2] = [&mut self.champion, &mut self.challenger];
        let mut turns = fighters.map(|fighter| {
            let mut corner = Corner::default();
            corner.rng.seed(self.frame.into());
            fighter.tick(&mut corner, FRAME);
            (fighter, corner)
        });
        let mut story = Vec::new();
        for (name, foe) in [("champion", 1), ("challenger", 0)] {
            let [(fighter, own), (_, other)] = turns.get_disjoint_mut([1 - foe, foe]).ok()?;
            fighter.is_threatened = other.stance == Stance::WindingUp;
            fighter.stamina += if own.has_rested { 2.0 } else { 0.0 };
            story.extend(own.has_taunted.then(|| format!("the {name} taunts")));
            if let Some((style, force)) = own.blow {
                let damage = if other.stance == Stance::Blocking {
                    force / 4.0
                } else {
                    force
                };
                self.health[foe] -= damage;
                story.push(format!("the {name}'s {style} deals {damage}"));
            }
            story.extend((self.health[foe] <= 0.0).then(|| format!("the {name} wins")));
        }
        Some(story)
    }
}
