//! What a tree must know about a tick that stands for several frames.

/// The length of the current frame, while an interval or a budget has made `dt` longer than that.
///
/// A tree holds it because the game's closure, which passes on only `dt`, stands between the
/// driver and the tree.
#[derive(Clone, Copy)]
pub struct Pacing {
    /// The frame is [`UNPACED`] between ticks.
    frame: f32,
    /// The seconds slept since a listener last asked.
    #[cfg(feature = "listen")]
    slept: f32,
}

/// The frame of a plain tick, which limits nothing.
pub const UNPACED: f32 = f32::INFINITY;

impl Default for Pacing {
    #[inline(always)]
    fn default() -> Self {
        Self {
            frame: UNPACED,
            #[cfg(feature = "listen")]
            slept: 0.0,
        }
    }
}

/// Without its numbers, which would make equal trees read differently.
impl core::fmt::Debug for Pacing {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("_")
    }
}

impl Pacing {
    #[inline(always)]
    #[must_use]
    pub fn frame(&self) -> f32 {
        self.frame
    }

    /// The time that a timer which starts in this tick is charged with.
    #[inline(always)]
    #[must_use]
    pub fn charge(&self, dt: f32) -> f32 {
        if dt < self.frame { dt } else { self.frame }
    }

    /// Notes the frame's length before a tick, or clears it with `None` afterward. Of two drivers,
    /// such as a `Crowd` and a `Runner` in it, the one with the shorter frame is right.
    #[inline(always)]
    pub(crate) fn set_frame(&mut self, frame: Option<f32>) {
        self.frame = match frame {
            Some(frame) => self.charge(frame),
            None => UNPACED,
        };
    }

    #[inline(always)]
    #[cfg_attr(
        feature = "listen",
        expect(clippy::cast_possible_truncation, reason = "only tools read it")
    )]
    #[cfg_attr(
        not(feature = "listen"),
        expect(unused_variables, reason = "nothing listens")
    )]
    pub fn sleep(&mut self, seconds: f64) {
        #[cfg(feature = "listen")]
        {
            self.slept += seconds as f32;
        }
    }

    #[cfg(feature = "listen")]
    pub fn take_slept(&mut self) -> f32 {
        core::mem::take(&mut self.slept)
    }
}
