//! Finds a `when` that misses changes, because it does not watch all that its condition reads.

use unicode_ident::is_xid_continue;

use super::warning;
use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::model::{NodeId, Operation, Tree};

pub fn unwatched_fields(tree: &Tree, id: NodeId) -> Option<Diagnostic> {
    let Operation::When {
        condition: Some(condition),
        watch,
        ..
    } = &tree[id].operation
    else {
        return None;
    };
    let list = watch.first()?.origin;
    let unraw = |name| str::trim_start_matches(name, "r#");
    let mut missing = Vec::new();
    for field in fields_read(&condition.rust.text) {
        let is_watched = (watch.iter()).any(|watched| unraw(&watched.field) == unraw(field));
        let named = format!("`self.{}`", excerpt(field));
        if !is_watched && !missing.contains(&named) {
            missing.push(named);
        }
    }
    (!missing.is_empty()).then(|| {
        let missing = missing.join(", ");
        let message =
            format!("the condition of this `when` reads {missing}, which its `watch` leaves out");
        let help =
            format!("it is rechecked only when a watched field changes; add {missing} to the list");
        Diagnostic {
            origin: list,
            ..warning(tree, id, Lint::UnwatchedField, message).help(help)
        }
    })
}

/// Lists each `name` of a `self.name` that is no call of a method, no target of an assignment and
/// not in quotes.
fn fields_read(rust: &str) -> Vec<&str> {
    let (mut fields, mut unread) = (Vec::new(), rust);
    while !unread.is_empty() {
        let (token, after) = split_token(unread);
        unread = after;
        if token == "self"
            && let Some(member) = unread.trim_start().strip_prefix('.')
        {
            let (name, after) = split_token(member.trim_start());
            let after = after.trim_start();
            let operator = after.trim_start_matches(['+', '-', '*', '/', '%', '^', '&', '|']);
            let is_assigned = operator.starts_with('=') && !operator.starts_with("==");
            let is_called = after.starts_with('(') || after.starts_with("::");
            if name.starts_with(is_xid_continue) && !is_assigned && !is_called {
                fields.push(name);
            }
        }
    }
    fields
}

/// Splits off a word, a quoted literal or one other character.
fn split_token(rust: &str) -> (&str, &str) {
    let word_end = |from: usize| {
        let length = rust[from..].find(|c| !is_xid_continue(c));
        length.map_or(rust.len(), |length| from + length)
    };
    let word = &rust[..word_end(0)];
    let hashes = rust[word.len()..]
        .bytes()
        .take_while(|&b| b == b'#')
        .count();
    let opening = word.len() + hashes;
    let end = if matches!(word, "r" | "br" | "cr") && rust[opening..].starts_with('"') {
        let closing = format!("\"{}", "#".repeat(hashes));
        let length = rust[opening + 1..].find(&closing);
        length.map_or(rust.len(), |length| opening + 1 + length + closing.len())
    } else if word == "r" && hashes == 1 {
        word_end(opening)
    } else if !word.is_empty() {
        word.len()
    } else if let Some(quote) = ["'\"'", "'\\\"'"]
        .iter()
        .find(|quote| rust.starts_with(**quote))
    {
        quote.len()
    } else if let Some(text) = rust.strip_prefix('"') {
        let mut is_escaped = false;
        let length = text.find(|c| {
            let closes = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            closes
        });
        length.map_or(rust.len(), |length| length + 2)
    } else {
        rust.chars().next().map_or(0, char::len_utf8)
    };
    rust.split_at(end)
}
