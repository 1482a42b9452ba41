//! The walk down the written nodes, which expands each subtree in place.

mod files;

use super::arguments::{Arguments, Call};
use super::game::{Game, Meaning};
use super::names::Names;
use super::report::Report;
use super::scope::Scope;
use super::settings::Reader;
use super::size::Size;
use super::{children, control, matching, rules};
use crate::catalog::{Arity, EXPRESSION, Family, INVALID, Kind, LOCAL, Setting};
use crate::files::Files;
use crate::model::{Given, Node, NodeId, Operation};
use crate::source::{FileId, Origin};
use crate::stack::with_room;
use crate::syntax::{self, Head};

pub struct Walk<'a, 'f> {
    files: &'a mut Files<'f>,
    pub nodes: Vec<Node>,
    pub names: Names,
    pub report: Report,
    /// The subtrees being expanded, outermost first.
    calls: Vec<Subtree>,
    pub called: Vec<bool>,
    /// What the top node counts as being under.
    pub above_all: Option<&'a Operation>,
    pub is_shell: bool,
    pub size: Size,
}

#[derive(Clone, Copy, PartialEq)]
enum Subtree {
    Local(usize),
    File(FileId),
}

/// Where in the expanded tree a node goes.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    parent: Option<NodeId>,
    depth: usize,
    is_at_once: bool,
    pub scope: Scope<'a>,
    /// What a `child` here stands for.
    child: Option<&'a Passed<'a>>,
}

/// The node in a call's braces, with all that it sees where it is written.
struct Passed<'a> {
    node: &'a syntax::Node,
    site: Site<'a>,
    calls: usize,
}

impl<'a> Site<'a> {
    pub fn top(game: &'a Game<'a>) -> Self {
        Self {
            parent: None,
            depth: 0,
            is_at_once: false,
            child: None,
            scope: Scope {
                game,
                call: None,
                bound: &[],
                file: None,
                usage: None,
            },
        }
    }

    pub fn under(self, parent: NodeId) -> Self {
        Self {
            parent: Some(parent),
            depth: self.depth + 1,
            ..self
        }
    }
}

impl<'a, 'f> Walk<'a, 'f> {
    pub fn new(files: &'a mut Files<'f>, locals: usize) -> Self {
        Self {
            files,
            nodes: Vec::new(),
            names: Names::default(),
            report: Report::default(),
            calls: Vec::new(),
            called: vec![false; locals],
            above_all: None,
            is_shell: false,
            size: Size::default(),
        }
    }

    pub fn node(&mut self, node: &syntax::Node, site: Site<'_>) {
        with_room(|| self.expand(node, site));
    }

    fn expand(&mut self, node: &syntax::Node, site: Site<'_>) {
        let (id, game) = (self.nodes.len(), site.scope.game);
        if self
            .size
            .exceeds_limits(node, site.depth, id, &mut self.report)
        {
            return;
        }
        self.nodes
            .push(unresolved(matching::head(node), node.origin, site.parent));
        self.nodes[id].is_at_once = site.is_at_once;
        self.nodes[id].name.clone_from(&node.name);
        if let Some(parent) = site.parent {
            self.nodes[parent].children.push(id);
        }
        let meaning = match &node.head {
            Head::Key(key) => self.report.ok(game.by_key(key, node.origin)),
            Head::Name(name) => self.report.ok(site.scope.meaning(name, node)),
            Head::Expression(rust) => {
                let expression = site.scope.expression(rust, node.origin);
                self.define(id, &EXPRESSION, Operation::Expression(expression));
                None
            }
            Head::Control(head) => {
                let parent = site.parent.map(|parent| &self.nodes[parent].operation);
                match self
                    .report
                    .ok(control::read(head, node, parent, site.scope))
                {
                    Some((kind, operation)) => self.define(id, kind, operation),
                    // The Rust beneath it would only miss the names that it binds.
                    None if head.subject.is_some() => return self.nodes[id].end = id + 1,
                    None => {}
                }
                None
            }
            Head::Invalid => None,
        };
        let parent = site.parent.map(|parent| &self.nodes[parent]);
        rules::check_score(node, meaning.as_ref(), parent, &mut self.report);
        let mut children = &node.children[..];
        match meaning {
            Some(Meaning::Kind(kind)) => self.builtin(id, kind, node, site),
            Some(Meaning::Local(index)) => children = self.call(id, index, node, site),
            None => {}
        }
        if site.is_at_once && self.nodes[id].may_last() {
            let message = format!("`{}` can take more than a tick", self.nodes[id].head);
            let help = "the first child of a `when`, a `pause.while` or a `service` must finish at once; move this under the second";
            self.report.error(node.origin, message, help);
            self.define(id, &INVALID, Operation::Invalid);
        }
        self.children(id, children, site);
        self.nodes[id].end = self.nodes.len();
        if !self.size.is_too_large {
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
            let own = control.map(|control| [site.scope.bound, &control.bound(id, index)].concat());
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
        self.nodes[id].written = matching::spelled(
            node,
            local.parameters.iter().map(|parameter| &*parameter.name),
        );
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
                "only a local subtree has a `child`",
                help,
            );
            self.define(id, &INVALID, Operation::Invalid);
        }
    }

    fn define(&mut self, id: NodeId, kind: &'static Kind, operation: Operation) {
        (self.nodes[id].kind, self.nodes[id].operation) = (kind, operation);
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
        // The file says what the other arguments of a `subtree` node are.
        let (whole, alone) = (
            node,
            (kind.key == "subtree").then(|| files::with_path_alone(node)),
        );
        let node = alone.as_ref().unwrap_or(node);
        let renamed = matching::with_named_settings(kind, node);
        let node = renamed.as_ref().unwrap_or(node);
        let mut given_names = node
            .arguments
            .iter()
            .filter_map(|argument| argument.name.as_ref());
        let is_by_position = renamed.is_some() && given_names.next().is_none();
        let takes = |setting: &&Setting| {
            (!has_branch || setting.default.is_some())
                && !(is_by_position && setting.is_named_in_files)
        };
        let names: Vec<_> = kind
            .settings
            .iter()
            .filter(takes)
            .map(|setting| setting.name)
            .collect();
        self.nodes[id].written = matching::spelled(node, names.iter().copied());
        let mut given = matching::arguments(node, &names, &mut self.report).into_iter();
        let given = kind
            .settings
            .iter()
            .map(|setting| takes(&setting).then(|| given.next())??);
        let given: Vec<_> = given.collect();
        let mut reader = Reader {
            id,
            scope: site.scope,
            names: &mut self.names,
            report: &mut self.report,
        };
        let values = reader.settings(kind, node, &given);
        let scores = match kind.family {
            Family::Scored(what) => (node
                .children
                .iter()
                .map(|child| reader.score(kind, what, child)))
            .collect(),
            _ => Vec::new(),
        };
        let child = id + 1;
        let given_all = values.map(|values| Given {
            values,
            child,
            target: id,
            scores,
        });
        let Some(operation) = given_all.and_then(|given| Operation::new(kind, given)) else {
            return;
        };
        if matches!(operation, Operation::Call { .. }) && site.scope.game.generic_context {
            let help = "use the long form of `include_tree!`, and give it a signature such as `fn tick(&mut self, cx: &mut Npc, dt: f32);`";
            let message = "`call` needs to know the context's type";
            return self.report.error(node.origin, message, help);
        }
        let mut above = std::iter::successors(site.parent, |&id| self.nodes[id].parent)
            .map(|id| &self.nodes[id].operation)
            .chain(self.above_all);
        let above = above.find(|operation| {
            !matches!(
                operation,
                Operation::Local { .. } | Operation::Subtree { .. }
            )
        });
        rules::check_when(&operation, &given, above, &mut self.report);
        if self
            .report
            .ok(rules::check_node(&operation, node))
            .is_none()
        {
            return;
        }
        self.define(id, kind, operation.clone());
        match operation {
            Operation::Subtree { tree: path, .. } => self.subtree(id, whole, &path, site),
            Operation::Child => self.passed_child(id, site),
            _ => {}
        }
    }

    pub fn local(
        &mut self,
        id: NodeId,
        local: usize,
        (arguments, evaluated): Arguments,
        site: Site<'_>,
    ) {
        let game = site.scope.game;
        self.called[local] = true;
        let name = game.locals[local].name.clone();
        let Some(body) = &game.locals[local].body else {
            let (settings, lasts) = (arguments, game.locals[local].lasts);
            return self.define(
                id,
                &LOCAL,
                Operation::Compiled {
                    local,
                    name,
                    settings,
                    lasts,
                },
            );
        };
        let operation = Operation::Local {
            local,
            name,
            arguments: arguments.clone(),
            evaluated,
            child: id + 1,
        };
        self.define(id, &LOCAL, operation);
        if self.enter(Subtree::Local(local), self.nodes[id].origin, game) {
            let mut site = site.under(id);
            site.scope = site.scope.outermost();
            site.scope.call = Some((local, &arguments[..]));
            self.node(body, site);
            self.calls.pop();
        }
        self.require_child(id);
    }

    /// A call whose subtree could not be expanded is invalid.
    fn require_child(&mut self, id: NodeId) {
        if self.nodes[id].children.is_empty() {
            self.define(id, &INVALID, Operation::Invalid);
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
}

/// A node that is invalid until it is shown to be otherwise.
pub fn unresolved(head: &str, origin: Origin, parent: Option<NodeId>) -> Node {
    Node {
        operation: Operation::Invalid,
        kind: &INVALID,
        parent,
        children: Vec::new(),
        end: 0,
        is_at_once: false,
        head: head.to_owned(),
        name: None,
        written: Vec::new(),
        passed: Vec::new(),
        known_by: String::new(),
        origin,
    }
}
