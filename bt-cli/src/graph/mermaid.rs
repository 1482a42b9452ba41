//! A Mermaid flowchart.

use std::fmt::{Display, Formatter, Result, Write};

use super::cards::{Card, Colors, Family};

pub struct Mermaid<'a>(pub &'a [Card]);

impl Display for Mermaid<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "flowchart TD")?;
        for (index, card) in self.0.iter().enumerate() {
            let lines: Vec<_> = card.lines().map(|line| escape(&line)).collect();
            let (label, class) = (lines.join("<br>"), card.family.name());
            writeln!(f, r#"    n{index}("{label}"):::{class}"#)?;
        }
        for (index, card) in self.0.iter().enumerate() {
            for child in &card.children {
                writeln!(f, "    n{index} --- n{child}")?;
            }
        }
        let is_used = |family: &Family| self.0.iter().any(|card| card.family == *family);
        for family in Family::ALL.into_iter().filter(is_used) {
            let (class, Colors { fill, border, text }) = (family.name(), family.colors());
            writeln!(
                f,
                "    classDef {class} fill:{fill},stroke:{border},color:{text}"
            )?;
        }
        Ok(())
    }
}

/// Escapes all but harmless characters, since a label may be read as HTML, Markdown and directives.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for c in text.chars() {
        // An underscore can begin emphasis only at the start of a word.
        if c.is_alphanumeric() || " .,=-/".contains(c) || (c == '_' && previous.is_alphanumeric()) {
            escaped.push(c);
        } else {
            _ = write!(escaped, "#{};", u32::from(c));
        }
        previous = c;
    }
    escaped
}
