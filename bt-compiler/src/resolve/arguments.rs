//! The arguments of local subtrees and of the game's kinds.

use super::matching;
use super::report::Report;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::model::{Argument, Evaluated, NodeId, Stored};
use crate::source::Origin;
use crate::syntax::{self, Form, Literal, Local, Parameter, Sort, Written};
use crate::tbt::setting;

/// The arguments of one call, as they are read.
pub struct Call {
    id: NodeId,
    pub arguments: Vec<Argument>,
    pub evaluated: Vec<Evaluated>,
}

impl Call {
    fn new(id: NodeId) -> Self {
        Self {
            id,
            arguments: Vec::new(),
            evaluated: Vec::new(),
        }
    }

    /// A call as it is written.
    pub fn read(
        id: NodeId,
        local: &Local,
        node: &syntax::Node,
        scope: Scope<'_>,
        report: &mut Report,
    ) -> Self {
        let names: Vec<_> = local.parameters.iter().map(|it| it.name.as_str()).collect();
        let given = matching::arguments(node, &names, report);
        let is_misnamed = given.iter().flatten().count() < node.arguments.len();
        let (mut call, head) = (Self::new(id), matching::head(node));
        for (parameter, given) in local.parameters.iter().zip(given) {
            let argument = match (given, &parameter.default) {
                (Some(given), _) => report.ok(call.argument(head, parameter, given, scope)),
                (None, Some(default)) => {
                    report.ok(call.argument(head, parameter, default, scope.outermost()))
                }
                (None, None) if parameter.is_optional || is_misnamed => None,
                (None, None) => report.ok(Err(missing(head, node.origin, local, parameter))),
            };
            call.arguments.push(argument.unwrap_or(Argument::Invalid));
        }
        call
    }

    /// The call of a kind that is compiled on its own. `fixed` is as in `Top::Kind`.
    pub fn of_kind(
        local: &Local,
        fixed: &[(usize, Option<Literal>)],
        scope: Scope<'_>,
        report: &mut Report,
    ) -> Self {
        let mut call = Self::new(0);
        for (index, parameter) in local.parameters.iter().enumerate() {
            let fixed = fixed.iter().find(|(at, _)| *at == index).map(|(_, it)| it);
            let is_given = fixed.is_none() && parameter.sort != Sort::Other;
            let argument = match (fixed, &parameter.default) {
                (Some(Some(literal)), _) => {
                    Ok(Argument::Literal(literal.clone(), parameter.origin))
                }
                (_, None) if !is_given => Err(missing(&local.name, local.origin, local, parameter)),
                (_, Some(default)) if !is_given => {
                    call.argument(&local.name, parameter, default, scope)
                }
                (_, Some(default)) if literal_default(parameter).is_none() => {
                    call.evaluate(parameter, default, true, scope)
                }
                _ => Ok(Argument::Setting(index, parameter.sort)),
            };
            call.arguments
                .push(report.ok(argument).unwrap_or(Argument::Invalid));
        }
        call
    }

    fn argument(
        &mut self,
        head: &str,
        parameter: &Parameter,
        given: &syntax::Argument,
        scope: Scope<'_>,
    ) -> Result<Argument, Diagnostic> {
        let (sort, origin) = (parameter.sort, given.origin);
        let literal = match &given.value {
            Written::Text { text, .. } => parse(sort, text),
            Written::Rust(rust) => match (&rust.form, scope.passed(rust)) {
                (Form::Literal(literal), _) => {
                    fit(sort, literal).map(|it| it.unwrap_or(Literal::Other(rust.code)))
                }
                (_, Some(Argument::Literal(literal, _))) => {
                    fit(sort, literal).map(|it| it.unwrap_or_else(|| literal.clone()))
                }
                (_, Some(passed)) => return Ok(passed.clone()),
                (_, None) => return self.evaluate(parameter, given, false, scope),
            },
        };
        let bad = |cause| format!("bad `{}` for `{head}`: {cause}", parameter.name);
        let literal = literal.map_err(|cause| Diagnostic::error(origin, bad(cause)))?;
        Ok(Argument::Literal(literal, origin))
    }

    fn evaluate(
        &mut self,
        parameter: &Parameter,
        given: &syntax::Argument,
        is_default: bool,
        scope: Scope<'_>,
    ) -> Result<Argument, Diagnostic> {
        let (Written::Rust(rust), Some(ty)) = (&given.value, &parameter.ty) else {
            return Ok(Argument::Invalid);
        };
        let index = self.evaluated.len();
        self.evaluated.push(Evaluated {
            parameter: self.arguments.len(),
            value: scope.constructor(rust, ty, given.origin)?,
            is_default,
        });
        Ok(Argument::Stored(Stored {
            call: self.id,
            index,
        }))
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
        Sort::Other => {
            return Err(
                "a file can give only an integer, a float, `bool`, `&'static str` or `[f32; 3]`"
                    .to_owned(),
            );
        }
    };
    Ok(fit(sort, &literal)?.unwrap_or(literal))
}

/// The literal as a value of this sort, or `None` if that is for rustc to judge.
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
