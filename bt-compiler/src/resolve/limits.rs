//! Keeps a small input from expanding into a huge tree, or into a flood of messages.

use std::collections::HashMap;

use super::{Place, Resolver};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_TEXT_BYTES};
use crate::syntax::{self, Head, Written};

/// The most errors, and the most warnings of each lint, that are shown for one tree.
const MAX_SHOWN: usize = 100;

impl Resolver<'_> {
    pub(super) fn exceeds_limits(&mut self, node: &syntax::Node, place: Place) -> bool {
        if self.too_large {
            return true;
        }
        self.text_bytes += text_bytes(node);
        let message = if place.depth > MAX_DEPTH {
            format!("this node is more than {MAX_DEPTH} levels deep")
        } else if self.tree.nodes.len() >= MAX_NODES {
            format!("the tree has more than {MAX_NODES} nodes once its subtrees are expanded")
        } else if self.text_bytes > MAX_TEXT_BYTES {
            let most = MAX_TEXT_BYTES >> 20;
            format!("the tree holds more than {most} MiB of text once its subtrees are expanded")
        } else {
            return false;
        };
        let help = "make a part of it a tree of its own, and run that with `task`";
        self.report(Diagnostic::error(node.origin, message).help(help));
        self.too_large = true;
        true
    }
}

/// How much of a file's text is copied for each use of a node.
fn text_bytes(node: &syntax::Node) -> usize {
    let Head::Key(key) = &node.head else { return 0 };
    let settings = node.arguments.iter().map(|argument| match &argument.value {
        Written::Text { text, .. } => text.len(),
        Written::Rust(..) => 0,
    });
    key.len() + settings.sum::<usize>()
}

/// Keeps the first diagnostics of each sort, and counts the rest in one more.
pub(super) fn abridge(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut counts = HashMap::<_, usize>::new();
    let (mut shown, mut summaries) = (Vec::new(), Vec::new());
    for diagnostic in diagnostics {
        let count = counts.entry(diagnostic.lint).or_default();
        if *count < MAX_SHOWN {
            shown.push(diagnostic);
        } else if *count == MAX_SHOWN {
            summaries.push(diagnostic);
        }
        *count += 1;
    }
    shown.extend(summaries.into_iter().map(|first_hidden| {
        let count = counts[&first_hidden.lint];
        let sort = first_hidden.lint.map_or("errors", |_| "such warnings");
        Diagnostic {
            message: format!("only {MAX_SHOWN} of this tree's {count} {sort} are shown"),
            help: None,
            ..first_hidden
        }
    }));
    shown
}
