//! An interpreted agent as a [`Run`]. A row of its table is an interpreted node or one in a kind's body.

use std::any::Any;

use bt_compiler::model::{NodeId, Operation};
use bt_core::__private::{
    BodyState, Common, CommonMut, Group, Inbox, MovableRun, NodeState, Run, Stage, each_entry,
    each_memory, taken_from,
};
use bt_core::{NodeInfo, Value};

use super::instance::Instance;
use crate::run::version::Version;

/// The node that a row is, if it keeps a list of key values: a `when`, or a kind with `$key` settings.
pub(super) fn keeper_of_values(version: &Version, row: usize) -> Option<NodeId> {
    let (id, within) = version.places[row];
    let has_arguments = version
        .kind_use(id)
        .is_some_and(|(_, kind)| within == 0 && !kind.keyed.is_empty());
    (has_arguments || matches!(version.tree[id].operation, Operation::When { .. })).then_some(id)
}

impl<B: BodyState> Instance<B> {
    pub fn node_at(&self, row: usize) -> NodeId {
        self.version.places[row].0
    }

    pub fn body_at_mut(&mut self, row: usize) -> Option<(&mut B, usize)> {
        let (id, within) = self.version.places[row];
        Some((&mut self.bodies[self.version.kind_use(id)?.0], within))
    }

    /// Whether two agents of one version would give the same save, but for their counts of tickets.
    pub fn has_come_as_far(&self, other: &Self) -> bool
    where
        B: PartialEq,
    {
        let identity = self.version.identity();
        let [own, others] = [self, other].map(|instance| {
            let (mut groups, mut memories, mut entries, state) =
                (Vec::new(), Vec::new(), Vec::new(), &instance.state);
            instance.each_group(&mut |name, deadline| {
                groups.extend((deadline != Group::default()).then_some((name, deadline)));
            });
            each_memory(instance, identity, &mut |memory| {
                memories.push((memory.node, memory.state));
            });
            each_entry(instance, identity, &mut |entry| {
                let (id, body) = (instance.node_at(entry.node), instance.body_at(entry.node));
                let held = entry.standing.has_value().then(|| {
                    (
                        state.asked(id),
                        state.key_values(id),
                        body.filter(|&(_, within)| within == 0),
                    )
                });
                entries.push((entry.node, entry.standing, entry.state, held));
            });
            (
                state.clock,
                state.home,
                &state.mailboxes,
                groups,
                memories,
                entries,
            )
        });
        own == others
    }
}

impl<B: BodyState> Run for Instance<B> {
    fn rows(&self) -> &'static [NodeInfo] {
        self.version.nodes
    }

    fn stage(&self, row: usize) -> Stage {
        match self.body_at(row) {
            Some((body, within @ 1..)) => body.run().stage(within),
            _ => self.state.stage(self.node_at(row)),
        }
    }

    /// The top of a body is an interpreted node too, whose parent looks after its start and its result.
    fn set_stage(&mut self, row: usize, stage: Stage) {
        let (id, within) = self.version.places[row];
        if within == 0 {
            self.state.set_stage(id, stage);
        }
        if let Some((body, _)) = self.body_at_mut(row)
            && (within > 0 || matches!(stage, Stage::Running | Stage::Idle))
        {
            body.run_mut().set_stage(within, stage);
        }
    }

    fn node_state(&self, row: usize) -> Option<&dyn NodeState> {
        match self.body_at(row) {
            Some((body, within)) => body.run().node_state(within),
            None => self.state.node_state(self.node_at(row)),
        }
    }

    fn node_state_mut(&mut self, row: usize) -> Option<&mut dyn NodeState> {
        let (id, within) = self.version.places[row];
        match self.version.kind_use(id) {
            Some((index, _)) => self.bodies[index].run_mut().node_state_mut(within),
            None => self.state.node_state_mut(&self.version, id),
        }
    }

    fn order(&self, row: usize, visit: &mut dyn FnMut(u16)) {
        match self.body_at(row) {
            Some((body, within)) => body.run().order(within, visit),
            None => self
                .state
                .order(&self.version, self.node_at(row))
                .for_each(visit),
        }
    }

    fn enqueue(&mut self, row: usize, position: u16) {
        match self.body_at_mut(row) {
            Some((body, within)) => body.run_mut().enqueue(within, position),
            None => self.state.enqueue(self.node_at(row), position),
        }
    }

    fn matches_pattern(&self, row: usize) -> bool {
        self.body_at(row)
            .is_none_or(|(body, within)| body.run().matches_pattern(within))
    }

    fn shared(&self) -> (Common<'_>, &[Inbox]) {
        let state = &self.state;
        let (clock, home, tickets) = (Some(&state.clock), Some(&state.home), Some(&state.tickets));
        (
            Common {
                clock,
                home,
                tickets,
                events: &state.mailboxes,
                groups: &[],
            },
            &self.version.events,
        )
    }

    fn shared_mut(&mut self) -> (CommonMut<'_>, &[Inbox]) {
        let state = &mut self.state;
        let (clock, home, tickets) = (
            Some(&mut state.clock),
            Some(&mut state.home),
            Some(&mut state.tickets),
        );
        (
            CommonMut {
                clock,
                home,
                tickets,
                events: &mut state.mailboxes,
                groups: &mut [],
            },
            &self.version.events,
        )
    }

    fn inbox(&self, name: &str) -> Option<Inbox> {
        self.version.inbox(name).copied()
    }

    fn each_group(&self, visit: &mut dyn FnMut(&'static str, Group)) {
        for (name, deadline) in &self.state.groups {
            visit(name, *deadline);
        }
    }

    fn group_mut(&mut self, name: &str) -> Option<&mut Group> {
        let of_bodies = self
            .bodies
            .iter()
            .flat_map(|body| body.state().group_names());
        let name = *self
            .version
            .groups
            .iter()
            .chain(of_bodies)
            .find(|group| **group == name)?;
        Some(self.state.group(name))
    }
}

impl<B: BodyState> MovableRun for Instance<B> {
    fn give(&mut self, row: usize, to: &mut dyn FnMut(&mut dyn Any)) {
        let id = self.node_at(row);
        if let Some((body, within)) = self.body_at_mut(row) {
            body.run_mut().give(within, to);
        } else if let mut asked @ Some(_) = self.state.asked(id) {
            self.state.set_asked(id, None);
            to(&mut asked);
        }
    }

    fn take(&mut self, row: usize, from: &mut dyn Any) {
        match self.body_at_mut(row) {
            Some((body, within)) => body.run_mut().take(within, from),
            None => self.state.set_asked(self.node_at(row), taken_from(from)),
        }
    }

    fn values(&self, row: usize, visit: &mut dyn FnMut(Value)) {
        let keeper = keeper_of_values(&self.version, row);
        keeper
            .into_iter()
            .flat_map(|id| self.state.key_values(id))
            .for_each(visit);
    }
}
