//! An agent's state in an interpreted version.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_compiler::model::Operation;
use bt_core::__private::{
    Bindings, BodyCall, BodyState, DynState, EveryHost, Listener, Mailbox, NO_TIME, Reach,
    Reloadable, State as _, elapsed, reach,
};
use bt_core::{KeyError, Status, Value};

use crate::run::interpret::{Game, Holes, Node, Program, State, Walk};
use crate::run::version::Key;

#[derive(Clone)]
pub(super) struct Run<B> {
    pub version: Arc<Program>,
    pub state: State,
    /// The state of each use of one of the game's kinds.
    pub bodies: Vec<B>,
    pub new_keys: NewKeys,
    /// Whether it was loaded without what was running, and has not been ticked since.
    pub has_restarted: bool,
}

/// The keys that the compiled struct has no field for, by the name that the field would have.
#[derive(Clone, Default)]
pub(super) struct NewKeys(pub BTreeMap<&'static str, Value>);

impl NewKeys {
    #[inline]
    pub fn get(
        &self,
        key: &Key,
        read_field: impl FnOnce(&'static str) -> Option<Value>,
    ) -> Option<Value> {
        if key.is_new {
            self.get_new(key)
        } else {
            read_field(key.field)
        }
    }

    #[cold]
    #[inline(never)]
    fn get_new(&self, key: &Key) -> Option<Value> {
        self.0.get(key.field).copied()
    }

    #[inline]
    pub fn set(
        &mut self,
        key: &Key,
        value: Value,
        write_field: impl FnOnce(&'static str, Value) -> Result<(), KeyError>,
    ) -> Result<(), KeyError> {
        if !key.is_new {
            return write_field(key.field, value);
        }
        self.0.insert(key.field, value);
        Ok(())
    }
}

impl<B: BodyState> Run<B> {
    /// Carries over what belongs to no one node: the keys, the clock, the events and the home.
    pub fn new<T: Reloadable<Body = B>>(
        version: Arc<Program>,
        previous: Option<Box<Self>>,
        compiled: &mut T,
    ) -> Self {
        let (mut state, mut new_keys) = (State::new(&version), NewKeys::default());
        if let Some(previous) = previous {
            (state.clock, state.home) = (previous.state.clock, previous.state.home);
            let held = previous.version.events.iter();
            for (name, held) in held.zip(previous.state.mailboxes) {
                if let Some(event) = version.event(name) {
                    state.mailboxes[event] = held;
                }
            }
            new_keys = previous.new_keys;
        } else {
            let common = compiled.state().common();
            state.clock = common.now();
            state.home = common.home.copied().unwrap_or_default();
            state.collect_events(&version, compiled.state_mut());
            compiled.retire();
        }
        let bodies = version.uses.iter();
        let mut bodies: Vec<_> = bodies
            .filter_map(|it| T::new_body(it.build.number))
            .collect();
        let mut nodes = version.tree.nodes().iter();
        state.wanders = nodes.any(|node| matches!(node.operation, Operation::NavWander { .. }))
            || bodies
                .iter_mut()
                .any(|it| it.state_mut().lend().0.home.is_some());
        Self {
            version,
            state,
            bodies,
            new_keys,
            has_restarted: false,
        }
    }

    #[inline]
    pub fn tick<T: Bindings<C, Body = B>, C: ?Sized>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        dt: f32,
        listener: Option<Listener<'_>>,
    ) -> Status {
        let (state, dt) = (&mut self.state, elapsed(dt));
        state.collect_events(&self.version, compiled.state_mut());
        state.clock = state.clock.after_tick(dt);
        // Most ticks have none, and looking is cheaper than the unrolled loop.
        if Mailbox::any_new(&state.mailboxes) {
            Mailbox::deliver(&mut state.mailboxes, state.clock);
        }
        self.walk(compiled, cx, dt, listener, |walk, top| {
            if walk.state.wanders {
                walk.state.home.settle(walk.game.host());
            }
            walk.tick(top)
        })
    }

    pub fn abort<T: Bindings<C, Body = B>, C: ?Sized>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        listener: Option<Listener<'_>>,
    ) {
        #[expect(
            clippy::redundant_closure_for_method_calls,
            reason = "its path fixes a lifetime"
        )]
        self.walk(compiled, cx, NO_TIME, listener, |walk, top| walk.abort(top));
    }

    #[inline]
    fn walk<T: Bindings<C, Body = B>, C: ?Sized, R>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        dt: f32,
        listener: Option<Listener<'_>>,
        act: impl FnOnce(&mut Walk<'_>, &Node) -> R,
    ) -> R {
        self.has_restarted = false;
        let top = self.version.top(listener.is_some());
        let mut walk = Walk {
            version: &self.version,
            state: &mut self.state,
            game: &mut Borrowed {
                reach: &mut reach(compiled, cx),
                bodies: &mut self.bodies,
                first: 0,
                new_keys: &mut self.new_keys,
            },
            listener: listener.map(|it| it as Listener<'_>),
            dt,
            admitted: None,
        };
        let result = act(&mut walk, top);
        // For those who ask a body about its cooldowns.
        for body in &mut self.bodies {
            self.state.lend_groups(body.state_mut());
        }
        result
    }

    /// The use of a game's kind that a row of the table is or is in, and that node's id there.
    pub fn body_at(&self, row: usize) -> Option<(&dyn DynState, usize)> {
        let &(id, within) = self.version.places.get(row)?;
        Some((self.bodies[self.version.kind_use(id)?.0].state(), within))
    }
}

struct Borrowed<'a, R: ?Sized, B> {
    reach: &'a mut R,
    /// Those of the uses from `first` on. The ones before are busy, or out of this branch.
    bodies: &'a mut [B],
    first: usize,
    new_keys: &'a mut NewKeys,
}

impl<R: Reach<B> + ?Sized, B: BodyState> Game for Borrowed<'_, R, B> {
    fn host(&mut self) -> &mut dyn EveryHost {
        self.reach.host()
    }

    fn key(&self, key: &Key) -> Option<Value> {
        self.new_keys.get(key, |field| self.reach.read_field(field))
    }

    fn set_key(&mut self, key: &Key, value: Value) -> bool {
        let write = |field, value| self.reach.write_field(field, value);
        self.new_keys.set(key, value, write).is_ok()
    }

    fn call(&mut self, method: usize) -> Status {
        self.reach.call(method)
    }

    fn body(&mut self, kind_use: usize) -> &mut dyn DynState {
        self.bodies[kind_use - self.first].state_mut()
    }

    fn step_body(&mut self, kind_use: usize, step: BodyCall<'_>, holes: Holes<'_>) -> Status {
        let (own, later) = self.bodies[kind_use - self.first..].split_at_mut(1);
        let new_keys = &mut *self.new_keys;
        (self.reach).step_body(&mut own[0], step, &mut |reach, body, hole, action| {
            let mut game = Borrowed {
                reach,
                bodies: later,
                first: kind_use + 1,
                new_keys,
            };
            holes(&mut game, body, hole, action)
        })
    }

    fn compiled(&mut self) -> &mut dyn DynState {
        self.reach.compiled()
    }
}
