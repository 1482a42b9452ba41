use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::source::{Origin, Sources};
use bt_compiler::syntax::{Head, Node, Written};
use bt_compiler::tbt::{self, Document};

pub struct Read {
    pub document: Document,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

pub fn read(bytes: impl AsRef<[u8]>) -> Read {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let (bytes, name) = (bytes.as_ref(), "Test.tbt");
    let (_, document) = tbt::read(bytes, name.into(), name, &mut sources, &mut diagnostics);
    Read {
        document,
        diagnostics,
        sources,
    }
}

impl Read {
    /// The tree on one line, with `?` for an invalid node.
    pub fn outline(&self) -> String {
        outline(&self.document.top)
    }

    /// Each diagnostic as `LINE:COLUMN LINT: MESSAGE`.
    pub fn findings(&self) -> Vec<String> {
        let describe = |diagnostic: &Diagnostic| {
            let Origin::File(span) = diagnostic.origin else {
                panic!("{diagnostic:?} is not in the file");
            };
            let file = &self.sources[span.file];
            let (line, column) = (file.line(span.start), file.column(span.start));
            let level = diagnostic.lint.map_or("error", |lint| lint.name());
            format!("{line}:{column} {level}: {}", diagnostic.message)
        };
        self.diagnostics.iter().map(describe).collect()
    }

    pub fn rendered(&self) -> String {
        let render = |diagnostic: &Diagnostic| diagnostic.render(&self.sources, false) + "\n";
        self.diagnostics.iter().map(render).collect()
    }
}

pub fn outline(node: &Node) -> String {
    let mut parts = vec![match &node.head {
        Head::Key(key) => key.clone(),
        _ => "?".to_owned(),
    }];
    parts.extend(node.arguments.iter().map(|argument| match &argument.value {
        Written::Text { text, .. } => format!("{text:?}"),
        Written::Rust(..) => panic!("a file holds no Rust"),
    }));
    if !node.children.is_empty() {
        let children: Vec<_> = node.children.iter().map(outline).collect();
        parts.push(format!("{{ {} }}", children.join(", ")));
    }
    parts.join(" ")
}
