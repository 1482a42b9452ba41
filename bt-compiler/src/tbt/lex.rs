//! Splits a line into tokens.

use super::report::{Fault, Span};

/// A word, or what stands between two quotes.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    /// The token without its quotes, and with its escapes still in it.
    pub verbatim: &'a str,
    pub quoted: bool,
    pub span: Span,
}

impl Token<'_> {
    /// The token with its escapes replaced.
    pub fn text(&self) -> String {
        if !self.quoted || !self.verbatim.contains('\\') {
            return self.verbatim.to_owned();
        }
        let mut chars = self.verbatim.chars();
        let unescaped = std::iter::from_fn(|| match chars.next()? {
            '\\' => chars.next().map(|c| if c == 'n' { '\n' } else { c }),
            c => Some(c),
        });
        unescaped.collect()
    }
}

/// Yields a line's tokens, up to a comment or the first fault.
pub struct Lexer<'a> {
    rest: &'a str,
    /// Where the line ends in the file.
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(line: &'a str, start: usize) -> Self {
        Self {
            rest: line,
            end: start + line.len(),
        }
    }

    fn word(&mut self, text: &'a str, start: usize) -> Result<Token<'a>, Fault> {
        let (word, rest) = text.split_at(text.find(is_space).unwrap_or(text.len()));
        let span = start..start + word.len();
        if word.starts_with(['“', '”', '„', '‘', '’', '«', '\'']) {
            return Err(Fault {
                span,
                message: "only straight double quotes can enclose text",
                help: "write \"text\"",
            });
        }
        if let Some(at) = word.find('"') {
            return Err(Fault {
                span: start + at..start + at + 1,
                message: "this quote is inside a word",
                help: "an opening quote, or a space before this one, is missing",
            });
        }
        self.rest = rest;
        Ok(Token {
            verbatim: word,
            quoted: false,
            span,
        })
    }

    fn quoted(&mut self, inside: &'a str, start: usize) -> Result<Token<'a>, Fault> {
        let Some(length) = closing_quote(inside) else {
            return Err(Fault {
                span: start..self.end,
                message: "this quote is never closed",
                help: if inside.contains("\\\"") {
                    r#"`\"` is a quote inside the text; write `\\` for a backslash"#
                } else {
                    r#"end the text with `"` on the same line; `\n` is a line break inside it"#
                },
            });
        };
        let (rest, end) = (&inside[length + 1..], start + length + 2);
        if rest.starts_with(|c| !is_space(c)) {
            return Err(Fault {
                span: start..end,
                message: "there is no space after this text's closing quote",
                help: r#"a quote or a space may be missing; write `\"` for a quote inside text"#,
            });
        }
        self.rest = rest;
        Ok(Token {
            verbatim: &inside[..length],
            quoted: true,
            span: start..end,
        })
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Result<Token<'a>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = std::mem::take(&mut self.rest).trim_start_matches(is_space);
        let start = self.end - text.len();
        match text.as_bytes() {
            // `#Enemy` is a tag, so a `#` begins a comment only when it stands alone.
            [] | [b'/', b'/', ..] | [b'#'] | [b'#', b' ' | b'\t', ..] => None,
            [b'"', ..] => Some(self.quoted(&text[1..], start)),
            _ => Some(self.word(text, start)),
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

/// Returns whether a character is white space, counting the invisible ones that come with pasted
/// text and with joined files.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')
}
