//! The settings of built-in kinds.

use super::Resolver;
use crate::catalog::{Kind, Setting, SettingType};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NAME_CHARS;
use crate::model::{Expression, NodeId, Value};
use crate::names::snake_case;
use crate::source::Origin;
use crate::suggest::nearest;
use crate::syntax::{self, Argument, Form, Literal, Written};
use crate::tbt::setting;

impl Resolver<'_> {
    /// Gives a node its settings, and tells whether all of them are sound.
    pub(super) fn settings(
        &mut self,
        id: NodeId,
        kind: &Kind,
        node: &syntax::Node,
        scope: Option<NodeId>,
    ) -> bool {
        let head = self.tree[id].written.head.clone();
        let names: Vec<_> = kind.settings.iter().map(|setting| setting.name).collect();
        let given = self.match_up(id, node, &names);
        let mut sound = true;
        for (setting, given) in kind.settings.iter().zip(given) {
            let origin = given.map_or(node.origin, |argument| argument.origin);
            let value = match (given, setting.default) {
                (Some(argument), _) => self.plain_value(setting.ty, argument, scope),
                (None, Some(default)) => parse(setting.ty, default),
                (None, None) if setting.ty == (SettingType::Code { required: true }) => {
                    let message = format!("`{head}` needs its `{}`", setting.name);
                    self.report(Diagnostic::error(origin, message).help("give it in parentheses"));
                    sound = false;
                    Ok(Value::Absent)
                }
                (None, None) => Ok(Value::Absent),
            };
            let value = value
                .map_err(|cause| {
                    Diagnostic::error(
                        origin,
                        format!("bad `{}` for `{head}`: {cause}", setting.name),
                    )
                })
                .and_then(|value| self.named_thing(id, setting, value, origin));
            let value = value.unwrap_or_else(|error| {
                self.report(with_hint(error, setting));
                sound = false;
                Value::Absent
            });
            // An argument with an error of its own leaves a hole here.
            sound &= value != Value::Absent || setting.default.is_none();
            self.tree.nodes[id].settings.push(value);
        }
        sound
    }

    /// An argument's value, with the names of keys, events and methods still as text.
    pub(super) fn plain_value(
        &self,
        ty: SettingType,
        argument: &Argument,
        scope: Option<NodeId>,
    ) -> Result<Value, String> {
        let (code, form) = match &argument.value {
            Written::Text { text, .. } => return parse(ty, text),
            Written::Rust(code, form) => (Value::Code(Expression { code: *code, scope }), form),
        };
        let passed = self
            .parameter(form, scope)
            .map(|(call, index)| &self.tree[call].settings[index]);
        match (ty, form, passed) {
            (SettingType::Code { .. }, ..) => Ok(code),
            (.., Some(Value::Absent)) => Ok(Value::Absent),
            (_, Form::Literal(literal), _) => convert(ty, literal),
            (.., Some(Value::Literal(literal))) if !matches!(literal, Literal::Other(_)) => {
                convert(ty, literal)
            }
            (
                SettingType::Number
                | SettingType::Count
                | SettingType::Flag
                | SettingType::Position,
                ..,
            ) => Ok(code),
            (SettingType::Choice(_), Form::Name(word), None) => parse(ty, word),
            _ => Err(expected(ty)),
        }
    }

    /// Looks up what a text names.
    fn named_thing(
        &mut self,
        id: NodeId,
        setting: &Setting,
        value: Value,
        origin: Origin,
    ) -> Result<Value, Diagnostic> {
        let Value::Text(name) = &value else {
            return Ok(value);
        };
        Ok(match setting.ty {
            SettingType::Event => Value::Event(self.event(name)),
            SettingType::Key(_) => Value::Key(self.key(name, id, origin)?),
            SettingType::Finding(..) if name.is_empty() => Value::Finding(None),
            SettingType::Finding(_, suffix, _) => {
                let key = self.key(name, id, origin)?;
                Value::Finding(Some((
                    key,
                    self.key(&format!("{name}.{suffix}"), id, origin)?,
                )))
            }
            SettingType::Method => Value::Text(snake_case(name).ok_or_else(|| {
                Diagnostic::error(origin, format!("{name:?} cannot name a method"))
            })?),
            _ => value,
        })
    }
}

fn with_hint(error: Diagnostic, setting: &Setting) -> Diagnostic {
    let hint = match (error.origin, setting.ty, setting.default) {
        _ if error.help.is_some() => return error,
        (Origin::File(_), _, Some(default)) => format!("the default is `{default}`"),
        (Origin::Token(_), SettingType::Text, _) => {
            "this text is fixed at compile time; to compute one, write a Rust leaf".to_owned()
        }
        _ => return error,
    };
    error.help(hint)
}

/// Reads a setting as a file writes it.
fn parse(ty: SettingType, text: &str) -> Result<Value, String> {
    Ok(match ty {
        SettingType::Number => Value::Number(setting::number(text)?),
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "a fraction is cut off, and less than 0 is 0"
        )]
        SettingType::Count => Value::Count(setting::double(text)? as u32),
        SettingType::Flag => Value::Flag(setting::flag(text)?),
        SettingType::Position => Value::Position(setting::position(text)?),
        SettingType::Choice(words) => {
            let word = words.iter().find(|word| **word == text.trim());
            Value::Choice(word.ok_or_else(
                || match nearest(text, words).filter(|_| text.len() > 2) {
                    Some(word) => format!("did you mean `{word}`?"),
                    None => expected(ty),
                },
            )?)
        }
        SettingType::Key(_) | SettingType::Finding(..) | SettingType::Method
            if text.chars().count() > MAX_NAME_CHARS =>
        {
            return Err(format!("a name has at most {MAX_NAME_CHARS} characters"));
        }
        _ => Value::Text(text.to_owned()),
    })
}

/// Reads a setting that is a Rust literal.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    reason = "numbers are `f32`"
)]
fn convert(ty: SettingType, literal: &Literal) -> Result<Value, String> {
    match (ty, literal) {
        (SettingType::Number, Literal::Integer(integer)) => Ok(Value::Number(*integer as f32)),
        (SettingType::Number, Literal::Float(float)) if (*float as f32).is_finite() => {
            Ok(Value::Number(*float as f32))
        }
        (SettingType::Number, Literal::Float(_)) => Err("it is too large for an `f32`".to_owned()),
        (SettingType::Count, Literal::Integer(integer)) => u32::try_from(*integer.max(&0))
            .map(Value::Count)
            .map_err(|_| "it is too large for a `u32`".to_owned()),
        (SettingType::Flag, Literal::Flag(flag)) => Ok(Value::Flag(*flag)),
        (SettingType::Position, Literal::Position(position)) => Ok(Value::Position(*position)),
        (
            SettingType::Number | SettingType::Count | SettingType::Flag | SettingType::Position,
            _,
        ) => Err(expected(ty)),
        (_, Literal::Text(text)) => parse(ty, text),
        _ => Err(expected(ty)),
    }
}

fn expected(ty: SettingType) -> String {
    let what = match ty {
        SettingType::Number => "a number",
        SettingType::Count => "a whole number",
        SettingType::Flag => "`true` or `false`",
        SettingType::Position => "a position such as `[4.0, 0.0, -2.0]`",
        SettingType::Choice(words) => return format!("expected one of `{}`", words.join("`, `")),
        SettingType::Key(_) | SettingType::Finding(..) => "a key's name as a string literal",
        _ => "a string literal",
    };
    format!("expected {what}")
}
