//! An agent's state in an interpreted version.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_compiler::model::Behavior;
use bt_core::__private::{
    Bindings, BodyState, Inspect, Lent, Listener, Mailbox, NO_TIME, Reloadable, State as _, Step,
    elapsed,
};
use bt_core::{KeyError, Status, Value};

use crate::interpret::{Game, Host, Node, Program, State, Walk};
use crate::version::Key;

#[derive(Clone)]
pub(super) struct Run<B> {
    pub version: Arc<Program>,
    pub state: State,
    /// The state of each use of one of the game's kinds.
    pub bodies: Vec<B>,
    pub new_keys: NewKeys,
}

/// The keys that the compiled struct has no field for, by the name that the field would have.
#[derive(Clone, Default)]
pub(super) struct NewKeys(BTreeMap<&'static str, Value>);

impl NewKeys {
    pub fn get(&self, compiled: &impl Reloadable, key: &Key) -> Value {
        let value = if key.is_new {
            self.0.get(key.field).copied()
        } else {
            compiled.read_field(key.field)
        };
        value.unwrap_or_default()
    }

    pub fn set(
        &mut self,
        compiled: &mut impl Reloadable,
        key: &Key,
        value: Value,
    ) -> Result<(), KeyError> {
        if !key.is_new {
            return compiled.write_field(key.field, value);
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
        state.wanders = nodes.any(|node| matches!(node.behavior, Behavior::NavWander { .. }))
            || bodies
                .iter_mut()
                .any(|it| it.state_mut().lend().0.home.is_some());
        Self {
            version,
            state,
            bodies,
            new_keys,
        }
    }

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
        Mailbox::deliver(&mut state.mailboxes, state.clock);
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
        let hosts = T::hosts();
        let mut walk = Walk {
            version: &self.version,
            state: &mut self.state,
            game: &mut Borrowed {
                compiled,
                context: Lent { cx, hosts },
                bodies: &mut self.bodies,
                new_keys: &mut self.new_keys,
            },
            listener: listener.map(|it| it as Listener<'_>),
            dt,
        };
        act(&mut walk, &self.version.top)
    }

    /// The use of a game's kind that a row of the table is or is in, and that node's id there.
    pub fn body_at(&self, row: usize) -> Option<(&dyn Inspect, usize)> {
        let (id, within) = self.version.locate(row)?;
        Some((self.bodies[self.version.kind_use(id)?.0].state(), within))
    }
}

struct Borrowed<'a, T: Reloadable, C: ?Sized> {
    compiled: &'a mut T,
    context: Lent<'a, C>,
    bodies: &'a mut [T::Body],
    new_keys: &'a mut NewKeys,
}

impl<T: Bindings<C>, C: ?Sized> Game for Borrowed<'_, T, C> {
    fn host(&mut self) -> &mut dyn Host {
        &mut self.context
    }

    fn key(&self, key: &Key) -> Value {
        self.new_keys.get(self.compiled, key)
    }

    fn set_key(&mut self, key: &Key, value: Value) -> bool {
        self.new_keys.set(self.compiled, key, value).is_ok()
    }

    fn call(&mut self, method: usize) -> Status {
        T::call(self.context.cx, method)
    }

    fn body(&mut self, kind_use: usize) -> &mut dyn Inspect {
        self.bodies[kind_use].state_mut()
    }

    fn step_body(&mut self, kind_use: usize, step: Step<'_>) -> Status {
        let body = &mut self.bodies[kind_use];
        self.compiled.step_body(self.context.cx, body, step)
    }

    fn compiled(&mut self) -> &mut dyn Inspect {
        self.compiled.state_mut()
    }
}
