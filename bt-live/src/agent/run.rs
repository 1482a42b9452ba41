//! An agent's state in an interpreted version.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_core::__private::{Bindings, BodyState, Inspect, Lent, Listener, Reloadable, State, Step};
use bt_core::{KeyError, Status, Value};

use crate::machine::{Game, Host, Machine, Pass, abort_tree, tick_tree};
use crate::version::{Key, Version};

#[derive(Clone)]
pub(super) struct Run<B> {
    pub version: Arc<Version>,
    pub machine: Machine,
    /// The state of each use of a game-defined kind.
    pub bodies: Vec<B>,
    pub new_keys: NewKeys,
}

/// The keys that the compiled struct has no field for, by the name that the field would have.
#[derive(Clone, Default)]
pub(super) struct NewKeys(BTreeMap<&'static str, Value>);

impl NewKeys {
    pub fn get(&self, compiled: &impl Reloadable, key: Key) -> Value {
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
        key: Key,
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
        version: Arc<Version>,
        previous: Option<Box<Self>>,
        compiled: &mut T,
    ) -> Self {
        let (mut machine, mut new_keys) = (version.start.clone(), NewKeys::default());
        if let Some(previous) = previous {
            (machine.clock, machine.home) = (previous.machine.clock, previous.machine.home);
            let held = previous.version.events.iter();
            for (name, held) in held.zip(previous.machine.mailboxes) {
                if let Some(event) = version.event(name) {
                    machine.mailboxes[event] = held;
                }
            }
            new_keys = previous.new_keys;
        } else {
            let memory = compiled.state().memory();
            machine.clock = memory.clock.copied().unwrap_or_default();
            machine.home = memory.home.copied().unwrap_or_default();
            machine.collect_events(&version, compiled.state_mut());
            compiled.retire();
        }
        let bodies = version.uses.iter();
        let bodies = bodies.filter_map(|it| T::new_body(it.build.number));
        Self {
            bodies: bodies.collect(),
            version,
            machine,
            new_keys,
        }
    }

    pub fn tick<T: Bindings<C, Body = B>, C: ?Sized>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        dt: f32,
        listener: Listener<'_>,
    ) -> Status {
        self.pass(compiled, cx, dt, listener, tick_tree)
    }

    pub fn abort<T: Bindings<C, Body = B>, C: ?Sized>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        listener: Listener<'_>,
    ) {
        self.pass(compiled, cx, 0.0, listener, abort_tree);
    }

    fn pass<T: Bindings<C, Body = B>, C: ?Sized, R>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        dt: f32,
        listener: Listener<'_>,
        work: fn(Pass<'_>) -> R,
    ) -> R {
        let hosts = T::hosts();
        work(Pass {
            version: &self.version,
            machine: &mut self.machine,
            game: &mut Borrowed {
                compiled,
                context: Lent { cx, hosts },
                bodies: &mut self.bodies,
                new_keys: &mut self.new_keys,
            },
            listener,
            dt,
        })
    }

    /// Whether the node in this row of the table is running.
    pub fn runs(&self, row: usize) -> bool {
        let version = &*self.version;
        let calls = version.uses.iter().map(|it| version.rows[it.node]);
        let inside = calls
            .zip(&version.uses)
            .zip(&self.bodies)
            .find_map(|((call, it), body)| {
                let node = row.checked_sub(call)? + 1;
                (node < it.build.nodes.len()).then(|| body.state().runs(node))
            });
        let id = version.rows[..version.tree.nodes.len()].binary_search(&row);
        inside.unwrap_or_else(|| id.is_ok_and(|id| self.machine.runs(id)))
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

    fn key(&self, key: Key) -> Value {
        self.new_keys.get(self.compiled, key)
    }

    fn set_key(&mut self, key: Key, value: Value) {
        let stored = self.new_keys.set(self.compiled, key, value);
        debug_assert!(stored.is_ok(), "a file is checked for what its keys hold");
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
