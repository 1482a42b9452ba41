//! The game's own state: colonists, and a mine along one tunnel.

use bt_core::Status;
use serde::Serialize;

pub const KITCHEN: i32 = -3;
pub const BUNKS: i32 = -5;
pub const STORE: i32 = 0;

/// How many sacks make a load.
pub const LOAD: u8 = 3;

#[derive(Clone, Default, Serialize)]
pub struct Colonist {
    pub place: i32,
    pub hunger: f32,
    pub fatigue: f32,
    pub sacks: u8,
    /// The story reports this line for the current turn.
    pub news: Option<&'static str>,
}

impl Colonist {
    pub fn live_a_turn(&mut self) {
        self.hunger += 2.0;
        self.fatigue += 1.0;
    }

    #[inline]
    pub fn walk_to(&mut self, place: i32) -> Status {
        self.place += (place - self.place).signum();
        if self.place == place {
            Status::Success
        } else {
            Status::Running
        }
    }

    #[inline]
    pub fn tell(&mut self, news: &'static str) {
        self.news = Some(news);
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Job {
    Mine { vein: usize },
    Haul { vein: usize, sacks: u8 },
}

impl Job {
    #[inline]
    pub fn vein(self) -> usize {
        let (Self::Mine { vein } | Self::Haul { vein, .. }) = self;
        vein
    }
}

#[derive(Clone, Serialize)]
pub struct Vein {
    pub place: i32,
    pub ore: u8,
    /// This many sacks have been dug, and lie beside the vein.
    pub sacks: u8,
    pub is_reserved: bool,
}

impl Vein {
    #[inline]
    pub fn can_be_dug(&self) -> bool {
        self.ore > 0 && self.sacks < LOAD
    }
}

#[derive(Clone, Serialize)]
pub struct Site {
    pub veins: [Vein; 2],
    pub stored: u32,
}

impl Site {
    pub fn with_ore(ore: [u8; 2]) -> Self {
        let vein = |place, ore| Vein {
            place,
            ore,
            sacks: 0,
            is_reserved: false,
        };
        Self {
            veins: [vein(4, ore[0]), vein(7, ore[1])],
            stored: 0,
        }
    }

    /// The work at the first vein that has any, and that nobody has reserved.
    #[inline]
    pub fn next_job(&self) -> Option<Job> {
        let has_work = |vein: &Vein| !vein.is_reserved && (vein.ore > 0 || vein.sacks > 0);
        let vein = self.veins.iter().position(has_work)?;
        Some(if self.veins[vein].can_be_dug() {
            Job::Mine { vein }
        } else {
            Job::Haul {
                vein,
                sacks: self.veins[vein].sacks,
            }
        })
    }
}
