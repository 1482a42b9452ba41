//! The `param`, `key` and `local` lines.
//!
//! Prose may begin with these words too. So a line declares something only if it has the whole
//! form, and a near miss is an error only if a node reads its `$name`.

use std::collections::{HashMap, HashSet};

use super::lex::Token;
use super::lines::NodeLine;
use super::report::{Fault, Report, Span};
use super::setting;
use crate::diagnostic::{Lint, excerpt};
use crate::limits::MAX_NAME_CHARS;
use crate::names::snake_case;
use crate::suggest::nearest;
use crate::syntax::{Argument, Declaration, Declares, KeyType, Written};

/// A line that begins with one of the three words, and may be prose.
pub struct Candidate<'a> {
    declares: Declares,
    tokens: Vec<Token<'a>>,
    fault: Option<Fault>,
    span: Span,
}

/// What keeps a line from declaring anything.
struct Miss {
    span: Span,
    cause: String,
}

/// Returns what a line would declare, if it is no longer than a declaration can be.
pub fn keyword(tokens: &[Token]) -> Option<Declares> {
    let [first, _name, rest @ ..] = tokens else {
        return None;
    };
    // A position that lacks its quotes is three tokens.
    let is_number = |token: &Token| setting::number(token.verbatim.trim_matches(',')).is_ok();
    let is_short = rest.len() <= 2 || rest[1..].iter().all(is_number);
    let mut all = Declares::ALL.into_iter();
    all.find(|declares| first.verbatim.eq_ignore_ascii_case(declares.word()))
        .filter(|_| is_short && !first.quoted)
}

impl<'a> Candidate<'a> {
    pub fn new(
        declares: Declares,
        tokens: Vec<Token<'a>>,
        fault: Option<Fault>,
        span: Span,
    ) -> Self {
        Self {
            declares,
            tokens,
            fault,
            span,
        }
    }

    fn name(&self) -> String {
        let text = self.tokens[1].text();
        setting::key(&text).unwrap_or(&text).to_owned()
    }

    /// Whether the line begins as a sentence does.
    fn is_capitalized(&self) -> bool {
        let mut letters = self.tokens[0].verbatim.chars();
        letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase)
    }

    fn read(&self, report: &Report) -> Result<Declaration, Miss> {
        let miss = |span: &Span, cause: String| Miss {
            span: span.clone(),
            cause,
        };
        if let Some(fault) = &self.fault {
            return Err(miss(&fault.span, fault.message.to_owned()));
        }
        let (name, name_span) = (self.name(), &self.tokens[1].span);
        if snake_case(&name).is_none() || name.chars().count() > MAX_NAME_CHARS {
            let cause = format!(
                "a name needs a letter or a digit, and has at most {MAX_NAME_CHARS} characters"
            );
            return Err(miss(name_span, cause));
        }
        let [_, _, ty, values @ ..] = &self.tokens[..] else {
            return Err(miss(&self.span, "its type is missing".to_owned()));
        };
        let ty = self
            .ty(ty.verbatim)
            .map_err(|cause| miss(&ty.span, cause))?;
        let value = match values {
            [] => None,
            [value] => {
                check_value(ty, &value.text()).map_err(|cause| miss(&value.span, cause))?;
                Some(Argument {
                    name: None,
                    value: Written::Text {
                        text: value.text(),
                        verbatim: value.verbatim.to_owned(),
                    },
                    origin: report.origin(value.span.clone()),
                })
            }
            [first, .., last] => {
                let cause = "its value must be one token, so put it in quotes";
                return Err(miss(&(first.span.start..last.span.end), cause.to_owned()));
            }
        };
        Ok(Declaration {
            declares: self.declares,
            name,
            ty,
            value,
            origin: report.origin(name_span.clone()),
        })
    }

    fn ty(&self, word: &str) -> Result<KeyType, String> {
        let types = self.declares.types();
        let found = types.iter().find(|ty| ty.word().eq_ignore_ascii_case(word));
        found.copied().ok_or_else(|| {
            let words: Vec<_> = types.iter().map(|ty| ty.word()).collect();
            let word = excerpt(word);
            match nearest(&word, &words) {
                Some(meant) => format!("`{word}` is not a type; did you mean `{meant}`?"),
                None => format!("`{word}` is not one of `{}`", words.join("`, `")),
            }
        })
    }
}

fn check_value(ty: KeyType, text: &str) -> Result<(), String> {
    let checked = match ty {
        KeyType::Key | KeyType::Text => Ok(()),
        _ => setting::literal(ty, text).map(drop),
    };
    checked.map_err(|cause| format!("its value is bad: {cause}"))
}

/// Reads the lines that declare something, in their order, and reports the others.
pub fn read_all(lines: &[Candidate], nodes: &[NodeLine], report: &mut Report) -> Vec<Declaration> {
    let settings = nodes.iter().flat_map(|node| node.settings.iter().flatten());
    let settings: HashSet<_> = settings.map(|token| token.verbatim.trim()).collect();
    let (mut declarations, mut first_lines) = (Vec::new(), HashMap::new());
    for line in lines {
        let (name, word) = (line.name(), line.declares.word());
        let is_read = settings.contains(format!("${name}").as_str());
        let is_used = is_read || settings.contains(name.as_str());
        let last = match line.declares {
            Declares::Param => "DEFAULT",
            Declares::Key | Declares::Local => "START",
        };
        let form = format!("write `{word} NAME TYPE [{last}]`, or begin a comment with `#`");
        match line.read(report) {
            // As in `Key to position`.
            Ok(declaration) if line.is_capitalized() && !is_used && declaration.value.is_none() => {
                let message = "this line reads as a sentence, and is left out";
                report.warn(Lint::StrayText, line.span.clone(), message, &form);
            }
            Ok(declaration) => match first_lines.insert(name, report.line(&line.span)) {
                Some(other) => report.error(
                    line.tokens[1].span.clone(),
                    format!("`{}` is declared twice", excerpt(&declaration.name)),
                    format!("it is on line {other} too; delete or rename one"),
                ),
                None => declarations.push(declaration),
            },
            Err(Miss { span, cause }) if is_read && !line.is_capitalized() => {
                report.error(span, format!("bad `{word}` line: {cause}"), form);
            }
            Err(Miss { span, cause }) => {
                let message =
                    format!("this line is left out, since it is no `{word}` line: {cause}");
                report.warn(Lint::StrayText, span, message, &form);
            }
        }
    }
    declarations
}
