//! Nodes whose memory a patch could exchange.

use super::{describe, warning};
use crate::diagnostic::{Diagnostic, Lint};
use crate::identity::Identity;
use crate::model::Tree;
use crate::source::Origin;

pub(super) fn twins(tree: &Tree) -> Vec<Diagnostic> {
    let warn = |[first, id]: [usize; 2]| {
        let node = describe(tree, id);
        let message = format!(
            "this {node} reads the same as an earlier one, so after a patch a save may not tell whose memory is whose"
        );
        // Twins that were written once differ only in the calls that led to them.
        let whom = if tree[first].origin == tree[id].origin {
            "each call that leads to it"
        } else {
            "each"
        };
        let how = match tree[id].origin {
            Origin::File(_) => "a line such as `# name 7 \"first\"`",
            Origin::Token(_) => "`#[name(\"first\")]`",
        };
        warning(tree, id, Lint::TwinNodes, message)
            .help(format!("give {whom} a name of its own, with {how}"))
    };
    Identity::of(tree).0.twins.into_iter().map(warn).collect()
}
