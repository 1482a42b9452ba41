//! From a tree as it was written to a checked [`Tree`].
//!
//! A mistake never stops the walk: its node becomes [`Behavior::Invalid`], so that one build
//! reports every mistake and there is always a tree to generate.

mod arguments;
mod children;
mod control;
mod game;
mod matching;
mod names;
mod report;
mod rules;
mod scope;
mod settings;

use std::path::{Path, PathBuf};

pub use arguments::literal_default;
pub use game::Game;

use crate::catalog::{Arity, EXPRESSION, Family, INVALID, Kind, LOCAL, Setting};
use crate::diagnostic::{Diagnostic, Lint};
use crate::files::{Files, Opened};
use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_TEXT_BYTES};
use crate::model::{Behavior, Given, Node, NodeId, Spelled, Tree};
use crate::source::{FileId, Origin};
use crate::syntax::{self, Head, Literal, Local, Written};
use arguments::{Arguments, Call};
use game::Meaning;
use names::Names;
use report::Report;
use scope::Scope;
use settings::Reader;

/// Where a tree's top node is.
#[derive(Clone, Copy, Debug)]
pub enum Top<'a> {
    /// In Rust source.
    Node(&'a syntax::Node),
    /// Under the root of the file at this path, which was named at this origin.
    File(&'a str, Origin),
    /// Under the root of the file at this path, which is not searched for.
    Exactly(&'a Path),
    /// It calls this kind of the game's, with settings that come when the tree runs. Those at the
    /// listed positions are fixed now: to a literal, or else to their default.
    Kind(usize, &'a [(usize, Option<Literal>)]),
    /// In Rust source, whose `subtree` nodes are left as holes for an interpreter.
    Shell(&'a syntax::Node),
    /// It is this kind, a shell that has been compiled, with these files in its holes.
    InShell(usize, &'a [PathBuf]),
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
pub fn resolve(top: Top<'_>, game: Game<'_>, files: &mut Files<'_>) -> Resolved {
    let mut walk = Walk {
        files,
        nodes: Vec::new(),
        names: Names::default(),
        report: Report::default(),
        calls: Vec::new(),
        called: vec![false; game.locals.len()],
        // Whoever runs a kind sees to it that an observing one is under a selector.
        above_all: matches!(top, Top::Kind(..)).then_some(&Behavior::Selector),
        is_shell: matches!(top, Top::Shell(_)),
        text_bytes: 0,
        too_large: false,
    };
    game.check_names(&mut walk.report);
    let site = Site {
        parent: None,
        depth: 0,
        is_at_once: false,
        child: None,
        scope: Scope {
            game: &game,
            call: None,
            bound: &[],
        },
    };
    let (origin, is_file) = match top {
        Top::Node(node) | Top::Shell(node) => {
            walk.node(node, site);
            (node.origin, false)
        }
        Top::File(path, origin) => {
            walk.file(origin, site, |files, found| {
                files.open(&[path], origin, found)
            });
            (origin, true)
        }
        Top::Exactly(path) => {
            let origin = Origin::OUTSIDE;
            walk.file(origin, site, |files, found| {
                files.open_exactly(path, origin, found)
            });
            (origin, true)
        }
        Top::Kind(index, fixed) => {
            let local = &game.locals[index];
            walk.nodes.push(unresolved(&local.name, local.origin, None));
            let call =
                Call::new(0, &mut walk.names).of_kind(local, fixed, site.scope, &mut walk.report);
            walk.local(0, index, call, site);
            walk.nodes[0].end = walk.nodes.len();
            (local.origin, false)
        }
        Top::InShell(shell, paths) => {
            let origin = Origin::OUTSIDE;
            walk.nodes.push(unresolved("", origin, None));
            walk.local(0, shell, Arguments::default(), site);
            for path in paths {
                walk.file(origin, site.under(0), |files, found| {
                    files.open_exactly(path, origin, found)
                });
            }
            walk.nodes[0].end = walk.nodes.len();
            (origin, true)
        }
    };
    walk.finish(&game, origin, is_file)
}

struct Walk<'a, 'f> {
    files: &'a mut Files<'f>,
    nodes: Vec<Node>,
    names: Names,
    report: Report,
    /// The subtrees being expanded, outermost first.
    calls: Vec<Subtree>,
    called: Vec<bool>,
    /// What the top node counts as being under.
    above_all: Option<&'a Behavior>,
    is_shell: bool,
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
struct Site<'a> {
    parent: Option<NodeId>,
    depth: usize,
    is_at_once: bool,
    scope: Scope<'a>,
    /// What a `@child` here stands for.
    child: Option<&'a Passed<'a>>,
}

/// The node in a call's braces, with all that it sees where it is written.
struct Passed<'a> {
    node: &'a syntax::Node,
    site: Site<'a>,
    calls: usize,
}

impl Site<'_> {
    fn under(self, parent: NodeId) -> Self {
        Self {
            parent: Some(parent),
            depth: self.depth + 1,
            ..self
        }
    }
}

impl Walk<'_, '_> {
    fn node(&mut self, node: &syntax::Node, site: Site<'_>) {
        if self.exceeds_limits(node, site) {
            return;
        }
        let (id, game) = (self.nodes.len(), site.scope.game);
        self.nodes
            .push(unresolved(matching::head(node), node.origin, site.parent));
        self.nodes[id].is_at_once = site.is_at_once;
        if let Some(parent) = site.parent {
            self.nodes[parent].children.push(id);
        }
        let meaning = match &node.head {
            Head::Key(key) => self.report.ok(game.by_key(key, node.origin)),
            Head::Name(name) => self.report.ok(game.by_name(name, node.origin)),
            Head::Expression(rust) => {
                let expression = site.scope.expression(rust, node.origin);
                self.define(id, &EXPRESSION, Behavior::Expression(expression));
                None
            }
            Head::Control(head) => {
                let parent = site.parent.map(|parent| &self.nodes[parent].behavior);
                match self
                    .report
                    .ok(control::read(head, node, parent, site.scope))
                {
                    Some((kind, behavior)) => self.define(id, kind, behavior),
                    // The Rust beneath it would only miss the names that it binds.
                    None if head.subject.is_some() => return self.nodes[id].end = id + 1,
                    None => {}
                }
                None
            }
            Head::Invalid => None,
        };
        self.check_score(node, meaning.as_ref(), site);
        let mut children = &node.children[..];
        match meaning {
            Some(Meaning::Kind(kind)) => self.builtin(id, kind, node, site),
            Some(Meaning::Local(index)) => children = self.call(id, index, node, site),
            None => {}
        }
        if site.is_at_once && self.nodes[id].may_last() {
            let message = format!("`{}` can take more than a tick", self.nodes[id].head);
            let help = "the first child of a `when` or a `service` must finish at once; move this under the second";
            self.report.error(node.origin, message, help);
            self.define(id, &INVALID, Behavior::Invalid);
        }
        self.children(id, children, site);
        self.nodes[id].end = self.nodes.len();
        if !self.too_large {
            children::take_scores(&mut self.nodes, id, node, &mut self.report);
            children::watch_branch(
                &mut self.nodes,
                id,
                &self.names.keys,
                game,
                &mut self.report,
            );
        }
    }

    fn children(&mut self, id: NodeId, children: &[syntax::Node], site: Site<'_>) {
        let has_branch = self.nodes[id].kind.takes_a_branch() && children.len() == 2;
        for (index, child) in children.iter().enumerate() {
            let control = self.nodes[id].control();
            let own = control.map(|it| [site.scope.bound, &it.bound(id, index)].concat());
            let mut site = site.under(id);
            site.scope.bound = own.as_deref().unwrap_or(site.scope.bound);
            site.is_at_once |= has_branch && index == 0;
            self.node(child, site);
        }
    }

    /// Returns the children that the subtree's body has not taken.
    fn call<'n>(
        &mut self,
        id: NodeId,
        index: usize,
        node: &'n syntax::Node,
        site: Site<'_>,
    ) -> &'n [syntax::Node] {
        let local = &site.scope.game.locals[index];
        let arity = if local.takes_child {
            Arity::Decorator
        } else {
            Arity::Leaf
        };
        if self.report.ok(matching::children(node, arity)).is_none() {
            return &node.children;
        }
        self.nodes[id].written = spelled(node, local.parameters.iter().map(|it| &*it.name));
        let call = Call::new(id, &mut self.names).read(local, node, site.scope, &mut self.report);
        let passed = node.children.first().map(|node| Passed {
            node,
            site,
            calls: self.calls.len(),
        });
        let child = passed.as_ref();
        self.local(id, index, call, Site { child, ..site });
        if local.body.is_some() {
            &[]
        } else {
            &node.children
        }
    }

    /// In a kind that is compiled on its own, nothing has been passed.
    fn passed_child(&mut self, id: NodeId, site: Site<'_>) {
        if let Some(Passed {
            node,
            site: written,
            calls,
        }) = site.child
        {
            let inner = self.calls.split_off(*calls);
            let (scope, child) = (written.scope, written.child);
            self.node(
                node,
                Site {
                    scope,
                    child,
                    ..site.under(id)
                },
            );
            self.calls.extend(inner);
        } else if site.scope.call.is_none() {
            let help = "it stands for the node in the braces of a subtree's call";
            self.report.error(
                self.nodes[id].origin,
                "only a local subtree has a `@child`",
                help,
            );
            self.define(id, &INVALID, Behavior::Invalid);
        }
    }

    fn define(&mut self, id: NodeId, kind: &'static Kind, behavior: Behavior) {
        (self.nodes[id].kind, self.nodes[id].behavior) = (kind, behavior);
    }

    fn check_score(&mut self, node: &syntax::Node, meaning: Option<&Meaning>, site: Site<'_>) {
        let may_take_one = site.parent.is_some_and(|parent| {
            let Node { kind, behavior, .. } = &self.nodes[parent];
            matches!(kind.family, Family::Scored(_)) || matches!(behavior, Behavior::Invalid)
        });
        let is_score = matches!(meaning, Some(Meaning::Kind(kind)) if kind.key == "score");
        if is_score && (!may_take_one || node.score.is_some()) {
            let help = "put it directly under a `weighted_selector`, a `utility_selector` or a `reactive.utility`";
            self.report
                .error(node.origin, "nothing reads this `score`", help);
        }
        if let Some(score) = node.score.as_ref().filter(|_| !may_take_one) {
            let help = "only `weighted_selector`, `utility_selector` and `@reactive_utility` take `number => node`";
            self.report
                .error(score.origin, "this node's parent takes no score", help);
        }
    }

    fn builtin(&mut self, id: NodeId, kind: &'static Kind, node: &syntax::Node, site: Site<'_>) {
        let has_branch = matching::has_a_branch(kind, node);
        let checked = if has_branch {
            matching::two_children(node)
        } else {
            matching::children(node, kind.arity())
        };
        if self.report.ok(checked).is_none() {
            return;
        }
        let takes = |it: &&Setting| !has_branch || it.default.is_some();
        let names: Vec<_> = kind
            .settings
            .iter()
            .filter(takes)
            .map(|it| it.name)
            .collect();
        self.nodes[id].written = spelled(node, names.iter().copied());
        let mut given = matching::arguments(node, &names, &mut self.report).into_iter();
        let given = kind
            .settings
            .iter()
            .map(|it| takes(&it).then(|| given.next())??);
        let given: Vec<_> = given.collect();
        let mut reader = Reader {
            id,
            scope: site.scope,
            names: &mut self.names,
            report: &mut self.report,
        };
        let values = reader.settings(kind, node, &given);
        let scores = match kind.family {
            Family::Scored(what) => {
                (node.children.iter().map(|it| reader.score(kind, what, it))).collect()
            }
            _ => Vec::new(),
        };
        let child = id + 1;
        let given_all = values.map(|values| Given {
            values,
            child,
            scores,
        });
        let Some(behavior) = given_all.and_then(|it| Behavior::new(kind, it)) else {
            return;
        };
        if matches!(behavior, Behavior::Call { .. }) && site.scope.game.generic_context {
            let help = "use the long form of `include_tree!`, and give it a signature such as `fn tick(&mut self, cx: &mut Npc, dt: f32);`";
            let message = "`call` needs to know the context's type";
            return self.report.error(node.origin, message, help);
        }
        let mut above = std::iter::successors(site.parent, |&id| self.nodes[id].parent)
            .map(|id| &self.nodes[id].behavior)
            .chain(self.above_all);
        let above = above.find(|it| !matches!(it, Behavior::Local { .. }));
        rules::check_when(&behavior, &given, above, &mut self.report);
        if self.report.ok(rules::check_node(&behavior, node)).is_none() {
            return;
        }
        self.define(id, kind, behavior.clone());
        match behavior {
            Behavior::Subtree { tree: path, .. } if !self.is_shell => {
                let spellings: Vec<_> = path.spellings.iter().map(String::as_str).collect();
                self.file(path.origin, site.under(id), |files, found| {
                    files.open(&spellings, path.origin, found)
                });
                self.require_child(id);
            }
            Behavior::Child => self.passed_child(id, site),
            _ => {}
        }
    }

    fn file(
        &mut self,
        origin: Origin,
        site: Site<'_>,
        open: impl FnOnce(&mut Files<'_>, &mut Vec<Diagnostic>) -> Opened,
    ) {
        let mut found = Vec::new();
        let opened = open(self.files, &mut found);
        for mut diagnostic in found {
            if diagnostic.origin != origin {
                diagnostic.chain.push(origin);
            }
            self.report.add(diagnostic);
        }
        let scope = site.scope.outermost();
        if let Some((file, document)) = opened
            && self.enter(Subtree::File(file), origin, scope.game)
        {
            self.report.chain.push(origin);
            self.node(&document.top, Site { scope, ..site });
            self.report.chain.pop();
            self.calls.pop();
        }
    }

    fn local(
        &mut self,
        id: NodeId,
        local: usize,
        (arguments, evaluated): Arguments,
        site: Site<'_>,
    ) {
        let game = site.scope.game;
        self.called[local] = true;
        let Some(body) = &game.locals[local].body else {
            let (settings, lasts) = (arguments, game.locals[local].lasts);
            return self.define(
                id,
                &LOCAL,
                Behavior::Compiled {
                    local,
                    settings,
                    lasts,
                },
            );
        };
        let behavior = Behavior::Local {
            local,
            arguments: arguments.clone(),
            evaluated,
            child: id + 1,
        };
        self.define(id, &LOCAL, behavior);
        if self.enter(Subtree::Local(local), self.nodes[id].origin, game) {
            let mut site = site.under(id);
            (site.scope.call, site.scope.bound) = (Some((local, &arguments[..])), &[]);
            self.node(body, site);
            self.calls.pop();
        }
        self.require_child(id);
    }

    /// A call whose subtree could not be expanded is invalid.
    fn require_child(&mut self, id: NodeId) {
        if self.nodes[id].children.is_empty() {
            self.define(id, &INVALID, Behavior::Invalid);
        }
    }

    /// Notes that a subtree is being expanded, unless it is already.
    fn enter(&mut self, subtree: Subtree, origin: Origin, game: &Game<'_>) -> bool {
        let Some(first) = self.calls.iter().position(|call| *call == subtree) else {
            self.calls.push(subtree);
            return true;
        };
        let cycle = self.calls[first..]
            .iter()
            .chain([&subtree])
            .map(|call| match *call {
                Subtree::Local(index) => game.locals[index].name.as_str(),
                Subtree::File(file) => &self.files.sources()[file].name,
            });
        let names: Vec<_> = cycle.collect();
        let message = format!("`{}` runs itself: {}", names[0], names.join(" -> "));
        let help = "subtrees are expanded in place, so this would never end; to loop, use `repeat`";
        self.report.error(origin, message, help);
        false
    }

    /// Keeps a small input from expanding into a huge tree.
    fn exceeds_limits(&mut self, node: &syntax::Node, site: Site<'_>) -> bool {
        if self.too_large {
            return true;
        }
        self.text_bytes += text_bytes(node);
        let message = if site.depth > MAX_DEPTH {
            format!("this node is more than {MAX_DEPTH} levels deep")
        } else if self.nodes.len() >= MAX_NODES {
            format!("the tree has more than {MAX_NODES} nodes once its subtrees are expanded")
        } else if self.text_bytes > MAX_TEXT_BYTES {
            let most = MAX_TEXT_BYTES >> 20;
            format!("the tree holds more than {most} MiB of text once its subtrees are expanded")
        } else {
            return false;
        };
        let help = "make a part of it a tree of its own, and run that with `task`";
        self.report.error(node.origin, message, help);
        self.too_large = true;
        true
    }

    fn finish(self, game: &Game<'_>, origin: Origin, is_file: bool) -> Resolved {
        let (mut nodes, mut report) = (self.nodes, self.report);
        let Names {
            mut keys,
            events,
            groups,
            ..
        } = self.names;
        if self.too_large || nodes.is_empty() {
            nodes = vec![unresolved("", origin, None)];
            nodes[0].end = 1;
            for key in &mut keys {
                key.first_use = 0;
            }
        }
        for node in &mut nodes {
            if !rules::watches_fields(node, &keys, game, &mut report) {
                (node.kind, node.behavior) = (&INVALID, Behavior::Invalid);
            }
        }
        for key in &keys {
            rules::check_key(key, nodes[key.first_use].origin, game, &mut report);
        }
        let tree = Tree::new(nodes, keys, events.names, groups.names);
        // Lints would only guess about a tree with holes in it.
        if !report.has_errors() {
            report.chain.extend(is_file.then_some(origin));
            for warning in crate::lint::check(&tree) {
                report.add(warning);
            }
            report.chain.clear();
            let locals = std::iter::zip(game.locals, self.called);
            for (Local { name, origin, .. }, _) in
                locals.filter(|(it, called)| !called && it.keys.is_empty() && it.body.is_some())
            {
                let message = format!("nothing runs `{name}`, so its nodes are not checked");
                let help = "run it, remove it, or offer it to files with `#[node(\"key\")]`";
                report.add(Diagnostic::warning(Lint::UnusedSubtree, *origin, message).help(help));
            }
        }
        Resolved {
            tree,
            diagnostics: report.abridged(),
        }
    }
}

/// A node that is invalid until it is shown to be otherwise.
fn unresolved(head: &str, origin: Origin, parent: Option<NodeId>) -> Node {
    Node {
        behavior: Behavior::Invalid,
        kind: &INVALID,
        parent,
        children: Vec::new(),
        end: 0,
        is_at_once: false,
        head: head.to_owned(),
        written: Vec::new(),
        origin,
    }
}

fn spelled<'a>(node: &syntax::Node, mut names: impl Iterator<Item = &'a str>) -> Vec<Spelled> {
    let spell = |argument: &syntax::Argument| {
        let by_position = names.next().unwrap_or_default();
        let by_name = argument.name.as_ref().map(|(name, _)| name.as_str());
        Spelled {
            name: by_name.unwrap_or(by_position).to_owned(),
            is_named: by_name.is_some(),
            value: argument.value.clone(),
            origin: argument.origin,
        }
    };
    node.arguments.iter().map(spell).collect()
}

/// How much of a file's text is copied for each use of a node.
fn text_bytes(node: &syntax::Node) -> usize {
    let Head::Key(key) = &node.head else { return 0 };
    let settings = node.arguments.iter().map(|argument| match &argument.value {
        Written::Text { text, .. } => text.len(),
        Written::Rust(_) => 0,
    });
    key.len() + settings.sum::<usize>()
}
