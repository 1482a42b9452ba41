//! The words by which files name the variants of a game's enums.

use crate::diagnostic::{Diagnostic, excerpt};
use crate::model::{Operand, Operation, Tree};
use crate::suggest::nearest;

/// Whether two texts spell one word. `bt_core::Word` keeps to the same rule.
#[must_use]
pub fn are_same(first: &str, second: &str) -> bool {
    letters(first).eq(letters(second))
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    let letters = word.chars().filter(|c| !"_- ".contains(*c));
    letters.map(|c| c.to_ascii_lowercase())
}

/// Returns the one of some words that a text spells.
///
/// # Errors
/// If it spells none of them. The cause is made to follow a colon.
pub fn choice<'a>(words: &'a [impl AsRef<str>], text: &str) -> Result<&'a str, String> {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    let found = words.iter().copied().find(|word| are_same(word, text));
    found.ok_or_else(|| match nearest(text, &words).filter(|_| text.len() > 2) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("expected one of `{}`", words.join("`, `")),
    })
}

/// Checks the word of each `bb.is` and `bb.choose`. `words_of` lists those of a field, or none if
/// it takes any. In a file that is checked alone, a `$name` may be a parameter.
pub fn check(
    tree: &Tree,
    is_alone: bool,
    words_of: impl Fn(&str) -> Vec<String>,
) -> Vec<Diagnostic> {
    let check = |(id, node): (usize, &crate::model::Node)| {
        let (Operation::BbIs { key, word } | Operation::BbChoose { key, word }) = &node.operation
        else {
            return None;
        };
        let Operand::Known(word) = word else {
            return None;
        };
        let (key, shown) = (&tree.keys()[key.key], excerpt(word));
        let words = words_of(&key.field);
        let (message, help) = match word.trim().starts_with('$') {
            true if is_alone => return None,
            true => (
                format!("`{}` takes a word, and cannot read `{shown}`", node.head),
                "write the word itself".to_owned(),
            ),
            false if !word.contains(char::is_alphanumeric) => (
                format!("{shown:?} is not a word"),
                "a word needs a letter or a digit".to_owned(),
            ),
            false if words.is_empty() => return None,
            false => (
                format!("the key {:?} has no word `{shown}`", key.name),
                choice(&words, word).err()?,
            ),
        };
        let written = node.written.iter().find(|given| given.name == "word");
        let origin = written.map_or(node.origin, |given| given.origin);
        Some(Diagnostic {
            chain: tree.chain(id),
            ..Diagnostic::error(origin, message).help(help)
        })
    };
    tree.nodes().iter().enumerate().filter_map(check).collect()
}
