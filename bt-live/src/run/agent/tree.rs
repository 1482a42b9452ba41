//! `Tree` for whichever version an agent runs.

use bt_core::__private::{
    CommonMut, DynTree, Mailbox, Message, Moment, Reading, Reloadable, Sealed, ShowBinding,
};
use bt_core::{KeyError, NodeInfo, Value};

use super::Agent;
use super::run::Run;

impl<T: Reloadable> Sealed for Agent<T> {
    fn __as_dyn(&self) -> &dyn DynTree {
        if self.run.is_some() {
            self
        } else {
            &self.compiled
        }
    }

    fn __as_dyn_mut(&mut self) -> &mut dyn DynTree {
        if self.run.is_some() {
            self
        } else {
            &mut self.compiled
        }
    }

    #[inline]
    fn __quiet_for(&self, is_moving: bool) -> f64 {
        match self.run {
            Some(_) => 0.0,
            None => self.compiled.__quiet_for(is_moving),
        }
    }

    #[inline]
    fn __sleep(&mut self, seconds: f64) {
        self.compiled.__sleep(seconds);
    }
}

impl<T: Reloadable> Agent<T> {
    fn interpreted(&self) -> &Run<T::Body> {
        self.run
            .as_ref()
            .expect("it reflects itself only while it is interpreted")
    }

    fn interpreted_mut(&mut self) -> (&mut Run<T::Body>, &mut T) {
        let run = self.run.as_mut();
        (
            run.expect("it reflects itself only while it is interpreted"),
            &mut self.compiled,
        )
    }
}

impl<T: Reloadable> DynTree for Agent<T> {
    fn name(&self) -> &'static str {
        self.interpreted().version.name
    }

    fn key_names(&self) -> &'static [&'static str] {
        self.interpreted().version.key_names
    }

    fn key(&self, name: &str) -> Option<Value> {
        let run = self.interpreted();
        let read = |field| self.compiled.read_field(field);
        Some(
            run.new_keys
                .get(&run.version.key(name)?, read)
                .unwrap_or_default(),
        )
    }

    fn store(&mut self, name: &str, value: Value) -> Result<(), KeyError> {
        let (run, compiled) = self.interpreted_mut();
        let key = run.version.key(name).ok_or(KeyError::Unknown)?;
        let write = |field, value| compiled.write_field(field, value);
        run.new_keys.set(&key, value, write)
    }

    fn table(&self) -> &'static [NodeInfo] {
        self.interpreted().version.nodes
    }

    fn runs(&self, row: usize) -> bool {
        let run = self.interpreted();
        match run.body_at(row) {
            Some((body, node)) => body.runs(node),
            None => (run.version.places.get(row)).is_some_and(|&(id, _)| run.state.runs(id)),
        }
    }

    fn has_restarted(&self) -> bool {
        self.interpreted().has_restarted
    }

    fn reading(&self, row: usize) -> Option<Reading> {
        let run = self.interpreted();
        match run.body_at(row) {
            Some((body, node)) => body.reading(node, run.state.clock),
            None => (run.state).reading(&run.version, run.version.places.get(row)?.0),
        }
    }

    fn fields(&self, visit: ShowBinding<'_>) {
        let keys = &self.interpreted().version.keys;
        self.compiled.fields(&mut |name, value| {
            if keys.iter().all(|key| key.field != name) {
                visit(name, value);
            }
        });
    }

    fn bindings(&self, row: usize, visit: ShowBinding<'_>) {
        let run = self.interpreted();
        if let Some(&(id, 0)) = run.version.places.get(row)
            && let Some((_, kind)) = run.version.kind_use(id)
        {
            for ((.., parameter), value) in kind.keyed.iter().zip(run.state.arguments(id)) {
                visit(parameter.name, Some(&format_args!("{value}")));
            }
        }
        if let Some((body, node)) = run.body_at(row) {
            body.bindings(node, visit);
        }
    }

    fn nested(&self, row: usize) -> Option<&dyn DynTree> {
        let (body, node) = self.interpreted().body_at(row)?;
        body.nested(node)
    }

    /// An edit that takes a part away must not turn the game's question into an error.
    fn knows_within(&self, name: &str) -> bool {
        bt_core::__private::is_doing(&self.compiled, name).is_some()
    }

    fn mailboxes(&self) -> (&[&'static str], &[Mailbox], Moment) {
        let Run { version, state, .. } = self.interpreted();
        (&version.events, &state.mailboxes, state.clock)
    }

    fn deliver(&mut self, message: Message<'_>) -> bool {
        let (run, compiled) = self.interpreted_mut();
        let is_posted = message.post(&run.version.events, &mut run.state.mailboxes);
        let bodies = run.bodies.iter_mut();
        bodies.fold(is_posted, |is_taken, body| {
            compiled.offer_to_body(body, message) | is_taken
        })
    }

    fn move_clock(&mut self, seconds: f32) {
        let (Run { version, state, .. }, compiled) = self.interpreted_mut();
        state.collect_events(version, compiled.state_mut());
        let common = CommonMut {
            clock: Some(&mut state.clock),
            home: None,
            events: &mut state.mailboxes,
        };
        common.move_clock(seconds);
    }
}
