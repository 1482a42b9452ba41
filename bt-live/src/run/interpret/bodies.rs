//! Runs a game's kind as it was compiled, and what is interpreted beneath it.

use std::cell::RefCell;

use bt_core::__private::{BodyAction, BodyCall, Listener, LongWait, wait};
use bt_core::NodePath;
use bt_core::Status::{self, Failure, Running, Success};

use super::state::Arguments;
use super::walk::{Node, Visit, Walk};
use crate::run::version::Bound;

impl Walk<'_> {
    /// A `call`, or one of the game's kinds.
    pub(super) fn run_rust(&mut self, visit: Visit<'_>) -> Status {
        let Node { id, children, .. } = visit.node;
        match self.version.bound[*id] {
            Bound::Method(method) => self.game.call(method),
            Bound::Use(index) => {
                let keyed = &self.version.uses[index].keyed;
                if visit.starts && !keyed.is_empty() {
                    let values = keyed
                        .iter()
                        .map(|(_, key, parameter)| parameter.sort.narrowed(self.read(key)));
                    *self.state.of(*id) = Arguments(values.collect());
                }
                self.step_kind(visit.node, BodyAction::Tick)
            }
            Bound::StandIn(script) => {
                let is_waiting = if visit.starts {
                    let timer = wait(script.seconds, self.state.pacing.charge(self.dt));
                    (timer.map(|timer: LongWait| *self.state.of(*id) = timer)).is_some()
                } else {
                    children.iter().all(|child| !self.state.runs(child.id))
                        && !self.state.of::<LongWait>(*id).is_over(self.dt)
                };
                match children.first() {
                    _ if is_waiting => Running,
                    _ if script.fails => Failure,
                    child => child.map_or(Success, |child| self.tick(child)),
                }
            }
            Bound::Nothing => Failure,
        }
    }

    /// The body gets this tree's clock, events and groups.
    pub(super) fn step_kind(&mut self, node: &Node, action: BodyAction) -> Status {
        let (version, dt) = (self.version, self.dt);
        let Some((index, kind)) = version.kind_use(node.id) else {
            return Failure;
        };
        let mut settings = kind.settings_with(self.state.arguments(node.id).iter().copied());
        kind.refresh(&mut settings, false, |key| {
            self.game.key(&version.keys[key]).unwrap_or_default()
        });
        let is_heard = self.listener.is_some();
        let outer = RefCell::new(self.listener.as_mut());
        let relay = |path: NodePath<'_>, event| {
            if let Some(outer) = &mut *outer.borrow_mut() {
                outer(path, event);
            }
        };
        let step = BodyCall {
            action,
            dt,
            settings: &settings,
            keys: &(),
            listener: &mut |path, event| match path.__parts() {
                // The call itself is reported like any other node.
                (inner, None) if inner.id() == 0 => {}
                (inner, _) => relay(
                    path.__from(&version.nodes[usize::from(kind.rows[inner.id()])]),
                    event,
                ),
            },
        };
        let state = &mut *self.state;
        state.lend(version, self.game.body(index));
        let status = (self.game).step_body(index, step, &mut |game, body, hole, action| {
            state.take_back(version, body);
            state.collect_events(version, game.compiled());
            let mut relay = relay;
            let listener = is_heard.then_some(&mut relay as Listener<'_>);
            let mut walk = Walk {
                version,
                state,
                game,
                listener,
                dt,
                admitted: None,
            };
            let child = &node.children[kind.build.holes.partition_point(|&other| other < hole)];
            let status = walk.step_hole(child, action);
            state.lend(version, body);
            status
        });
        state.take_back(version, self.game.body(index));
        state.collect_events(version, self.game.compiled());
        status
    }
}
