//! `bt show`

use std::fmt::Write;
use std::path::PathBuf;

use bt_compiler::manifest::GameKind;
use bt_compiler::model::{NodeId, Operation, Tree, Value};
use bt_compiler::names::snake_case;
use bt_compiler::tbt::setting::spell;

use crate::load::Options;
use crate::values::{Setting, literal, settings};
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
        let (loaded, project) = self.options.load_valid(&self.file)?;
        let mut text = String::new();
        for key in loaded.tree.keys() {
            if let Some(start) = key.start() {
                _ = writeln!(
                    text,
                    "// The field `{}` starts as {}.",
                    key.field,
                    spell(start)
                );
            }
        }
        write_node(&mut text, &loaded.tree, project.kinds(), 0, 0);
        output::result(&(text + "\n"))
    }
}

fn write_node(text: &mut String, tree: &Tree, kinds: &[GameKind], id: NodeId, depth: usize) {
    let node = &tree[id];
    if let Some(name) = &node.name {
        _ = write!(text, "#[name({name:?})]\n{}", "    ".repeat(depth));
    }
    let name = match node.operation {
        Operation::Subtree { child, .. } if node.stores().next().is_some() => {
            let indent = "    ".repeat(depth);
            *text += "sequence {\n";
            for (key, value) in node.stores() {
                _ = writeln!(text, "{indent}    {},", store(tree, key, value));
            }
            _ = write!(text, "{indent}    ");
            write_node(text, tree, kinds, child, depth + 1);
            _ = write!(text, ",\n{indent}}}");
            return;
        }
        // The file's top node may have a name too, so this one needs a node of its own.
        Operation::Subtree { .. } if node.name.is_some() => {
            *text += "sequence";
            return write_children(text, tree, kinds, id, depth);
        }
        // Expanded, the text compiles in any crate, and is the same however the files are split.
        Operation::Subtree { child, .. } => return write_node(text, tree, kinds, child, depth),
        Operation::Compiled { local, .. } => {
            let function = kinds.get(local).map(|kind| kind.function.clone());
            function.or_else(|| snake_case(&node.head))
        }
        _ => {
            let name = node.kind.name();
            let is_taken = kinds.iter().any(|kind| kind.function == name);
            Some(if is_taken { format!("@{name}") } else { name })
        }
    };
    *text += name.as_deref().unwrap_or("game_defined");

    let spell = |Setting { name, literal }| match name {
        Some(name) => format!("{name} = {literal}"),
        None => literal,
    };
    let settings: Vec<_> = settings(tree, node, kinds).into_iter().map(spell).collect();
    if !settings.is_empty() {
        _ = write!(text, "({})", settings.join(", "));
    }
    write_children(text, tree, kinds, id, depth);
}

/// A leaf that reads a subtree's argument into its key.
fn store(tree: &Tree, key: usize, value: &Value) -> String {
    let (key, source) = (&tree.keys()[key], literal(tree, value).unwrap_or_default());
    match (value, &value.key_uses()[..]) {
        (Value::Number(_), _) => format!("bb_number({:?}, {source})", key.name),
        (Value::Position(_) | Value::KeyUse(_), [used]) => {
            format!("self.{} = self.{}", key.field, tree.keys()[used.key].field)
        }
        _ => format!("bb_set({:?}, {source})", key.name),
    }
}

fn write_children(text: &mut String, tree: &Tree, kinds: &[GameKind], id: NodeId, depth: usize) {
    let node = &tree[id];
    if !node.children.is_empty() {
        let indent = "    ".repeat(depth);
        *text += " {\n";
        for &child in &node.children {
            _ = write!(text, "{indent}    ");
            write_node(text, tree, kinds, child, depth + 1);
            *text += ",\n";
        }
        _ = write!(text, "{indent}}}");
    }
}
