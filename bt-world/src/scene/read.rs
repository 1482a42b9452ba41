//! Scenes as TOML.

use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

use super::check::check_version;
use super::error::PathSegment;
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
        let bytes = std::fs::read(path).map_err(|error| {
            SceneError::new(format!("cannot read the scene: {error}")).in_file(path)
        })?;
        Self::from_bytes(&bytes, path)
    }

    /// Like [`load`](Self::load), for a file that you have read yourself, perhaps to limit its size.
    ///
    /// # Errors
    ///
    /// If the bytes are not UTF-8 or the scene is not valid. The error names `file` and the line.
    pub fn from_bytes(bytes: &[u8], file: impl AsRef<Path>) -> Result<Self, SceneError> {
        let text = str::from_utf8(bytes).map_err(|error| {
            SceneError::new("the scene is not UTF-8 text: save it with the encoding UTF-8")
                .at_offset(&String::from_utf8_lossy(bytes), error.valid_up_to())
        });
        text.and_then(str::parse)
            .map_err(|error| error.in_file(file.as_ref()))
    }
}

impl FromStr for Scene {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        let from_toml = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            // TOML's own words would blame a missing quote for either.
            let message = match text.get(offset..).and_then(|rest| rest.chars().next()) {
                Some('\u{a0}') => "this is a no-break space: type a plain one",
                Some('“' | '”' | '„' | '‘' | '’') => {
                    "this is a curly quote: type a straight one"
                }
                _ => error.message(),
            };
            SceneError::new(message).at_offset(text, offset)
        };
        let mut document = DeTable::parse(text).map_err(from_toml)?;
        // Parsed again on an error, since a copy would double the memory that every scene needs.
        let located = |error: SceneError| {
            let offset = DeTable::parse(text)
                .map_or(0, |document| offset_of(document.get_ref(), error.entry()));
            error.at_offset(text, offset)
        };
        let version = read_version(document.get_ref());
        let stand_ins = document
            .get_mut()
            .remove("stand_in")
            .map(ValueDeserializer::from);
        let scene = Self::deserialize(Deserializer::from(document)).and_then(|mut scene| {
            scene.__stand_ins = stand_ins.map_or(Ok(Vec::new()), Vec::deserialize)?;
            Ok(scene)
        });
        // The version is checked first, since a later version's other keys would only give
        // confusing errors.
        version.map_err(located)?;
        let scene = scene.map_err(from_toml)?;
        scene.check().map_err(located)?;
        Ok(scene)
    }
}

fn read_version(document: &DeTable<'_>) -> Result<(), SceneError> {
    let version = document
        .get("version")
        .and_then(|value| value.get_ref().as_integer())
        .and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok());
    let missing = || SceneError::new(format!("a scene must begin with `version = {VERSION}`"));
    check_version(version.ok_or_else(|| missing().under(PathSegment::Key("version")))?)
}

/// Where the entry stands in the text, or else the nearest thing around it.
fn offset_of(document: &DeTable<'_>, entry: &[PathSegment]) -> usize {
    let mut found: Option<&Spanned<DeValue<'_>>> = None;
    for segment in entry {
        let inner = match (found, *segment) {
            (None, PathSegment::Key(key)) => document.get(key),
            (Some(outer), PathSegment::Key(key)) => outer.get_ref().get(key),
            (Some(outer), PathSegment::Index(index)) => outer.get_ref().get(index),
            (None, PathSegment::Index(_)) => None,
        };
        if inner.is_none() {
            break;
        }
        found = inner;
    }
    found.map_or(0, |value| value.span().start)
}
