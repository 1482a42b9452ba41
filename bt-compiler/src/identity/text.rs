//! A node's text without its layout, and the hashes of texts.

use crate::catalog::SettingType;
use crate::model::{Node, Operation, Spelled};
use crate::syntax::Written;

pub(super) use crate::fingerprint::hash;

/// Whether a text keeps its numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    Kept,
    Dropped,
}

/// What stands for a number that is dropped.
const NUMBER: &str = "#";

/// Hashes a list of hashes.
#[must_use]
pub fn mix(hashes: &[u64]) -> u64 {
    hashes.iter().fold(0x243f_6a88_85a3_08d3, |mixed, hash| {
        let mixed = (mixed ^ hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed ^ (mixed >> 32)
    })
}

/// Hashes a field of a tree's struct, so that a format which goes by position notices a change.
#[must_use]
pub fn hash_of_field(name: &str, ty: &str) -> u32 {
    (mix(&[hash(name), hash(&of_rust(ty, Numbers::Kept))]) >> 32) as u32
}

/// A node's own text, without its children.
pub(super) fn of_node(node: &Node, numbers: Numbers) -> String {
    let head = match &node.operation {
        Operation::Expression(leaf) => return of_rust(&leaf.rust.text, numbers),
        Operation::Subtree { .. } => return of_subtree(node, numbers),
        Operation::State { name, .. } | Operation::Goto { state: name, .. } => return name.clone(),
        Operation::Local { name, .. } | Operation::Compiled { name, .. } => name.clone(),
        _ if node.control().is_some() => of_rust(&node.head, numbers),
        _ => String::new(),
    };
    let settings = node.written.iter();
    let mut settings: Vec<_> = settings
        .filter_map(|setting| of_setting(node, setting, numbers))
        .collect();
    settings.sort();
    format!("{head}({})", settings.join("\n"))
}

/// A file's path, and those of its arguments that count.
fn of_subtree(node: &Node, numbers: Numbers) -> String {
    let arguments = node.written.iter().filter(|given| given.name != "tree");
    let mut lines: Vec<_> = arguments
        .filter_map(|given| of_setting(node, given, numbers))
        .collect();
    lines.sort();
    let path = crate::label::part(node).unwrap_or_default().to_lowercase();
    lines.insert(0, path);
    lines.join("\n")
}

/// A setting reads like none if it is a dropped number or the default, since an editor writes out
/// all that come before the one that is tuned.
fn of_setting(node: &Node, spelled: &Spelled, numbers: Numbers) -> Option<String> {
    use SettingType::{Aborts, Count, Flag, Number, Position, Trigger};
    let mut settings = node.kind.settings.iter();
    let setting = settings.find(|setting| setting.name == spelled.name);
    let ty = setting.map(|setting| setting.ty);
    let (value, is_number) = match &spelled.value {
        Written::Rust(rust) => {
            let shape = of_rust(&rust.text, Numbers::Dropped);
            let is_number = shape.chars().all(|c| "#[], ".contains(c));
            (of_rust(&rust.text, numbers), is_number)
        }
        Written::Text { text, .. } => match ty {
            Some(Flag | Aborts | Trigger) if !text.starts_with('$') => (text.to_lowercase(), false),
            Some(Number | Count | Position) => (text.clone(), !text.starts_with('$')),
            Some(_) => (text.clone(), false),
            None => (text.clone(), is_numbers(text)),
        },
    };
    let is_default = setting.and_then(|setting| setting.default) == Some(value.trim_matches('"'));
    let is_left_out =
        spelled.name.is_empty() || is_default || is_number && numbers == Numbers::Dropped;
    (!is_left_out).then(|| format!("{}={value}", spelled.name))
}

fn is_numbers(text: &str) -> bool {
    let mut words = text.split_whitespace().peekable();
    words.peek().is_some() && words.all(|word| word.parse::<f32>().is_ok())
}

/// Rust as its tokens with a space between them. Texts and the fields of tuples keep their digits.
pub(super) fn of_rust(text: &str, numbers: Numbers) -> String {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let is_field = matches!(tokens[..], [.., before, "."] if before != ".");
        let is_number = !is_field && rest.starts_with(|c: char| c.is_ascii_digit());
        let (token, after) = rest.split_at(if is_number {
            number_length(rest)
        } else {
            token_length(rest)
        });
        rest = after.trim_start();
        if is_number && numbers == Numbers::Dropped {
            if matches!(&tokens[..], [before @ .., "-"] if !ends_an_operand(before)) {
                tokens.pop();
            }
            tokens.push(NUMBER);
        } else if token != "," || !rest.starts_with([')', ']', '}', '>']) {
            // rustfmt adds that comma when it breaks a list over lines.
            tokens.push(token);
        }
    }
    tokens.join(" ")
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn ends_an_operand(tokens: &[&str]) -> bool {
    let last = tokens.last();
    last.is_some_and(|token| token.ends_with(|c| is_in_word(c) || ")]?#".contains(c)))
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_in_word(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    if let Some(fraction) = text[length..].strip_prefix('.')
        && !fraction.starts_with(|c: char| c == '.' || c == '_' || c.is_alphabetic())
    {
        length += 1 + word_length(fraction);
    }
    let is_exponent = text[..length].ends_with(['e', 'E']) && !text.starts_with("0x");
    if is_exponent && let Some(exponent) = text[length..].strip_prefix(['-', '+']) {
        length += 1 + word_length(exponent);
    }
    length
}

/// The length of a word, a quoted text or character, or a sign.
fn token_length(text: &str) -> usize {
    let mut chars = text.char_indices();
    let Some((_, first)) = chars.next() else {
        return 0;
    };
    let is_character = || text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'');
    if first != '"' && !(first == '\'' && is_character()) {
        return word_length(text).max(first.len_utf8());
    }
    while let Some((at, c)) = chars.next() {
        if c == first {
            return at + 1;
        } else if c == '\\' {
            chars.next();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::{Numbers, of_rust};

    fn read_the_same(a: &str, b: &str) -> bool {
        of_rust(a, Numbers::Dropped) == of_rust(b, Numbers::Dropped)
    }

    #[test]
    fn numbers_and_layout_make_no_difference() {
        assert!(read_the_same("hp<1.5e-3", "hp < -20_f32"));
        assert!(read_the_same("f(1., 0x1e-2)", "f(\n  2,\n  3 - 4,\n)"));
        assert!(read_the_same("0..3", "1..10"));
        assert!(read_the_same("2.max(x)", "2.5.max(x)"));
    }

    #[test]
    fn everything_else_does() {
        for (a, b) in [
            (r#"say("wave 1")"#, r#"say("wave 2")"#),
            (r#"say("a b")"#, r#"say("ab")"#),
            (r#"say("\"1")"#, r#"say("\"2")"#),
            ("key('1')", "key('2')"),
            ("self.pair.0.1", "self.pair.0.0"),
            ("gun1", "gun2"),
            ("x - 1", "x + 1"),
            ("x -= 1", "x = 1"),
            ("-x", "x"),
            ("a.b", "ab"),
        ] {
            assert!(!read_the_same(a, b), "{a} and {b}");
        }
    }
}
