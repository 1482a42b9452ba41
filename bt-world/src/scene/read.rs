//! Scenes as TOML.

use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::check::check_version;
use super::error::Step;
use super::{Scene, SceneError, VERSION};

impl Scene {
    /// Reads a TOML file. For text, use [`str::parse`].
    ///
    /// ```
    /// let scene: bt_world::Scene = r#"
    ///     version = 1
    ///     width = 30
    ///     depth = 20
    ///
    ///     [[object]]
    ///     name = "Crate"
    ///     position = [5, 0, 0]
    ///
    ///     [[cue]]
    ///     at = 3
    ///     object = "Crate"
    ///     do.noise = { radius = 20 }
    /// "#.parse()?;
    /// # Ok::<(), bt_world::SceneError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read or the scene is not valid. The error names the file and the line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        std::fs::read_to_string(path)
            .map_err(|error| SceneError::new(format!("cannot read the scene: {error}")))
            .and_then(|text| text.parse())
            .map_err(|error| error.in_file(path))
    }
}

impl FromStr for Scene {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        let from_toml = |error: toml::de::Error| {
            let message = in_plain_words(error.message());
            SceneError::new(message).at_offset(text, error.span().map_or(0, |span| span.start))
        };
        let document = DeTable::parse(text).map_err(from_toml)?;
        let located = |error: SceneError| {
            let offset = offset_of(document.get_ref(), error.entry());
            error.at_offset(text, offset)
        };
        // First, since a later version's other keys would only give confusing errors.
        read_version(document.get_ref()).map_err(located)?;
        let scene = Self::deserialize(Deserializer::from(document.clone())).map_err(from_toml)?;
        scene.check().map_err(located)?;
        Ok(scene)
    }
}

/// Rewords the messages that speak of Rust rather than of the file.
fn in_plain_words(message: &str) -> String {
    if message.starts_with("wanted exactly 1 element") {
        return "a cue does exactly one thing: give each `do` a [[cue]] of its own".to_owned();
    }
    message
        .replace("expected f32", "expected a number")
        .replace(
            "expected u64",
            "expected a whole number that is not negative",
        )
        .replace("expected a sequence", "expected a list")
}

fn read_version(document: &DeTable<'_>) -> Result<(), SceneError> {
    let version = document
        .get("version")
        .and_then(|value| value.get_ref().as_integer())
        .and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok());
    let missing = || SceneError::new(format!("a scene must begin with `version = {VERSION}`"));
    check_version(version.ok_or_else(|| missing().under(Step::Key("version")))?)
}

/// Where the entry stands in the text, or else the nearest thing around it.
fn offset_of(document: &DeTable<'_>, entry: &[Step]) -> usize {
    let mut found: Option<&Spanned<DeValue<'_>>> = None;
    for step in entry {
        let inner = match (found, *step) {
            (None, Step::Key(key)) => document.get(key),
            (Some(outer), Step::Key(key)) => outer.get_ref().get(key),
            (Some(outer), Step::Index(index)) => outer.get_ref().get(index),
            (None, Step::Index(_)) => None,
        };
        if inner.is_none() {
            break;
        }
        found = inner;
    }
    found.map_or(0, |value| value.span().start)
}
