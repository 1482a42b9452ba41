//! One agent's tree: the compiled one, or a version that is interpreted with its fields.

mod run;
#[cfg(feature = "serde")]
mod save;
mod tree;

use std::sync::Arc;

use bt_core::__private::{Bindings, Listener, Reloadable};
use bt_core::{Status, Task, Trace};

use crate::run::interpret::Program;
use run::Run;
#[cfg(feature = "serde")]
pub(crate) use save::SavedRun;

pub struct Agent<T: Reloadable> {
    /// The blackboard, whichever version runs.
    pub(crate) compiled: T,
    run: Option<Box<Run<T::Body>>>,
}

impl<T: Reloadable + Clone> Clone for Agent<T>
where
    T::Body: Clone,
{
    fn clone(&self) -> Self {
        Self {
            compiled: self.compiled.clone(),
            run: self.run.clone(),
        }
    }
}

impl<T: Reloadable> Agent<T> {
    pub(crate) fn new(compiled: T) -> Self {
        Self {
            compiled,
            run: None,
        }
    }

    /// What it interprets, if anything.
    pub(crate) fn program(&self) -> Option<&Arc<Program>> {
        Some(&self.run.as_ref()?.version)
    }

    /// Nothing may be running.
    pub(crate) fn switch(&mut self, version: Arc<Program>) {
        let run = Run::new(version, self.run.take(), &mut self.compiled);
        self.run = Some(Box::new(run));
    }

    #[inline]
    pub(crate) fn tick<C: ?Sized>(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: Option<Listener<'_>>,
    ) -> Status
    where
        T: Bindings<C> + Task<C> + Trace<C>,
    {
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
