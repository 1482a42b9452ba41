//! The game's Rust, which every tree that has any shares, and the structs of the trees.

use bt_core::prelude::*;
use bt_live_tests::Npc;
use serde::{Deserialize, Serialize};

behavior_tree! {
    /// The tree that two of the kinds nest.
    #[derive(PartialEq, Serialize, Deserialize)]
    pub struct Errand;

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        reactive_selector {
            sequence { event_received("Hit", 1.5), event_send("Flinch") },
            cooldown(4.0) { fetch() },
            wait(0.75),
        }
    }

    fn fetch() { sequence { wait(1.5), event_send("Fetched") } }
}

macro_rules! include_without_rust {
    ($include:ident $path:tt $(#[$option:meta])?) => {
        $include! {
            $path,
            #[derive(PartialEq, serde::Serialize, serde::Deserialize)]
            $(#[$option])?
            pub struct Compiled;

            fn tick(&mut self, npc: &mut bt_live_tests::Npc, dt: f32);
        }
    };
}

macro_rules! include_with_rust {
    ($include:ident $path:tt $(#[$option:meta])?) => {
        $include! {
            $path,
            #[derive(PartialEq, serde::Serialize, serde::Deserialize)]
            $(#[$option])?
            pub struct Compiled {
                #[key]
                alert: bool,
                #[key]
                calm: Option<bool>,
                #[key]
                heat: f32,
                #[key]
                post: Option<[f32; 3]>,
                #[key]
                foe: Option<bt_core::ObjectId>,
                #[words(Calm, Angry)]
                mood: bt_live_tests::types::Mood,
                stamina: u8 = 3,
                errand: crate::kinds::Errand,
            }

            fn tick(&mut self, npc: &mut bt_live_tests::Npc, dt: f32);

            #[node("game.heat")]
            fn is_hot(limit: f32 = 1) { self.heat > limit }

            #[node("game.work")]
            fn work(ticks: u8 = self.stamina, name: &'static str = "work") {
                task(bt_live_tests::Work(name, ticks))
            }

            #[node("game.pause")]
            fn pause(seconds: u32, rest: f64 = 1.5, event: &'static str = "Paused") {
                cooldown(rest) { sequence { nap(seconds), announce(event) } }
            }

            fn nap(seconds: f32) { wait(seconds / 2.0) }

            fn announce(event: &'static str) { sequence { event_send(event), !event.is_empty() } }

            #[node("game.doze")]
            fn doze(seconds: f32) {
                reactive_selector { bb_compare("heat", ">", seconds), timeout(seconds) { wait(9) } }
            }

            #[node("game.delegate")]
            fn delegate() { slot(self.errand) }

            #[node("game.dispatch")]
            fn dispatch() { task(crate::kinds::Errand::new()) }

            #[node("game.cast")]
            fn cast() {
                timeout(2.0) {
                    latent(|ticket| npc.tickets.push(ticket), on_abort = bt_live_tests::note(format!("cancel {dt}")))
                }
            }

            #[node("game.roam")]
            fn roam(times: i32 = 1, to: [f32; 3] = [0, 0, 1]) {
                selector {
                    sequence { event_received("Hit", 0.5), nav_position(to) },
                    repeat(times) { nav_wander },
                }
            }

            #[node("game.juggle")]
            fn juggle(every: f32 = 0.5, all: bool = true) {
                service(self.heat = (self.heat + 1.0) % 4.0, every) {
                    parallel(all) { work(2, "left"), work(4, "right"), once { { self.send_event("Alarm"); } } }
                }
            }

            #[node("game.taunt")]
            fn taunt() { cooldown_on(end, 1.5, group = "voice") { @for turn in 1..3 { @if turn > 1 { work(2, "taunt") } else { true } } } }

            #[node("game.mark")]
            fn mark(key: &'static str = "alert", value: bool = true) { bb_set(key, value) }

            #[node("game.brood")]
            fn brood(#[words(Calm, Angry)] mood: bt_live_tests::types::Mood = self.mood) {
                sequence { wait(0.5), bt_live_tests::note(format!("{mood:?}")), bb_choose("mood", "angry") }
            }

            #[node("game.visit")]
            fn visit(#[setting(position)] spot: bt_live_tests::types::Spot) { timeout(2) { nav_position(spot) } }

            #[node("game.stalk")]
            fn stalk(prey: &'static str) {
                selector {
                    sequence { bb_has(prey), timeout(1) { nav_target(prey) }, bb_clear(prey) },
                    near("Player", 9, store_as = prey),
                    bb_store(prey, bt_core::ObjectId(5)),
                }
            }

            #[node("game.say")]
            fn say(#[words("Kind", "Rude")] tone: &'static str = "Kind") { event_send(tone) }

            #[node("game.escort")]
            fn escort(rest: f32 = 0.25) {
                race { sequence { wait(rest), child, event_received("Alarm") }, work(6, "escort") }
            }

            #[node("game.hurry")]
            fn hurry(seconds: f32) { cooldown_on(end, 0.5, group = "voice") { timeout(seconds) { child } } }

            #[node("game.stunnable")]
            fn stunnable() {
                pause_while(self.heat > 1.5, watch = [self.heat]) { parallel { child, work(5, "stunnable") } }
            }

            #[node("game.wary")]
            fn wary() { reactive_sequence { npc.shoot() || npc.shoot(), child } }

            #[node("game.commit")]
            fn commit() {
                states {
                    aiming => sequence { uninterruptible { work(3, "aim") }, goto(firing) },
                    firing => selector { sequence { event_take("Hit", "any", queue = 2), goto(aiming) }, wait(1) },
                }
            }

            #[node("game.alarm")]
            fn alarm(limit: f32) {
                when(self.heat > limit, aborts = both, watch = [self.heat], restart = true) { work(2, "flee") }
            }

            #[node("game.glance")]
            fn glance() { when(npc.shoot(), aborts = lower_priority) { npc.reload() } }
        }
    };
}
