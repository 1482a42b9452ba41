//! Keeps a small input from expanding into a huge tree.

use super::report::Report;
use crate::limits::{MAX_DECLARATIONS, MAX_DEPTH, MAX_NODES, MAX_TEXT_BYTES};
use crate::source::Origin;
use crate::syntax::{Head, Node, Written};

const SPLIT_HELP: &str = "make a part of it a tree of its own, and run that with `task`";

#[derive(Default)]
pub struct Size {
    text_bytes: usize,
    declarations: usize,
    pub is_too_large: bool,
}

impl Size {
    /// Counts a node that would follow `nodes` others, and returns whether it exceeds a limit. Only
    /// the first such node is reported.
    pub fn exceeds_limits(
        &mut self,
        node: &Node,
        depth: usize,
        nodes: usize,
        report: &mut Report,
    ) -> bool {
        if self.is_too_large {
            return true;
        }
        self.text_bytes += text_bytes(node);
        let message = if depth > MAX_DEPTH {
            format!("this node is more than {MAX_DEPTH} levels deep")
        } else if nodes >= MAX_NODES {
            format!("the tree has more than {MAX_NODES} nodes once its subtrees are expanded")
        } else if self.text_bytes > MAX_TEXT_BYTES {
            let most = MAX_TEXT_BYTES >> 20;
            format!("the tree holds more than {most} MiB of text once its subtrees are expanded")
        } else {
            return false;
        };
        report.error(node.origin, message, SPLIT_HELP);
        self.is_too_large = true;
        true
    }

    /// Counts the declarations of one more use of a file, and returns whether they exceed the limit.
    pub fn declare(&mut self, count: usize, origin: Origin, report: &mut Report) -> bool {
        self.declarations += count;
        if self.declarations > MAX_DECLARATIONS && !self.is_too_large {
            let message = format!(
                "the tree has more than {MAX_DECLARATIONS} `param`, `key` and `local` lines once its subtrees are expanded"
            );
            report.error(origin, message, SPLIT_HELP);
            self.is_too_large = true;
        }
        self.is_too_large
    }
}

/// How much of a file's text is copied for each use of a node.
fn text_bytes(node: &Node) -> usize {
    let Head::Key(key) = &node.head else { return 0 };
    let settings = node.arguments.iter().map(|argument| match &argument.value {
        Written::Text { text, .. } => text.len(),
        Written::Rust(_) => 0,
    });
    key.len() + settings.sum::<usize>()
}
