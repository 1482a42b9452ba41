//! An agent that goes over to each new version of its files.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bt_core::__private::{Bindings, DynTree, Listener, Reloadable, Sealed, Source};
use bt_core::{Status, Task, Trace, Tree};

use super::watched::Watched;
use crate::run::agent::Agent;
use crate::run::error::LoadError;
use crate::run::interpret::Program;

/// Nothing tells a sleeping agent of a new version, so it looks this often, in seconds.
const LONGEST_SLEEP: f64 = 0.25;

pub struct Following<T: Reloadable> {
    agent: Agent<T>,
    watched: Option<Arc<Watched>>,
    /// Which of the watched file's versions it runs. The compiled one is 0.
    generation: usize,
}

impl<T: Reloadable> Clone for Following<T>
where
    Agent<T>: Clone,
{
    fn clone(&self) -> Self {
        Self {
            agent: self.agent.clone(),
            watched: self.watched.clone(),
            generation: self.generation,
        }
    }
}

impl<T: Reloadable> Following<T> {
    #[inline]
    fn source() -> Option<&'static Source> {
        T::source().filter(|it| !it.paths.is_empty())
    }

    pub(crate) fn wrap(compiled: T) -> Self {
        Self::new(compiled, Self::source().and_then(Watched::find))
    }

    pub(crate) fn new(compiled: T, watched: Option<Arc<Watched>>) -> Self {
        let is_fresh = !compiled.is_running(0) && !compiled.restarted_on_load();
        let mut this = Self {
            agent: Agent::new(compiled),
            watched,
            generation: 0,
        };
        // A newcomer can be given the latest version's keys and events before its first tick.
        if let Some((generation, version)) = this.newer().filter(|_| is_fresh) {
            this.generation = generation;
            this.agent.switch(version);
        }
        this
    }

    pub(crate) fn error(&self) -> Option<LoadError> {
        self.watched.as_ref()?.error()
    }

    #[inline]
    fn newer(&self) -> Option<(usize, Arc<Program>)> {
        self.watched.as_ref()?.newer_than(self.generation)
    }

    /// Ticks the latest version.
    #[inline]
    pub(crate) fn tick<C: ?Sized>(
        &mut self,
        cx: &mut C,
        dt: f32,
        mut listener: Option<Listener<'_>>,
    ) -> Status
    where
        T: Bindings<C> + Task<C> + Trace<C>,
    {
        if self.watched.is_none() {
            self.watched = Self::source().map(Watched::find_or_follow::<T, C>);
        }
        if let Some((generation, version)) = self.newer() {
            let listener = listener.as_mut().map(|it| &mut **it as Listener<'_>);
            self.agent.abort(cx, listener);
            self.generation = generation;
            self.agent.switch(version);
        }
        self.agent.tick(cx, dt, listener)
    }
}

impl<T: Reloadable> Deref for Following<T> {
    type Target = Agent<T>;

    #[inline]
    fn deref(&self) -> &Agent<T> {
        &self.agent
    }
}

impl<T: Reloadable> DerefMut for Following<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Agent<T> {
        &mut self.agent
    }
}

impl<T: Reloadable> Sealed for Following<T> {
    fn __as_dyn(&self) -> &dyn DynTree {
        self.agent.__as_dyn()
    }

    fn __as_dyn_mut(&mut self) -> &mut dyn DynTree {
        self.agent.__as_dyn_mut()
    }

    #[inline]
    fn __quiet_for(&self, is_moving: bool) -> f64 {
        match Self::source() {
            _ if self.newer().is_some() => 0.0,
            Some(_) => self.agent.__quiet_for(is_moving).min(LONGEST_SLEEP),
            None => self.agent.__quiet_for(is_moving),
        }
    }

    #[inline]
    fn __sleep(&mut self, seconds: f64) {
        self.agent.__sleep(seconds);
    }
}
