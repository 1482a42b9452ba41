//! `bt show`

use std::fmt::Write;
use std::path::PathBuf;

use bt_compiler::catalog::Rule;
use bt_compiler::model::{NodeId, Tree};
use bt_compiler::names::snake_case;

use crate::load::Options;
use crate::values::{Setting, settings};
use crate::{Failure, output};

#[derive(clap::Args)]
pub struct Show {
    /// A .tbt file
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Show {
    pub fn run(&self) -> Result<(), Failure> {
        let tree = self.options.load_valid(&self.file)?.tree;
        let mut text = String::new();
        write_node(&mut text, &tree, 0, 0);
        output::result(&(text + "\n"))
    }
}

fn write_node(text: &mut String, tree: &Tree, id: NodeId, depth: usize) {
    let node = &tree[id];
    let (name, children) = match node.rule() {
        // Expanded, the text compiles in any crate, and is the same however the files are split.
        Rule::Subtree => return write_node(text, tree, node.children[0], depth),
        Rule::Local => (snake_case(&node.written.head), &[][..]),
        _ => (Some(node.kind.name()), &node.children[..]),
    };
    *text += name.as_deref().unwrap_or("game_defined");

    let spell = |Setting { name, literal }| match name {
        Some(name) => format!("{name} = {literal}"),
        None => literal,
    };
    let settings: Vec<_> = settings(tree, node).into_iter().map(spell).collect();
    if !settings.is_empty() {
        _ = write!(text, "({})", settings.join(", "));
    }

    if !children.is_empty() {
        let indent = "    ".repeat(depth);
        *text += " {\n";
        for &child in children {
            _ = write!(text, "{indent}    ");
            write_node(text, tree, child, depth + 1);
            *text += ",\n";
        }
        _ = write!(text, "{indent}}}");
    }
}
