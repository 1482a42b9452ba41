//! One agent's running state as it is saved.

use bt_core::__private::{Group, Home, Mailbox, Moment};
use bt_core::Status;
use serde::{Deserialize, Serialize};

use super::state::{AnyKept, State};
use crate::run::version::Version;

/// What belongs to no one node, and so outlives an edit.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedShared {
    clock: Moment,
    home: Home,
    events: Vec<(String, Mailbox)>,
    groups: Vec<(String, Group)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedNodes {
    answers: Vec<(usize, Status)>,
    states: Vec<(usize, AnyKept)>,
    /// The drift of each long timer that has any.
    remainders: Vec<(usize, u32)>,
}

impl State {
    pub fn save_shared(&self, version: &Version) -> SavedShared {
        let events = version.events.iter().zip(&self.mailboxes);
        let (held, groups) = (
            events.filter(|(_, mailbox)| **mailbox != Mailbox::Empty),
            self.groups.iter(),
        );
        SavedShared {
            clock: self.clock,
            home: self.home,
            events: held
                .map(|(&name, &mailbox)| (name.into(), mailbox))
                .collect(),
            groups: groups
                .map(|(&name, &deadline)| (name.into(), deadline))
                .collect(),
        }
    }

    pub fn save_nodes(&self) -> SavedNodes {
        let mut saved = SavedNodes::default();
        for (id, (answer, state)) in (0..).map_while(|id| self.entry(id)).enumerate() {
            let remainder = state.and_then(|kept| kept.state().remainder());
            saved.answers.extend(answer.map(|answer| (id, answer)));
            saved.states.extend(state.map(|kept| (id, kept.clone())));
            saved
                .remainders
                .extend(remainder.map(|seconds| (id, seconds.to_bits())));
        }
        saved
    }

    pub fn load_shared(&mut self, version: &Version, saved: SavedShared, bodies: &[&'static str]) {
        (self.clock, self.home) = (saved.clock, saved.home);
        for (name, held) in saved.events {
            if let Some(event) = version.event(&name) {
                self.mailboxes[event] = held;
            }
        }
        for (name, deadline) in saved.groups {
            if let Some(name) = version
                .groups
                .iter()
                .chain(bodies)
                .find(|group| **group == name)
            {
                *self.group(name) = deadline;
            }
        }
    }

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
