use std::fmt::Write;

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::{Files, Search};
use bt_compiler::resolve::{Game, Top, resolve};
use bt_compiler::source::{Origin, Sources, Token};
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
        findings(&self.diagnostics, &self.sources)
    }

    pub fn rendered(&self) -> String {
        let render = |diagnostic: &Diagnostic| diagnostic.render(&self.sources, false) + "\n";
        self.diagnostics.iter().map(render).collect()
    }
}

fn findings(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<String> {
    let describe = |diagnostic: &Diagnostic| {
        let Origin::File(span) = diagnostic.origin else {
            panic!("{diagnostic:?} is not in a file");
        };
        let file = &sources[span.file];
        let (line, column) = (file.line(span.start), file.column(span.start));
        let level = diagnostic.lint.map_or("error", |lint| lint.name());
        format!("{line}:{column} {level}: {}", diagnostic.message)
    };
    diagnostics.iter().map(describe).collect()
}

/// The file for a sketch such as `sequence { wait 1, log }`. Its nth node is on line n, with the
/// kind in column 12.
pub fn draw(sketch: &str) -> String {
    let (mut nodes, mut links, mut parents, mut id) = (String::new(), String::new(), vec![0], 0);
    for piece in sketch.split_inclusive(['{', '}', ',']) {
        let node = piece.trim_end_matches(['{', '}', ',']).trim();
        if !node.is_empty() {
            id += 1;
            let (key, settings) = node.split_once(' ').unwrap_or((node, ""));
            writeln!(nodes, "node {id:<5} {key} {id} 0 {settings}").unwrap();
            writeln!(links, "link {} {id}", parents.last().unwrap()).unwrap();
        }
        if piece.ends_with('{') {
            parents.push(id);
        } else if piece.ends_with('}') {
            parents.pop();
        }
    }
    nodes + &links + "node 0 root 0 0\n"
}

/// Saves the sketches as `0.tbt`, `1.tbt` and so on, and checks the first as a build would.
/// Gives the findings, and all of them rendered.
pub fn check(sketches: &[impl AsRef<str>]) -> (Vec<String>, String) {
    let files: Vec<_> = sketches
        .iter()
        .map(|sketch| ("", sketch.as_ref()))
        .collect();
    check_declaring(&files)
}

/// Does as [`check`] does, with lines that each file has after those of its sketch.
pub fn check_declaring(files: &[(&str, &str)]) -> (Vec<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    for (index, (lines, sketch)) in files.iter().enumerate() {
        let path = folder.path().join(format!("{index}.tbt"));
        std::fs::write(path, draw(sketch) + lines).unwrap();
    }
    let mut files = Files::new(Search {
        root: folder.path().to_owned(),
        caller: None,
        assets: None,
    });
    let top = Top::File("0.tbt", Origin::Token(Token(0)));
    let diagnostics = resolve(top, Game::default(), &mut files).diagnostics;
    let render = |diagnostic: &Diagnostic| diagnostic.render(files.sources(), false) + "\n";
    let rendered = diagnostics.iter().map(render).collect();
    (findings(&diagnostics, files.sources()), rendered)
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
