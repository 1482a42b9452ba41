//! Who is awake among 64 agents, and when the others wake.
//!
//! A frame looks at one number for each block in which nobody is due, and compares a column of
//! them, with vector instructions, for each other. That needs no tuning to the length of a frame,
//! and gives the agents in order.

use crate::rules::{LONGEST_STEP, elapsed};
use crate::{Quiet, Status};

pub(super) const WIDTH: usize = 64;

pub(super) type Trees<T> = [Option<T>; WIDTH];

/// The agents of a block, as bits.
pub(super) type Mask = u64;

pub(super) fn bits(mut mask: Mask) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize % WIDTH)?;
        mask &= mask - 1;
        Some(bit)
    })
}

/// One frame's times, by the crowd's clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub dt: f32,
    pub before: f64,
    pub now: f64,
    /// Whoever wakes at or before this is due.
    due: f32,
}

impl Frame {
    pub fn after(before: f64, dt: f32) -> Self {
        let step = elapsed(dt).min(LONGEST_STEP);
        let now = before + f64::from(step);
        // A longer step counts in full for a timer, though not for the clock.
        let due = if step < LONGEST_STEP {
            rounded(now)
        } else {
            f32::MAX
        };
        Self {
            dt,
            before,
            now,
            due,
        }
    }
}

/// Rounding keeps times in order, so it can make an agent wake early but never late.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "that is the point")]
fn rounded(time: f64) -> f32 {
    time as f32
}

#[derive(Clone, Debug)]
#[repr(C)] // What every frame reads comes first, together.
pub(super) struct Block {
    pub awake: Mask,
    pub asleep: Mask,
    /// Those of the awake that have been passed over, and are owed their time.
    pub late: Mask,
    /// Those of the awake that this frame passes over.
    pub held: Mask,
    /// No sleeper wakes before this.
    next: f32,
    /// When each sleeper wakes. It is infinite for the others.
    wakes: [f32; WIDTH],
    /// The time that each sleeper's or latecomer's tree has come to.
    pub since: [f64; WIDTH],
    pub generations: [u32; WIDTH],
}

impl Block {
    pub const EMPTY: Self = Self {
        awake: 0,
        asleep: 0,
        late: 0,
        held: 0,
        next: f32::INFINITY,
        wakes: [f32::INFINITY; WIDTH],
        since: [0.0; WIDTH],
        generations: [0; WIDTH],
    };

    /// Ticks whoever is due and not held back.
    #[inline(always)]
    pub fn tick<T: Quiet>(
        &mut self,
        trees: &mut Trees<T>,
        frame: Frame,
        mut tick: impl FnMut(usize, u32, &mut T, f32) -> Status,
    ) {
        self.rouse(trees, frame);
        let turns = self.awake & !core::mem::take(&mut self.held);
        let late = self.late;
        self.late &= !turns;
        for at in bits(turns) {
            let Some(tree) = &mut trees[at] else { continue };
            let mut dt = frame.dt;
            if late != 0 && late & 1 << at != 0 {
                dt = rounded(frame.now - self.since[at]);
            }
            if matches!(tick(at, self.generations[at], tree, dt), Status::Running) {
                let quiet = tree.quiet_for();
                if quiet > 0.0 {
                    self.lull(at, frame.now, quiet);
                }
            }
        }
    }

    #[inline(always)]
    pub fn lull(&mut self, at: usize, since: f64, quiet: f64) {
        let wakes = rounded(since + quiet).min(f32::MAX);
        (self.since[at], self.wakes[at]) = (since, wakes);
        self.next = earlier(self.next, wakes);
        self.awake &= !(1 << at);
        self.asleep |= 1 << at;
    }

    /// Wakes the sleepers that are due.
    #[inline(always)]
    pub fn rouse<T: Quiet>(&mut self, trees: &mut Trees<T>, frame: Frame) {
        if self.next <= frame.due {
            for at in bits(self.take_due(frame.due)) {
                self.wake(at, &mut trees[at], frame.before);
            }
        }
    }

    /// The sleepers that wake by a time. `next` is left to the others.
    #[inline(never)]
    fn take_due(&mut self, time: f32) -> Mask {
        // As bits, times keep their order, and the compiler finds the least with vector instructions.
        let bits = |time: f32| time.to_bits().cast_signed();
        let (time, mut next, mut due) = (bits(time), bits(f32::INFINITY), [0_u8; WIDTH]);
        for (due, &wakes) in due.iter_mut().zip(&self.wakes) {
            let wakes = bits(wakes);
            *due = u8::from(wakes <= time);
            next = next.min(if wakes <= time { i32::MAX } else { wakes });
        }
        self.next = f32::from_bits(next.cast_unsigned());
        // The product has the low bit of each of eight bytes in its top byte.
        let pack =
            |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        due.as_chunks()
            .0
            .iter()
            .rfold(0, |mask, bytes| mask << 8 | pack(bytes))
    }

    #[inline(always)]
    pub fn wake<T: Quiet>(&mut self, at: usize, tree: &mut Option<T>, now: f64) {
        self.catch_up(at, tree, now);
        self.wakes[at] = f32::INFINITY;
        self.asleep &= !(1 << at);
        self.awake |= 1 << at;
    }

    /// Tells a sleeper of the time that it has slept so far.
    #[inline(always)]
    pub fn catch_up<T: Quiet>(&mut self, at: usize, tree: &mut Option<T>, now: f64) {
        if let Some(tree) = tree.as_mut().filter(|_| self.asleep & 1 << at != 0) {
            tree.sleep(now - self.since[at]);
            self.since[at] = now;
        }
    }

    /// Notes that those who are held back miss this frame.
    pub fn owe(&mut self, frame: Frame) {
        for at in bits(self.held & !self.late) {
            self.since[at] = frame.before;
        }
        self.late |= self.held;
    }

    /// Follows a clock that is set back by this much.
    pub fn set_back(&mut self, seconds: f64) {
        for at in bits(self.asleep | self.late) {
            self.since[at] -= seconds;
        }
        // Each may have been rounded up, by more than matters among smaller times.
        for at in bits(self.asleep) {
            self.wakes[at] = rounded(f64::from(self.wakes[at].next_down()) - seconds);
        }
        self.next = f32::NEG_INFINITY;
    }
}

/// `min` would also look for NaN, which no time is.
#[inline(always)]
fn earlier(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
