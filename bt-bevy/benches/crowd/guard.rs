//! One guard, as a tree and as a state machine. Leaves are cheap, so that overhead shows.

use bevy_ecs::prelude::*;
use bt_bevy::prelude::*;

/// What a guard senses, and a checksum of all that it has done.
#[derive(Component)]
pub struct Npc {
    pub rng: u32,
    flags: u32,
    pub sum: u32,
    pub aborts: u32,
}

impl Npc {
    pub fn new(index: u32) -> Self {
        Self {
            rng: index.wrapping_mul(2_654_435_761).wrapping_add(1),
            flags: 0x400f_ffff,
            sum: 0,
            aborts: 0,
        }
    }

    /// Changes the guard's surroundings, on one frame in 16.
    pub fn stir(&mut self) {
        self.roll();
        if self.rng >> 28 == 0 {
            self.flags = self.rng >> 8 | 1 << 30;
        }
    }

    pub fn roll(&mut self) {
        self.rng = self.rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    }

    fn clear(&self, mask: u32) -> bool {
        self.flags & mask == 0
    }

    pub fn act(&mut self, id: u8) {
        self.sum = (self.sum.rotate_left(5) ^ u32::from(id)).wrapping_add(self.rng);
    }

    fn attempt(&mut self, id: u8) -> bool {
        self.act(id);
        self.rng & 1 << 16 != 0
    }

    pub fn move_length(&self) -> u8 {
        2 + (self.rng >> 20 & 7) as u8
    }
}

/// This context reaches the guard's own `Npc`, and shares as `S` says.
pub struct Own<S>(S);

impl<S: bt_bevy::Sharing> Context for Own<S> {
    type Own = &'static mut Npc;
    type Shared = S;
    type Host = ();
}

struct Move {
    id: u8,
    left: u8,
}

impl Move {
    fn new(id: u8) -> Self {
        Self { id, left: 0 }
    }
}

impl Task<Npc> for Move {
    fn start(&mut self, npc: &mut Npc) {
        self.left = npc.move_length();
    }

    fn tick(&mut self, npc: &mut Npc, _: f32) -> Status {
        npc.act(self.id);
        self.left -= 1;
        if self.left == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn end(&mut self, npc: &mut Npc, aborted: bool) {
        npc.aborts += u32::from(aborted);
    }
}

/// Lets one tree tick both in the plugin and by hand.
pub trait HasNpc {
    fn senses(&self) -> &Npc;
    fn npc(&mut self) -> &mut Npc;
}

impl HasNpc for Npc {
    fn senses(&self) -> &Npc {
        self
    }

    fn npc(&mut self) -> &mut Npc {
        self
    }
}

impl<S: bt_bevy::Sharing> HasNpc for Agent<'_, '_, '_, Own<S>> {
    fn senses(&self) -> &Npc {
        &self.own
    }

    fn npc(&mut self) -> &mut Npc {
        &mut self.own
    }
}

behavior_tree! {
    #[derive(Component)]
    pub struct Guard;

    fn tick<C: HasNpc>(&mut self, cx: &mut C, dt: f32) {
        reactive_selector {
            reactive_sequence { cx.senses().clear(0x7), sequence { go(1), wait(5) } },
            reactive_sequence {
                cx.senses().clear(0x38),
                sequence { selector { cx.npc().attempt(2), cx.npc().act(3) }, wait(3) },
            },
            reactive_sequence { cx.senses().clear(0xc0), go(4) },
            reactive_sequence { cx.senses().clear(0x300), sequence { go(5), wait(4) } },
            sequence { cx.npc().act(6), go(7), wait(6) },
        }
    }

    fn go(id: u8) {
        task(Move::new(id), with = cx.npc())
    }
}

/// This state machine is the same guard with no tree.
#[derive(Component, Default)]
pub struct Machine {
    /// The running branch has this number, which is 0 when the guard is idle.
    branch: u8,
    move_id: u8,
    moves_left: u8,
    wait: f32,
}

impl Machine {
    #[inline]
    pub fn tick(&mut self, npc: &mut Npc, dt: f32) {
        let (branch, move_id, wait) = if npc.clear(0x7) {
            (1, 1, 5.0)
        } else if npc.clear(0x38) {
            (2, 0, 3.0)
        } else if npc.clear(0xc0) {
            (3, 4, 0.0)
        } else if npc.clear(0x300) {
            (4, 5, 4.0)
        } else {
            (5, 7, 6.0)
        };
        if branch != self.branch {
            npc.aborts += u32::from(self.moves_left > 0);
            match branch {
                2 if !npc.attempt(2) => npc.act(3),
                5 => npc.act(6),
                _ => {}
            }
            *self = Self {
                branch,
                move_id,
                moves_left: if move_id == 0 { 0 } else { npc.move_length() },
                wait,
            };
        }
        if self.moves_left > 0 {
            npc.act(self.move_id);
            self.moves_left -= 1;
            if self.moves_left > 0 {
                return;
            }
        }
        self.wait -= dt;
        if self.wait <= 0.0 {
            self.branch = 0;
        }
    }
}
