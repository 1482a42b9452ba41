//! One agent's tree: compiled at first, and interpreted once its files have changed.

mod run;
mod tree;

use std::sync::Arc;

use bt_core::__private::{Bindings, Listener, Reloadable};
use bt_core::{Status, Task, Trace, Tree};

use crate::LoadError;
use crate::interpret::Program;
use crate::watch::Watched;
use run::Run;

pub struct Agent<T: Reloadable> {
    /// The blackboard, whichever version runs.
    pub(crate) compiled: T,
    watched: Option<Arc<Watched>>,
    /// Which of the watched file's versions it runs. The compiled one is 0.
    generation: usize,
    run: Option<Box<Run<T::Body>>>,
}

impl<T: Reloadable + Clone> Clone for Agent<T>
where
    T::Body: Clone,
{
    fn clone(&self) -> Self {
        Self {
            compiled: self.compiled.clone(),
            watched: self.watched.clone(),
            generation: self.generation,
            run: self.run.clone(),
        }
    }
}

impl<T: Reloadable> Agent<T> {
    pub(crate) fn wrap(compiled: T) -> Self {
        Self::new(compiled, T::source().and_then(Watched::find))
    }

    pub(crate) fn new(compiled: T, watched: Option<Arc<Watched>>) -> Self {
        let mut agent = Self {
            compiled,
            watched,
            generation: 0,
            run: None,
        };
        // A newcomer can be given the latest version's keys and events before its first tick.
        if !agent.compiled.is_running(0)
            && !agent.compiled.restarted_on_load()
            && let Some((generation, version)) = agent.newer()
        {
            agent.switch(generation, version);
        }
        agent
    }

    pub(crate) fn error(&self) -> Option<LoadError> {
        self.watched.as_ref()?.error()
    }

    #[inline]
    fn newer(&self) -> Option<(usize, Arc<Program>)> {
        self.watched.as_ref()?.newer_than(self.generation)
    }

    /// Nothing may be running.
    fn switch(&mut self, generation: usize, version: Arc<Program>) {
        let run = Run::new(version, self.run.take(), &mut self.compiled);
        (self.generation, self.run) = (generation, Some(Box::new(run)));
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
            self.watched = T::source().map(Watched::find_or_follow::<T, C>);
        }
        if let Some((generation, version)) = self.newer() {
            self.abort(cx, listener.as_mut().map(|it| &mut **it as Listener<'_>));
            self.switch(generation, version);
        }
        match (&mut self.run, listener) {
            (Some(run), listener) => run.tick(&mut self.compiled, cx, dt, listener),
            (None, Some(listener)) => self.compiled.tick_traced_deep(cx, dt, listener),
            (None, None) => self.compiled.tick(cx, dt),
        }
    }

    pub(crate) fn abort<C: ?Sized>(&mut self, cx: &mut C, listener: Option<Listener<'_>>)
    where
        T: Bindings<C> + Trace<C>,
    {
        match &mut self.run {
            Some(run) => run.abort(&mut self.compiled, cx, listener),
            None => (self.compiled).abort_traced_deep(cx, listener.unwrap_or(&mut |_, _| {})),
        }
    }
}
