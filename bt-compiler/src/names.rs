//! Checks free-form names, and turns them into Rust identifiers.

use heck::{ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::limits::MAX_NAME_CHARS;

/// The keywords of every edition, so that a name does not depend on the game's.
const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Returns the name of the field for a key, or of the method for a `call`. It is `None` if the name
/// has no letter or digit.
///
/// ```
/// use bt_compiler::names::snake_case;
///
/// assert_eq!(snake_case("target.position").unwrap(), "target_position");
/// assert_eq!(snake_case("self").unwrap(), "self_");
/// assert_eq!(snake_case("2nd").unwrap(), "_2nd");
/// ```
#[must_use]
pub fn snake_case(name: &str) -> Option<String> {
    identifier(&name.to_snake_case())
}

/// Returns the name of the struct for a file. It is `None` if the name has no letter or digit.
///
/// ```
/// assert_eq!(bt_compiler::names::upper_camel_case("night watch").unwrap(), "NightWatch");
/// ```
#[must_use]
pub fn upper_camel_case(name: &str) -> Option<String> {
    identifier(&name.to_upper_camel_case())
}

fn identifier(name: &str) -> Option<String> {
    let name: String = name.chars().filter(|&c| is_xid_continue(c)).collect();
    let first = name.chars().find(|&c| c != '_')?;
    Some(if KEYWORDS.contains(&name.as_str()) {
        format!("{name}_")
    } else if is_xid_start(first) {
        name
    } else {
        format!("_{name}")
    })
}

/// Checks the name of a node, which tools show on one line.
///
/// # Errors
/// With what is wrong with it.
pub fn check_node_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() {
        Err("a name cannot be empty".into())
    } else if name.contains(char::is_control) {
        Err("a name cannot hold a line break, a tab or another control character".into())
    } else if name.chars().count() > MAX_NAME_CHARS {
        Err(format!("a name has at most {MAX_NAME_CHARS} characters"))
    } else {
        Ok(())
    }
}
