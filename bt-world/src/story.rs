//! What has happened, in words.

use std::fmt;
use std::time::Duration;

use bt_core::ObjectId;
use serde::{Deserialize, Serialize};

/// A line of a world's story. It prints as `  4.00s  Guard sends Heard`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The entry happened at this time.
    pub time: Duration,
    /// The entry is about this object, or about the world if there is none.
    #[serde(with = "crate::saved_ids::optional")]
    pub object: Option<ObjectId>,
    /// This is the object's name, or an empty string.
    pub name: String,
    /// What happened.
    pub happening: Happening,
}

/// What an [`Entry`] tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Happening {
    /// The object's tree sent this event.
    Sent(String),
    /// This event was sent to the object.
    Received(String),
    /// A noise was made.
    Noise,
    /// The object left the world.
    Removed,
    /// A scripted walk ended, because there is no way to this point.
    Blocked([f32; 3]),
    /// The game's own words, from [`World::narrate`](crate::World::narrate).
    Narrated(String),
}

impl Entry {
    /// The entry without its time, as in `Guard sends Heard`.
    #[must_use]
    pub fn sentence(&self) -> String {
        let what = match &self.happening {
            Happening::Sent(event) => format!("sends {event}"),
            Happening::Received(event) => format!("receives {event}"),
            Happening::Noise => "makes a noise".to_owned(),
            Happening::Removed => "is removed".to_owned(),
            Happening::Blocked([x, y, z]) => format!("finds no way to {x} {y} {z}"),
            Happening::Narrated(text) if self.object.is_none() => return text.clone(),
            Happening::Narrated(text) => text.clone(),
        };
        match self.object {
            Some(ObjectId(id)) if self.name.is_empty() => format!("Object {id} {what}"),
            Some(_) => format!("{} {what}", self.name),
            None => format!("Something {what}"),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:6.2}s  {}", self.time.as_secs_f64(), self.sentence())
    }
}
