//! The game's side of the fight: what a fighter can do, as kinds that every enemy's files share.

use bt_core::Quiet;
use bt_core::prelude::*;
use serde::{Deserialize, Serialize};

/// The context of every tree.
#[derive(Clone, Default, Serialize)]
pub struct Arena {
    /// The fighter that is being ticked.
    pub fighter: &'static str,
    /// What has happened in this frame.
    pub news: Vec<String>,
    /// How many wind-up animations are playing.
    pub animations: u32,
    pub has_minions: bool,
}

impl Arena {
    pub fn tell(&mut self, deed: &str) {
        self.news.push(format!("{} {deed}", self.fighter));
    }
}

/// Plays a wind-up, and lands the blow at its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swing {
    name: String,
    seconds_left: f64,
    is_frozen: bool,
}

impl Swing {
    pub fn new(name: &str, seconds: f32) -> Self {
        Self {
            name: name.to_owned(),
            seconds_left: seconds.into(),
            is_frozen: false,
        }
    }
}

impl Task<Arena> for Swing {
    fn start(&mut self, arena: &mut Arena) {
        arena.animations += 1;
        arena.tell(&format!("winds up a {}", self.name));
    }

    fn tick(&mut self, arena: &mut Arena, dt: f32) -> Status {
        self.sleep(dt.into());
        if self.seconds_left > 0.0 {
            return Status::Running;
        }
        arena.tell(&format!("lands the {}", self.name));
        Status::Success
    }

    fn pause(&mut self, arena: &mut Arena) {
        self.is_frozen = true;
        arena.animations -= 1;
        arena.tell(&format!("freezes in mid-{}", self.name));
    }

    fn resume(&mut self, arena: &mut Arena) {
        self.is_frozen = false;
        arena.animations += 1;
        arena.tell(&format!("goes on with the {}", self.name));
    }

    // An abort during a pause brings no `resume`.
    fn end(&mut self, arena: &mut Arena, _aborted: bool) {
        arena.animations -= u32::from(!self.is_frozen);
    }
}

/// This lets a fighter sleep through its wind-up.
impl Quiet for Swing {
    fn quiet_for(&self) -> f64 {
        self.seconds_left
    }

    fn sleep(&mut self, seconds: f64) {
        self.seconds_left -= seconds;
    }
}

kind_set! {
    /// What every fighter can do.
    pub mod fighting {
        use super::{Arena, Swing};

        fn tick(&mut self, arena: &mut Arena, dt: f32);

        /// Winds up for some seconds, and then strikes.
        #[node("fight.swing")]
        fn swing(name: &'static str, seconds: f32) { task(Swing::new(name, seconds)) }

        /// Calls the minions into the arena.
        #[node("fight.summon")]
        fn summon() { { arena.has_minions = true; arena.tell("summons its minions") } }

        /// Tells of a deed.
        #[node("fight.say")]
        fn say(deed: &'static str) { arena.tell(deed) }
    }
}
