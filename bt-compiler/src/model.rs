//! A checked tree: subtrees expanded, names looked up, settings typed and defaults filled in.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::catalog::{Host, Kind, Rule, SettingType};
use crate::source::Origin;
use crate::syntax::{Code, Literal};

/// A node's place in its tree, counted from 0 with parents before children and left before right.
pub type NodeId = usize;

/// A checked tree. It has at least one node, and a file's `root` is not among them.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The nodes, by [`NodeId`].
    pub nodes: Vec<Node>,
    /// The keys that its nodes use, in order of first use.
    pub keys: Vec<Key>,
    /// The events that its nodes listen for, in order of first use.
    pub events: Vec<String>,
}

/// A node of a checked tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its kind.
    pub kind: &'static Kind,
    /// A value for each of the kind's settings, or for each parameter of a local subtree.
    pub settings: Vec<Value>,
    /// Its weight or score, under a selector that takes one.
    pub score: Option<Value>,
    /// Which local subtree it calls, if its rule is [`Rule::Local`].
    pub local: Option<usize>,
    /// Its parent.
    pub parent: Option<NodeId>,
    /// Its children. A call of a subtree, local or not, has that subtree's top node.
    pub children: Vec<NodeId>,
    /// One past its last descendant.
    pub end: NodeId,
    /// Its head and settings, as written.
    pub written: Spelling,
    /// Where it was written.
    pub origin: Origin,
}

/// How a node was written, for labels and for pointing at a setting.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// Its key or name. An expression has none.
    pub head: String,
    /// The settings that were given.
    pub arguments: Vec<crate::syntax::Argument>,
    /// Where each of the node's settings was given, unless it was left to its default.
    pub origins: Vec<Option<Origin>>,
}

/// The value of a setting or an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An `f32`.
    Number(f32),
    /// A `u32`.
    Count(u32),
    /// A `bool`.
    Flag(bool),
    /// An `[f32; 3]`.
    Position([f32; 3]),
    /// Text, a path, or a method's name in snake case.
    Text(String),
    /// One of the words that the setting offers.
    Choice(&'static str),
    /// An index into [`Tree::events`].
    Event(usize),
    /// An index into [`Tree::keys`].
    Key(usize),
    /// The keys for a finding and for its detail, or nothing to store neither.
    Finding(Option<(usize, usize)>),
    /// Rust code to evaluate.
    Code(Expression),
    /// A local subtree's argument that is known at compile time.
    Literal(Literal),
    /// A local subtree's argument that is an outer subtree's, passed on.
    Passed {
        /// The call that evaluated it.
        call: NodeId,
        /// Its position among that call's arguments.
        index: usize,
    },
    /// Optional code that was not given, or a value with an error.
    Absent,
}

/// Rust code, and the parameters that it can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expression {
    /// The code.
    pub code: Code,
    /// The call of the local subtree in whose body it was written.
    pub scope: Option<NodeId>,
}

/// A blackboard key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// Its name, such as `target.position`.
    pub name: String,
    /// Its field's name, such as `target_position`.
    pub field: String,
    /// The first node that uses it.
    pub first_use: NodeId,
}

impl Node {
    /// How it runs.
    #[must_use]
    pub fn rule(&self) -> Rule {
        self.kind.rule
    }

    /// The value of the setting with this name, or [`Value::Absent`] if the kind has none.
    #[must_use]
    pub fn setting(&self, name: &str) -> &Value {
        let index = self
            .kind
            .settings
            .iter()
            .position(|setting| setting.name == name);
        index
            .and_then(|index| self.settings.get(index))
            .unwrap_or(&Value::Absent)
    }

    /// Whether it is a `when` that rechecks its condition while its own branch runs.
    #[must_use]
    pub fn aborts_own_branch(&self) -> bool {
        matches!(self.setting("aborts"), Value::Choice("own_branch" | "both"))
    }

    /// Whether it is a `when` that takes over from later children of its selector.
    #[must_use]
    pub fn aborts_lower_priority(&self) -> bool {
        matches!(
            self.setting("aborts"),
            Value::Choice("lower_priority" | "both")
        )
    }

    /// Whether it is a `wait` or a `service` whose time may be drawn at random.
    #[must_use]
    pub fn draws_its_time(&self) -> bool {
        match self.rule() {
            Rule::Wait => match (self.setting("seconds"), self.setting("up_to")) {
                (Value::Number(seconds), Value::Number(up_to)) => up_to > seconds,
                // A draw below 0 would be over at once anyway.
                (_, Value::Number(up_to)) => *up_to > 0.0,
                _ => true,
            },
            Rule::Service => !matches!(self.setting("deviation"), Value::Number(0.0)),
            _ => false,
        }
    }

    /// The host traits that it needs, apart from `Locate`, which depends on its keys' types.
    #[must_use]
    pub fn needs(&self) -> BTreeSet<Host> {
        let random = self.draws_its_time().then_some(Host::Random);
        self.kind.needs.iter().copied().chain(random).collect()
    }

    /// The keys that it uses, and what it does with each.
    #[must_use]
    pub fn key_uses(&self) -> Vec<(usize, crate::catalog::Access)> {
        let mut uses = Vec::new();
        for (setting, value) in self.kind.settings.iter().zip(&self.settings) {
            match (setting.ty, value) {
                (SettingType::Key(access), Value::Key(key)) => uses.push((*key, access)),
                (SettingType::Finding(main, _, second), Value::Finding(Some((key, detail)))) => {
                    uses.extend([(*key, main), (*detail, second)]);
                }
                _ => {}
            }
        }
        uses
    }
}

impl Tree {
    /// A node and its descendants.
    #[must_use]
    pub fn span(&self, id: NodeId) -> Range<NodeId> {
        id..self[id].end
    }

    /// A node's parent, its parent's parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].parent, |&id| self[id].parent)
    }

    /// A node's nearest ancestor that is not a call of a local subtree.
    #[must_use]
    pub fn parent_past_locals(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id)
            .find(|&id| self[id].rule() != Rule::Local)
    }

    /// The node itself or, if it calls a local subtree, the first node beneath it that does not.
    #[must_use]
    pub fn through_locals(&self, mut id: NodeId) -> NodeId {
        while self[id].rule() == Rule::Local {
            id = self[id].children[0];
        }
        id
    }

    /// The calls of subtrees that led to a node, outermost first, for [`Diagnostic::chain`].
    ///
    /// [`Diagnostic::chain`]: crate::diagnostic::Diagnostic::chain
    #[must_use]
    pub fn chain(&self, id: NodeId) -> Vec<Origin> {
        let calls = self
            .ancestors(id)
            .filter(|&id| self[id].rule() == Rule::Subtree);
        let mut chain: Vec<_> = calls
            .map(|id| self[id].written.origins[0].unwrap_or(self[id].origin))
            .collect();
        chain.reverse();
        chain
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}
