//! A file's lines, with the encoding and the line ends that restore its exact bytes.

use std::sync::Arc;

use super::drawing::NOTE;
use crate::tbt::decode::{Encoding, decode_exactly};
use crate::tbt::lex::{Lexer, Token};
use crate::tbt::lines::OFF_LINK;
use crate::tbt::name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: Arc<str>,
    /// This is the line's ending, which only the last line can lack.
    pub end: &'static str,
}

impl Line {
    pub fn tokens(&self) -> Vec<Token<'_>> {
        Lexer::new(&self.text, 0).map_while(Result::ok).collect()
    }

    /// Returns where the line's tokens end, and a comment may begin.
    pub fn end_of_tokens(&self) -> usize {
        self.tokens().last().map_or(0, |token| token.span.end)
    }

    /// Returns what follows the tokens of a node, a link, a note or the name: a comment with the
    /// space before it, if there is one.
    pub fn comment(&self) -> &str {
        let mut marks = [OFF_LINK, NOTE].into_iter();
        let mark = marks.find(|mark| self.text.starts_with(mark));
        let start = mark.map_or(0, str::len);
        let last = Lexer::new(&self.text[start..], start).flatten().last();
        &self.text[last.map_or(start, |token| token.span.end)..]
    }

    /// Replaces all but the comment.
    pub fn rewrite(&mut self, text: &str) {
        self.text = [text, self.comment()].concat().into();
    }

    /// Replaces a token, or adds one after the last.
    pub fn set_token(&mut self, index: usize, token: &str) {
        let (mut text, end) = (self.text.to_string(), self.end_of_tokens());
        match self.tokens().get(index) {
            Some(old) => text.replace_range(old.span.clone(), token),
            None => text.insert_str(end, &format!(" {token}")),
        }
        self.text = text.into();
    }

    /// Removes a token other than the first, with the space before it.
    pub fn remove_token(&mut self, index: usize) {
        if let Some([before, token]) = self.tokens().get(index - 1..=index) {
            let kept = [&self.text[..before.span.end], &self.text[token.span.end..]];
            self.text = kept.concat().into();
        }
    }

    /// Whether the line is a comment that means nothing to the editor.
    pub fn is_plain_comment(&self) -> bool {
        let text = self.text.trim_start();
        (text.starts_with('#') || text.starts_with("//")) && !has_meaning(text)
    }
}

/// Whether a comment line would name a node, or be a note or a link that is off.
pub fn has_meaning(comment: &str) -> bool {
    name::read(comment, 0).is_some()
        || [OFF_LINK, NOTE]
            .iter()
            .any(|mark| comment.starts_with(mark))
}

/// Splits bytes into lines, or returns `None` if the reader would refuse them as not text.
pub fn split(bytes: &[u8]) -> Option<(Encoding, Vec<Line>)> {
    let (encoding, text) = decode_exactly(bytes)?;
    let (mut lines, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() {
        let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let mut ends = ["\r\n", "\n", "\r"].into_iter();
        let end = ends.find(|end| after.starts_with(end)).unwrap_or("");
        lines.push(Line {
            text: line.into(),
            end,
        });
        rest = &after[end.len()..];
    }
    Some((encoding, lines))
}

pub fn join(encoding: Encoding, lines: &[Line]) -> Vec<u8> {
    let parts = lines.iter().flat_map(|line| [&*line.text, line.end]);
    encoding.encode(&parts.collect::<String>())
}
