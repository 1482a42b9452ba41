//! What the names of a file's `param`, `key` and `local` lines stand for in one use of that file.

use std::collections::HashMap;

use super::names::{KeyName, Names};
use super::report::Report;
use crate::catalog::{Access, SettingType};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::model::{KeyUse, NodeId, Owner};
use crate::source::Origin;
use crate::suggest::nearest;
use crate::syntax::{Argument, Declaration, Declares, KeyType, Literal};
use crate::tbt::setting;

/// `see`, `near` and `hear` store a detail under their key's name with one of these endings.
const DETAILS: [(&str, KeyType); 2] = [
    (".position", KeyType::Position),
    (".source", KeyType::Object),
];

#[derive(Clone)]
pub enum Binding {
    /// A `key` or a `local`.
    Key(KeyName),
    /// A parameter that stands for a key: its caller's, or the one that holds its argument.
    Parameter(KeyType, KeyName),
    /// A parameter whose argument is a literal. The key exists only if a node asks for one.
    Literal(KeyType, Literal, KeyName),
    /// A `text` parameter.
    Text(Argument),
    /// A parameter whose argument has an error, or a `text` of a file that is checked alone.
    Unknown,
}

/// What a setting says once a parameter has been put in its place.
pub enum Substituted {
    Unchanged,
    By(Argument),
    Unknown,
}

#[derive(Default)]
pub struct FileScope {
    pub bindings: HashMap<String, Binding>,
    /// Whether the file has a `key` line, and so must declare all of its keys.
    pub is_strict: bool,
}

impl FileScope {
    /// Adds the `key` and `local` lines, for a use of the file and its first node.
    pub fn declare_keys(
        &mut self,
        lines: &[Declaration],
        (usage, first): (usize, NodeId),
        names: &mut Names,
        report: &mut Report,
    ) {
        for line in lines {
            let owner = match line.declares {
                Declares::Param => continue,
                Declares::Key => Owner::Agent,
                Declares::Local => Owner::Local,
            };
            let start = line.value.as_ref().and_then(Argument::as_text);
            let start = start.and_then(|text| setting::literal(line.ty, text).ok());
            let key = KeyName::declared(line, (owner, usage), start);
            report.ok(names.key(&key, first, line.origin));
            self.is_strict |= owner == Owner::Agent;
            self.bindings.insert(line.name.clone(), Binding::Key(key));
        }
    }

    /// The binding of a setting that is `$name`.
    fn binding(&self, argument: &Argument) -> Option<&Binding> {
        self.bindings.get(dollar_name(argument)?)
    }

    /// Puts a literal argument in the place of its `$name`, for a setting of this type.
    pub fn substitute(&self, argument: &Argument, ty: SettingType) -> Result<Substituted, String> {
        use SettingType::{Count, Finding, Flag, KeyUse, Number, Position};
        let (name, binding) = match dollar_name(argument).zip(self.binding(argument)) {
            None | Some((_, Binding::Key(_))) => return Ok(Substituted::Unchanged),
            Some(found) => found,
        };
        let text = match (binding, ty) {
            (Binding::Unknown, _) => return Ok(Substituted::Unknown),
            (Binding::Text(text), _) => return Ok(Substituted::By(text.clone())),
            (Binding::Literal(_, Literal::Float(number), _), Flag) => (*number != 0.0).to_string(),
            (Binding::Literal(_, Literal::Flag(flag), _), Number | Count) => {
                u8::from(*flag).to_string()
            }
            (Binding::Literal(_, literal @ Literal::Float(_), _), Number | Count)
            | (Binding::Literal(_, literal @ Literal::Flag(_), _), Flag)
            | (Binding::Literal(_, literal @ Literal::Position(_), _), Position) => {
                setting::spell(literal)
            }
            (Binding::Key(_), _)
            | (Binding::Parameter(..), Number | Count | Flag | Position)
            | (_, KeyUse(_) | Finding(..)) => return Ok(Substituted::Unchanged),
            (Binding::Parameter(declared, _) | Binding::Literal(declared, ..), _) => {
                let (name, declared) = (excerpt(name), declared.word());
                return Err(format!("the parameter `{name}` has the type `{declared}`"));
            }
        };
        Ok(Substituted::By(Argument::text(text, argument.origin)))
    }

    /// The key that a name means here. `None` is a parameter that has no known argument.
    pub fn key(&self, written: &str, origin: Origin) -> Result<Option<KeyName>, Diagnostic> {
        let name = setting::key(written).unwrap_or(written);
        let key_of = |name: &str| match self.bindings.get(name)? {
            Binding::Key(key) | Binding::Parameter(_, key) | Binding::Literal(.., key) => {
                Some(Ok(Some(key.clone())))
            }
            Binding::Unknown => Some(Ok(None)),
            Binding::Text(_) => {
                let message = format!("`{}` is a `text` parameter, not a key", excerpt(name));
                let help = "give it the type `key`";
                Some(Err(Diagnostic::error(origin, message).help(help)))
            }
        };
        let detail = |&(ending, ty): &(&str, KeyType)| {
            let base_name = name.strip_suffix(ending)?;
            if let Binding::Parameter(KeyType::Object, _) = self.bindings.get(base_name)? {
                let message = format!("an `object` parameter has no `{ending}`");
                let help = "give it the type `key`, which brings the caller's details with it";
                return Some(Err(Diagnostic::error(origin, message).help(help)));
            }
            let base = key_of(base_name)?;
            Some(base.map(|base| base.map(|base| base.detail(ending, ty))))
        };
        match key_of(name).or_else(|| DETAILS.iter().find_map(detail)) {
            Some(found) => found,
            None if self.is_strict => Err(self.undeclared(name, origin)),
            None => Ok(Some(KeyName::of_agent(written))),
        }
    }

    pub fn key_use(
        &self,
        names: &mut Names,
        (name, access): (&str, Access),
        user: NodeId,
        origin: Origin,
    ) -> Result<KeyUse, Diagnostic> {
        let key = self.key(name, origin)?;
        let key = key.unwrap_or_else(|| KeyName::of_agent(setting::key(name).unwrap_or(name)));
        names.key_use(&key, access, user, origin)
    }

    fn undeclared(&self, name: &str, origin: Origin) -> Diagnostic {
        let mut declared: Vec<_> = self.bindings.keys().collect();
        declared.sort();
        let name = excerpt(name);
        let help = match nearest(&name, declared) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "a file with a `key` line declares all of its keys, so add `key {name} TYPE`"
            ),
        };
        Diagnostic::error(origin, format!("the key `{name}` is not declared")).help(help)
    }
}

/// The `name` of a file's `$name`.
fn dollar_name(argument: &Argument) -> Option<&str> {
    setting::key(argument.as_text()?)
}
