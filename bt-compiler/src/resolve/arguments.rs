//! The arguments of local subtrees and of the game's kinds.

use std::sync::Arc;

use super::declared::Substituted;
use super::matching;
use super::names::Names;
use super::report::Report;
use super::scope::Scope;
use crate::catalog::{Access, SettingType};
use crate::diagnostic::Diagnostic;
use crate::model::{
    Argument, Constructor, Convertible, Evaluated, Expression, NodeId, Source, Stored,
};
use crate::source::Origin;
use crate::syntax::{self, Form, KeyType, Literal, Local, Parameter, Sort, Type, Written};
use crate::tbt::setting;

/// What each parameter stands for, and what the call evaluates for them.
pub type Arguments = (Vec<Argument>, Vec<Evaluated>);

/// The arguments of one call, as they are read.
pub struct Call<'a> {
    id: NodeId,
    names: &'a mut Names,
    arguments: Vec<Argument>,
    evaluated: Vec<Evaluated>,
}

impl<'a> Call<'a> {
    pub fn new(id: NodeId, names: &'a mut Names) -> Self {
        Self {
            id,
            names,
            arguments: Vec::new(),
            evaluated: Vec::new(),
        }
    }

    /// Reads the arguments of a call that is written in the tree.
    pub fn read(
        mut self,
        local: &Local,
        node: &syntax::Node,
        scope: Scope<'_>,
        report: &mut Report,
    ) -> Arguments {
        let names: Vec<_> = local
            .parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .collect();
        let given = matching::arguments(node, &names, report);
        let is_misnamed = given.iter().flatten().count() < node.arguments.len();
        let head = matching::head(node);
        for (parameter, given) in local.parameters.iter().zip(given) {
            let argument = match (given, &parameter.default) {
                (Some(given), _) => report.ok(self.argument(head, parameter, given, scope)),
                (None, Some(default)) => {
                    report.ok(self.argument(head, parameter, default, scope.outermost()))
                }
                (None, None) if parameter.is_optional || is_misnamed => None,
                (None, None) => report.ok(Err(missing(head, node.origin, local, parameter))),
            };
            self.arguments.push(argument.unwrap_or(Argument::Invalid));
        }
        (self.arguments, self.evaluated)
    }

    /// Makes the arguments for a kind that is compiled on its own. `fixed` is as in `Top::Kind`.
    pub fn of_kind(
        mut self,
        local: &Local,
        fixed: &[(usize, Option<Literal>)],
        scope: Scope<'_>,
        report: &mut Report,
    ) -> Arguments {
        self.names.settings = Some(local.parameters.len());
        for (index, parameter) in local.parameters.iter().enumerate() {
            let fixed = fixed
                .iter()
                .find(|(at, _)| *at == index)
                .map(|(_, value)| value);
            let is_given = fixed.is_none() && parameter.sort != Sort::Other;
            let argument = match (fixed, &parameter.default) {
                _ if parameter.conversions.is_some() => self.converted_setting(parameter, scope),
                (Some(Some(literal)), _) => {
                    Ok(Argument::Literal(literal.clone(), parameter.origin))
                }
                (_, None) if !is_given => Err(missing(&local.name, local.origin, local, parameter)),
                (_, Some(default)) if !is_given => {
                    self.argument(&local.name, parameter, default, scope)
                }
                (_, Some(default)) if literal_default(parameter).is_none() => {
                    self.evaluate(parameter, default, Source::Default, scope)
                }
                _ => Ok(Argument::Setting(index, parameter.sort)),
            };
            self.arguments
                .push(report.ok(argument).unwrap_or(Argument::Invalid));
        }
        (self.arguments, self.evaluated)
    }

    fn argument(
        &mut self,
        head: &str,
        parameter: &Parameter,
        given: &syntax::Argument,
        scope: Scope<'_>,
    ) -> Result<Argument, Diagnostic> {
        let bad = |cause| format!("bad `{}` for `{head}`: {cause}", parameter.name);
        let substituted = scope.substitute(given, setting_type(parameter.sort));
        let substituted =
            substituted.map_err(|cause| Diagnostic::error(given.origin, bad(cause)))?;
        let given = match &substituted {
            Substituted::Unchanged => given,
            Substituted::By(other) => other,
            Substituted::Unknown => return Ok(Argument::Invalid),
        };
        let (sort, origin) = (parameter.sort, given.origin);
        if let Some((name, access)) = key_in(&given.value).zip(access(sort)) {
            let used = scope.key_use(self.names, (name, access), self.id, origin)?;
            return Ok(match &parameter.ty {
                Some(ty) => {
                    let source = conversion(parameter, Convertible::Key(used));
                    self.store(ty.clone(), source.unwrap_or(Source::Key(used)))
                }
                None => Argument::Key(used),
            });
        }
        let text = match (&given.value, sort) {
            (Written::Rust(rust), Sort::Converted(KeyType::Word)) => match &rust.form {
                Form::Literal(Literal::Text(word)) => Some(word.as_str()),
                _ => None,
            },
            _ => given.as_text(),
        };
        if let (Sort::Converted(holds), Some(text)) = (sort, text) {
            let literal = parse_converted(holds, &parameter.words, text);
            let literal = literal.map_err(|cause| Diagnostic::error(origin, bad(cause)))?;
            let source = conversion(parameter, Convertible::Literal(literal.clone()));
            return Ok(match parameter.ty.clone().zip(source) {
                Some((ty, source)) => self.store(ty, source),
                None => Argument::Literal(literal, origin),
            });
        }
        let literal = match &given.value {
            Written::Text { text, .. } => parse(sort, text),
            Written::Rust(rust) => match (&rust.form, scope.passed(rust)) {
                (Form::Literal(literal), _) => {
                    fit(sort, literal).map(|fitted| fitted.unwrap_or(Literal::Other(rust.code)))
                }
                (_, Some(Argument::Literal(literal, _))) => {
                    fit(sort, literal).map(|fitted| fitted.unwrap_or_else(|| literal.clone()))
                }
                (_, Some(passed)) => return Ok(passed.clone()),
                (_, None) => return self.evaluate(parameter, given, Source::Rust, scope),
            },
        };
        let literal = literal.and_then(|literal| among(&parameter.words, literal));
        let literal = literal.map_err(|cause| Diagnostic::error(origin, bad(cause)))?;
        Ok(Argument::Literal(literal, origin))
    }

    /// The argument for a parameter of the game's own type, in a kind that is compiled on its own.
    fn converted_setting(
        &mut self,
        parameter: &Parameter,
        scope: Scope<'_>,
    ) -> Result<Argument, Diagnostic> {
        let (Some(ty), Some([_, lenient])) = (&parameter.ty, &parameter.conversions) else {
            return Ok(Argument::Invalid);
        };
        let Constructor { ty, .. } = scope.constructor(lenient, ty, parameter.origin)?;
        let default = (parameter.default.as_ref()).and_then(|default| match &default.value {
            Written::Rust(rust) => Some(scope.expression(rust, default.origin)),
            Written::Text { .. } => None,
        });
        let source = Source::Converted(Arc::clone(lenient), Convertible::Setting(default));
        Ok(self.store(ty, source))
    }

    fn evaluate(
        &mut self,
        parameter: &Parameter,
        given: &syntax::Argument,
        source: fn(Expression) -> Source,
        scope: Scope<'_>,
    ) -> Result<Argument, Diagnostic> {
        let (Written::Rust(rust), Some(ty)) = (&given.value, &parameter.ty) else {
            return Ok(Argument::Invalid);
        };
        let Constructor { expression, ty } = scope.constructor(rust, ty, given.origin)?;
        Ok(self.store(ty, source(expression)))
    }

    fn store(&mut self, ty: Type, source: Source) -> Argument {
        let (parameter, index) = (self.arguments.len(), self.evaluated.len());
        self.evaluated.push(Evaluated {
            parameter,
            ty,
            source,
        });
        Argument::Stored(Stored {
            call: self.id,
            index,
        })
    }
}

/// The type of a built-in setting that takes what a parameter of this sort does.
fn setting_type(sort: Sort) -> SettingType {
    match sort {
        Sort::Integer { .. } | Sort::F32 | Sort::F64 => SettingType::Number,
        Sort::Flag => SettingType::Flag,
        Sort::Position => SettingType::Position,
        Sort::Converted(_) => access(sort).map_or(SettingType::Text, SettingType::KeyUse),
        Sort::Text | Sort::Other => SettingType::Text,
    }
}

/// How a parameter of this sort reads a `$key`, if it can.
fn access(sort: Sort) -> Option<Access> {
    Some(match sort {
        Sort::Text | Sort::Other => return None,
        Sort::Position | Sort::Converted(KeyType::Position) => Access::ReadPosition,
        Sort::Converted(KeyType::Object) => Access::ReadObject,
        Sort::Converted(KeyType::Word) => Access::ReadWord,
        _ => Access::ReadNumber,
    })
}

fn conversion(parameter: &Parameter, given: Convertible) -> Option<Source> {
    let [strict, _] = parameter.conversions.as_ref()?;
    Some(Source::Converted(Arc::clone(strict), given))
}

/// Reads a file's setting for a parameter of the game's own type.
fn parse_converted(holds: KeyType, words: &[String], text: &str) -> Result<Literal, String> {
    match holds {
        KeyType::Object => Err("an object comes from a key, as in `$target`".to_owned()),
        KeyType::Word if !words.is_empty() => {
            Ok(Literal::Text(crate::words::choice(words, text)?.to_owned()))
        }
        _ => setting::literal(holds, text),
    }
}

/// The `name` of `$name`.
fn key_in(value: &Written) -> Option<&str> {
    match value {
        Written::Text { text, .. } => setting::key(text),
        Written::Rust(rust) => match &rust.form {
            Form::Literal(Literal::Text(text)) => setting::key(text),
            _ => None,
        },
    }
}

/// Respells a text as it stands in `words`, unless that list is empty.
fn among(words: &[String], literal: Literal) -> Result<Literal, String> {
    match &literal {
        Literal::Text(text) if !words.is_empty() => {
            Ok(Literal::Text(words[setting::choice(words, text)?].clone()))
        }
        _ => Ok(literal),
    }
}

fn missing(head: &str, origin: Origin, local: &Local, parameter: &Parameter) -> Diagnostic {
    let (name, function) = (&parameter.name, &local.name);
    Diagnostic::error(origin, format!("`{head}` needs a value for `{name}`")).help(format!(
        "give one here, or give `{name}` a default in `fn {function}`"
    ))
}

/// A parameter's default, if it is a literal that a file could have given.
#[must_use]
pub fn literal_default(parameter: &Parameter) -> Option<Literal> {
    let Written::Rust(rust) = &parameter.default.as_ref()?.value else {
        return None;
    };
    let Form::Literal(literal) = &rust.form else {
        return None;
    };
    fit(parameter.sort, literal).ok()?
}

/// Reads a file's setting for a parameter.
fn parse(sort: Sort, text: &str) -> Result<Literal, String> {
    let literal = match sort {
        Sort::Integer { .. } => Literal::Integer(setting::integer(text)?),
        Sort::F32 | Sort::F64 => Literal::Float(setting::double(text)?),
        Sort::Flag => Literal::Flag(setting::flag(text)?),
        Sort::Text => Literal::Text(text.to_owned()),
        Sort::Position => Literal::Position(setting::position(text)?),
        Sort::Other | Sort::Converted(_) => {
            return Err(
                "a file can give its type only if the parameter has `#[words(..)]` or `#[setting(..)]`"
                    .to_owned(),
            );
        }
    };
    Ok(fit(sort, &literal)?.unwrap_or(literal))
}

/// Converts a literal to a value of this sort, or returns `None` if rustc must judge it.
#[expect(
    clippy::cast_precision_loss,
    reason = "an integer literal serves for a float"
)]
fn fit(sort: Sort, literal: &Literal) -> Result<Option<Literal>, String> {
    Ok(match (sort, literal) {
        (Sort::Integer { min, max }, Literal::Integer(integer))
            if !(min..=max).contains(integer) =>
        {
            return Err(format!("{integer} is not between {min} and {max}"));
        }
        (Sort::F32, Literal::Float(float)) if float.abs() > f64::from(f32::MAX) => {
            return Err("it is too large for an `f32`".to_owned());
        }
        (Sort::F32 | Sort::F64, Literal::Integer(integer)) => Some(Literal::Float(*integer as f64)),
        (Sort::Integer { .. }, Literal::Integer(_))
        | (Sort::F32 | Sort::F64, Literal::Float(_))
        | (Sort::Flag, Literal::Flag(_))
        | (Sort::Text, Literal::Text(_))
        | (Sort::Position, Literal::Position(_)) => Some(literal.clone()),
        _ => None,
    })
}
