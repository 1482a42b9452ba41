//! An agent whose leaves are as cheap as can be, so that a benchmark measures the tree.

use bt_core::{Status, Task};

/// A game is the context that a benchmark's tree runs on.
pub trait Game: Sized + 'static {
    fn new(index: u32) -> Self;

    /// Changes the game's state between two ticks.
    fn advance(&mut self);

    fn checksum(&self) -> u32;

    fn aborts(&self) -> u32;
}

/// A game whose agents can [`Move`].
pub trait Moves: Game {
    fn agent(&mut self) -> &mut Agent;

    #[inline]
    fn step(&mut self, id: u32) {
        self.agent().act(id);
    }
}

impl Moves for Agent {
    #[inline]
    fn agent(&mut self) -> &mut Agent {
        self
    }
}

pub struct Agent {
    pub rng: u32,
    pub flags: u32,
    pub sum: u32,
    pub aborts: u32,
}

impl Game for Agent {
    fn new(index: u32) -> Self {
        Self {
            rng: index.wrapping_mul(2_654_435_761).wrapping_add(1),
            flags: 0x400f_ffff,
            sum: 0,
            aborts: 0,
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.roll();
        if self.rng >> 28 == 0 {
            self.flags = self.rng >> 8 | 1 << 30;
        }
    }

    fn checksum(&self) -> u32 {
        self.sum
    }

    fn aborts(&self) -> u32 {
        self.aborts
    }
}

impl Agent {
    #[inline]
    pub fn roll(&mut self) {
        self.rng = self.rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    }

    #[inline]
    pub fn clear(&self, mask: u32) -> bool {
        self.flags & mask == 0
    }

    #[inline]
    pub fn act(&mut self, id: u32) {
        self.sum = (self.sum.rotate_left(5) ^ id).wrapping_add(self.rng);
    }

    #[inline]
    pub fn attempt(&mut self, id: u32) -> bool {
        self.act(id);
        self.rng & 1 << 16 != 0
    }

    #[inline]
    pub fn work(&mut self, id: u32) -> Status {
        self.act(id);
        if self.rng >> 22 == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    /// Returns how many ticks a move that starts now takes.
    #[inline]
    pub fn move_length(&self) -> u8 {
        2 + (self.rng >> 20 & 7) as u8
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Move {
    id: u8,
    left: u8,
}

impl Move {
    #[inline]
    pub fn new(id: u8) -> Self {
        Self { id, left: 0 }
    }
}

impl<G: Moves> Task<G> for Move {
    #[inline]
    fn start(&mut self, game: &mut G) {
        self.left = game.agent().move_length();
    }

    #[inline]
    fn tick(&mut self, game: &mut G, _: f32) -> Status {
        game.step(u32::from(self.id));
        self.left -= 1;
        if self.left == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    #[inline]
    fn end(&mut self, game: &mut G, aborted: bool) {
        if aborted {
            game.agent().aborts += 1;
        }
    }
}
