//! An index of which nodes change what, for questions about any run of nodes.

use std::ops::Range;

use crate::catalog::Family;
use crate::model::{KeyUse, Node, NodeId, Operand, Operation, Source, Tree, Value};

/// Some of a tree's nodes, in order.
#[derive(Clone, Default)]
pub struct NodeSet(Vec<NodeId>);

impl NodeSet {
    pub fn any_in(&self, span: Range<NodeId>) -> bool {
        let first = self.0.partition_point(|&id| id < span.start);
        self.0.get(first).is_some_and(|&id| id < span.end)
    }

    pub fn within(&self, span: Range<NodeId>) -> &[NodeId] {
        let [start, end] = [span.start, span.end].map(|end| self.0.partition_point(|&id| id < end));
        &self.0[start..end]
    }

    pub fn any_after(&self, id: NodeId) -> bool {
        self.0.last().is_some_and(|&last| last > id)
    }

    fn add_if(&mut self, id: NodeId, belongs: bool) {
        self.0.extend(belongs.then_some(id));
    }
}

#[derive(Default)]
pub struct Effects {
    /// These nodes write each key.
    pub writers: Vec<NodeSet>,
    /// These nodes read each key.
    pub readers: Vec<NodeSet>,
    /// These nodes write some key.
    pub any_writers: NodeSet,
    /// These nodes run the game's Rust, which may change any key.
    pub rust: NodeSet,
    /// This says of each node whether it is in `rust`.
    pub is_rust: Vec<bool>,
    /// These nodes may move or remove an object.
    pub scene: NodeSet,
    pub moves: NodeSet,
    /// These nodes may answer Running though no child does.
    pub lasting: NodeSet,
}

impl Effects {
    pub fn of(tree: &Tree) -> Self {
        let for_each_key = vec![NodeSet::default(); tree.keys().len()];
        let mut effects = Self {
            writers: for_each_key.clone(),
            readers: for_each_key,
            ..Self::default()
        };
        for (id, node) in tree.nodes().iter().enumerate() {
            let mut is_rust = runs_rust(node);
            for (argument, _) in node.stores() {
                effects.writers[argument].add_if(id, true);
                effects.any_writers.add_if(id, true);
            }
            let settings = node.operation.settings();
            for setting in settings.iter().chain(node.stores().map(|(_, value)| value)) {
                match *setting {
                    Value::KeyUse(used)
                    | Value::Number(Operand::Key(used))
                    | Value::Flag(Operand::Key(used))
                    | Value::Position(Operand::Key(used)) => effects.note(id, used),
                    Value::Finding(Some(uses)) => {
                        for used in uses {
                            effects.note(id, used);
                        }
                    }
                    Value::Number(Operand::Computed(_))
                    | Value::Count(Operand::Computed(_))
                    | Value::Flag(Operand::Computed(_))
                    | Value::Position(Operand::Computed(_))
                    | Value::Text(Operand::Computed(_))
                    | Value::Expression(_)
                    | Value::Optional(Some(_)) => is_rust = true,
                    _ => {}
                }
            }
            let sends = matches!(node.operation, Operation::EventSend { .. });
            effects.is_rust.push(is_rust);
            effects.rust.add_if(id, is_rust);
            effects.scene.add_if(id, sends || is_move(node));
            effects.moves.add_if(id, is_move(node));
            effects.lasting.add_if(id, is_rust || node.may_last());
        }
        effects
    }

    fn note(&mut self, id: NodeId, used: KeyUse) {
        let writes = used.access.writes();
        self.writers[used.key].add_if(id, writes);
        self.readers[used.key].add_if(id, !writes);
        self.any_writers.add_if(id, writes);
    }
}

pub fn is_move(node: &Node) -> bool {
    matches!(
        node.operation,
        Operation::NavPosition { .. }
            | Operation::NavObject { .. }
            | Operation::NavTarget { .. }
            | Operation::NavPatrol { .. }
            | Operation::NavWander { .. }
    )
}

/// Returns whether a node runs the game's code, apart from any in its settings.
fn runs_rust(node: &Node) -> bool {
    match &node.operation {
        Operation::Local { evaluated, .. } => {
            (evaluated.iter()).any(|argument| !matches!(argument.source, Source::Key(_)))
        }
        Operation::WeightedSelector { scores }
        | Operation::UtilitySelector { scores }
        | Operation::ReactiveUtility { scores, .. } => {
            (scores.iter()).any(|score| matches!(score, Operand::Computed(_)))
        }
        Operation::Compiled { .. } | Operation::Decorate { .. } => true,
        _ => node.kind.family == Family::Code || node.control().is_some() || node.is_hole(),
    }
}
