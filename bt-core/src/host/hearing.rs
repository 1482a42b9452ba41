//! Noises.

use crate::{ObjectId, space};

/// The noises that were made lately.
///
/// ```
/// use bt_core::host::{Hearing, Noise, NoiseSearch};
///
/// struct Level {
///     now: f32,
///     /// Where and when, oldest first.
///     bangs: Vec<([f32; 3], f32)>,
/// }
///
/// impl Hearing for Level {
///     fn noises(&mut self, search: &mut NoiseSearch) {
///         for (serial, &(position, time)) in (0..).zip(&self.bangs) {
///             search.offer(Noise::new(serial, position, 20.0, self.now - time));
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node listens for noises, but `{Self}` cannot hear",
    label = "needs `bt_core::host::Hearing`"
)]
pub trait Hearing {
    /// Offers every recent noise to `search`, in any order. Offering too many does no harm.
    ///
    /// The default is for a game that has no noises. It offers none, so `hear` fails.
    ///
    /// ```
    /// use bt_core::{host::*, prelude::*};
    ///
    /// struct Npc;
    ///
    /// impl Hearing for Npc {}
    /// # impl Body for Npc {
    /// #     fn id(&self) -> ObjectId { ObjectId(0) }
    /// #     fn position(&self) -> [f32; 3] { [0.0; 3] }
    /// # }
    ///
    /// behavior_tree! {
    ///     struct Listener;
    ///     fn tick(&mut self, npc: &mut Npc, dt: f32) { hear() }
    /// }
    ///
    /// assert_eq!(Listener::new().tick(&mut Npc, 0.1), Status::Failure);
    /// ```
    fn noises(&mut self, search: &mut NoiseSearch) {
        let _ = search;
    }
}

/// A noise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// Greater for each later noise. A `hear` node remembers the last that it heard, so go on
    /// counting across levels and saved games.
    pub serial: u64,
    /// Where it was made.
    pub position: [f32; 3],
    /// How far it carries to a listener whose `hearing` is 1.
    pub radius: f32,
    /// The seconds since it was made.
    pub age: f32,
    /// This is the object that made the noise.
    pub source: Option<ObjectId>,
}

impl Noise {
    /// A noise that nobody in particular made.
    #[must_use]
    pub const fn new(serial: u64, position: [f32; 3], radius: f32, age: f32) -> Self {
        Self {
            serial,
            position,
            radius,
            age,
            source: None,
        }
    }

    /// Names its maker, who does not hear it.
    #[must_use]
    pub fn made_by(self, source: impl Into<Option<ObjectId>>) -> Self {
        Self {
            source: source.into(),
            ..self
        }
    }
}

/// A `hear` node's search for the newest noise that it can hear.
#[derive(Debug)]
pub struct NoiseSearch {
    pub(crate) listener: ObjectId,
    pub(crate) center: [f32; 3],
    pub(crate) hearing: f32,
    pub(crate) max_age: f32,
    /// The least serial that is news.
    pub(crate) unheard: u64,
    pub(crate) newest: Option<Noise>,
}

impl NoiseSearch {
    /// The age, in seconds, beyond which noises need not be offered.
    #[must_use]
    pub fn max_age(&self) -> f32 {
        self.max_age
    }

    /// What a noise's radius is multiplied by.
    #[doc(hidden)]
    #[must_use]
    pub fn __hearing(&self) -> f32 {
        self.hearing
    }

    /// The least serial that could still be the answer.
    #[doc(hidden)]
    #[must_use]
    pub fn __unheard(&self) -> u64 {
        self.unheard
    }

    /// Considers a noise.
    pub fn offer(&mut self, noise: Noise) {
        if noise.serial >= self.unheard
            && noise.age <= self.max_age
            && noise.source != Some(self.listener)
            && space::distance(self.center, noise.position) <= noise.radius * self.hearing
        {
            self.unheard = noise.serial.saturating_add(1);
            self.newest = Some(noise);
        }
    }
}
