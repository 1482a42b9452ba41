//! `Tree` for whichever version an agent runs.

use bt_core::__private::{
    BodyState, ClockStep, CommonMut, DynTree, Inbox, Mailbox, Message, Moment, ObjectMap, Pacing,
    PartSearch, Reading, Reloadable, Sealed, ShowBinding, ShowTree, Tickets, map_blackboard,
    nested_have_new_events,
};
use bt_core::host::MoveToken;
use bt_core::{KeyError, Losses, NodeInfo, Value};

use super::Reloading;
use super::instance::Instance;

impl<T: Reloadable> Sealed for Reloading<T> {
    fn __as_dyn(&self) -> &dyn DynTree {
        if self.live.instance.is_some() {
            self
        } else {
            &self.tree
        }
    }

    fn __as_dyn_mut(&mut self) -> &mut dyn DynTree {
        if self.live.instance.is_some() {
            self
        } else {
            &mut self.tree
        }
    }

    #[inline]
    fn __quiet_for(&self, under_way: Option<MoveToken>) -> f64 {
        match &self.live.instance {
            _ if self.live.is_outdated() => 0.0,
            Some(_) if nested_have_new_events(self) => 0.0,
            Some(instance) => instance.quiet_for(&self.tree, under_way),
            None => self.tree.__quiet_for(under_way),
        }
    }

    #[inline]
    fn __sleep(&mut self, seconds: f64) {
        match &mut self.live.instance {
            Some(instance) => instance.sleep(&mut self.tree, seconds),
            None => self.tree.__sleep(seconds),
        }
    }

    #[inline]
    fn __is_shielded(&self) -> bool {
        match &self.live.instance {
            Some(instance) => instance.look_ahead(&self.tree, None, |ahead| ahead.is_shielded(0)),
            None => self.tree.__is_shielded(),
        }
    }

    #[inline]
    fn __move_clock(&mut self, step: ClockStep) {
        let Some(instance) = &mut self.live.instance else {
            return self.tree.__move_clock(step);
        };
        let state = &mut instance.state;
        state.collect_events(&instance.version, self.tree.state_mut());
        let common = CommonMut {
            clock: Some(&mut state.clock),
            events: &mut state.mailboxes,
            ..CommonMut::default()
        };
        common.move_clock(step);
        instance.update_bodies();
        self.deliver(Message::Clock(step));
    }

    #[inline]
    fn __pacing(&mut self) -> Option<&mut Pacing> {
        match &mut self.live.instance {
            Some(instance) => Some(&mut instance.state.pacing),
            None => self.tree.__pacing(),
        }
    }
}

impl<T: Reloadable> Reloading<T> {
    fn interpreted(&self) -> &Instance<T::Body> {
        self.live
            .instance
            .as_ref()
            .expect("it is its own `DynTree` only while it is interpreted")
    }

    /// A version may have keys that the compiled tree lacks, and the other way round. Those of both
    /// are mapped once, since they are read before either is written.
    fn map_keys(&mut self, map: ObjectMap<'_>) {
        let keys = self.key_names().iter();
        let mapped = keys.filter_map(|&name| match self.key(name)? {
            object @ Value::Object(_) => Some((name, map.value(object))),
            _ => None,
        });
        let mapped: Vec<_> = mapped.collect();
        map_blackboard(&mut self.tree, map);
        for (name, object) in mapped {
            _ = self.store(name, object);
        }
    }

    fn interpreted_mut(&mut self) -> (&mut Instance<T::Body>, &mut T) {
        let instance = self.live.instance.as_mut();
        (
            instance.expect("it is its own `DynTree` only while it is interpreted"),
            &mut self.tree,
        )
    }
}

impl<T: Reloadable> DynTree for Reloading<T> {
    fn name(&self) -> &'static str {
        self.interpreted().version.name
    }

    fn is_named(&self, name: &str) -> bool {
        // An `Interpreter` has no struct.
        self.name() == name || T::NAME == name && !name.is_empty()
    }

    fn key_names(&self) -> &'static [&'static str] {
        self.interpreted().version.key_names
    }

    fn key(&self, name: &str) -> Option<Value> {
        let instance = self.interpreted();
        let read = |field| self.tree.read_field(field);
        Some(
            instance
                .new_keys
                .get(&instance.version.key(name)?, read)
                .unwrap_or_default(),
        )
    }

    fn store(&mut self, name: &str, value: Value) -> Result<(), KeyError> {
        let (instance, compiled) = self.interpreted_mut();
        let key = instance.version.key(name).ok_or(KeyError::Unknown)?;
        let write = |field, value| compiled.write_field(field, value);
        instance.new_keys.set(&key, value, write)
    }

    fn table(&self) -> &'static [NodeInfo] {
        self.interpreted().version.nodes
    }

    fn runs(&self, row: usize) -> bool {
        let instance = self.interpreted();
        match instance.body_at(row) {
            Some((body, node)) => body.state().runs(node),
            None => {
                (instance.version.places.get(row)).is_some_and(|&(id, _)| instance.state.runs(id))
            }
        }
    }

    fn losses(&self) -> Losses {
        self.interpreted().losses
    }

    fn tickets(&mut self) -> Option<&mut Tickets> {
        Some(&mut self.interpreted_mut().0.state.tickets)
    }

    fn reading(&self, row: usize) -> Option<Reading> {
        let instance = self.interpreted();
        match instance.body_at(row) {
            Some((body, node)) => body.state().reading(node, instance.state.clock),
            None => {
                (instance.state).reading(&instance.version, instance.version.places.get(row)?.0)
            }
        }
    }

    fn fields(&self, visit: ShowBinding<'_>) {
        let keys = &self.interpreted().version.keys;
        self.tree.fields(&mut |name, value| {
            if keys.iter().all(|key| key.is_new || key.field != name) {
                visit(name, value);
            }
        });
    }

    fn bindings(&self, row: usize, visit: ShowBinding<'_>) {
        let instance = self.interpreted();
        if let Some(&(id, 0)) = instance.version.places.get(row)
            && let Some((_, kind)) = instance.version.kind_use(id)
        {
            for ((.., parameter), value) in kind.keyed.iter().zip(instance.state.arguments(id)) {
                visit(parameter.name, Some(&format_args!("{value}")));
            }
        }
        if let Some((body, node)) = instance.body_at(row) {
            body.state().bindings(node, visit);
        }
    }

    fn nested(&self, row: usize) -> Option<&dyn DynTree> {
        let (body, node) = self.interpreted().body_at(row)?;
        body.state()
            .nested(node)
            .or_else(|| self.tree.tree_in_body(body, node.try_into().ok()?))
    }

    fn slots<'a>(&'a self, visit: ShowTree<'_, 'a>) {
        self.tree
            .show_trees_in_fields(&self.interpreted().version.slots, visit);
    }

    /// An edit that takes a part away must not turn the game's question into an error.
    fn knows(&self, search: PartSearch<'_>) -> bool {
        let mut bodies = self.interpreted().bodies.iter();
        self.tree.knows(search) || bodies.any(|body| body.state().task_types_know(search))
    }

    fn mailboxes(&self) -> (&[Inbox], &[Mailbox], Moment) {
        let Instance { version, state, .. } = self.interpreted();
        (&version.events, &state.mailboxes, state.clock)
    }

    fn deliver(&mut self, message: Message<'_>) -> bool {
        if let Message::Map(map) = message {
            self.map_keys(map);
        }
        let (instance, compiled) = self.interpreted_mut();
        let Instance { version, state, .. } = instance;
        let is_posted = message.post(&version.events, &mut state.mailboxes, state.clock);
        let bodies = instance.bodies.iter_mut();
        let is_in_slot = compiled.offer_to_fields(&instance.version.slots, message);
        bodies.fold(is_posted | is_in_slot, |is_taken, body| {
            compiled.offer_to_body(body, message) | is_taken
        })
    }
}
