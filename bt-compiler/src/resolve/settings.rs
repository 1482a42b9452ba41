//! The settings of built-in kinds.

use std::sync::Arc;

use super::declared::Substituted;
use super::matching;
use super::names::Names;
use super::report::Report;
use super::scope::Scope;
use crate::catalog::Access::{ReadNumber, ReadPosition};
use crate::catalog::{Demand, Kind, Setting, SettingType};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NAME_CHARS;
use crate::model::{
    Aborts, Argument, Comparison, Method, NodeId, Number, Operand, Path, Trigger, Value,
};
use crate::names::snake_case;
use crate::source::Origin;
use crate::syntax::{self, Form, Literal, Rust, Sort, Written};
use crate::tbt::setting;

/// Reads the settings of one node.
pub struct Reader<'a> {
    pub id: NodeId,
    pub scope: Scope<'a>,
    pub names: &'a mut Names,
    pub report: &'a mut Report,
}

/// Why a setting has no value.
enum Fault {
    /// What is wrong with the value, in words that follow a colon.
    Bad(String),
    Other(Diagnostic),
    /// The setting is a parameter whose argument already has an error.
    AlreadyReported,
    /// The setting is a file's parameter whose argument is not known.
    Unknown,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Bad(cause)
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self::Other(error)
    }
}

impl Reader<'_> {
    /// A value for each of a kind's settings, unless one has a mistake. All mistakes are reported.
    pub fn settings(
        &mut self,
        kind: &Kind,
        node: &syntax::Node,
        given: &[Option<&syntax::Argument>],
    ) -> Option<Vec<Value>> {
        let head = matching::head(node);
        let read = |(setting, given): (&Setting, Option<&syntax::Argument>)| {
            let origin = given.map_or(node.origin, |argument| argument.origin);
            let value = match (given, setting.default, setting.ty) {
                (Some(argument), default, ty) => match self.given(kind.key, ty, argument) {
                    // The default stands in, so that the rest of the node is checked.
                    Err(Fault::Unknown) if ty != SettingType::Path => match argument.as_text() {
                        Some(text) if is_free_text(ty) => self.text(ty, text, origin),
                        _ => self.text(ty, default.unwrap_or_default(), origin),
                    },
                    value => value,
                },
                (None, Some(default), ty) => self.text(ty, default, origin),
                (None, None, SettingType::Optional(_)) => Ok(Value::Optional(None)),
                (None, None, SettingType::Watch) => Ok(Value::Watch(Vec::new())),
                (None, None, _) => {
                    let error =
                        Diagnostic::error(origin, format!("`{head}` needs its `{}`", setting.name));
                    Err(error.help("give it in parentheses").into())
                }
            };
            self.accept(value, |cause| {
                let message = format!("bad `{}` for `{head}`: {cause}", setting.name);
                with_hint(Diagnostic::error(origin, message), setting)
            })
        };
        let given = given.iter().copied();
        let values: Vec<_> = kind.settings.iter().zip(given).map(read).collect();
        values.into_iter().collect()
    }

    /// The `number` of a child's `number => node`, if it has one, which its parent calls `what`.
    pub fn score(&mut self, kind: &Kind, what: &str, child: &syntax::Node) -> Number {
        let value = child.score.as_ref().and_then(|score| {
            let value = self.given(kind.key, SettingType::Number, score);
            self.accept(value, |cause| {
                Diagnostic::error(score.origin, format!("bad {what}: {cause}"))
            })
        });
        match value {
            Some(Value::Number(number)) => number,
            _ => Operand::Known(0.0),
        }
    }

    /// An argument for a file's parameter. The message for a mistake begins with `bad`.
    pub fn argument(
        &mut self,
        ty: SettingType,
        argument: &syntax::Argument,
        bad: &str,
    ) -> Option<Value> {
        let value = self.given("subtree", ty, argument);
        self.accept(value, |cause| {
            Diagnostic::error(argument.origin, format!("{bad}: {cause}"))
        })
    }

    fn accept(
        &mut self,
        value: Result<Value, Fault>,
        bad: impl FnOnce(String) -> Diagnostic,
    ) -> Option<Value> {
        match value {
            Ok(value) => return Some(value),
            Err(Fault::Bad(cause)) => self.report.add(bad(cause)),
            Err(Fault::Other(error)) => self.report.add(error),
            Err(Fault::AlreadyReported | Fault::Unknown) => {}
        }
        None
    }

    fn given(
        &mut self,
        kind: &str,
        ty: SettingType,
        argument: &syntax::Argument,
    ) -> Result<Value, Fault> {
        let substituted = self.scope.substitute(argument, ty)?;
        let argument = match &substituted {
            Substituted::Unchanged => argument,
            Substituted::By(other) => other,
            Substituted::Unknown => return Err(Fault::Unknown),
        };
        let (origin, scope) = (argument.origin, self.scope);
        let rust = match &argument.value {
            Written::Text { text, verbatim } if ty == SettingType::Path && text != verbatim => {
                let spellings = vec![text.clone(), verbatim.clone()];
                return Ok(Value::Path(Path { spellings, origin }));
            }
            Written::Text { text, .. } => return self.text(ty, text, origin),
            Written::Rust(rust) => rust,
        };
        let demanded = |demand| match (demand, &rust.form) {
            (Demand::Lent, _) => scope.confined(rust, origin),
            (Demand::Any, _) | (_, Form::Closure(1)) => Ok(scope.expression(rust, origin)),
            (Demand::Closure, _) | (_, Form::Closure(_)) => Err(Diagnostic::error(
                origin,
                "expected a closure that takes the ticket",
            )
            .help("write `|ticket| cx.begin_work(ticket)`")),
            (Demand::MaybeClosure, _) => Ok(scope.expression(rust, origin)),
        };
        Ok(match ty {
            SettingType::Expression(demand) => Value::Expression(demanded(demand)?),
            SettingType::Optional(demand) => Value::Optional(Some(demanded(demand)?)),
            SettingType::Watch => Value::Watch(scope.watch(rust, origin)?),
            SettingType::Constructor => {
                let ty = rust.ty.as_ref().ok_or_else(|| {
                    Diagnostic::error(
                        origin,
                        "cannot tell this value's type from how it is written",
                    )
                    .help(format!("name it, as in `{kind}::<Type>(...)`"))
                })?;
                Value::Constructor(scope.constructor(rust, ty, origin)?)
            }
            _ => self.rust(ty, rust, origin)?,
        })
    }

    /// Reads Rust for a setting that a file could give too.
    fn rust(&mut self, ty: SettingType, rust: &Arc<Rust>, origin: Origin) -> Result<Value, Fault> {
        use SettingType::{Count, Flag, Number, Position, Text};
        let computed = || self.scope.confined(rust, origin);
        Ok(match (ty, &rust.form, self.scope.passed(rust)) {
            (.., Some(Argument::Invalid)) => return Err(Fault::AlreadyReported),
            (_, Form::Literal(literal), _) => self.literal(ty, literal, origin)?,
            (.., Some(Argument::Literal(literal, _))) if !matches!(literal, Literal::Other(_)) => {
                self.literal(ty, literal, origin)?
            }
            (.., Some(&Argument::Setting(index, sort))) => match (ty, sort) {
                (Number, Sort::Integer { .. } | Sort::F32 | Sort::F64) => {
                    Value::Number(Operand::Setting(index))
                }
                (Count, Sort::Integer { .. }) => Value::Count(Operand::Setting(index)),
                (Flag, Sort::Flag) => Value::Flag(Operand::Setting(index)),
                (Position, Sort::Position) => Value::Position(Operand::Setting(index)),
                (Text, Sort::Text) => Value::Text(Operand::Setting(index)),
                (SettingType::KeyUse(_) | SettingType::Finding(..), Sort::Text) => {
                    self.text(ty, &crate::backing::key_of_setting(index), origin)?
                }
                _ => return Err(expected(ty).into()),
            },
            (Number, ..) => Value::Number(Operand::Computed(computed()?)),
            (Count, ..) => Value::Count(Operand::Computed(computed()?)),
            (Flag, ..) => Value::Flag(Operand::Computed(computed()?)),
            (Position, ..) => Value::Position(Operand::Computed(computed()?)),
            (_, Form::Name(word), None) if ty.words().is_some() || ty == SettingType::StateName => {
                self.text(ty, word, origin)?
            }
            _ => return Err(expected(ty).into()),
        })
    }

    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_precision_loss,
        reason = "numbers are `f32`"
    )]
    fn literal(
        &mut self,
        ty: SettingType,
        literal: &Literal,
        origin: Origin,
    ) -> Result<Value, Fault> {
        use Operand::Known;
        use SettingType::{Count, Flag, Number, Position};
        let too_large = |ty| format!("it is too large for {ty}");
        Ok(match (ty, literal) {
            (Number, &Literal::Integer(integer)) => Value::Number(Known(integer as f32)),
            (Number, &Literal::Float(float)) if (float as f32).is_finite() => {
                Value::Number(Known(float as f32))
            }
            (Number, Literal::Float(_)) => return Err(too_large("an `f32`").into()),
            (Count, &Literal::Integer(integer)) => Value::Count(Known(
                u32::try_from(integer.max(0)).map_err(|_| too_large("a `u32`"))?,
            )),
            (Flag, &Literal::Flag(flag)) => Value::Flag(Known(flag)),
            (Position, &Literal::Position(position)) => Value::Position(Known(position)),
            (_, Literal::Text(text))
                if !matches!(ty, Number | Count | Flag | Position)
                    || setting::key(text).is_some() =>
            {
                self.text(ty, text, origin)?
            }
            _ => return Err(expected(ty).into()),
        })
    }

    /// Reads a setting as a file writes it.
    fn text(&mut self, ty: SettingType, text: &str, origin: Origin) -> Result<Value, Fault> {
        use Operand::{Key, Known};
        let mut key =
            |name: &str, access| (self.scope).key_use(self.names, (name, access), self.id, origin);
        if let Some(name) = setting::key(text) {
            let mut read = |access| key(name, access);
            match ty {
                SettingType::Number => return Ok(Value::Number(Key(read(ReadNumber)?))),
                SettingType::Count => return Ok(Value::Count(Key(read(ReadNumber)?))),
                SettingType::Flag => return Ok(Value::Flag(Key(read(ReadNumber)?))),
                SettingType::Position => return Ok(Value::Position(Key(read(ReadPosition)?))),
                _ => {}
            }
        }
        let choice = |ty: SettingType, text| setting::choice(ty.words().unwrap_or_default(), text);
        Ok(match ty {
            SettingType::Number => Value::Number(Known(setting::number(text)?)),
            #[expect(
                clippy::cast_possible_truncation,
                clippy::cast_sign_loss,
                reason = "a fraction is cut off, and less than 0 is 0"
            )]
            SettingType::Count => Value::Count(Known(setting::double(text)? as u32)),
            SettingType::Flag => Value::Flag(Known(setting::flag(text)?)),
            SettingType::Position => Value::Position(Known(setting::position(text)?)),
            SettingType::Text => Value::Text(Known(text.to_owned())),
            SettingType::Event => Value::Event(self.names.events.index(text)),
            SettingType::Group => {
                Value::Group((!text.is_empty()).then(|| self.names.groups.index(text)))
            }
            SettingType::Trigger => Value::Trigger(Trigger::ALL[choice(ty, text)?]),
            SettingType::Path => Value::Path(Path {
                spellings: vec![text.to_owned()],
                origin,
            }),
            SettingType::Comparison => Value::Comparison(Comparison::ALL[choice(ty, text)?]),
            SettingType::Aborts => Value::Aborts(Aborts::ALL[choice(ty, text)?]),
            _ if text.chars().count() > MAX_NAME_CHARS => {
                return Err(format!("a name has at most {MAX_NAME_CHARS} characters").into());
            }
            SettingType::StateName => Value::StateName(text.to_owned()),
            SettingType::KeyUse(access) => Value::KeyUse(key(text, access)?),
            SettingType::Finding(..) if text.is_empty() => Value::Finding(None),
            SettingType::Finding(access, suffix, detail) => Value::Finding(Some([
                key(text, access)?,
                key(&format!("{text}.{suffix}"), detail)?,
            ])),
            SettingType::Method => {
                let name =
                    snake_case(text).ok_or_else(|| format!("{text:?} cannot name a method"))?;
                Value::Method(Method { name, origin })
            }
            SettingType::Expression(_)
            | SettingType::Optional(_)
            | SettingType::Constructor
            | SettingType::Watch => {
                return Err("it takes Rust".to_owned().into());
            }
        })
    }
}

/// Whether any text suits a setting, so that `$name` can stand for itself.
fn is_free_text(ty: SettingType) -> bool {
    use SettingType::{Event, Finding, Group, KeyUse, Method, Text};
    matches!(ty, Text | Event | Group | Method | KeyUse(_) | Finding(..))
}

fn with_hint(error: Diagnostic, setting: &Setting) -> Diagnostic {
    match (error.origin, setting.ty, setting.default) {
        (Origin::File(_), _, Some(default)) => error.help(format!("the default is `{default}`")),
        (Origin::Token(_), SettingType::Text, _) => {
            error.help("this text is fixed at compile time; to compute one, write a Rust leaf")
        }
        _ => error,
    }
}

fn expected(ty: SettingType) -> String {
    let what = match (ty, ty.words()) {
        (_, Some(words)) => return format!("expected one of `{}`", words.join("`, `")),
        (SettingType::Number, _) => "a number",
        (SettingType::Count, _) => "a whole number",
        (SettingType::Flag, _) => "`true` or `false`",
        (SettingType::Position, _) => "a position such as `[4.0, 0.0, -2.0]`",
        (SettingType::KeyUse(_) | SettingType::Finding(..), _) => {
            "a key's name as a string literal"
        }
        (SettingType::StateName, _) => "a state's name, such as `calm`",
        _ => "a string literal",
    };
    format!("expected {what}")
}
