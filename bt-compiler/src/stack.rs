//! Keeps recursion over a tree from overflowing the stack of a game's thread.
//!
//! Smaller frames would not do, since a mod can nest the game's own kinds, whose frames have any size.

/// Runs one level of a recursion, on a new stack if this one is nearly full.
#[inline]
pub fn with_room<R>(level: impl FnOnce() -> R) -> R {
    #[cfg(feature = "grow-stack")]
    {
        /// Enough for the levels until the next check and for the game's code, in a debug build.
        const LEAST_BYTES: usize = 128 << 10;
        const NEW_BYTES: usize = 1 << 20;
        stacker::maybe_grow(LEAST_BYTES, NEW_BYTES, level)
    }
    #[cfg(not(feature = "grow-stack"))]
    level()
}
