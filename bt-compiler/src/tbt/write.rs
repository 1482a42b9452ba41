//! Writes a tree as text.

use std::fmt::Write;

use super::Document;
use super::lex::Lexer;
use crate::source::Origin;
use crate::syntax::{Argument, Head, Node, Written};

/// The distances between nodes in an editor.
const COLUMN: usize = 220;
const ROW: usize = 130;

/// Something that a file cannot hold: Rust code, a node with an error, a named setting, a score,
/// or text with a carriage return or a zero in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unwritable(pub Origin);

/// Writes a tree as a file that [`read`](super::read) gives back, laid out for an editor.
///
/// # Errors
/// At the first thing that a file cannot hold.
pub fn write(document: &Document) -> Result<String, Unwritable> {
    let mut text = String::new();
    if let Some(name) = &document.name {
        text = format!("tree {}\n", quote(name, document.top.origin)?);
    }
    for line in &document.declarations {
        let (word, ty) = (line.declares.word(), line.ty.word());
        let name = quote(&line.name, line.origin).map(|_| key_token(&line.name))?;
        _ = write!(text, "{word} {name} {ty}");
        if let Some(value) = &line.value {
            _ = write!(text, " {}", token(value)?);
        }
        text.push('\n');
    }
    let mut writer = Writer {
        nodes: vec![String::new()],
        links: String::new(),
        leaves: 0,
    };
    let x = writer.node(&document.top, 1, 1)?;
    writer.nodes[0] = format!("node 1 root {x} 0\n");
    text.extend(writer.nodes);
    Ok(text + &writer.links)
}

struct Writer {
    /// The line of each node, by its id less one.
    nodes: Vec<String>,
    links: String,
    leaves: usize,
}

impl Writer {
    /// Gives each leaf a column, centers a parent over its leaves, and returns the node's x.
    fn node(&mut self, node: &Node, parent: usize, depth: usize) -> Result<usize, Unwritable> {
        let (Head::Key(key), None) = (&node.head, &node.score) else {
            return Err(Unwritable(node.origin));
        };
        self.nodes.push(String::new());
        let id = self.nodes.len();
        _ = writeln!(self.links, "link {parent} {id}");

        let first_leaf = self.leaves;
        self.leaves += usize::from(node.children.is_empty());
        for child in &node.children {
            self.node(child, id, depth + 1)?;
        }
        let x = (first_leaf + self.leaves - 1) * COLUMN / 2;

        let key = quote(key, node.origin).map(|_| key_token(key))?;
        let mut line = format!("node {id} {key} {x} {}", depth * ROW);
        for argument in &node.arguments {
            line.push(' ');
            line += &token(argument)?;
        }
        if let Some(name) = &node.name {
            line = format!("{}\n{line}", super::name::write(id, name));
        }
        self.nodes[id - 1] = line + "\n";
        Ok(x)
    }
}

fn token(argument: &Argument) -> Result<String, Unwritable> {
    let (None, Written::Text { text, verbatim }) = (&argument.name, &argument.value) else {
        return Err(Unwritable(argument.origin));
    };
    let escaped = quote(text, argument.origin)?;
    Ok(as_it_was(text, verbatim).unwrap_or(escaped))
}

/// Returns a token in its original spelling, since `"AI\night.tbt"` as a path differs from its
/// unescaped text.
fn as_it_was(text: &str, verbatim: &str) -> Option<String> {
    let quoted = format!("\"{verbatim}\"");
    let token = Lexer::new(&quoted, 0).next()?.ok()?;
    let is_same = token.verbatim == verbatim && token.text() == text && !verbatim.contains('\n');
    is_same.then_some(quoted)
}

fn quote(text: &str, origin: Origin) -> Result<String, Unwritable> {
    if text.contains(['\r', '\0']) {
        return Err(Unwritable(origin));
    }
    Ok(quoted(text))
}

/// Quotes a text as a token, and drops the characters that no token can hold.
pub fn quoted(text: &str) -> String {
    let escaped = text
        .replace(['\r', '\0'], "")
        .replace('\\', r"\\")
        .replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', r"\n"))
}

/// Writes a key as a token. The engine never quotes a key, but a game's key may be any text.
pub fn key_token(key: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-');
    if !key.is_empty() && key.chars().all(is_plain) {
        key.to_owned()
    } else {
        quoted(key)
    }
}
