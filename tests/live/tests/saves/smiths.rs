//! The agents of the released saves of mods.

use bt_core::prelude::*;
use bt_live::{Mod, Reloading};
use serde::{Deserialize, Serialize};

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[tree(mods)]
    pub struct Smith { blows: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) { strike(2.0) }

    #[node("strike")]
    fn strike(seconds: f32) { sequence { wait(seconds), self.blows += 1 } }
}

/// It has a key of its own, a cooldown, a kind of the game's and an event.
const BUSY: &str = "node 1 root 0 0
node 2 sequence 0 0
node 3 bb.number 0 0 count 1 true
node 4 cooldown 1 0 5
node 5 strike 1 0 0
node 6 strike 2 0 3
node 7 event.received 3 0 Bell 9
link 1 2
link 2 3
link 2 4
link 4 5
link 2 6
link 2 7";

/// A smith without a mod and one with, a second into their runs.
pub fn smiths() -> (Reloading<Smith>, Reloading<Smith>) {
    let busy = Mod::load("Busy.tbt", |_| Ok(BUSY.into())).unwrap();
    let mut both = [Reloading::new(Smith::new()), busy.spawn(Smith::new())];
    for smith in &mut both {
        smith.send_event("Bell");
        assert_eq!(smith.tick(&mut (), 1.0), Status::Running);
    }
    both.into()
}
