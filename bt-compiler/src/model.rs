//! A checked tree: subtrees expanded, names looked up, settings typed and defaults filled in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use crate::catalog::Operation;
pub use crate::catalog::values::*;
use crate::catalog::{Family, Host, Kind};
use crate::source::Origin;
use crate::syntax::{KeyType, Literal, Written};

/// A checked tree, which nothing can change. It has at least one node, and a file's `root` is not
/// among them.
#[derive(Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    keys: Vec<Key>,
    events: Vec<String>,
    groups: Vec<String>,
}

/// A node of a checked tree.
#[derive(Debug)]
pub struct Node {
    /// What it does.
    pub operation: Operation,
    /// What the catalog says of that.
    pub kind: &'static Kind,
    /// Every node but the top one has a parent.
    pub parent: Option<NodeId>,
    /// The children are in order. A call of a subtree, local or not, has that subtree's top node.
    pub children: Vec<NodeId>,
    /// This id is one past that of the node's last descendant.
    pub end: NodeId,
    /// This is true in the branch of a `when` or a `service`, which must finish within the tick.
    pub is_at_once: bool,
    /// The head is the node's key or name, as written. An expression has none.
    pub head: String,
    /// The name that `#[name("greeting")]` or a file's `# name` line gives it.
    pub name: Option<String>,
    /// The settings that were given, as written.
    pub written: Vec<Spelled>,
    /// A `subtree` node gives these arguments to its file.
    pub passed: Vec<FileArgument>,
    /// A `subtree` node's use of its file is known by this text.
    pub known_by: String,
    /// Where it was written.
    pub origin: Origin,
}

/// What a `subtree` node gives for a parameter of its file.
#[derive(Debug)]
pub struct FileArgument {
    /// This is the parameter's name.
    pub parameter: String,
    /// This is what the node gives.
    pub value: Passed,
}

/// How an argument reaches a file.
#[derive(Debug)]
pub enum Passed {
    /// It is a literal or a key's name, which the file's nodes have in the parameter's place.
    Text(String),
    /// The node copies this value into the key with this index when it starts.
    Stored(usize, Value),
}

/// A setting or an argument as it was written.
#[derive(Debug)]
pub struct Spelled {
    /// This is the setting's name. A surplus setting has none.
    pub name: String,
    /// Whether that name was written too.
    pub is_named: bool,
    /// The value is kept as it was written.
    pub value: Written,
    /// Where that is.
    pub origin: Origin,
}

/// A blackboard key.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// The key has this name, such as `target.position`.
    pub name: String,
    /// The key's field has this name, such as `target_position`.
    pub field: String,
    /// The first node that uses it.
    pub first_use: NodeId,
    /// What a line of a file says of it.
    pub declared: Option<Declared>,
    /// Generated code reaches the key in this way.
    pub backing: Backing,
}

/// What holds a key's value in compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    /// A field of a type that nodes take as it is.
    Field,
    /// A field with `#[words(..)]`, which two methods read and write.
    Words,
    /// A kind's body finds the key in the setting at this position when it runs.
    Open(usize),
}

/// What a `param`, `key` or `local` line says of a key.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// The key holds values of this type.
    pub ty: KeyType,
    /// Whose key it is.
    pub owner: Owner,
    /// The key holds this in a new agent.
    pub start: Option<Literal>,
    /// Where the line names it.
    pub origin: Origin,
}

/// Whose a key is. All but the first belong to one use of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Every node of the tree can name the key.
    Agent,
    /// The key is a `local`.
    Local,
    /// The key holds an argument that is read when its subtree starts.
    Argument,
    /// The key holds a literal argument, for a node that takes only a key. It is never saved.
    Constant,
}

impl Key {
    /// Returns whose key it is.
    #[must_use]
    pub fn owner(&self) -> Owner {
        (self.declared.as_ref()).map_or(Owner::Agent, |declared| declared.owner)
    }

    /// Returns what a file says that the key holds in a new agent.
    #[must_use]
    pub fn start(&self) -> Option<&Literal> {
        self.declared.as_ref()?.start.as_ref()
    }
}

impl Value {
    /// Returns what a setting does with keys.
    #[must_use]
    pub fn key_uses(&self) -> Vec<KeyUse> {
        match *self {
            Self::KeyUse(key)
            | Self::Number(Operand::Key(key))
            | Self::Count(Operand::Key(key))
            | Self::Flag(Operand::Key(key))
            | Self::Position(Operand::Key(key)) => vec![key],
            Self::Finding(Some(keys)) => keys.into(),
            _ => Vec::new(),
        }
    }
}

impl Node {
    /// Returns whether the node is a `wait` or a `service` whose time may be drawn at random.
    #[must_use]
    pub fn draws_its_time(&self) -> bool {
        match &self.operation {
            Operation::Wait { seconds, up_to } => {
                // A draw below 0 would be over at once anyway.
                (up_to.known()).is_none_or(|up_to| up_to > seconds.known().unwrap_or(&0.0))
            }
            Operation::Service { deviation, .. } => deviation.known() != Some(&0.0),
            _ => false,
        }
    }

    /// The host traits that it needs, apart from `Locate`, which depends on its keys' types.
    #[must_use]
    pub fn needs(&self) -> BTreeSet<Host> {
        let random = self.draws_its_time().then_some(Host::Random);
        self.kind.needs.iter().copied().chain(random).collect()
    }

    /// Returns the node's head, if the node is Rust's control flow.
    #[must_use]
    pub fn control(&self) -> Option<&Control> {
        match &self.operation {
            Operation::If { control, .. }
            | Operation::Match(control)
            | Operation::While(control)
            | Operation::ForRange(control)
            | Operation::ForList(control) => Some(control),
            _ => None,
        }
    }

    /// The first of the two children of a `when`, a `pause.while` or a `service`.
    #[must_use]
    pub fn branch(&self) -> Option<NodeId> {
        (self.kind.takes_a_branch() && self.children.len() == 2).then(|| self.children[0])
    }

    /// Returns whether the node can keep running even if its children and its Rust expressions
    /// finish at once.
    #[must_use]
    pub fn may_last(&self) -> bool {
        use Operation as B;
        match &self.operation {
            B::Compiled { lasts, .. } => *lasts,
            B::When { aborts, .. } => *aborts != Aborts::None,
            B::CooldownOn { trigger, .. } => *trigger == Trigger::End,
            // After a reload, these two lead to nodes that are interpreted.
            B::Subtree { .. } => matches!(self.origin, Origin::Token(_)),
            B::Child
            | B::Repeat { .. }
            | B::Retry { .. }
            | B::UntilFail { .. }
            | B::UntilSuccess { .. }
            | B::Timeout { .. }
            | B::Service { .. }
            | B::States
            | B::Uninterruptible { .. }
            | B::PauseWhile { .. }
            | B::Decorate { .. }
            | B::Task { .. }
            | B::Slot { .. }
            | B::Latent { .. }
            | B::While(_)
            | B::ForRange(_)
            | B::ForList(_) => true,
            _ => matches!(self.kind.family, Family::Lasting | Family::Parallel),
        }
    }

    /// Whether an interpreter is to run what is beneath it.
    #[must_use]
    pub fn is_hole(&self) -> bool {
        matches!(self.operation, Operation::Child | Operation::Subtree { .. })
            && self.children.is_empty()
    }

    /// The keys that a `subtree` node fills when it starts, each with its value.
    pub fn stores(&self) -> impl Iterator<Item = (usize, &Value)> {
        self.passed
            .iter()
            .filter_map(|argument| match &argument.value {
                Passed::Stored(key, value) => Some((*key, value)),
                Passed::Text(_) => None,
            })
    }

    /// What it does with keys.
    #[must_use]
    pub fn key_uses(&self) -> Vec<KeyUse> {
        let settings = self.operation.settings();
        let values = settings.iter().chain(self.stores().map(|(_, value)| value));
        let mut uses: Vec<_> = values.flat_map(Value::key_uses).collect();
        match &self.operation {
            Operation::Local { evaluated, .. } => {
                uses.extend(
                    evaluated
                        .iter()
                        .filter_map(|argument| match argument.source {
                            Source::Key(key) | Source::Converted(_, Convertible::Key(key)) => {
                                Some(key)
                            }
                            _ => None,
                        }),
                );
            }
            Operation::Compiled { settings, .. } => {
                uses.extend(settings.iter().filter_map(|argument| match argument {
                    Argument::Key(key) => Some(*key),
                    _ => None,
                }));
            }
            Operation::WeightedSelector { scores }
            | Operation::UtilitySelector { scores }
            | Operation::ReactiveUtility { scores, .. } => {
                uses.extend(scores.iter().filter_map(|score| match score {
                    Operand::Key(key) => Some(*key),
                    _ => None,
                }));
            }
            _ => {}
        }
        uses
    }
}

impl Tree {
    pub(crate) fn new(
        nodes: Vec<Node>,
        keys: Vec<Key>,
        events: Vec<String>,
        groups: Vec<String>,
    ) -> Self {
        Self {
            nodes,
            keys,
            events,
            groups,
        }
    }

    /// The nodes, by [`NodeId`].
    #[must_use]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The keys that its nodes use, in order of first use.
    #[must_use]
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// The events that its nodes listen for, in order of first use.
    #[must_use]
    pub fn events(&self) -> &[String] {
        &self.events
    }

    /// The groups that its cooldowns name, in order of first use.
    #[must_use]
    pub fn groups(&self) -> &[String] {
        &self.groups
    }

    /// A node and its descendants.
    #[must_use]
    pub fn span(&self, id: NodeId) -> Range<NodeId> {
        id..self[id].end
    }

    /// A node's parent, its parent's parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].parent, |&id| self[id].parent)
    }

    /// The `when` that aborts lower priorities, if a node is one or calls subtrees down to one.
    #[must_use]
    pub fn guard(&self, id: NodeId) -> Option<NodeId> {
        match self[id].operation {
            _ if self[id].is_hole() => None,
            Operation::Local { child, .. } | Operation::Subtree { child, .. } => self.guard(child),
            Operation::When { aborts, .. } if aborts.lower_priority() => Some(id),
            _ => None,
        }
    }

    /// The `states` that a state belongs to, and its index there.
    #[must_use]
    pub fn place_of_state(&self, state: NodeId) -> (NodeId, usize) {
        let states = self[state].parent.unwrap_or(state);
        let children = &self[states].children;
        (states, children.partition_point(|&child| child < state))
    }

    /// The fields that its slots name, each with the place of one such slot.
    #[must_use]
    pub fn slot_fields(&self) -> BTreeMap<SlotField, &Expression> {
        let places = self
            .nodes
            .iter()
            .rev()
            .filter_map(|node| match &node.operation {
                Operation::Slot { field, .. } => Some((field.slot_field()?, field)),
                _ => None,
            });
        places.collect()
    }

    /// The calls of subtrees that led to a node, outermost first, for [`Diagnostic::chain`].
    ///
    /// [`Diagnostic::chain`]: crate::diagnostic::Diagnostic::chain
    #[must_use]
    pub fn chain(&self, id: NodeId) -> Vec<Origin> {
        chain(&self.nodes, id)
    }
}

pub(crate) fn chain(nodes: &[Node], id: NodeId) -> Vec<Origin> {
    let ancestors = std::iter::successors(nodes[id].parent, |&id| nodes[id].parent);
    let paths = ancestors.filter_map(|id| match &nodes[id].operation {
        Operation::Subtree { tree, .. } => Some(tree.origin),
        _ => None,
    });
    let mut chain: Vec<_> = paths.collect();
    chain.reverse();
    chain
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}
