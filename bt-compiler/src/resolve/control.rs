//! The heads of Rust's control flow.

use super::scope::Scope;
use crate::catalog::{CONTROLS, Kind};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_ARMS;
use crate::model::{Constructor, Control, Operation};
use crate::syntax::{self, Keyword, Node, Subject};

/// Resolves the head of an `@if`, a `@match`, a `@while` or a `@for`. `parent` is the node directly
/// above.
pub fn read(
    head: &syntax::Control,
    node: &Node,
    parent: Option<&Operation>,
    scope: Scope<'_>,
) -> Result<(&'static Kind, Operation), Diagnostic> {
    let subject = head
        .subject
        .as_ref()
        .map(|written| subject(written, head.keyword, scope));
    let control = Control {
        test: scope.expression(&head.test, node.origin),
        subject: subject.transpose()?,
        patterns: head.patterns.clone(),
    };
    let [kind_if, kind_match, kind_while, kind_for] = &CONTROLS;
    let error = |message: &str, help: &str| Err(Diagnostic::error(node.origin, message).help(help));
    Ok(match head.keyword {
        Keyword::If | Keyword::ElseIf => {
            let skips_to_success = parent.and_then(|parent| skips_to_success(parent, head.keyword));
            if skips_to_success.is_none() && node.children.len() < 2 {
                return error(
                    "this `@if` needs an `else`",
                    "only a sequence or a selector directly above it can skip it; add `else { true }` or `else { false }`",
                );
            }
            (
                kind_if,
                Operation::If {
                    control,
                    skips_to_success,
                },
            )
        }
        Keyword::Match if !(1..=MAX_ARMS).contains(&node.children.len()) => {
            let message = format!("a `@match` has at least one arm, and at most {MAX_ARMS}");
            return error(
                &message,
                "each is `pattern => node`, and its node may be another `@match`",
            );
        }
        Keyword::Match => (kind_match, Operation::Match(control)),
        Keyword::While => (kind_while, Operation::While(control)),
        Keyword::ForRange => (kind_for, Operation::ForRange(control)),
        Keyword::ForList => (kind_for, Operation::ForList(control)),
    })
}

/// Returns whether a skipped child must succeed, rather than fail, for its parent to go on as if
/// the child were not there.
fn skips_to_success(parent: &Operation, keyword: Keyword) -> Option<bool> {
    use Operation::{
        If, Invalid, RandomSelector, RandomSequence, ReactiveSelector, ReactiveSequence,
        ResumingSequence, Selector, Sequence, UtilitySelector, WeightedSelector,
    };
    match parent {
        Sequence | ReactiveSequence | ResumingSequence | RandomSequence | Invalid => Some(true),
        Selector
        | ReactiveSelector
        | RandomSelector
        | WeightedSelector { .. }
        | UtilitySelector { .. } => Some(false),
        If {
            skips_to_success, ..
        } if keyword == Keyword::ElseIf => *skips_to_success,
        _ => None,
    }
}

fn subject(
    subject: &Subject,
    keyword: Keyword,
    scope: Scope<'_>,
) -> Result<Constructor, Diagnostic> {
    let declared = || scope.type_of(subject.place.as_ref()?);
    let ty = subject.rust.ty.as_ref().or_else(declared);
    let (ty, what, example) = match keyword {
        Keyword::ForList => (
            ty.and_then(|list| list.item.as_deref()),
            "this list's items",
            "[Item]",
        ),
        _ => (ty, "this value", "Type"),
    };
    let ty = ty.ok_or_else(|| {
        let message = format!("cannot tell the type of {what}, which the tree must store");
        Diagnostic::error(subject.origin, message).help(format!("name it by adding `as {example}`"))
    })?;
    scope.constructor(&subject.rust, ty, subject.origin)
}
