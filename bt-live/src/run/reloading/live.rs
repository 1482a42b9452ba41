//! Where files can run, the wrapper ticks the compiled tree or else the latest version of a file.

use std::sync::Arc;

pub use bt_core::__private::Reloadable as Wrappable;
use bt_core::__private::{Bindings, Listener, Sealed as _, carry_events, nest, observe, observer};
use bt_core::{NodePath, Status, Task, Trace, TraceEvent};

use super::instance::Instance;
use super::{Reloading, starts};
use crate::run::error::LoadError;
use crate::run::interpret::Program;
use crate::run::versions::Versions;

pub struct Live<T: Wrappable> {
    /// Without one, the compiled tree runs.
    pub(super) instance: Option<Box<Instance<T::Body>>>,
    /// Those of its mod, or those of its own files once they are watched.
    pub(super) versions: Option<Arc<Versions>>,
    /// Which of those it runs. The compiled one is 0.
    pub(super) generation: usize,
}

impl<T: Wrappable> Live<T> {
    pub(super) fn error(&self) -> Option<LoadError> {
        self.versions.as_ref()?.error()
    }

    pub(super) fn mod_path(&self) -> Option<&'static str> {
        self.versions.as_ref()?.mod_path
    }

    #[inline]
    pub(super) fn is_outdated(&self) -> bool {
        self.versions
            .as_ref()
            .is_some_and(|versions| versions.is_newer_than(self.generation))
    }
}

impl<T: Wrappable> Default for Live<T> {
    #[inline]
    fn default() -> Self {
        Self {
            instance: None,
            versions: None,
            generation: 0,
        }
    }
}

impl<T: Wrappable<Body: Clone>> Clone for Live<T> {
    fn clone(&self) -> Self {
        Self {
            instance: self.instance.clone(),
            versions: self.versions.clone(),
            generation: self.generation,
        }
    }
}

impl<T: Wrappable<Body: PartialEq>> PartialEq for Live<T> {
    fn eq(&self, other: &Self) -> bool {
        self.mod_path() == other.mod_path() && self.instance == other.instance
    }
}

impl<T: Wrappable> Reloading<T> {
    /// An agent that runs the latest of these versions. Nothing that the tree is running gets an `end`.
    pub(crate) fn following(tree: T, versions: Arc<Versions>) -> Self {
        let mut agent = Self {
            tree,
            live: Live::default(),
        };
        if let Some((generation, program)) = versions.numbered_latest() {
            agent.live.generation = generation;
            starts::give_to_newcomer(&mut agent.tree, &program);
            let next = agent.successor(program);
            agent.switch(next);
        }
        agent.live.versions = Some(versions);
        agent
    }

    /// Goes over to the latest of other versions on its next tick.
    #[cfg(feature = "reload")]
    pub(crate) fn follow(&mut self, versions: Arc<Versions>) {
        (self.live.versions, self.live.generation) = (Some(versions), 0);
    }

    /// What it interprets, if anything.
    pub(crate) fn program(&self) -> Option<&Program> {
        Some(&self.live.instance.as_ref()?.version)
    }

    /// Moves all that goes on in a new version out of the running one.
    fn successor(&mut self, program: Arc<Program>) -> Instance<T::Body> {
        let mut next = Instance::new::<T>(program);
        next.state.pacing = self.__pacing().copied().unwrap_or_default();
        next.losses = self.__as_dyn().losses();
        if let Some(old) = &mut self.live.instance {
            let version = Arc::clone(&old.version);
            next.take_over(&mut **old, version.identity());
        } else if let Some((old, identity)) = self.tree.movable() {
            next.take_over(old, identity);
        }
        next
    }

    /// The keys and the events go over last, since a task may change them as it ends.
    fn switch(&mut self, mut next: Instance<T::Body>) {
        let (mut losses, old) = (next.losses, self.live.instance.as_ref());
        starts::give_new(&mut self.tree, &next.version, old.map(|old| &**old.version));
        if let Some(old) = self.live.instance.take() {
            carry_events(&*old, &mut next, &mut losses);
            next.new_keys = old.new_keys;
        } else if let Some((old, _)) = self.tree.movable() {
            carry_events(old, &mut next, &mut losses);
            self.tree.retire();
        }
        next.losses = losses;
        next.update_bodies();
        self.live.instance = Some(Box::new(next));
    }

    #[inline]
    fn tick_latest<C: ?Sized>(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: Option<Listener<'_>>,
    ) -> Status
    where
        T: Bindings<C> + Task<C> + Trace<C>,
    {
        self.watch_own_files::<C>();
        if self.live.is_outdated() {
            self.go_over(cx);
        }
        match observer() {
            // Compiled code goes to the observer by itself.
            Some(observer) if self.live.instance.is_some() => observe(
                observer,
                self,
                Some(dt),
                listener,
                &mut |agent, listener| agent.tick_running(cx, dt, Some(listener)),
            ),
            _ => self.tick_running(cx, dt, listener),
        }
    }

    #[inline]
    fn tick_running<C: ?Sized>(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: Option<Listener<'_>>,
    ) -> Status
    where
        T: Bindings<C> + Task<C> + Trace<C>,
    {
        match (&mut self.live.instance, listener) {
            (Some(instance), listener) => instance.tick(&mut self.tree, cx, dt, listener),
            (None, Some(listener)) => self.tree.tick_traced(cx, dt, listener),
            (None, None) => self.tree.tick(cx, dt),
        }
    }

    #[cold]
    fn go_over<C: ?Sized>(&mut self, cx: &mut C)
    where
        T: Bindings<C> + Trace<C>,
    {
        let latest = self
            .live
            .versions
            .as_ref()
            .and_then(|versions| versions.numbered_latest());
        let Some((generation, program)) = latest else {
            return;
        };
        if self
            .program()
            .is_none_or(|running| running.digest != program.digest)
        {
            let next = self.successor(program);
            // A listener would take the nodes that go on for aborted.
            self.abort_running(cx, None);
            self.switch(next);
        }
        self.live.generation = generation;
    }

    fn abort_observed<C: ?Sized>(&mut self, cx: &mut C, listener: Option<Listener<'_>>)
    where
        T: Bindings<C> + Trace<C>,
    {
        match observer() {
            Some(observer) if self.live.instance.is_some() => {
                observe(observer, self, None, listener, &mut |agent, listener| {
                    agent.abort_running(cx, Some(listener));
                    Status::Failure
                });
            }
            _ => self.abort_running(cx, listener),
        }
    }

    fn set_paused<C: ?Sized>(&mut self, cx: &mut C, pauses: bool)
    where
        T: Bindings<C> + Task<C>,
    {
        if self.live.instance.is_some() {
            self.watch_own_files::<C>();
        }
        match &mut self.live.instance {
            Some(instance) => instance.set_paused(&mut self.tree, cx, pauses),
            None => self.tree.__set_paused(cx, pauses),
        }
    }

    fn abort_running<C: ?Sized>(&mut self, cx: &mut C, listener: Option<Listener<'_>>)
    where
        T: Bindings<C> + Trace<C>,
    {
        if self.live.instance.is_some() {
            self.watch_own_files::<C>();
        }
        match &mut self.live.instance {
            Some(instance) => instance.abort(&mut self.tree, cx, listener),
            None => self
                .tree
                .abort_traced(cx, listener.unwrap_or(&mut |_, _| {})),
        }
    }
}

#[cfg(feature = "reload")]
impl<T: Wrappable> Reloading<T> {
    /// What the tree was compiled from, if it has files to follow.
    #[inline]
    pub(super) fn own_files() -> Option<&'static bt_core::__private::Source> {
        T::source().filter(|source| !source.paths.is_empty())
    }

    /// Lets a newcomer be given the latest version's keys and events before its first tick.
    pub(super) fn up_to_date(mut self) -> Self {
        let watched = Self::own_files().and_then(crate::run::files::Watched::find);
        let versions = watched.map(|watched| Arc::clone(&watched.versions));
        let tree = self.tree.__as_dyn();
        match versions {
            Some(versions) if !tree.runs(0) && !tree.losses().run => {
                Self::following(self.tree, versions)
            }
            _ => {
                self.live.versions = versions;
                self
            }
        }
    }

    /// Only a context shows which host traits the files may use, so this waits for one.
    #[inline]
    fn watch_own_files<C: ?Sized>(&mut self)
    where
        T: Bindings<C>,
    {
        if self.live.versions.is_none()
            && let Some(source) = Self::own_files()
        {
            let watched = crate::run::files::Watched::find_or_follow::<T, C>(source);
            self.live.versions = Some(Arc::clone(&watched.versions));
            // A run from a save was loaded with no context to check it against.
            let is_offered = |host: &String| T::hosts().names().any(|name| name == host);
            self.live
                .instance
                .take_if(|loaded| !loaded.version.hosts.iter().all(is_offered));
        }
    }
}

#[cfg(not(feature = "reload"))]
impl<T: Wrappable> Reloading<T> {
    #[inline]
    pub(super) fn up_to_date(self) -> Self {
        self
    }

    #[inline]
    #[expect(clippy::unused_self, reason = "with the feature it is used")]
    fn watch_own_files<C: ?Sized>(&mut self) {}
}

impl<T: Bindings<C> + Task<C> + Trace<C>, C: ?Sized> Task<C> for Reloading<T> {
    #[inline]
    fn tick(&mut self, cx: &mut C, dt: f32) -> Status {
        self.tick_latest(cx, dt, None)
    }

    fn pause(&mut self, cx: &mut C) {
        self.set_paused(cx, true);
    }

    fn resume(&mut self, cx: &mut C) {
        self.set_paused(cx, false);
    }

    fn end(&mut self, cx: &mut C, _: bool) {
        self.abort_observed(cx, None);
    }

    nest!(C);
}

impl<T: Bindings<C> + Task<C> + Trace<C>, C: ?Sized> Trace<C> for Reloading<T> {
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        self.tick_latest(cx, dt, Some(&mut listener))
    }

    fn abort_traced(&mut self, cx: &mut C, mut listener: impl FnMut(NodePath<'_>, TraceEvent)) {
        self.abort_observed(cx, Some(&mut listener));
    }
}
