//! `Tree` for whichever version an agent runs.

use bt_core::__private::{CommonMut, Fact, Mailbox, Reading, Reloadable, Sealed};
use bt_core::{KeyError, NodeInfo, Ticket, Tree, Value};

use super::Agent;

impl<T: Reloadable> Sealed for Agent<T> {
    fn __reading(&self, node: usize) -> Option<Reading> {
        match &self.run {
            Some(run) => run.reading(node),
            None => self.compiled.__reading(node),
        }
    }

    fn __held_events(&self) -> impl Iterator<Item = Fact> {
        let interpreted = self.run.iter().flat_map(|run| {
            let events = run.version.events.iter().zip(&run.state.mailboxes);
            events.filter_map(|(name, held)| held.fact(name, run.state.clock))
        });
        interpreted.chain(self.compiled.__held_events())
    }

    fn __move_clock(&mut self, seconds: f32) {
        let Some(run) = &mut self.run else {
            return self.compiled.__move_clock(seconds);
        };
        let state = &mut run.state;
        state.collect_events(&run.version, self.compiled.state_mut());
        let common = CommonMut {
            clock: Some(&mut state.clock),
            home: None,
            events: &mut state.mailboxes,
        };
        common.move_clock(seconds);
    }
}

impl<T: Reloadable> Tree for Agent<T> {
    fn tree_name(&self) -> &'static str {
        self.run.as_ref().map_or(T::NAME, |run| run.version.name)
    }

    fn keys(&self) -> &'static [&'static str] {
        let run = self.run.as_ref();
        run.map_or(T::KEYS, |run| run.version.key_names)
    }

    fn get_key(&self, key: &str) -> Option<Value> {
        let Some(run) = &self.run else {
            return self.compiled.get_key(key);
        };
        let key = run.version.keys.iter().find(|known| known.name == key)?;
        Some(run.new_keys.get(&self.compiled, *key))
    }

    fn set_key(&mut self, key: &str, value: Value) -> Result<(), KeyError> {
        let Some(run) = &mut self.run else {
            return self.compiled.set_key(key, value);
        };
        let key = run.version.keys.iter().find(|known| known.name == key);
        let key = *key.ok_or(KeyError::Unknown)?;
        run.new_keys.set(&mut self.compiled, key, value)
    }

    fn send_event(&mut self, name: &str) -> bool {
        let Some(run) = &mut self.run else {
            return self.compiled.send_event(name);
        };
        let event = run.version.event(name);
        if let Some(event) = event {
            run.state.mailboxes[event] = Mailbox::Sent;
        }
        event.is_some()
    }

    fn complete(&mut self, ticket: Ticket, success: bool) -> bool {
        let mut bodies = self.run.iter_mut().flat_map(|run| &mut run.bodies);
        bodies.any(|body| self.compiled.complete_body(body, ticket, success))
            || Tree::complete(&mut self.compiled, ticket, success)
    }

    fn nodes(&self) -> &'static [NodeInfo] {
        let run = self.run.as_ref();
        run.map_or(self.compiled.nodes(), |run| run.version.nodes)
    }

    fn is_running(&self, node: usize) -> bool {
        match &self.run {
            Some(run) => run.runs(node),
            None => self.compiled.is_running(node),
        }
    }

    fn active_path(&self) -> impl Iterator<Item = &'static NodeInfo> {
        let nodes = self.nodes().iter();
        nodes.filter(|node| self.is_running(node.id()))
    }

    fn restarted_on_load(&self) -> bool {
        self.run.is_none() && self.compiled.restarted_on_load()
    }
}

/// Implements `Tree` for a struct whose only field is an [`Agent`].
macro_rules! forward_tree {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> bt_core::__private::Sealed for $ty {
            fn __reading(&self, node: usize) -> Option<bt_core::__private::Reading> {
                self.0.__reading(node)
            }

            fn __held_events(&self) -> impl Iterator<Item = bt_core::__private::Fact> {
                self.0.__held_events()
            }

            fn __move_clock(&mut self, seconds: f32) {
                self.0.__move_clock(seconds);
            }
        }

        impl<$($generics)*> bt_core::Tree for $ty {
            fn tree_name(&self) -> &'static str {
                self.0.tree_name()
            }

            fn keys(&self) -> &'static [&'static str] {
                self.0.keys()
            }

            fn get_key(&self, key: &str) -> Option<bt_core::Value> {
                self.0.get_key(key)
            }

            fn set_key(&mut self, key: &str, value: bt_core::Value) -> Result<(), bt_core::KeyError> {
                self.0.set_key(key, value)
            }

            fn send_event(&mut self, name: &str) -> bool {
                self.0.send_event(name)
            }

            fn complete(&mut self, ticket: bt_core::Ticket, success: bool) -> bool {
                self.0.complete(ticket, success)
            }

            fn nodes(&self) -> &'static [bt_core::NodeInfo] {
                self.0.nodes()
            }

            fn is_running(&self, node: usize) -> bool {
                self.0.is_running(node)
            }

            fn active_path(&self) -> impl Iterator<Item = &'static bt_core::NodeInfo> {
                self.0.active_path()
            }

            fn restarted_on_load(&self) -> bool {
                self.0.restarted_on_load()
            }
        }
    };
}

pub(crate) use forward_tree;
