//! Tells a line of prose from a line of the format with a typo in it.
//!
//! Prose gets a warning. A typo must be an error, since dropping a `node` or a `link` would run a
//! different tree from the one that was drawn.

use super::lex::Token;
use super::setting;
use crate::suggest::nearest;
use crate::syntax::Declares;

#[derive(Clone, Copy)]
pub enum Keyword {
    Tree,
    Node,
    Link,
    /// The line may yet turn out to be prose.
    Declaration(Declares),
}

/// Whether what follows a keyword is prose, as in `Link to the design notes`.
pub fn is_sentence(rest: &[Token]) -> bool {
    rest.len() > 2 && !rest.iter().any(is_numeric)
}

/// The keyword that a line was meant to begin with.
pub fn misspelled(first: &Token, rest: &[Token]) -> Option<(&'static str, Keyword)> {
    let word = first.verbatim;
    // As in `node3` and `link,1,2`.
    let runs_on = |keyword: &str| {
        word.split_at_checked(keyword.len())
            .is_some_and(|(head, tail)| {
                let tail = tail.trim_start_matches([',', ';', ':', '=']);
                head.eq_ignore_ascii_case(keyword) && tail.starts_with(|c: char| c.is_ascii_digit())
            })
    };
    let resembles = |keyword| {
        matches!(rest, [id, more @ ..] if is_id(id) && more.iter().any(is_numeric))
            && nearest(word, [keyword]).is_some()
    };
    let is_link = matches!(rest, [parent, child] if is_id(parent) && is_id(child));
    let is_node = matches!(rest, [id, fields @ ..] if is_id(id) && is_kind_and_place(fields))
        || (is_id(first) && is_kind_and_place(rest));
    if is_node || runs_on("node") || resembles("node") {
        Some(("node", Keyword::Node))
    } else if is_link || runs_on("link") || resembles("link") {
        Some(("link", Keyword::Link))
    } else {
        None
    }
}

fn is_kind_and_place(tokens: &[Token]) -> bool {
    let is_number = |token: &Token| setting::number(token.verbatim).is_ok();
    matches!(tokens, [key, x, y, ..] if !is_numeric(key) && is_number(x) && is_number(y))
}

fn is_id(token: &Token) -> bool {
    token.verbatim.parse::<i64>().is_ok()
}

fn is_numeric(token: &Token) -> bool {
    let unsigned = token.verbatim.trim_start_matches(['-', '−', '+', '.']);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
}
