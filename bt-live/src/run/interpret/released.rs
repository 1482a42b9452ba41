//! The nodes of a mod in a save of version 1.

use bt_core::__private::{Group, Home, Mailbox, Moment};
use bt_core::Status;
use serde::Deserialize;

use super::state::{AnyKept, State};
use crate::run::version::Version;

/// What belongs to no one node, and so outlives an edit.
#[derive(Deserialize)]
pub(crate) struct SavedShared {
    pub clock: Moment,
    pub home: Home,
    pub events: Vec<(String, Mailbox)>,
    pub groups: Vec<(String, Group)>,
}

#[derive(Deserialize)]
pub(crate) struct SavedNodes {
    answers: Vec<(usize, Status)>,
    states: Vec<(usize, AnyKept)>,
    /// The drift of each long timer that has any.
    remainders: Vec<(usize, u32)>,
}

impl State {
    pub fn load_nodes(&mut self, version: &Version, saved: SavedNodes) -> Result<(), &'static str> {
        let node = |id| {
            version
                .tree
                .nodes()
                .get(id)
                .ok_or("it names a node that the mod lacks")
        };
        for (id, answer) in saved.answers {
            if answer == Status::Running
                && node(id)?.parent.is_some_and(|parent| !self.runs(parent))
            {
                return Err("a node runs without its parent");
            }
            node(id)?;
            *self.latest(id) = Some(answer);
        }
        let remainders: std::collections::BTreeMap<_, _> = saved.remainders.into_iter().collect();
        for (id, mut state) in saved.states {
            node(id)?;
            if let Some(&bits) = remainders.get(&id) {
                state.state_mut().add_remainder(f32::from_bits(bits));
            }
            self.keep(id, state);
        }
        Ok(())
    }
}
