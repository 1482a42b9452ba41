//! The attributes before a node, of which only `#[name("greeting")]` means anything.

use bt_compiler::names::check_node_name;
use bt_compiler::syntax::Node;
use syn::parse::ParseStream;
use syn::{Attribute, LitStr};

use super::parser::Parser;

pub(super) fn is_name(attribute: &Attribute) -> bool {
    attribute.path().is_ident("name")
}

/// Parses the attributes that come next, if a name is among them. Otherwise they are left for the
/// Rust expression that they stand before.
pub(super) fn attributes_with_name(stream: ParseStream<'_>) -> syn::Result<Vec<Attribute>> {
    if Attribute::parse_outer(&stream.fork()).is_ok_and(|all| all.iter().any(is_name)) {
        return Attribute::parse_outer(stream);
    }
    Ok(Vec::new())
}

impl Parser {
    /// Gives a node the name in its attributes.
    pub(super) fn attributed(&mut self, attributes: &[Attribute], mut node: Node) -> Node {
        for attribute in attributes {
            if is_name(attribute) {
                self.name(attribute, &mut node);
            } else if !attribute.path().is_ident("doc") {
                let help = "lint levels go on `tick` or a subtree; to switch a branch off, begin it with a leaf such as `cfg!(feature = \"name\")`";
                self.error(attribute, "a node takes no attribute but `name`", help);
            }
        }
        node
    }

    fn name(&mut self, attribute: &Attribute, node: &mut Node) {
        let help = "write `#[name(\"greeting\")]`";
        let Ok(name) = attribute.parse_args::<LitStr>() else {
            return self.error(attribute, "`name` takes one text in quotes", help);
        };
        if let Err(message) = check_node_name(&name.value()) {
            self.error(&name, &message, help);
        } else if node.name.replace(name.value()).is_some() {
            self.error(attribute, "this node has two names", "remove one");
        }
    }
}
