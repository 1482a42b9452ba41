//! One version of a file and its subtrees, checked and ready to run. All agents share it.

mod bind;
mod load;
mod table;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bt_compiler::model::{NodeId, Tree};
use bt_core::__private::{Build, Setting};
use bt_core::NodeInfo;

pub(crate) use load::{Loader, Outcome, Texts};

use crate::machine::Machine;

pub(crate) struct Version {
    pub name: &'static str,
    /// A game-defined kind has a stand-in for its body here.
    pub tree: Tree,
    /// The nodes as a compiled tree would list them, with the bodies of game-defined kinds.
    pub nodes: &'static [NodeInfo],
    /// Where each of the model's nodes is in `nodes`.
    pub rows: Vec<usize>,
    /// For each node, its index in the list that holds its state, or that of its method or its use.
    pub seats: Vec<usize>,
    /// The model's keys, and then those that only compiled code uses.
    pub keys: Vec<Key>,
    pub key_names: &'static [&'static str],
    /// The model's events, and then those that only game-defined kinds listen for.
    pub events: Vec<&'static str>,
    pub uses: Vec<KindUse>,
    pub wanders: bool,
    /// The state that an agent begins with.
    pub start: Machine,
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub field: &'static str,
    /// Whether the compiled struct lacks that field.
    pub is_new: bool,
}

/// A node of a game-defined kind.
pub(crate) struct KindUse {
    pub node: NodeId,
    pub build: &'static Build,
    pub settings: Vec<Setting>,
}

impl Version {
    pub fn info(&self, id: NodeId) -> &'static NodeInfo {
        &self.nodes[self.rows[id]]
    }

    pub fn event(&self, name: &str) -> Option<usize> {
        self.events.iter().position(|event| *event == name)
    }
}

/// `Tree` hands out `'static` names. Each is leaked once, however many versions have it.
fn intern(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.get(text).copied().unwrap_or_else(|| {
        let text = &*Box::leak(text.into());
        known.insert(text);
        text
    })
}
