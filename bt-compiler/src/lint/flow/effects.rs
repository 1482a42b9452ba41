//! An index of which nodes change what, for questions about any run of nodes.

use std::ops::Range;

use crate::catalog::Family;
use crate::model::{KeyUse, Node, NodeId, Operand, Operation, Source, Tree, Value};

/// Lists items by node, so that those of a run of nodes are found at once.
pub struct ByNode<T> {
    items: Vec<T>,
    /// Each node's items begin here, and the last entry is the count of them all.
    starts: Vec<usize>,
}

impl<T> Default for ByNode<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            starts: vec![0],
        }
    }
}

impl<T> ByNode<T> {
    pub fn within(&self, span: Range<NodeId>) -> &[T] {
        &self.items[self.starts[span.start]..self.starts[span.end]]
    }

    pub fn any_in(&self, span: Range<NodeId>) -> bool {
        self.starts[span.start] < self.starts[span.end]
    }

    /// Ends the list of a node, with one last item if that belongs to it.
    fn end_node(&mut self, last: Option<T>) {
        if let Some(last) = last {
            self.items.push(last);
        }
        self.starts.push(self.items.len());
    }
}

/// The nodes that use one key in one way, in order.
#[derive(Clone, Default)]
pub struct Users(Vec<NodeId>);

impl Users {
    pub fn any_in(&self, span: Range<NodeId>) -> bool {
        let first = self.0.partition_point(|&id| id < span.start);
        self.0.get(first).is_some_and(|&id| id < span.end)
    }

    pub fn last(&self) -> Option<NodeId> {
        self.0.last().copied()
    }
}

#[derive(Default)]
pub struct Effects {
    /// These nodes write each key.
    pub writers: Vec<Users>,
    /// These nodes read each key.
    pub readers: Vec<Users>,
    /// Each node writes these keys.
    pub writes: ByNode<usize>,
    /// Each node reads these keys.
    pub reads: ByNode<usize>,
    /// These nodes run the game's Rust, which may change any key.
    pub rust: ByNode<()>,
    /// These nodes may move or remove an object.
    pub scene: ByNode<()>,
    pub moves: ByNode<NodeId>,
    /// These nodes may answer Running though no child does.
    pub lasting: ByNode<()>,
    /// While one of these nodes runs, the nodes above it recheck nothing.
    pub shields: ByNode<()>,
    pub gotos: ByNode<()>,
    /// For each node, this is the last to read a key that a `bb` kind beneath it then writes.
    overwritten_reads: Vec<Option<NodeId>>,
}

impl Effects {
    pub fn of(tree: &Tree) -> Self {
        let for_each_key = vec![Users::default(); tree.keys().len()];
        let mut effects = Self {
            writers: for_each_key.clone(),
            readers: for_each_key,
            overwritten_reads: vec![None; tree.nodes().len()],
            ..Self::default()
        };
        for (id, node) in tree.nodes().iter().enumerate() {
            effects.add(id, node);
        }
        for (id, node) in tree.nodes().iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                let reads = &mut effects.overwritten_reads;
                reads[parent] = reads[parent].max(reads[id]);
            }
        }
        effects
    }

    fn add(&mut self, id: NodeId, node: &Node) {
        let mut is_rust = runs_rust(node);
        for setting in &node.operation.settings() {
            is_rust |= self.add_setting(id, setting);
        }
        for (argument, value) in node.stores() {
            is_rust |= self.add_setting(id, value);
            self.add_write(id, argument);
        }
        if let Operation::BbClear { key }
        | Operation::BbSet { key, .. }
        | Operation::BbNumber { key, .. }
        | Operation::BbHere { key } = node.operation
        {
            self.overwritten_reads[id] = self.readers[key.key].last();
        }
        let sends = matches!(node.operation, Operation::EventSend { .. });
        let shields = matches!(node.operation, Operation::Uninterruptible { .. });
        let is_goto = matches!(node.operation, Operation::Goto { .. });
        self.shields.end_node(shields.then_some(()));
        self.gotos.end_node(is_goto.then_some(()));
        self.writes.end_node(None);
        self.reads.end_node(None);
        self.rust.end_node(is_rust.then_some(()));
        self.scene.end_node((sends || is_move(node)).then_some(()));
        self.moves.end_node(is_move(node).then_some(id));
        self.lasting
            .end_node((is_rust || node.may_last()).then_some(()));
    }

    /// Notes the keys of a setting, and returns whether the setting is Rust.
    fn add_setting(&mut self, id: NodeId, setting: &Value) -> bool {
        match *setting {
            Value::KeyUse(used)
            | Value::Number(Operand::Key(used))
            | Value::Flag(Operand::Key(used))
            | Value::Position(Operand::Key(used)) => self.add_use(id, used),
            Value::Finding(Some([found, detail])) => {
                self.add_use(id, found);
                self.add_use(id, detail);
            }
            Value::Number(Operand::Computed(_))
            | Value::Count(Operand::Computed(_))
            | Value::Flag(Operand::Computed(_))
            | Value::Position(Operand::Computed(_))
            | Value::Text(Operand::Computed(_))
            | Value::Expression(_)
            | Value::Optional(Some(_)) => return true,
            _ => {}
        }
        false
    }

    fn add_use(&mut self, id: NodeId, used: KeyUse) {
        if used.access.writes() {
            self.add_write(id, used.key);
        } else {
            self.readers[used.key].0.push(id);
            self.reads.items.push(used.key);
        }
    }

    fn add_write(&mut self, id: NodeId, key: usize) {
        self.writers[key].0.push(id);
        self.writes.items.push(key);
    }

    pub fn is_rust(&self, id: NodeId) -> bool {
        self.rust.any_in(id..id + 1)
    }

    /// Returns whether a branch reads some key and goes on to write it.
    pub fn overwrites_what_it_reads(&self, branch: NodeId) -> bool {
        self.overwritten_reads[branch] >= Some(branch)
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
