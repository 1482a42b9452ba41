//! From a tree as it was written to a checked [`Tree`].
//!
//! A mistake never stops the walk: its node becomes [`INVALID`], or its setting takes the default,
//! so that one build reports every mistake and there is always a tree to generate.

mod arguments;
mod keys;
mod limits;
mod lookup;
mod placement;
mod settings;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use crate::catalog::{EXPRESSION, INVALID, Kind, LOCAL, Rule};
use crate::diagnostic::{Diagnostic, Lint};
use crate::files::Files;
use crate::model::{Expression, Node, NodeId, Spelling, Tree, Value};
use crate::source::{FileId, Origin};
use crate::syntax::{self, Head, Local, Written};
use crate::tbt::Document;
use lookup::Meaning;

/// Where a tree's top node is.
#[derive(Clone, Copy, Debug)]
pub enum Top<'a> {
    /// In Rust source.
    Node(&'a syntax::Node),
    /// Under the root of the file at this path, which was named at this origin.
    File(&'a str, Origin),
    /// The same, for a path that is not searched for.
    Exactly(&'a Path, Origin),
}

/// What the game adds to the built-in kinds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Game<'a> {
    /// The local subtrees.
    pub locals: &'a [Local],
    /// Whether the context's type is left open, as in `include_tree!`'s short form. Such a tree
    /// has no methods to `call`.
    pub generic_context: bool,
}

/// A tree, and all that is wrong with it.
#[derive(Debug)]
pub struct Resolved {
    /// The tree. If there are errors, it is the nearest valid one.
    pub tree: Tree,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// Expands and checks a tree.
pub fn resolve(top: Top<'_>, game: Game<'_>, files: &mut Files) -> Resolved {
    let mut resolver = Resolver {
        game,
        files,
        tree: Tree::default(),
        diagnostics: Vec::new(),
        reported: HashSet::new(),
        calls: Vec::new(),
        called: vec![false; game.locals.len()],
        keys_by_field: HashMap::new(),
        events_by_name: HashMap::new(),
        text_bytes: 0,
        too_large: false,
    };
    resolver.check_locals();
    let (origin, entry) = match top {
        Top::Node(node) => {
            resolver.node(node, Place::TOP);
            (node.origin, None)
        }
        Top::File(path, origin) => {
            resolver.file(origin, Place::TOP, |files, found| {
                files.open(&[path], origin, found)
            });
            (origin, Some(origin))
        }
        Top::Exactly(path, origin) => {
            resolver.file(origin, Place::TOP, |files, found| {
                files.open_exactly(path, origin, found)
            });
            (origin, Some(origin))
        }
    };
    resolver.finish(origin, entry)
}

struct Resolver<'a> {
    game: Game<'a>,
    files: &'a mut Files,
    tree: Tree,
    diagnostics: Vec<Diagnostic>,
    /// A subtree is walked once for each use, but its mistakes are told once.
    reported: HashSet<(Origin, String)>,
    /// The subtrees being expanded, outermost first, and where each was called.
    calls: Vec<(Subtree, Origin)>,
    called: Vec<bool>,
    keys_by_field: HashMap<String, usize>,
    events_by_name: HashMap<String, usize>,
    text_bytes: usize,
    too_large: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Subtree {
    Local(usize),
    File(FileId),
}

/// Where in the expanded tree a node goes.
#[derive(Clone, Copy)]
struct Place {
    parent: Option<NodeId>,
    depth: usize,
    /// The call whose parameters Rust code here can see.
    scope: Option<NodeId>,
}

impl Place {
    const TOP: Self = Self {
        parent: None,
        depth: 0,
        scope: None,
    };

    fn under(self, parent: NodeId) -> Self {
        Self {
            parent: Some(parent),
            depth: self.depth + 1,
            ..self
        }
    }
}

impl Resolver<'_> {
    fn node(&mut self, node: &syntax::Node, place: Place) {
        if self.exceeds_limits(node, place) {
            return;
        }
        let id = self.push(node, place);
        let below = place.under(id);
        let meaning = self.look_up(node);
        self.tree.nodes[id].score = self.score(node, place);
        match meaning {
            Meaning::Expression(code) => {
                self.tree.nodes[id].kind = &EXPRESSION;
                self.tree.nodes[id].settings = vec![Value::Code(Expression {
                    code,
                    scope: place.scope,
                })];
            }
            Meaning::Local(local) if self.has_children_for(&LOCAL, node) => {
                self.local(id, local, node, place);
            }
            Meaning::Kind(kind) if self.has_children_for(kind, node) => {
                self.builtin(id, kind, node, place);
            }
            _ => self.children(node, below),
        }
        self.tree.nodes[id].end = self.tree.nodes.len();
    }

    fn children(&mut self, node: &syntax::Node, below: Place) {
        for child in &node.children {
            self.node(child, below);
        }
    }

    /// Adds a node that is invalid until shown otherwise.
    fn push(&mut self, node: &syntax::Node, place: Place) -> NodeId {
        let id = self.tree.nodes.len();
        let head = match &node.head {
            Head::Key(head) | Head::Name(head) => head.clone(),
            Head::Expression(_) | Head::Invalid => String::new(),
        };
        self.tree.nodes.push(Node {
            parent: place.parent,
            written: Spelling {
                head,
                arguments: node.arguments.clone(),
                origins: Vec::new(),
            },
            ..placeholder(id, node.origin)
        });
        if let Some(parent) = place.parent {
            self.tree.nodes[parent].children.push(id);
        }
        id
    }

    fn builtin(&mut self, id: NodeId, kind: &'static Kind, node: &syntax::Node, place: Place) {
        let complete = self.settings(id, kind, node, place.scope);
        if complete {
            self.tree.nodes[id].kind = kind;
            self.check_placement(id);
        }
        if complete && kind.rule == Rule::Subtree {
            self.subtree(id, node, place);
        }
        self.children(node, place.under(id));
    }

    fn subtree(&mut self, id: NodeId, node: &syntax::Node, place: Place) {
        let Value::Text(path) = self.tree[id].setting("tree").clone() else {
            return;
        };
        let mut spellings = vec![path.as_str()];
        if let Some(Written::Text { verbatim, .. }) = node.arguments.first().map(|path| &path.value)
        {
            spellings.push(verbatim);
            spellings.dedup();
        }
        let origin = self.tree[id].written.origins[0].unwrap_or(node.origin);
        self.file(origin, place.under(id), |files, found| {
            files.open(&spellings, origin, found)
        });
        if self.tree[id].children.is_empty() {
            self.tree.nodes[id].kind = &INVALID;
        }
    }

    fn file(
        &mut self,
        origin: Origin,
        place: Place,
        open: impl FnOnce(&mut Files, &mut Vec<Diagnostic>) -> Option<(FileId, Rc<Document>)>,
    ) {
        let mut found = Vec::new();
        let opened = open(self.files, &mut found);
        for mut diagnostic in found {
            if diagnostic.origin != origin {
                diagnostic.chain.push(origin);
            }
            self.report(diagnostic);
        }
        if let Some((file, document)) = opened {
            self.expand(
                Subtree::File(file),
                origin,
                &document.top,
                Place {
                    scope: None,
                    ..place
                },
            );
        }
    }

    fn local(&mut self, id: NodeId, index: usize, node: &syntax::Node, place: Place) {
        let local = &self.game.locals[index];
        self.called[index] = true;
        self.tree.nodes[id].local = Some(index);
        self.arguments(id, local, node, place.scope);
        self.tree.nodes[id].kind = &LOCAL;
        let body = Place {
            scope: Some(id),
            ..place.under(id)
        };
        self.expand(Subtree::Local(index), node.origin, &local.body, body);
        if self.tree[id].children.is_empty() {
            self.tree.nodes[id].kind = &INVALID;
        }
    }

    fn expand(&mut self, subtree: Subtree, origin: Origin, top: &syntax::Node, place: Place) {
        if let Some(first) = self.calls.iter().position(|(call, _)| *call == subtree) {
            let cycle = self.calls[first..]
                .iter()
                .map(|(call, _)| *call)
                .chain([subtree]);
            let names: Vec<_> = cycle.map(|call| self.name_of(call)).collect();
            let message = format!("`{}` runs itself: {}", names[0], names.join(" -> "));
            let help =
                "subtrees are expanded in place, so this would never end; to loop, use `repeat`";
            self.report(Diagnostic::error(origin, message).help(help));
            return;
        }
        self.calls.push((subtree, origin));
        self.node(top, place);
        self.calls.pop();
    }

    fn name_of(&self, subtree: Subtree) -> &str {
        match subtree {
            Subtree::Local(index) => &self.game.locals[index].name,
            Subtree::File(file) => &self.files.sources()[file].name,
        }
    }

    fn report(&mut self, mut diagnostic: Diagnostic) {
        if self
            .reported
            .insert((diagnostic.origin, diagnostic.message.clone()))
        {
            let files = self
                .calls
                .iter()
                .filter(|(call, _)| matches!(call, Subtree::File(_)));
            diagnostic
                .chain
                .splice(..0, files.map(|(_, origin)| *origin));
            self.diagnostics.push(diagnostic);
        }
    }

    fn finish(mut self, origin: Origin, entry: Option<Origin>) -> Resolved {
        if self.too_large || self.tree.nodes.is_empty() {
            self.tree.nodes = vec![placeholder(0, origin)];
            self.tree.keys.iter_mut().for_each(|key| key.first_use = 0);
        }
        // Lints would only guess about a tree with holes in it.
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            for mut warning in crate::lint::check(&self.tree) {
                warning.chain.splice(..0, entry);
                self.report(warning);
            }
            self.warn_of_unused_locals();
        }
        Resolved {
            tree: self.tree,
            diagnostics: limits::abridge(self.diagnostics),
        }
    }

    fn warn_of_unused_locals(&mut self) {
        for (index, local) in self.game.locals.iter().enumerate() {
            if !self.called[index] && local.keys.is_empty() {
                let message = format!(
                    "nothing runs `{}`, so its nodes are not checked",
                    local.name
                );
                let warning = Diagnostic::warning(Lint::UnusedSubtree, local.origin, message);
                self.report(
                    warning.help("run it, remove it, or offer it to files with `#[node(\"key\")]`"),
                );
            }
        }
    }
}

fn placeholder(id: NodeId, origin: Origin) -> Node {
    Node {
        kind: &INVALID,
        settings: Vec::new(),
        score: None,
        local: None,
        parent: None,
        children: Vec::new(),
        end: id + 1,
        written: Spelling::default(),
        origin,
    }
}
