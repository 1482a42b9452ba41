//! The comment line that names a node. A mistake in one is only a warning, since it may be prose.

use super::lex::{Lexer, Token, is_space};
use super::lines::{Id, id};
use super::quoted;
use super::report::{Fault, Span};

pub struct NameLine {
    pub id: Id,
    pub name: String,
    /// Where the quoted name is.
    pub span: Span,
}

/// Reads `# name 7 "greeting"`. It gives nothing for another line, and a fault for a near miss.
pub fn read(line: &str, start: usize) -> Option<Result<NameLine, Fault>> {
    let end = start + line.trim_end_matches(is_space).len();
    let comment = line.trim_start_matches(is_space).strip_prefix('#')?;
    let mut tokens = Lexer::new(comment, start + line.len() - comment.len());
    let keyword = tokens.next()?.ok()?;
    (keyword.verbatim.eq_ignore_ascii_case("name") && !keyword.quoted).then_some(())?;
    let id = id(&tokens.next()?.ok()?)?;
    match (tokens.next(), tokens.next()) {
        (Some(Ok(name)), None) if name.quoted => Some(Ok(NameLine {
            id,
            name: name.text(),
            span: name.span,
        })),
        // As in `# name 3 guards after the king`.
        (Some(Ok(Token { quoted: false, .. })), Some(_)) => None,
        _ => Some(Err(Fault {
            span: keyword.span.start..end,
            message: "this comment names no node",
            help: "a name is written `# name ID \"NAME\"`, in straight quotes and with nothing after it",
        })),
    }
}

pub fn write(id: impl std::fmt::Display, name: &str) -> String {
    format!("# name {id} {}", quoted(name))
}
