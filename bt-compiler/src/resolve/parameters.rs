//! Matches the arguments of a `subtree` node with its file's `param` lines.

use super::declared::{Binding, FileScope, Substituted};
use super::names::{KeyName, Names};
use super::report::Report;
use super::scope::Scope;
use super::settings::Reader;
use crate::catalog::{Access, SettingType};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::limits::MAX_NAME_CHARS;
use crate::model::{self, FileArgument, NodeId, Operand, Owner, Passed, Value};
use crate::source::Origin;
use crate::syntax::{Argument, Declaration, Form, KeyType, Literal, Written};
use crate::tbt::setting;

/// What runs a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// A `subtree` node gives the arguments.
    Node,
    /// The file is the top one of a game's tree, and gets no arguments.
    Game,
    /// Compiled Rust has stored the arguments that are no literals, and gives their keys.
    Compiled,
    /// Nothing does, since a tool checks the file alone.
    Nobody,
}

/// One use of a file, as its declarations are read.
pub struct Binder<'a> {
    /// This node evaluates the arguments, or is the first in the file.
    pub id: NodeId,
    /// This is the use's index in [`Names`].
    pub usage: usize,
    pub caller: Caller,
    /// The file is named here.
    pub origin: Origin,
    /// The arguments are written in this scope.
    pub scope: Scope<'a>,
    pub names: &'a mut Names,
    pub report: &'a mut Report,
    pub passed: Vec<FileArgument>,
}

impl Binder<'_> {
    /// `given` has an entry for each parameter. `is_misnamed` explains any that lack an argument.
    pub fn parameters(
        &mut self,
        parameters: &[&Declaration],
        given: &[Option<&Argument>],
        is_misnamed: bool,
    ) -> FileScope {
        let mut file = FileScope::default();
        for (&parameter, &given) in parameters.iter().zip(given) {
            let binding = match (given, &parameter.value) {
                (Some(argument), _) => self.given(parameter, argument),
                (None, Some(default)) => self.bind(parameter, default, self.scope.outermost()),
                (None, None) if is_misnamed => None,
                (None, None) => self.missing(parameter),
            };
            let binding = binding.unwrap_or(Binding::Unknown);
            file.bindings.insert(parameter.name.clone(), binding);
        }
        file
    }

    fn declared(&self, line: &Declaration, owner: Owner, start: Option<Literal>) -> KeyName {
        KeyName::declared(line, (owner, self.usage), start)
    }

    fn missing(&mut self, parameter: &Declaration) -> Option<Binding> {
        if self.caller == Caller::Nobody {
            let owner = match parameter.ty {
                KeyType::Key => Owner::Agent,
                _ => Owner::Argument,
            };
            let key = self.declared(parameter, owner, None);
            return (parameter.ty != KeyType::Text)
                .then_some(Binding::Parameter(parameter.ty, key));
        }
        let (name, ty) = (excerpt(&parameter.name), parameter.ty.word());
        let message = format!("the parameter `{name}` needs an argument");
        let help = format!(
            "give a `{ty}` after the path of a `subtree` node, or a default on the `param` line"
        );
        let is_in_node = self.caller == Caller::Node;
        let origin = if is_in_node {
            self.origin
        } else {
            parameter.origin
        };
        let mut error = Diagnostic::error(origin, message).help(help);
        error.chain.extend((!is_in_node).then_some(self.origin));
        self.report.add(error);
        None
    }

    /// Binds an argument, and notes it for an interpreter that may run the file under Rust.
    fn given(&mut self, parameter: &Declaration, argument: &Argument) -> Option<Binding> {
        let count = self.passed.len();
        let binding = self.bind(parameter, argument, self.scope)?;
        let text = match &binding {
            _ if self.passed.len() > count => None,
            Binding::Literal(_, literal, _) => Some(setting::spell(literal)),
            Binding::Parameter(_, key) => Some(key.name.clone()),
            Binding::Text(text) => text.as_text().map(str::to_owned),
            Binding::Key(_) | Binding::Unknown => None,
        };
        self.passed.extend(text.map(|text| FileArgument {
            parameter: parameter.name.clone(),
            value: Passed::Text(text),
        }));
        Some(binding)
    }

    fn bind(
        &mut self,
        parameter: &Declaration,
        argument: &Argument,
        scope: Scope<'_>,
    ) -> Option<Binding> {
        let ty = parameter.ty;
        let setting = match ty {
            KeyType::Number => SettingType::Number,
            KeyType::Flag => SettingType::Flag,
            KeyType::Position => SettingType::Position,
            KeyType::Object => return self.object(parameter, argument, scope),
            KeyType::Key => {
                let name = self.word(parameter, argument, scope)?;
                let key = self.key(name.as_text()?, argument.origin, scope)?;
                return Some(Binding::Parameter(ty, key));
            }
            KeyType::Text | KeyType::Word => {
                return self.word(parameter, argument, scope).map(Binding::Text);
            }
        };
        let mut reader = Reader {
            id: self.id,
            scope,
            names: self.names,
            report: self.report,
        };
        let value = reader.argument(setting, argument, &bad(parameter))?;
        let literal = match value {
            // The shortest decimal is the one that was written, which matters to an `f64`.
            Value::Number(Operand::Known(number)) => {
                setting::literal(ty, &number.to_string()).ok()?
            }
            Value::Flag(Operand::Known(flag)) => Literal::Flag(flag),
            Value::Position(Operand::Known(position)) => Literal::Position(position),
            _ => return self.store(parameter, value, argument.origin),
        };
        let key = self.declared(parameter, Owner::Constant, Some(literal.clone()));
        Some(Binding::Literal(ty, literal, key))
    }

    /// An object has no literal, so it comes from a key or from Rust.
    fn object(
        &mut self,
        parameter: &Declaration,
        argument: &Argument,
        scope: Scope<'_>,
    ) -> Option<Binding> {
        let origin = argument.origin;
        let value = match &argument.value {
            Written::Rust(rust) if !matches!(rust.form, Form::Literal(_)) => {
                Value::Expression(self.report.ok(scope.confined(rust, origin))?)
            }
            _ => {
                let name = self.word(parameter, argument, scope)?;
                let key = self.key(name.as_text()?, origin, scope)?;
                let used = self.names.key_use(&key, Access::ReadPlace, self.id, origin);
                Value::KeyUse(self.report.ok(used)?)
            }
        };
        self.store(parameter, value, origin)
    }

    /// Keeps an argument in a key of this use, unless one that cannot change holds it already.
    fn store(&mut self, parameter: &Declaration, value: Value, origin: Origin) -> Option<Binding> {
        if let [source] = value.key_uses()[..] {
            let owner = self.names.keys[source.key].owner();
            if self.caller == Caller::Compiled || owner == Owner::Argument {
                let key = self.names.name_of(source.key);
                let is_suited = key
                    .declared
                    .as_ref()
                    .is_none_or(|held| held.ty == parameter.ty);
                if is_suited {
                    return Some(Binding::Parameter(parameter.ty, key));
                }
            }
        }
        let key = self.declared(parameter, Owner::Argument, None);
        let index = self.report.ok(self.names.key(&key, self.id, origin))?;
        self.passed.push(FileArgument {
            parameter: parameter.name.clone(),
            value: Passed::Stored(index, value),
        });
        Some(Binding::Parameter(parameter.ty, key))
    }

    fn key(&mut self, name: &str, origin: Origin, scope: Scope<'_>) -> Option<KeyName> {
        let name = setting::key(name).unwrap_or(name);
        let key = match scope.file {
            Some(file) => self.report.ok(file.key(name, origin))??,
            None => KeyName::of_agent(name),
        };
        self.report.ok(key.check(origin)).map(|_| key)
    }

    /// An argument that must be known now, as a file would write it.
    fn word(
        &mut self,
        parameter: &Declaration,
        argument: &Argument,
        scope: Scope<'_>,
    ) -> Option<Argument> {
        let ty = match parameter.ty {
            KeyType::Text => SettingType::Text,
            _ => SettingType::KeyUse(Access::ReadPresence),
        };
        let word = match &argument.value {
            Written::Text { .. } => match scope.substitute(argument, ty) {
                Ok(Substituted::Unchanged) => Ok(argument.clone()),
                Ok(Substituted::By(other)) => Ok(other),
                Ok(Substituted::Unknown) => return None,
                Err(cause) => Err(cause),
            },
            Written::Rust(rust) => match (&rust.form, scope.passed(rust)) {
                (_, Some(model::Argument::Invalid)) => return None,
                (Form::Literal(Literal::Text(text)), _)
                | (_, Some(model::Argument::Literal(Literal::Text(text), _))) => {
                    Ok(Argument::text(text.clone(), argument.origin))
                }
                _ => Err("expected a string literal".to_owned()),
            },
        };
        let word = word.and_then(|word| match word.as_text() {
            Some(text) if text.chars().count() > MAX_NAME_CHARS => {
                Err(format!("it has more than {MAX_NAME_CHARS} characters"))
            }
            _ => Ok(word),
        });
        let error =
            |cause| Diagnostic::error(argument.origin, format!("{}: {cause}", bad(parameter)));
        self.report.ok(word.map_err(error))
    }
}

fn bad(parameter: &Declaration) -> String {
    let (ty, name) = (parameter.ty.word(), excerpt(&parameter.name));
    format!("bad argument for the `{ty}` parameter `{name}`")
}
