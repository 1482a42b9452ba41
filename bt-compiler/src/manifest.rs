//! What one tree's Rust offers to files, as the macro writes it down for the tools.
//! `docs/manifest-format.md` describes the format.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::catalog::Access;
use crate::syntax::{KeyType, Literal, Local, Parameter, Sort};
use crate::tbt::{Lexer, quoted, with_line_feeds};

/// The file that marks a project's folder.
pub const PROJECT_FILE: &str = "bt.toml";
/// The folder beside it that holds the manifests.
pub const FOLDER: &str = "bt-manifests";

const VERSION: &str = "1";

/// The vocabulary of one tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    /// The tree includes this file, whose path starts at the project's folder.
    pub file: Option<String>,
    /// These are the tree's `#[node]` functions, once for each key.
    pub kinds: Vec<GameKind>,
    /// The methods that files may call.
    pub methods: Vec<String>,
    /// These declared fields can be keys. A tree that takes mods lists only those that mods reach.
    pub keys: Vec<DeclaredKey>,
}

/// A `#[node]` function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameKind {
    /// Files name the kind by this key.
    pub key: String,
    /// This is the function's name in Rust.
    pub function: String,
    /// This is set if the kind has a child.
    pub takes_child: bool,
    /// This is set if the kind can run for more than a tick.
    pub lasts: bool,
    /// This is the function's doc comment.
    pub about: String,
    /// These are the function's parameters.
    pub settings: Vec<GameSetting>,
}

/// A parameter of a `#[node]` function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameSetting {
    /// This is the parameter's name.
    pub name: String,
    /// This is the parameter's Rust type.
    pub ty: String,
    /// This is set if the parameter has a default.
    pub is_optional: bool,
    /// This is the default as a file would write it, unless it is computed.
    pub default: Option<String>,
    /// The parameter takes only these texts. An empty list allows any.
    pub words: Vec<String>,
    /// The parameter is marked `#[setting(..)]` with this type.
    pub holds: Option<KeyType>,
}

impl GameSetting {
    /// Returns how a file's setting is parsed for the parameter.
    #[must_use]
    pub fn sort(&self) -> Sort {
        Sort::of_parameter(&self.ty, !self.words.is_empty(), self.holds)
    }
}

/// A field that can be a key.
#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredKey {
    /// This is the field's name.
    pub field: String,
    /// This is the field's Rust type.
    pub ty: String,
    /// This is the field's start value as a file would write it, if that is known.
    pub start: Option<String>,
    /// These are the variants in the field's `#[words(..)]`.
    pub words: Vec<String>,
}

impl GameKind {
    /// Describes the kind for the resolver.
    #[must_use]
    pub fn local(&self) -> Local {
        let parameter = |setting: &GameSetting| {
            Parameter::compiled(
                &setting.name,
                setting.sort(),
                setting.is_optional,
                setting.words.clone(),
            )
        };
        let parameters = self.settings.iter().map(parameter);
        Local {
            takes_child: self.takes_child,
            lasts: self.lasts,
            ..Local::compiled(&self.key, &[&self.key], parameters)
        }
    }
}

impl DeclaredKey {
    /// Whether the field suits a use, as far as its type's spelling tells.
    #[must_use]
    pub fn suits(&self, access: Access) -> Option<bool> {
        use Access as A;
        let ty = self.ty.replace(' ', "");
        let inner = ty
            .strip_prefix("Option<")
            .and_then(|rest| rest.strip_suffix('>'));
        let plain = inner.unwrap_or(&ty).rsplit("::").next()?;
        let engine = KeyType::of_engine(&ty);
        let suited: &[_] = match (plain, Sort::of(plain)) {
            ("Value", _) if inner.is_none() => return Some(true),
            _ if !self.words.is_empty() => &[A::WriteWord, A::ReadWord],
            _ if engine == Some(KeyType::Object) => &[A::WriteObject, A::ReadObject, A::ReadPlace],
            (_, Sort::Flag) => &[A::WriteFlag, A::ReadNumber],
            (_, Sort::F32) => &[A::WriteNumber, A::ReadNumber],
            (_, sort) if sort == Sort::Position || engine.is_some() => {
                &[A::WritePosition, A::ReadPosition, A::ReadPlace]
            }
            (_, Sort::Integer { .. }) => &[A::ReadNumber],
            _ => return None,
        };
        let can_be_empty = inner.is_some() && matches!(access, A::Clear | A::ReadPresence);
        Some(suited.contains(&access) || access == A::WriteAny || can_be_empty)
    }
}

/// A literal as a file would write it.
#[must_use]
pub fn spelled(literal: &Literal) -> Option<String> {
    Some(match literal {
        Literal::Integer(integer) => integer.to_string(),
        Literal::Float(float) => float.to_string(),
        Literal::Flag(flag) => flag.to_string(),
        Literal::Text(text) => text.clone(),
        Literal::Position([x, y, z]) => format!("{x} {y} {z}"),
        Literal::Other(_) => return None,
    })
}

impl Display for Manifest {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let value =
            |given: &Option<String>| given.as_ref().map(|text| format!(" = {}", quoted(text)));
        writeln!(
            f,
            "# Written from the game's Rust by `BT_UPDATE_MANIFESTS=1 cargo check`."
        )?;
        writeln!(f, "manifest {VERSION}")?;
        self.file
            .iter()
            .try_for_each(|file| writeln!(f, "file {}", quoted(file)))?;
        for DeclaredKey {
            field,
            ty,
            start,
            words,
        } in &self.keys
        {
            writeln!(
                f,
                "key {field} {}{}",
                quoted(ty),
                value(start).unwrap_or_default()
            )?;
            (words.iter()).try_for_each(|word| writeln!(f, "  word {}", quoted(word)))?;
        }
        self.methods
            .iter()
            .try_for_each(|method| writeln!(f, "method {method}"))?;
        for kind in &self.kinds {
            let shape = if kind.takes_child {
                "decorator"
            } else {
                "leaf"
            };
            let time = if kind.lasts { "lasting" } else { "instant" };
            writeln!(
                f,
                "\nkind {} {} {shape} {time}",
                quoted(&kind.key),
                kind.function
            )?;
            writeln!(f, "  about {}", quoted(&kind.about))?;
            for setting in &kind.settings {
                let otherwise = if setting.is_optional { " optional" } else { "" };
                let default = value(&setting.default).unwrap_or(otherwise.to_owned());
                writeln!(
                    f,
                    "  setting {} {}{default}",
                    setting.name,
                    quoted(&setting.ty)
                )?;
                setting
                    .words
                    .iter()
                    .try_for_each(|word| writeln!(f, "    word {}", quoted(word)))?;
                (setting.holds.iter()).try_for_each(|ty| writeln!(f, "    holds {}", ty.word()))?;
            }
        }
        Ok(())
    }
}

impl FromStr for Manifest {
    /// The error is a line's number, and what is wrong with that line.
    type Err = (usize, String);

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut manifest, mut has_version) = (Self::default(), false);
        for (line, number) in with_line_feeds(text).lines().zip(1..) {
            let tokens: Result<Vec<_>, _> = Lexer::new(line, 0)
                .map(|lexed| lexed.map(|token| token.text()))
                .collect();
            let tokens = tokens.map_err(|fault| (number, fault.message.to_owned()))?;
            match &tokens.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [] => {}
                ["manifest", VERSION] => has_version = true,
                ["manifest", other] => {
                    return Err((
                        number,
                        format!("it has version {other}, but this `bt` reads version {VERSION}"),
                    ));
                }
                words => {
                    let understood = manifest.take(words).filter(|()| has_version);
                    understood.ok_or((number, "this is not a line of a manifest".to_owned()))?;
                }
            }
        }
        has_version
            .then_some(manifest)
            .ok_or((1, "it has no `manifest` line".to_owned()))
    }
}

impl Manifest {
    fn take(&mut self, line: &[&str]) -> Option<()> {
        let value = |rest: &[&str]| rest.get(1).map(|&text| text.to_owned());
        match *line {
            ["file", path] => self.file = Some(path.into()),
            ["key", field, ty, ref rest @ ..] => self.keys.push(DeclaredKey {
                field: field.into(),
                ty: ty.into(),
                start: value(rest),
                words: Vec::new(),
            }),
            ["method", name] => self.methods.push(name.into()),
            [
                "kind",
                key,
                function,
                shape @ ("leaf" | "decorator"),
                time @ ("instant" | "lasting"),
            ] => {
                self.kinds.push(GameKind {
                    key: key.into(),
                    function: function.into(),
                    takes_child: shape == "decorator",
                    lasts: time == "lasting",
                    ..GameKind::default()
                });
            }
            ["about", text] => self.kinds.last_mut()?.about = text.into(),
            ["setting", name, ty, ref rest @ ..] => {
                self.kinds.last_mut()?.settings.push(GameSetting {
                    name: name.into(),
                    ty: ty.into(),
                    is_optional: !rest.is_empty(),
                    default: value(rest),
                    ..GameSetting::default()
                });
            }
            ["holds", ty] => {
                let setting = self.kinds.last_mut()?.settings.last_mut()?;
                setting.holds = Some(KeyType::of_value(ty)?);
            }
            ["word", word] if self.kinds.is_empty() => {
                self.keys.last_mut()?.words.push(word.into());
            }
            ["word", word] => self
                .kinds
                .last_mut()?
                .settings
                .last_mut()?
                .words
                .push(word.into()),
            _ => return None,
        }
        Some(())
    }
}
