//! What a frame leaves open, and how every combination of that is tried.

use std::hash::{Hash, Hasher};
use std::panic::Location;

use crate::session;

/// A frame that asks for more is taken to be in an endless loop.
const MOST_IN_A_FRAME: usize = 1_000;

const UNREPEATABLE: &str = "a frame asked for other choices when it was run again from the same state: \
    it must depend only on the tree, the world and its choices";

/// Stands for what the game or the player may do in a frame. The frame is run once for every
/// combination of the answers.
#[derive(Clone, Copy, Debug)]
pub struct Choice(pub(crate) ());

impl Choice {
    /// The choice of the frame that is being explored, for a leaf or a host trait to use.
    #[must_use]
    pub fn current() -> Self {
        Self(())
    }

    /// Returns `false` and `true`.
    ///
    /// # Panics
    ///
    /// If this thread is not running a frame for an explorer.
    #[track_caller]
    #[must_use]
    pub fn flag(self) -> bool {
        session::choose(Location::caller(), 2, true) == 1
    }

    /// Returns each number from 0 to `count - 1`.
    ///
    /// # Panics
    ///
    /// If `count` is 0, or this thread is not running a frame for an explorer.
    #[track_caller]
    #[must_use]
    pub fn below(self, count: u32) -> u32 {
        assert!(count > 0, "a choice needs at least one answer");
        session::choose(Location::caller(), count, false)
    }

    /// Returns each of the options.
    ///
    /// # Panics
    ///
    /// If there are none, or this thread is not running a frame for an explorer.
    #[track_caller]
    #[must_use]
    pub fn among<V: Clone>(self, options: &[V]) -> V {
        let count = u32::try_from(options.len()).unwrap_or(u32::MAX);
        options[self.below(count) as usize].clone()
    }
}

/// A place in the game's code that asks for a choice.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Site(pub &'static Location<'static>);

/// This and the hash spare each frame a pass over the file's name.
impl PartialEq for Site {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0 == other.0
    }
}

impl Hash for Site {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.line().hash(state);
    }
}

/// One answer, and how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Answer {
    pub value: u32,
    pub count: u32,
}

/// The answers for one frame. They count up like an odometer, whose wheels appear as the frame asks.
#[derive(Default)]
pub(crate) struct Script {
    pub answers: Vec<Answer>,
    asked: usize,
}

impl Script {
    pub fn new(answers: Vec<Answer>) -> Self {
        Self { answers, asked: 0 }
    }

    pub fn clear(&mut self) {
        self.answers.clear();
        self.asked = 0;
    }

    pub fn answer(&mut self, count: u32) -> Answer {
        if self.asked == self.answers.len() {
            assert!(
                self.asked < MOST_IN_A_FRAME,
                "a frame has asked for more than {MOST_IN_A_FRAME} choices"
            );
            self.answers.push(Answer { value: 0, count });
        }
        let answer = self.answers[self.asked];
        assert!(answer.count == count, "{UNREPEATABLE}");
        self.asked += 1;
        answer
    }

    /// Goes on to the next combination, and returns whether there is one.
    pub fn advance(&mut self) -> bool {
        assert!(self.asked == self.answers.len(), "{UNREPEATABLE}");
        self.asked = 0;
        while let Some(last) = self.answers.last_mut() {
            last.value += 1;
            if last.value < last.count {
                return true;
            }
            self.answers.pop();
        }
        false
    }
}
