//! What the programmers offer to designers and modders.

use bt_core::host::Random;
use bt_core::prelude::*;
use serde::{Deserialize, Serialize};

/// What a fighter has done in one tick.
#[derive(Default)]
pub struct Corner {
    pub rng: fastrand::Rng,
    pub blow: Option<(&'static str, f32)>,
    pub stance: Stance,
    pub has_rested: bool,
    pub has_taunted: bool,
}

#[derive(Default, PartialEq)]
pub enum Stance {
    #[default]
    Open,
    WindingUp,
    Blocking,
}

impl Corner {
    fn catch_breath(&mut self) {
        self.has_rested = true;
    }

    fn taunt(&mut self) {
        self.has_taunted = true;
    }

    fn wind_up(&mut self, style: &str) -> Status {
        if style == "swing" {
            self.stance = Stance::WindingUp;
        }
        Status::Running
    }

    fn guard(&mut self) -> Status {
        self.stance = Stance::Blocking;
        Status::Running
    }
}

impl Random for Corner {
    fn random(&mut self) -> f32 {
        self.rng.f32()
    }
}

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    #[tree(assets = "assets", mods, methods(catch_breath, taunt))]
    pub struct Fighter {
        pub stamina: f32 = 6.0,
        pub is_threatened: bool,
    }

    fn tick(&mut self, corner: &mut Corner, dt: f32) {
        sequence { once { wait(0.2) }, subtree("Champion.tbt") }
    }

    /// Winds up and hits. A swing is slow, and the foe sees it coming.
    #[node("arena.strike")]
    fn strike(#[words("jab", "swing")] style: &'static str = "jab", force: f32 = 1) {
        sequence {
            race { wait(if style == "swing" { 0.6 } else { 0.3 }), corner.wind_up(style) },
            {
                // Whatever a mod asks for, a blow costs what it deals.
                let force = force.min(self.stamina).max(0.0);
                self.stamina -= force;
                corner.blow = Some((style, force));
            },
        }
    }

    /// Takes a quarter of the damage for a while.
    #[node("arena.block")]
    fn block(seconds: f32 = 0.5) {
        race { wait(seconds), corner.guard() }
    }

    /// Runs its child while the fighter has this much stamina.
    #[node("arena.while_fit")]
    fn while_fit(least: f32 = 1) {
        reactive_sequence { self.stamina >= least, child }
    }
}
