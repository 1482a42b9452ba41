//! Types of a game's own, which files name.

use bt_core::AsKey;
use serde::{Deserialize, Serialize};

/// Files are offered the first two variants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they mean nothing")]
pub enum Mood {
    #[default]
    Calm,
    Angry,
    Asleep,
}

/// This type is a vector of an engine that bt does not know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot(pub [f32; 3]);

impl AsKey for Spot {
    type Stored = [f32; 3];

    fn to_stored(self) -> [f32; 3] {
        self.0
    }

    fn from_stored(position: [f32; 3]) -> Option<Self> {
        Some(Self(position))
    }
}
