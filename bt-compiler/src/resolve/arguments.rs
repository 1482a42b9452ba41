//! Matching what was written in parentheses to names, and the arguments of local subtrees.

use super::Resolver;
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::{Expression, NodeId, Value};
use crate::suggest::nearest;
use crate::syntax::{self, Argument, Form, Head, Literal, Local, Parameter, Sort, Written};
use crate::tbt::setting;

impl Resolver<'_> {
    /// The argument given for each of `names`, by position and then by name.
    pub(super) fn match_up<'n>(
        &mut self,
        id: NodeId,
        node: &'n syntax::Node,
        names: &[&str],
    ) -> Vec<Option<&'n Argument>> {
        let head = self.tree[id].written.head.clone();
        let offer = match names {
            [] => format!("`{head}` takes no settings"),
            _ => format!("`{head}` takes `{}`", names.join("`, `")),
        };
        let mut given = vec![None; names.len()];
        let mut after_named = false;
        for (position, argument) in node.arguments.iter().enumerate() {
            let (index, origin) = match &argument.name {
                Some((name, origin)) => {
                    after_named = true;
                    let Some(index) = names.iter().position(|known| known == name) else {
                        let help = nearest(name, names)
                            .map_or(offer.clone(), |known| format!("did you mean `{known}`?"));
                        self.report(
                            Diagnostic::error(*origin, format!("`{head}` has no setting `{name}`"))
                                .help(help),
                        );
                        continue;
                    };
                    (index, *origin)
                }
                None if after_named => {
                    let message = "a setting without a name cannot follow a named one";
                    self.report(Diagnostic::error(argument.origin, message).help(offer.clone()));
                    continue;
                }
                None if position < names.len() => (position, argument.origin),
                None => {
                    let message = format!("too many settings for `{head}`");
                    // A newer editor may know more settings than we do.
                    let diagnostic = match node.head {
                        Head::Key(_) => {
                            Diagnostic::warning(Lint::ExtraSettings, argument.origin, message)
                        }
                        _ => Diagnostic::error(argument.origin, message),
                    };
                    self.report(diagnostic.help(offer));
                    break;
                }
            };
            if given[index].replace(argument).is_some() {
                let message = format!("`{}` is given twice", names[index]);
                self.report(Diagnostic::error(origin, message).help(offer.clone()));
            }
        }
        self.tree.nodes[id].written.origins = given
            .iter()
            .map(|argument| argument.map(|a| a.origin))
            .collect();
        given
    }

    pub(super) fn arguments(
        &mut self,
        id: NodeId,
        local: &Local,
        node: &syntax::Node,
        scope: Option<NodeId>,
    ) {
        let head = self.tree[id].written.head.clone();
        let names: Vec<_> = local
            .parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .collect();
        let mistakes = self.reported.len();
        let given = self.match_up(id, node, &names);
        let misnamed = self.reported.len() > mistakes;
        for (parameter, given) in local.parameters.iter().zip(given) {
            let name = &parameter.name;
            // A default is written outside every body, so it sees no parameters.
            let source = given
                .map(|given| (given, scope))
                .or(parameter.default.as_ref().map(|default| (default, None)));
            let value = match source {
                Some((argument, scope)) => self
                    .argument(parameter, argument, scope)
                    .unwrap_or_else(|cause| {
                        self.report(Diagnostic::error(
                            argument.origin,
                            format!("bad `{name}` for `{head}`: {cause}"),
                        ));
                        Value::Absent
                    }),
                None if misnamed => Value::Absent,
                None => {
                    let error = Diagnostic::error(
                        node.origin,
                        format!("`{head}` needs a value for `{name}`"),
                    );
                    self.report(error.help(format!(
                        "give one here, or give `{name}` a default in `fn {}`",
                        local.name
                    )));
                    Value::Absent
                }
            };
            self.tree.nodes[id].settings.push(value);
        }
    }

    fn argument(
        &self,
        parameter: &Parameter,
        argument: &Argument,
        scope: Option<NodeId>,
    ) -> Result<Value, String> {
        let (code, form) = match &argument.value {
            Written::Text { text, .. } => return parse(parameter.sort, text).map(Value::Literal),
            Written::Rust(code, form) => (*code, form),
        };
        Ok(match (form, self.parameter(form, scope)) {
            (Form::Literal(literal), _) => {
                Value::Literal(fit(parameter.sort, literal)?.unwrap_or(Literal::Other(code)))
            }
            (_, Some((call, index))) => match &self.tree[call].settings[index] {
                Value::Code(_) => Value::Passed { call, index },
                Value::Literal(literal) => {
                    Value::Literal(fit(parameter.sort, literal)?.unwrap_or_else(|| literal.clone()))
                }
                passed_or_absent => passed_or_absent.clone(),
            },
            _ => Value::Code(Expression { code, scope }),
        })
    }

    /// The call and position of the parameter that an expression is, if it is nothing more.
    pub(super) fn parameter(&self, form: &Form, scope: Option<NodeId>) -> Option<(NodeId, usize)> {
        let (Form::Name(name), Some(call)) = (form, scope) else {
            return None;
        };
        let parameters = &self.game.locals[self.tree[call].local?].parameters;
        Some((
            call,
            parameters
                .iter()
                .position(|parameter| parameter.name == *name)?,
        ))
    }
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
