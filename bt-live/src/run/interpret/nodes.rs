//! One agent's running state node by node, for a save or a reload.

use bt_compiler::model::{NodeId, Operation};
use bt_core::__private::{self as bt, Move, NodeState, Stage};
use bt_core::{Status, Value};

use super::state::{Arguments, MoveState, Order, Seen, State};
use crate::run::version::{Bound, Version};

impl State {
    pub fn stage(&self, id: NodeId) -> Stage {
        match self.entry(id).unwrap_or_default().0 {
            Some(Status::Running) => Stage::Running,
            Some(result) => Stage::Finished(result),
            None if self.starting.contains(&id) => Stage::Starting,
            None => Stage::Idle,
        }
    }

    pub fn set_stage(&mut self, id: NodeId, stage: Stage) {
        self.starting
            .extend((stage == Stage::Starting).then_some(id));
        *self.latest(id) = match stage {
            Stage::Idle | Stage::Starting => None,
            Stage::Running => Some(Status::Running),
            Stage::Finished(result) => Some(result),
        };
    }

    pub fn node_state(&self, id: NodeId) -> Option<&dyn NodeState> {
        Some(self.entry(id)?.1?.state())
    }

    /// The timer, the count or the memory of a node. It is blank until the node has asked for it.
    pub fn node_state_mut(&mut self, version: &Version, id: NodeId) -> Option<&mut dyn NodeState> {
        Some(match &version.tree[id].operation {
            _ if matches!(version.bound[id], Bound::StandIn(_)) => self.of::<bt::LongWait>(id),
            Operation::Wait { .. } => self.of::<bt::LongWait>(id),
            Operation::Timeout { .. } => self.of::<bt::LongTimeout>(id),
            Operation::Service { .. } => self.of::<bt::LongService>(id),
            Operation::Repeat { times, .. } | Operation::Retry { times, .. }
                if times.known() != Some(&0) =>
            {
                self.of::<bt::Count>(id)
            }
            Operation::Cooldown { .. } | Operation::CooldownOn { group: None, .. } => {
                self.of::<bt::Cooldown>(id)
            }
            Operation::Throttle { .. } => self.of::<bt::Throttle>(id),
            Operation::Once { .. } => self.of::<bt::Once>(id),
            Operation::ResumingSequence | Operation::RoundRobin => self.of::<bt::Rota>(id),
            Operation::States => self.of::<bt::CurrentState>(id),
            Operation::PauseWhile { .. } => self.of::<bt::Pause>(id),
            Operation::Hear { .. } => self.of::<bt::Ear>(id),
            Operation::NavPatrol { .. } => self.of::<MoveState>(id),
            _ => return None,
        })
    }

    /// The positions of a node's running child and of those that it has yet to try.
    pub fn order(&self, version: &Version, id: NodeId) -> impl Iterator<Item = u16> {
        let children = &version.tree[id].children;
        let order = self
            .peek(id)
            .into_iter()
            .flat_map(|Order(order)| order)
            .copied();
        order.skip_while(|&position| {
            children
                .get(usize::from(position))
                .is_none_or(|&child| !self.runs(child))
        })
    }

    pub fn enqueue(&mut self, id: NodeId, position: u16) {
        self.of::<Order>(id).0.push(position);
    }

    pub fn asked(&self, id: NodeId) -> Option<Move> {
        self.peek::<MoveState>(id)?.asked
    }

    pub fn set_asked(&mut self, id: NodeId, asked: Option<Move>) {
        self.of::<MoveState>(id).asked = asked;
    }

    /// Whether a `when` held and what it saw then, or else the arguments of a game's kind.
    pub fn key_values(&self, id: NodeId) -> Vec<Value> {
        match self.peek(id) {
            Some(Seen { held, values }) => [&[Value::Flag(*held)], &values[..]].concat(),
            None => self.arguments(id).to_vec(),
        }
    }

    pub fn set_key_values(&mut self, version: &Version, id: NodeId, values: Vec<Value>) {
        if !matches!(version.tree[id].operation, Operation::When { .. }) {
            *self.of(id) = Arguments(values);
        } else if let [held, seen @ ..] = &values[..] {
            *self.of(id) = Seen {
                held: *held == Value::Flag(true),
                values: seen.to_vec(),
            };
        }
    }
}
