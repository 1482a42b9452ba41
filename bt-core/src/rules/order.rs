//! The order in which a composite tries its children, where that is not from left to right.

use core::cmp::Ordering;

use super::clock::Moment;
use crate::host::Random;
use crate::machine::{NodeState, Packed, Reading, StateSort, observer};

/// Puts a random composite's children in the order to try them.
#[inline]
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "a tree has at most 10,000 nodes, and a draw is not negative"
)]
pub fn shuffle<C: Random + ?Sized>(order: &mut [u16], cx: &mut C) {
    for last in (1..order.len()).rev() {
        let drawn = match observer() {
            Some(observer) => observer.outcome(last + 1),
            None => (cx.random() * f32::from(last as u16 + 1)) as usize,
        };
        order.swap(last, drawn.min(last));
    }
}

/// Turns the weights of a composite's children into scores.
#[inline]
#[expect(
    clippy::cast_precision_loss,
    reason = "a tree has at most 10,000 nodes"
)]
pub fn draw_scores<C: Random + ?Sized>(weights: &mut [f32], cx: &mut C) {
    let Some(observer) = observer() else {
        for weight in weights {
            *weight = drawn_score(*weight, cx);
        }
        return;
    };
    // Each child takes any rank among those before it. An infinite weight always goes first.
    let mut ranked = 0;
    for child in 0..weights.len() {
        weights[child] = match weights[child] {
            f32::INFINITY => f32::INFINITY,
            weight if weight > 0.0 => {
                ranked += 1;
                let rank = observer.outcome(ranked) as f32;
                for other in weights[..child].iter_mut().filter(|other| **other >= rank) {
                    *other += 1.0;
                }
                rank
            }
            _ => f32::NAN,
        };
    }
}

/// Each child draws an exponential delay with its weight for a rate, and the shortest goes first.
/// That is the same as drawing by weight without replacement.
#[inline]
fn drawn_score<C: Random + ?Sized>(weight: f32, cx: &mut C) -> f32 {
    if weight > 0.0 {
        libm::logf(1.0 - cx.random()) / weight
    } else {
        f32::NAN
    }
}

/// Lists the children that have a score, and returns how many they are.
#[inline]
pub fn rank_last_first(order: &mut [u16], scores: &[f32]) -> usize {
    let numbered = (0..).zip(scores).filter(|(_, score)| !score.is_nan());
    let mut len = 0;
    for (child, _) in numbered {
        order[len] = child;
        len += 1;
    }
    order[..len].sort_unstable_by(|&a, &b| {
        let by_score = scores[usize::from(a)].partial_cmp(&scores[usize::from(b)]);
        by_score.unwrap_or(Ordering::Equal).then(b.cmp(&a))
    });
    len
}

/// An order holds the children still to try, last first, so that moving on is one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order<const N: usize> {
    pub(crate) reversed: [u16; N],
    pub(crate) len: u16,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "a tree has at most 10,000 nodes"
)]
impl<const N: usize> Order<N> {
    pub const EMPTY: Self = Self {
        reversed: [0; N],
        len: 0,
    };

    /// Shows the children still to try, in order.
    pub fn each(&self, visit: &mut dyn FnMut(u16)) {
        self.reversed[..usize::from(self.len)]
            .iter()
            .rev()
            .for_each(|&child| visit(child));
    }

    /// Gives a child the last turn.
    pub fn push(&mut self, child: u16) {
        if let Some(used) = self.reversed.get_mut(..=usize::from(self.len)) {
            used.rotate_right(1);
            (used[0], self.len) = (child, self.len + 1);
        }
    }

    pub fn shuffled<C: Random + ?Sized>(cx: &mut C) -> Self {
        let mut order: [u16; N] = core::array::from_fn(|child| child as u16);
        shuffle(&mut order, cx);
        order.reverse();
        Self {
            reversed: order,
            len: N as u16,
        }
    }

    pub fn weighted<C: Random + ?Sized>(mut weights: [f32; N], cx: &mut C) -> Self {
        draw_scores(&mut weights, cx);
        Self::by_score(weights)
    }

    #[must_use]
    pub fn by_score(scores: [f32; N]) -> Self {
        let mut reversed = [0; N];
        let len = rank_last_first(&mut reversed, &scores) as u16;
        Self { reversed, len }
    }

    /// Returns the child whose turn it is.
    #[inline]
    #[must_use]
    pub fn current(&self) -> Option<u16> {
        self.reversed[..usize::from(self.len)].last().copied()
    }

    #[inline]
    pub fn advance(&mut self) {
        self.len = self.len.saturating_sub(1);
        // Spent entries must not make equal orders compare unequal.
        self.reversed[usize::from(self.len)] = 0;
    }

    #[inline]
    pub fn take(&mut self) -> Option<u16> {
        self.current().inspect(|_| self.advance())
    }
}

/// Adds `inertia` to the score of the child that is running.
#[inline(always)]
#[must_use]
pub fn favoring<const N: usize>(mut scores: [f32; N], inertia: f32, runs: [bool; N]) -> [f32; N] {
    for child in 0..N {
        scores[child] += if runs[child] { inertia } else { 0.0 };
    }
    scores
}

/// Gives the same order as [`Order::by_score`], by a search for each turn.
pub struct Ranking<const N: usize>(pub [f32; N]);

impl<const N: usize> Ranking<N> {
    #[inline(always)]
    pub fn take(&mut self) -> Option<usize> {
        let (mut best, mut most) = (None, f32::NEG_INFINITY);
        // From the right, so that of equal scores the first is kept.
        for child in (0..N).rev() {
            if self.0[child] >= most {
                (best, most) = (Some(child), self.0[child]);
            }
        }
        self.0[best?] = f32::NAN;
        best
    }
}

/// A rota keeps the child whose turn is next, which outlives a run, and how many turns this run has
/// left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(from = "saved::Rota")
)]
pub struct Rota {
    next: u16,
    turns_left: u16,
}

impl Rota {
    /// Begins a run that gives every child a turn.
    #[inline(always)]
    pub fn go_round(&mut self, children: u16) {
        *self = Self {
            next: self.next % children,
            turns_left: children,
        };
    }

    /// Begins a run that ends with the last child.
    #[inline(always)]
    pub fn resume(&mut self, children: u16) {
        self.go_round(children);
        self.turns_left -= self.next;
    }

    #[inline(always)]
    #[must_use]
    pub fn current(self) -> Option<u16> {
        if self.turns_left > 0 {
            Some(self.next)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, children: u16) {
        *self = Self {
            next: (self.next + 1) % children,
            turns_left: self.turns_left - 1,
        };
    }
}

impl NodeState for Rota {
    fn pack(&self) -> Packed {
        [self.next.into(), self.turns_left.into()]
    }

    fn unpack(&mut self, packed: Packed) {
        [self.next, self.turns_left] = packed.map(|count| count.try_into().unwrap_or(0));
    }

    fn sort(&self) -> StateSort {
        StateSort::Turn
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        (self.next > 0).then_some(Reading::At(self.next))
    }

    fn allows(&self, running: usize, children: usize) -> bool {
        usize::from(self.next) == running && (1..=children).contains(&self.turns_left.into())
    }
}

/// Old saves hold a `Rota` as a tuple struct, whose name RON may write.
#[cfg(feature = "serde")]
mod saved {
    #[derive(serde::Deserialize)]
    pub(super) struct Rota(u16, u16);

    impl From<Rota> for super::Rota {
        fn from(Rota(next, turns_left): Rota) -> Self {
            Self { next, turns_left }
        }
    }
}
