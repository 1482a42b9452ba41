//! A soldier of the size of a real enemy, with three cooldowns.

use bt_core::prelude::*;

use super::agent::{Agent, Game, Move, Moves};

pub struct Soldier {
    pub agent: Agent,
    health: f32,
    ammo: u32,
}

impl Game for Soldier {
    fn new(index: u32) -> Self {
        Self {
            agent: Agent::new(index),
            health: 100.0,
            ammo: 8,
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.agent.advance();
        if self.agent.rng >> 24 == 0x20 {
            self.health -= if self.agent.clear(0x400) { 35.0 } else { 70.0 };
        }
    }

    fn checksum(&self) -> u32 {
        self.agent.sum ^ self.health.to_bits() ^ self.ammo
    }

    fn aborts(&self) -> u32 {
        self.agent.aborts
    }
}

impl Moves for Soldier {
    #[inline]
    fn agent(&mut self) -> &mut Agent {
        &mut self.agent
    }
}

impl Soldier {
    #[inline]
    pub fn is_dead(&self) -> bool {
        self.health <= 0.0
    }

    #[inline]
    pub fn is_hurt(&self) -> bool {
        self.health < 40.0
    }

    #[inline]
    pub fn sees_grenade(&self) -> bool {
        self.agent.clear(0x1f)
    }

    #[inline]
    pub fn sees_enemy(&self) -> bool {
        self.agent.clear(0x20)
    }

    #[inline]
    pub fn enemy_has_cover(&self) -> bool {
        self.agent.clear(0xc0)
    }

    #[inline]
    pub fn hears_noise(&self) -> bool {
        self.agent.clear(0x100)
    }

    #[inline]
    pub fn knows_medkit(&self) -> bool {
        self.agent.clear(0x200)
    }

    #[inline]
    pub fn enemy_is_within(&self, meters: u32) -> bool {
        self.agent.flags >> 12 & 63 < meters
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ammo == 0
    }

    #[inline]
    pub fn heal(&mut self, health: f32) {
        self.health = health;
    }

    #[inline]
    pub fn reload(&mut self) {
        self.ammo = 8;
    }

    #[inline]
    pub fn fire(&mut self) {
        self.ammo -= 1;
        self.step(22);
    }
}

macro_rules! shooter {
    ($(#[$derive:meta])* $name:ident) => {
        behavior_tree! {
            $(#[$derive])*
            pub struct $name;

            fn tick(&mut self, cx: &mut Soldier, dt: f32) {
                reactive_selector {
                    reactive_sequence { cx.is_dead(), sequence { cx.step(1), wait(8), cx.heal(100.0) } },
                    reactive_sequence { cx.sees_grenade(), sequence { cx.step(2), task(Move::new(3)), wait(2) } },
                    reactive_sequence { cx.is_hurt(), recover() },
                    reactive_sequence { cx.sees_enemy(), fight() },
                    reactive_sequence {
                        cx.hears_noise(),
                        timeout(12) { sequence { cx.step(17), task(Move::new(18)), wait(3), task(Move::new(19)) } },
                    },
                    sequence { cx.step(20), task(Move::new(21)), wait(6) },
                }
            }

            fn recover() {
                selector {
                    sequence { cx.knows_medkit(), task(Move::new(4)), wait(3), cx.heal(100.0) },
                    sequence { cx.step(5), task(Move::new(6)), wait(4), cx.heal(60.0) },
                }
            }

            fn fight() {
                reactive_selector {
                    reactive_sequence { cx.is_empty(), sequence { cx.step(7), wait(3), cx.reload() } },
                    reactive_sequence { cx.enemy_is_within(4), cooldown(4) { sequence { cx.step(8), wait(2) } } },
                    reactive_sequence {
                        cx.enemy_has_cover(),
                        cooldown(30) { sequence { cx.step(9), task(Move::new(10)), cx.step(11) } },
                    },
                    reactive_sequence {
                        cx.enemy_is_within(40),
                        sequence {
                            cx.step(12),
                            wait(2),
                            repeat(3) { sequence { cx.fire(), wait(2) } },
                            selector { cx.agent.attempt(13), task(Move::new(14)) },
                        },
                    },
                    sequence { succeed { cooldown(20) { cx.step(15) } }, task(Move::new(16)) },
                }
            }
        }
    };
}

shooter!(Shooter);
shooter!(
    #[derive(serde::Serialize, serde::Deserialize)]
    Saved
);

/// Each plan is a move and then a wait, either of which may be empty, and some have more of them.
#[derive(Default)]
pub struct HandWritten {
    plan: Plan,
    /// The stage says how far into its plan the soldier is.
    stage: u8,
    steps: u8,
    move_id: u8,
    timer: f32,
    searched: f32,
    clock: f32,
    melee_at: f32,
    throw_at: f32,
    taunt_at: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Plan {
    #[default]
    None,
    Die,
    Dive,
    Recover,
    Reload,
    Melee,
    Throw,
    Shoot,
    Advance,
    Search,
    Patrol,
}

impl HandWritten {
    #[inline]
    fn choose(&mut self, cx: &Soldier, dt: f32) -> Plan {
        if cx.is_dead() {
            Plan::Die
        } else if cx.sees_grenade() {
            Plan::Dive
        } else if cx.is_hurt() {
            Plan::Recover
        } else if cx.sees_enemy() {
            if cx.is_empty() {
                Plan::Reload
            } else if cx.enemy_is_within(4) && self.clock >= self.melee_at {
                Plan::Melee
            } else if cx.enemy_has_cover() && self.clock >= self.throw_at {
                Plan::Throw
            } else if cx.enemy_is_within(40) {
                Plan::Shoot
            } else {
                Plan::Advance
            }
        } else if cx.hears_noise() {
            self.searched += dt;
            let is_over = self.plan == Plan::Search && self.searched > 12.0;
            if is_over { Plan::Patrol } else { Plan::Search }
        } else {
            Plan::Patrol
        }
    }

    #[inline]
    fn start(&mut self, plan: Plan, cx: &mut Soldier, dt: f32) {
        cx.agent.aborts += u32::from(self.steps > 0);
        let (act, move_id, timer) = match plan {
            Plan::Die => (1, 0, 8.0),
            Plan::Dive => (2, 3, 2.0),
            Plan::Recover if cx.knows_medkit() => (0, 4, 3.0),
            Plan::Recover => (5, 6, 4.0),
            Plan::Reload => (7, 0, 3.0),
            Plan::Melee => (8, 0, 2.0),
            Plan::Throw => (9, 10, 0.0),
            Plan::Shoot => (12, 0, 2.0),
            Plan::Advance if self.clock >= self.taunt_at => {
                self.taunt_at = self.clock + 20.0;
                (15, 16, 0.0)
            }
            Plan::Advance => (0, 16, 0.0),
            Plan::Search => (17, 18, 3.0),
            Plan::Patrol | Plan::None => (20, 21, 6.0),
        };
        if act != 0 {
            cx.step(act);
        }
        (self.plan, self.stage, self.searched) = (plan, 0, dt);
        self.begin_stage(cx, move_id, timer);
    }

    #[inline]
    fn begin_stage(&mut self, cx: &Soldier, move_id: u8, timer: f32) {
        self.steps = u8::from(move_id != 0) * cx.agent.move_length();
        (self.move_id, self.timer) = (move_id, timer);
    }

    /// Goes on after a stage's wait, and tells whether the plan has more.
    #[inline]
    fn next_stage(&mut self, cx: &mut Soldier, dt: f32) -> bool {
        self.stage += 1;
        let move_id = match (self.plan, self.stage) {
            // The ticks between two shots have no wait left.
            (Plan::Shoot, 2 | 4) => return true,
            (Plan::Shoot, 1 | 3 | 5) => {
                cx.fire();
                self.timer = 2.0 - dt;
                return true;
            }
            (Plan::Shoot, 6) if !cx.agent.attempt(13) => 14,
            (Plan::Search, 1) => 19,
            _ => {
                self.finish(cx);
                return false;
            }
        };
        self.begin_stage(cx, move_id, 0.0);
        cx.step(move_id.into());
        self.steps -= 1;
        true
    }

    #[inline]
    fn finish(&mut self, cx: &mut Soldier) {
        match std::mem::take(&mut self.plan) {
            Plan::Recover if self.move_id == 6 => cx.heal(60.0),
            Plan::Die | Plan::Recover => cx.heal(100.0),
            Plan::Reload => cx.reload(),
            Plan::Melee => self.melee_at = self.clock + 4.0,
            Plan::Throw => {
                cx.step(11);
                self.throw_at = self.clock + 30.0;
            }
            _ => {}
        }
    }
}

impl Task<Soldier> for HandWritten {
    #[inline]
    fn tick(&mut self, cx: &mut Soldier, dt: f32) -> Status {
        self.clock += dt;
        let plan = self.choose(cx, dt);
        if plan != self.plan {
            self.start(plan, cx, dt);
        }
        if self.steps > 0 {
            cx.step(self.move_id.into());
            self.steps -= 1;
            if self.steps > 0 {
                return Status::Running;
            }
        }
        self.timer -= dt;
        if self.timer > 0.0 || self.next_stage(cx, dt) {
            return Status::Running;
        }
        Status::Success
    }
}
