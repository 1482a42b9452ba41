//! Graphviz's language.

use std::fmt::{Display, Formatter, Result};

use super::cards::{Card, Colors};

pub struct Dot<'a>(pub &'a [Card]);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        // Without `ordering`, Graphviz may reorder the children, whose order is their meaning.
        f.write_str(concat!(
            "digraph {\n",
            "    ordering=out;\n",
            "    node [shape=box, style=\"rounded,filled\", fontname=\"monospace\"];\n",
            "    edge [arrowhead=none, color=\"#94a3b8\"];\n",
        ))?;
        for (index, card) in self.0.iter().enumerate() {
            let lines: Vec<_> = card.lines().map(|line| escape(&line)).collect();
            let label = lines.join(r"\n");
            let Colors { fill, border, text } = card.family.colors();
            writeln!(
                f,
                r#"    n{index} [label="{label}", fillcolor="{fill}", color="{border}", fontcolor="{text}"];"#
            )?;
        }
        for (index, card) in self.0.iter().enumerate() {
            for child in &card.children {
                writeln!(f, "    n{index} -> n{child};")?;
            }
        }
        writeln!(f, "}}")
    }
}

/// Escapes a label. Graphviz reads HTML entities even in plain labels.
fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;");
    text.replace('\\', r"\\").replace('"', "\\\"")
}
