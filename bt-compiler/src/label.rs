//! A node as it was written, without its children. Compiled and reloaded trees must agree on it.

use crate::model::Spelling;
use crate::syntax::{Argument, Code, Written};

const LONGEST: usize = 100;

/// The head and the settings, with `rust` to spell out each fragment. Saves hash this text, so it
/// is part of their format.
#[must_use]
pub fn of(written: &Spelling, rust: impl Fn(Code) -> String) -> String {
    let arguments = written.arguments.iter();
    let arguments: Vec<_> = arguments.map(|it| of_argument(it, &rust)).collect();
    if arguments.is_empty() {
        written.head.clone()
    } else {
        format!("{}({})", written.head, arguments.join(", "))
    }
}

fn of_argument(argument: &Argument, rust: impl Fn(Code) -> String) -> String {
    let value = match &argument.value {
        Written::Rust(code, _) => rust(*code),
        Written::Text { text, .. }
            if text.parse::<f32>().is_ok() || text.parse::<bool>().is_ok() =>
        {
            text.clone()
        }
        Written::Text { verbatim, .. } => format!("\"{verbatim}\""),
    };
    match &argument.name {
        Some((name, _)) => format!("{name} = {value}"),
        None => value,
    }
}

/// A label cut to the length that a table of nodes holds.
#[must_use]
pub fn shortened(label: String) -> String {
    if label.chars().count() <= LONGEST {
        return label;
    }
    label.chars().take(LONGEST - 1).chain(['…']).collect()
}
