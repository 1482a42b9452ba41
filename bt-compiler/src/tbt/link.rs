//! Links `node` and `link` lines into a tree.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::lines::{Id, Lines, LinkLine, NodeLine};
use super::name::NameLine;
use super::report::{Report, Span};
use crate::diagnostic::{Lint, excerpt};
use crate::limits::{MAX_DEPTH, MAX_NODES};
use crate::names::check_node_name;
use crate::stack::with_room;
use crate::syntax::{Argument, Head, Node, Written};

/// Returns the root's child, or as much of it as can be built despite errors.
pub fn link(lines: &Lines, report: &mut Report) -> Option<Node> {
    let mut graph = Graph::new(lines, report);
    for link in &lines.links {
        graph.connect(link, lines.lost_a_node, report);
    }
    for name in &lines.names {
        graph.name(name, lines.lost_a_node, report);
    }
    graph.refuse_cycles(report);
    let root = graph.root(lines.lost_a_node, report);
    // After an error, a loose node is more likely its effect than a second mistake.
    if !report.has_errors() {
        graph.warn_of_detached(lines, report);
    }
    let tops = graph.tops(root, report)?;
    let mut builder = Builder {
        graph: &graph,
        report,
        count: 0,
        too_deep: false,
    };
    if let [top] = tops[..] {
        return builder.node(top, 0);
    }
    builder.count += 1;
    let mut holder = Node::bare(Head::Invalid, builder.report.origin(0..0));
    let tops = tops.into_iter().map(|top| builder.node(top, 1));
    holder.children = tops.collect::<Option<_>>()?;
    Some(holder)
}

/// In this graph a node has at most one parent and a root has none, so no cycle can be reached from
/// a root.
struct Graph<'a> {
    vertices: Vec<Vertex<'a>>,
    by_id: HashMap<i128, usize>,
}

struct Vertex<'a> {
    line: &'a NodeLine<'a>,
    name: Option<&'a NameLine>,
    parent: Option<(usize, &'a LinkLine)>,
    children: Vec<Child<'a>>,
}

#[derive(Clone, Copy)]
enum Child<'a> {
    Vertex(usize),
    /// A bad link still counts as a child, so that its parent is not also reported as childless.
    Broken(&'a LinkLine),
}

impl Vertex<'_> {
    fn is_root(&self) -> bool {
        let key = self.line.key.as_ref();
        key.is_some_and(|key| key.verbatim.eq_ignore_ascii_case("root"))
    }

    fn span(&self) -> Span {
        let key = self.line.key.as_ref();
        key.map_or(&self.line.id.span, |key| &key.span).clone()
    }

    fn describe(&self) -> String {
        let id = self.line.id.value;
        match &self.line.key {
            Some(key) => format!("node {id} (`{}`)", excerpt(key.verbatim)),
            None => format!("node {id}"),
        }
    }
}

impl<'a> Graph<'a> {
    fn new(lines: &'a Lines, report: &mut Report) -> Self {
        let mut vertices: Vec<Vertex> = Vec::with_capacity(lines.nodes.len());
        let mut by_id = HashMap::with_capacity(lines.nodes.len());
        for line in &lines.nodes {
            match by_id.entry(line.id.value) {
                Entry::Vacant(entry) => {
                    entry.insert(vertices.len());
                    vertices.push(Vertex {
                        line,
                        name: None,
                        parent: None,
                        children: Vec::new(),
                    });
                }
                Entry::Occupied(entry) => {
                    let first = report.line(&vertices[*entry.get()].span());
                    report.error(
                        line.id.span.clone(),
                        format!("two nodes have the id {}", line.id.value),
                        format!("the other is on line {first}; give each an id of its own"),
                    );
                }
            }
        }
        Self { vertices, by_id }
    }

    fn connect(&mut self, link: &'a LinkLine, lost_a_node: bool, report: &mut Report) {
        let mut find = |id: &Id| {
            let found = self.by_id.get(&id.value).copied();
            if found.is_none() && !lost_a_node {
                let message = format!("there is no node {}", id.value);
                report.error(id.span.clone(), message, "add it, or delete this link");
            }
            found
        };
        let (parent, child) = (find(&link.parent), link.child.as_ref().and_then(find));
        let Some(parent) = parent else { return };
        let Some(child) = child else {
            return self.vertices[parent].children.push(Child::Broken(link));
        };
        let vertex = &self.vertices[child];
        let (message, help) = match vertex.parent {
            _ if vertex.is_root() => (
                "the root cannot be a child".to_owned(),
                "a link names the parent first: `link PARENT CHILD`".to_owned(),
            ),
            _ if parent == child => (
                format!("{} is linked to itself", vertex.describe()),
                "delete this link".to_owned(),
            ),
            Some((other, first)) if other == parent => {
                let help = format!("it is on line {} too; delete one", report.line(&first.span));
                return report.error(link.span.clone(), "this link is written twice", help);
            }
            Some(_) if self.is_beneath(parent, child) => {
                return self.refuse_cycle(link, child, report);
            }
            Some((_, first)) => (
                format!("{} has two parents", vertex.describe()),
                format!(
                    "line {} links it too; to use a branch twice, copy it or make it a subtree",
                    report.line(&first.span)
                ),
            ),
            None => {
                self.vertices[child].parent = Some((parent, link));
                return self.vertices[parent].children.push(Child::Vertex(child));
            }
        };
        report.error(link.span.clone(), message, help);
        // A leaf that is linked back to the root should not be blamed for having a child.
        if !self.vertices[child].is_root() && parent != child {
            self.vertices[parent].children.push(Child::Broken(link));
        }
    }

    fn name(&mut self, line: &'a NameLine, lost_a_node: bool, report: &mut Report) {
        let NameLine { id, name, span } = line;
        let found = self.by_id.get(&id.value);
        let vertex = found.map(|&index| &mut self.vertices[index]);
        let (span, cause) = match (vertex, check_node_name(name)) {
            (None, _) if lost_a_node => return,
            (None, _) => (&id.span, format!("there is no node {}", id.value)),
            (_, Err(cause)) => (span, cause),
            (Some(vertex), _) if vertex.is_root() => {
                (&id.span, "the `root` goes by the `tree` line".to_owned())
            }
            (Some(vertex), _) => {
                let Some(first) = vertex.name else {
                    return vertex.name = Some(line);
                };
                let (node, first) = (vertex.describe(), report.line(&first.span));
                (span, format!("{node} is named on line {first} already"))
            }
        };
        let message = format!("this name is left out: {cause}");
        report.warn(
            Lint::StrayText,
            span.clone(),
            message,
            "correct this line, or delete it",
        );
    }

    fn refuse_cycles(&self, report: &mut Report) {
        let mut reached_from = vec![None; self.vertices.len()];
        for start in 0..self.vertices.len() {
            let mut at = start;
            while let (None, Some((parent, link))) = (reached_from[at], self.vertices[at].parent) {
                reached_from[at] = Some(start);
                if reached_from[parent] == Some(start) {
                    self.refuse_cycle(link, at, report);
                }
                at = parent;
            }
        }
    }

    fn refuse_cycle(&self, link: &LinkLine, member: usize, report: &mut Report) {
        let node = self.vertices[member].describe();
        report.error(
            link.span.clone(),
            format!("the links form a cycle: {node} is beneath itself"),
            "delete one of them; a `repeat` node runs a branch again",
        );
    }

    /// Returns whether a node is beneath another. It looks no further than a tree can be deep,
    /// since the links may form a cycle.
    fn is_beneath(&self, index: usize, ancestor: usize) -> bool {
        let above = std::iter::successors(Some(index), |&at| Some(self.vertices[at].parent?.0));
        above.take(MAX_DEPTH + 1).any(|at| at == ancestor)
    }

    fn root(&self, lost_a_node: bool, report: &mut Report) -> Option<&Vertex<'a>> {
        let mut roots = self.vertices.iter().filter(|vertex| vertex.is_root());
        let Some(root) = roots.next() else {
            let is_unknown = |vertex: &Vertex| vertex.line.key.is_none();
            if !lost_a_node && !self.vertices.iter().any(is_unknown) {
                let top = self.vertices.iter().find(|vertex| vertex.parent.is_none());
                let (span, message) = match top {
                    _ if self.vertices.is_empty() => (0..0, "this file has no nodes"),
                    top => (top.map_or(0..0, Vertex::span), "this file has no `root`"),
                };
                let help = "a tree begins at a node such as `node 1 root 0 0`";
                report.error(span, message, help);
            }
            return None;
        };
        for second in roots {
            let first = report.line(&root.span());
            let help = format!("the first is on line {first}; a file holds one tree");
            report.error(second.span(), "this file has a second `root`", help);
        }
        if let Some([first, ..]) = root.line.settings.as_deref() {
            let (span, message) = (first.span.clone(), "`root` takes no settings");
            report.warn(Lint::ExtraSettings, span, message, "delete them");
        }
        Some(root)
    }

    /// Returns the nodes to build: the root's children or, with no root, those of the first node
    /// that has no parent.
    fn tops(&self, root: Option<&Vertex<'a>>, report: &mut Report) -> Option<Vec<Child<'a>>> {
        let Some(root) = root else {
            let top = self
                .vertices
                .iter()
                .find(|vertex| vertex.parent.is_none())?;
            return Some(self.ordered_children(top, report));
        };
        let linked = root.children.iter();
        match linked
            .filter(|child| matches!(child, Child::Vertex(_)))
            .count()
        {
            0 if !report.has_errors() => {
                let id = root.line.id.value;
                let help = format!("link the tree's top node to it: `link {id} CHILD`");
                report.error(root.span(), "the `root` has no child", help);
            }
            0 | 1 => {}
            count => report.error(
                root.span(),
                format!("the `root` takes one child, but has {count}"),
                "put them under a `sequence` or a `selector`",
            ),
        }
        Some(self.ordered_children(root, report))
    }

    /// Warns once for each loose branch, unless it has been switched off.
    fn warn_of_detached(&self, lines: &Lines, report: &mut Report) {
        let off = lines
            .off_links
            .iter()
            .filter_map(|link| link.child.as_ref());
        let off: HashSet<_> = off.map(|id| id.value).collect();
        let loose = |vertex: &&Vertex| {
            vertex.parent.is_none() && !vertex.is_root() && !off.contains(&vertex.line.id.value)
        };
        for vertex in self.vertices.iter().filter(loose) {
            let rest = if vertex.children.is_empty() {
                ""
            } else {
                " with all that is beneath it"
            };
            let node = vertex.describe();
            let message = format!("{node} is not under the root, and is left out{rest}");
            let help = "link it to a parent, or delete it";
            report.warn(Lint::DetachedNode, vertex.span(), message, help);
        }
    }

    fn ordered_children(&self, parent: &Vertex<'a>, report: &mut Report) -> Vec<Child<'a>> {
        let placed = |child: &Child| match *child {
            Child::Vertex(index) => {
                let vertex = &self.vertices[index];
                vertex.line.x.as_ref().map(|(x, span)| (*x, span, vertex))
            }
            Child::Broken(_) => None,
        };
        let x = |child: &Child| placed(child).map(|(x, ..)| x);
        let mut children = parent.children.clone();
        // Not `total_cmp`, for which -0 is left of 0. No x is NaN.
        children.sort_by(|a, b| x(a).partial_cmp(&x(b)).unwrap_or(Ordering::Equal));
        for pair in children.windows(2) {
            if let (Some((.., first)), Some((_, span, second))) =
                (placed(&pair[0]), placed(&pair[1]))
                && x(&pair[0]) == x(&pair[1])
            {
                let (first, second) = (first.describe(), second.describe());
                report.warn(
                    Lint::SameX,
                    span.clone(),
                    format!("{second} is at the same x as its sibling, {first}"),
                    "children run from left to right, and these in the order of their links; move one",
                );
            }
        }
        children
    }
}

struct Builder<'a, 'r> {
    graph: &'a Graph<'a>,
    report: &'a mut Report<'r>,
    count: usize,
    too_deep: bool,
}

impl Builder<'_, '_> {
    /// Builds a node, or returns `None` once there are too many nodes.
    fn node(&mut self, child: Child, depth: usize) -> Option<Node> {
        let (span, vertex) = match child {
            Child::Vertex(index) => {
                let vertex = &self.graph.vertices[index];
                (vertex.span(), Some(vertex))
            }
            Child::Broken(link) => (link.span.clone(), None),
        };
        self.count += 1;
        if self.count > MAX_NODES {
            let message = format!("this tree has more than the limit of {MAX_NODES} nodes");
            let help = "split it into several trees, and run them as tasks";
            self.report.error(span, message, help);
            return None;
        }
        let mut node = Node::bare(Head::Invalid, self.report.origin(span.clone()));
        let Some(vertex) = vertex else {
            return Some(node);
        };
        node.name = vertex.name.map(|line| line.name.clone());
        if depth == MAX_DEPTH && !vertex.children.is_empty() {
            if !std::mem::replace(&mut self.too_deep, true) {
                let message = format!("this tree is deeper than the limit of {MAX_DEPTH} levels");
                let help = "flatten it: a `sequence` or a `selector` takes any number of children";
                self.report.error(span, message, help);
            }
            return Some(node);
        }
        if let (Some(key), Some(settings)) = (&vertex.line.key, &vertex.line.settings) {
            node.head = Head::Key(key.text());
            node.arguments.extend(settings.iter().map(|token| Argument {
                name: None,
                value: Written::Text {
                    text: token.text(),
                    verbatim: token.verbatim.to_owned(),
                },
                origin: self.report.origin(token.span.clone()),
            }));
        }
        for child in self.graph.ordered_children(vertex, self.report) {
            node.children
                .push(with_room(|| self.node(child, depth + 1))?);
        }
        Some(node)
    }
}
