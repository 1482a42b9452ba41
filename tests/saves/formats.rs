//! The formats that a save must work in.

pub use bt_core::Status::{Failure, Running, Success};
pub use bt_core::prelude::*;
use serde::de::DeserializeOwned;
pub use serde::{Deserialize, Serialize};

pub use crate::host::{Game, Job, Wrap};

/// A new tree with no fields that can be saved. Begin with `|cx|` to name the context.
macro_rules! tree {
    (|$cx:ident| $($node:tt)*) => {{
        behavior_tree! {
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            struct Subject;

            fn tick(&mut self, $cx: &mut Game, dt: f32) { $($node)* }
        }
        Subject::new()
    }};
    ($($node:tt)*) => { tree!(|cx| $($node)*) };
}

/// Loads the JSON and the postcard fixture of one name.
macro_rules! fixture {
    ($name:literal, $ty:ty) => {
        [
            Format::Json.load::<$ty>(include_bytes!(concat!("fixtures/", $name, ".json"))),
            Format::Postcard.load::<$ty>(include_bytes!(concat!("fixtures/", $name, ".postcard"))),
        ]
        .map(Result::unwrap)
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    /// Through `serde_json::Value`, which sorts the keys.
    JsonValue,
    Ron,
    /// With the names of structs.
    PrettyRon,
    Postcard,
    Cbor,
    /// It takes only a table.
    Toml,
}

impl Format {
    pub const ALL: [Self; 6] = [
        Self::Json,
        Self::JsonValue,
        Self::Ron,
        Self::PrettyRon,
        Self::Postcard,
        Self::Cbor,
    ];
    pub const SELF_DESCRIBING: [Self; 4] = [Self::Json, Self::JsonValue, Self::Ron, Self::Cbor];

    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::JsonValue => serde_json::to_value(value).unwrap().to_string().into(),
            Self::Ron => ron::to_string(value).unwrap().into(),
            Self::PrettyRon => {
                let config = ron::ser::PrettyConfig::new().struct_names(true);
                ron::ser::to_string_pretty(value, config).unwrap().into()
            }
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
            Self::Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes).unwrap();
                bytes
            }
            Self::Toml => toml::to_string(value).unwrap().into(),
        }
    }

    pub fn load<T: DeserializeOwned>(self, save: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(save).map_err(|error| error.to_string()),
            Self::JsonValue => serde_json::from_slice(save)
                .and_then(serde_json::from_value)
                .map_err(|error| error.to_string()),
            Self::Ron | Self::PrettyRon => {
                ron::de::from_bytes(save).map_err(|error| error.to_string())
            }
            Self::Postcard => postcard::from_bytes(save).map_err(|error| error.to_string()),
            Self::Cbor => ciborium::from_reader(save).map_err(|error| error.to_string()),
            Self::Toml => toml::from_slice(save).map_err(|error| error.to_string()),
        }
    }

    #[track_caller]
    pub fn round_trip<T: Serialize + DeserializeOwned>(self, value: &T) -> T {
        self.reload(value)
    }

    /// Saves one value, and loads it as the same type or another.
    #[track_caller]
    pub fn reload<T: DeserializeOwned>(self, value: &impl Serialize) -> T {
        let save = self.save(value);
        match self.load(&save) {
            Ok(loaded) => loaded,
            Err(error) => panic!("{self:?}: {error}\n{}", String::from_utf8_lossy(&save)),
        }
    }
}

/// The tree after one tick of a second, in a game where every leaf runs on.
pub fn ticked<T: Task<Game>>(mut tree: T) -> T {
    tree.tick(&mut Game::default(), 1.0);
    tree
}

/// `Format` compiles every format for a type, which takes too long where there are many trees.
#[track_caller]
pub fn through_json<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::from_slice(&serde_json::to_vec(value).unwrap()).unwrap()
}
