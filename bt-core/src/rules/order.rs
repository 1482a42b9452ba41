//! The order in which a random, weighted or utility selector tries its children.

use core::cmp::Ordering;

use crate::host::Random;

/// Puts a random selector's children in the order to try them.
#[inline]
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "a tree has at most 10,000 nodes, and a draw is not negative"
)]
pub fn shuffle<C: Random + ?Sized>(order: &mut [u16], cx: &mut C) {
    for last in (1..order.len()).rev() {
        let drawn = (cx.random() * f32::from(last as u16 + 1)) as usize;
        order.swap(last, drawn.min(last));
    }
}

/// The children still to try. They are kept last first, so that moving on is one step.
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
    pub fn shuffled<C: Random + ?Sized>(cx: &mut C) -> Self {
        let mut order: [u16; N] = core::array::from_fn(|child| child as u16);
        shuffle(&mut order, cx);
        order.reverse();
        Self {
            reversed: order,
            len: N as u16,
        }
    }

    /// Each child draws an exponential delay with its weight for a rate, and the shortest goes
    /// first. That is the same as drawing by weight without replacement.
    pub fn weighted<C: Random + ?Sized>(weights: [f32; N], cx: &mut C) -> Self {
        Self::by_score(weights.map(|weight| {
            if weight > 0.0 {
                libm::logf(1.0 - cx.random()) / weight
            } else {
                f32::NAN
            }
        }))
    }

    #[must_use]
    pub fn by_score(scores: [f32; N]) -> Self {
        let mut order = Self {
            reversed: [0; N],
            len: 0,
        };
        for child in (0..N).filter(|&child| !scores[child].is_nan()) {
            order.reversed[usize::from(order.len)] = child as u16;
            order.len += 1;
        }
        order.reversed[..usize::from(order.len)].sort_unstable_by(|&a, &b| {
            let by_score = scores[usize::from(a)].partial_cmp(&scores[usize::from(b)]);
            by_score.unwrap_or(Ordering::Equal).then(b.cmp(&a))
        });
        order
    }

    /// The child whose turn it is.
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
}
