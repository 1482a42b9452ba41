//! An agent's state in an interpreted version.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bt_compiler::model::Operation;
use bt_core::__private::{
    Bindings, BodyCall, BodyState, ClockStep, DynState, EveryHost, Forecast, HeldKeys, Listener,
    Mailbox, Message, NO_TIME, Reach, Reloadable, Setting, State as _, elapsed, reach,
};
use bt_core::host::MoveToken;
use bt_core::{KeyError, Losses, Status, Value};

use super::lost::LostTask;
use crate::run::interpret::{Game, GameView, Holes, Lookahead, Node, Program, State, Walk};
use crate::run::version::Key;

#[derive(Clone)]
pub(super) struct Instance<B> {
    pub version: Arc<Program>,
    pub state: State,
    /// The state of each use of one of the game's kinds.
    pub bodies: Vec<B>,
    pub new_keys: NewKeys,
    pub lost: Vec<LostTask<B>>,
    pub losses: Losses,
}

/// The keys that are no field of the compiled struct, by the name that the field would have.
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
    pub fn get_new(&self, key: &Key) -> Option<Value> {
        let stored = self.0.get(key.field).filter(|_| !key.is_constant);
        stored.copied().or(key.start)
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

impl<B: BodyState> Instance<B> {
    /// An instance in which nothing has run.
    pub fn new<T: Reloadable<Body = B>>(version: Arc<Program>) -> Self {
        let mut state = State::new(&version);
        let bodies = version.uses.iter();
        let mut bodies: Vec<_> = bodies
            .filter_map(|kind| T::new_body(kind.build.number))
            .collect();
        let mut nodes = version.tree.nodes().iter();
        state.wanders = nodes.any(|node| matches!(node.operation, Operation::NavWander { .. }))
            || bodies
                .iter_mut()
                .any(|body| body.state_mut().lend().0.home.is_some());
        Self {
            version,
            state,
            bodies,
            new_keys: NewKeys::default(),
            lost: Vec::new(),
            losses: Losses::default(),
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
        if !self.version.slots.is_empty() {
            compiled.offer_to_fields(&self.version.slots, Message::Clock(ClockStep::tick(dt)));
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

    pub fn set_paused<T: Bindings<C, Body = B>, C: ?Sized>(
        &mut self,
        compiled: &mut T,
        cx: &mut C,
        pauses: bool,
    ) {
        // The nodes that a patch has left to start must still do so on the next tick.
        let starting = std::mem::take(&mut self.state.starting);
        self.walk(compiled, cx, NO_TIME, None, |walk, top| {
            walk.set_paused(top, pauses);
        });
        self.state.starting = starting;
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
        while !self.lost.is_empty() {
            self.lost.remove(0).end(compiled, cx);
        }
        let top = self.version.top(listener.is_some());
        let mut walk = Walk {
            version: &self.version,
            state: &mut self.state,
            game: &mut Borrowed {
                reach: &mut reach(compiled, cx),
                bodies: &mut self.bodies,
                first: 0,
                keys: &self.version.keys,
                new_keys: &mut self.new_keys,
            },
            listener: listener.map(|listener| listener as Listener<'_>),
            dt,
            admitted: None,
        };
        let result = act(&mut walk, top);
        if !self.state.starting.is_empty() {
            self.state.starting.clear();
        }
        self.update_bodies();
        result
    }

    /// Gives each body a copy of what all nodes share, for those who ask it between ticks.
    #[inline]
    pub fn update_bodies(&mut self) {
        for body in &mut self.bodies {
            self.state.lend(&self.version, body.state_mut());
        }
    }

    pub fn quiet_for<T: Reloadable<Body = B>>(
        &self,
        compiled: &T,
        under_way: Option<MoveToken>,
    ) -> f64 {
        // The game's own code may have left an event in the compiled tree.
        let mailboxes = [&self.state.mailboxes, compiled.state().common().events];
        let is_patched = !self.lost.is_empty() || !self.state.starting.is_empty();
        if is_patched || mailboxes.into_iter().any(Mailbox::any_new) {
            return 0.0;
        }
        self.look_ahead(compiled, under_way, |ahead| ahead.quiet_for(0))
    }

    pub fn look_ahead<T: Reloadable<Body = B>, R>(
        &self,
        compiled: &T,
        under_way: Option<MoveToken>,
        ask: impl FnOnce(&Lookahead<'_>) -> R,
    ) -> R {
        let game = &Viewed {
            instance: self,
            compiled,
            under_way,
        };
        ask(&Lookahead {
            version: &self.version,
            state: &self.state,
            game,
            under_way,
        })
    }

    pub fn sleep<T: Reloadable<Body = B>>(&mut self, compiled: &mut T, seconds: f64) {
        #[expect(
            clippy::redundant_closure_for_method_calls,
            reason = "its path fixes a lifetime"
        )]
        let paused = self.look_ahead(compiled, None, |ahead| ahead.paused());
        let step = Message::Clock(ClockStep::waiting(seconds));
        compiled.offer_to_fields(&self.version.slots, step);
        let mut sleep_body = |index: usize, is_paused| {
            if is_paused {
                compiled.offer_to_body(&mut self.bodies[index], step);
            } else {
                compiled.sleep_body(&mut self.bodies[index], seconds);
            }
        };
        self.state
            .sleep(&self.version, seconds, &paused, &mut sleep_body);
        self.update_bodies();
    }

    /// The use of a game's kind that a row of the table is or is in, and that node's id there.
    pub fn body_at(&self, row: usize) -> Option<(&B, usize)> {
        let &(id, within) = self.version.places.get(row)?;
        Some((&self.bodies[self.version.kind_use(id)?.0], within))
    }
}

impl<B: BodyState + PartialEq> PartialEq for Instance<B> {
    fn eq(&self, other: &Self) -> bool {
        let has_same_value = |key| {
            self.new_keys.get_new(key).unwrap_or_default()
                == other.new_keys.get_new(key).unwrap_or_default()
        };
        (self.version.digest, &self.lost) == (other.version.digest, &other.lost)
            && self.version.keys.iter().all(has_same_value)
            && self.has_come_as_far(other)
    }
}

struct Viewed<'a, T: Reloadable> {
    instance: &'a Instance<T::Body>,
    compiled: &'a T,
    under_way: Option<MoveToken>,
}

impl<T: Reloadable> GameView for Viewed<'_, T> {
    fn key(&self, key: &Key) -> Value {
        let read = |field| self.compiled.read_field(field);
        self.instance.new_keys.get(key, read).unwrap_or_default()
    }

    fn body(&self, kind_use: usize) -> &dyn DynState {
        self.instance.bodies[kind_use].state()
    }

    fn body_shields(&self, kind_use: usize) -> bool {
        self.compiled.body_shields(&self.instance.bodies[kind_use])
    }

    fn body_quiet_for(&self, kind_use: usize, settings: &[Setting]) -> f64 {
        self.compiled
            .body_quiet_for(&self.instance.bodies[kind_use], settings, self.under_way)
    }

    fn forecast_body(&self, kind_use: usize, settings: &[Setting]) -> Forecast {
        self.compiled
            .forecast_body(&self.instance.bodies[kind_use], settings)
    }
}

struct Borrowed<'a, R: ?Sized, B> {
    reach: &'a mut R,
    /// Those of the uses from `first` on. The ones before are busy, or out of this branch.
    bodies: &'a mut [B],
    first: usize,
    keys: &'a [Key],
    new_keys: &'a mut NewKeys,
}

/// The new keys, as a kind's body and what is interpreted beneath it take turns with them.
struct SharedKeys<'a> {
    keys: &'a [Key],
    values: RefCell<&'a mut NewKeys>,
}

impl HeldKeys for SharedKeys<'_> {
    fn get(&self, key: usize) -> Value {
        self.values
            .borrow()
            .get_new(&self.keys[key])
            .unwrap_or_default()
    }

    fn set(&self, key: usize, value: Value) {
        self.values
            .borrow_mut()
            .0
            .insert(self.keys[key].field, value);
    }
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
        let shared = SharedKeys {
            keys: self.keys,
            values: RefCell::new(self.new_keys),
        };
        let step = BodyCall {
            keys: &shared,
            listener: &mut *step.listener,
            ..step
        };
        (self.reach).step_body(&mut own[0], step, &mut |reach, body, hole, action| {
            let mut game = Borrowed {
                reach,
                bodies: later,
                first: kind_use + 1,
                keys: shared.keys,
                new_keys: &mut shared.values.borrow_mut(),
            };
            holes(&mut game, body, hole, action)
        })
    }

    fn body_shields(&self, kind_use: usize) -> bool {
        self.reach.body_shields(&self.bodies[kind_use - self.first])
    }

    fn offer_to_body(&mut self, kind_use: usize, message: Message<'_>) {
        (self.reach).offer_to_body(&mut self.bodies[kind_use - self.first], message);
    }

    fn compiled(&mut self) -> &mut dyn DynState {
        self.reach.compiled()
    }
}
