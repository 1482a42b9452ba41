//! What holds for any bytes at all. The property tests and the fuzz target share it.

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::limits::{MAX_DEPTH, MAX_NODES};
use bt_compiler::source::Sources;
use bt_compiler::syntax::{Head, Node, Written};
use bt_compiler::tbt::{self, Document, setting};

pub fn check(bytes: &[u8]) {
    let (document, diagnostics, sources) = read(bytes);
    assert!(diagnostics.len() <= 300);
    for diagnostic in &diagnostics {
        let text = diagnostic.render(&sources, false);
        assert!(text.len() < 8000, "a message of {} bytes", text.len());
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n'),
            "{text:?}"
        );
    }

    let nodes = flatten(&document.top);
    assert!(nodes.len() <= MAX_NODES);
    assert!(nodes.iter().all(|(depth, ..)| *depth <= MAX_DEPTH));
    for text in nodes.iter().flat_map(|(.., settings)| settings) {
        assert!(setting::number(text).map_or(true, f32::is_finite));
        assert!(
            setting::position(text)
                .iter()
                .flatten()
                .all(|coordinate| coordinate.is_finite())
        );
        assert!(setting::integer(text).is_err() || setting::double(text).is_ok());
    }

    if !diagnostics.iter().any(Diagnostic::is_error) {
        let text = tbt::write(&document).expect("a tree without errors can be written");
        let (again, diagnostics, _) = read(text.as_bytes());
        assert_eq!(diagnostics, []);
        assert_eq!(again.name, document.name);
        assert_eq!(flatten(&again.top), nodes);
    }
}

fn read(bytes: &[u8]) -> (Document, Vec<Diagnostic>, Sources) {
    let (mut sources, mut diagnostics, name) = (Sources::default(), Vec::new(), "Any.tbt");
    let (_, document) = tbt::read(bytes, name.into(), name, &mut sources, &mut diagnostics);
    (document, diagnostics, sources)
}

/// The depth, head and settings of each node, parents first.
fn flatten(top: &Node) -> Vec<(usize, &Head, Vec<&str>)> {
    let (mut nodes, mut pending) = (Vec::new(), vec![(0, top)]);
    while let Some((depth, node)) = pending.pop() {
        let settings = node.arguments.iter().map(|argument| match &argument.value {
            Written::Text { text, .. } => text.as_str(),
            Written::Rust(..) => panic!("a file holds no Rust"),
        });
        nodes.push((depth, &node.head, settings.collect()));
        pending.extend(node.children.iter().map(|child| (depth + 1, child)));
    }
    nodes
}
