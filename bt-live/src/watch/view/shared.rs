//! What the game and the server both reach.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::{Instant, UNIX_EPOCH};

use bt_core::__private::Listener as OnEvent;
use bt_core::{NodeInfo, Status};

use super::changes::{Change, Glossary};
use super::controls::Controls;
use super::history::History;
use super::registry::{Agent, Key, Registry, SeenFilter};
use super::tracer::Tracer;
use crate::sync::lock;
use crate::watch::listener::{Action, Subject};

pub(super) struct Shared {
    /// Tells a page that stayed open that the game was started again.
    pub birth: u32,
    pub seen: SeenFilter,
    /// What every request needs.
    pub token: String,
    pub allows_changes: AtomicBool,
    /// The key of `focus.agent`, or 0, so that no other agent's tick takes a lock.
    traced: AtomicU64,
    started: Instant,
    /// Locked before `focus`, and for as long as it takes to change `traced`.
    registry: Mutex<Registry>,
    focus: Mutex<Focus>,
    /// With the agent that it has traced. It is held for a whole tick.
    tracer: Mutex<(Option<Key>, Tracer)>,
    /// Held by the tick that has the tracer.
    turn: Mutex<()>,
}

/// The traced agent. All pages share it.
#[derive(Default)]
pub(super) struct Focus {
    pub agent: Option<Arc<Agent>>,
    /// One that somebody picked stays when it stops ticking, since its last moments are of interest.
    is_picked: bool,
    pub history: History,
    pub controls: Controls,
    pub glossary: Arc<Glossary>,
    pub ground: Option<Arc<serde_json::Value>>,
}

impl Shared {
    pub fn new(token: String) -> Self {
        Self {
            birth: UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos(),
            seen: SeenFilter::new(),
            token,
            allows_changes: AtomicBool::new(false),
            traced: AtomicU64::new(0),
            started: Instant::now(),
            registry: Mutex::default(),
            focus: Mutex::default(),
            tracer: Mutex::default(),
            turn: Mutex::default(),
        }
    }

    pub fn focus(&self) -> MutexGuard<'_, Focus> {
        lock(&self.focus)
    }

    #[inline]
    pub fn is_traced(&self, key: Key) -> bool {
        self.traced.load(Relaxed) == key.0.get()
    }

    #[cold]
    pub fn register(
        &self,
        key: Key,
        name: &dyn Display,
        tree: &'static str,
        nodes: &'static [NodeInfo],
    ) {
        let mut registry = lock(&self.registry);
        let agent = registry.register(key, name, tree, nodes);
        if self.traced.load(Relaxed) == 0 {
            self.trace(&mut lock(&self.focus), agent.cloned());
        } else if self.is_traced(key) && agent.is_some() {
            lock(&self.focus).agent = agent.cloned();
        }
    }

    #[cold]
    pub fn listen(
        &self,
        key: Key,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        // A leaf of the last traced agent may be what ticks this one, so waiting could be for good.
        let turn = self.turn.try_lock();
        if matches!(turn, Err(TryLockError::WouldBlock)) {
            return subject.act(action, on_event);
        }
        self.tracer.clear_poison();
        let mut focus = self.focus();
        // What waits now is for an agent that the page has picked meanwhile.
        if !self.is_traced(key) {
            drop((focus, turn));
            return subject.act(action, on_event);
        }
        let changes = std::mem::take(&mut focus.controls.changes);
        let forced = focus.controls.forced.clone();
        let (glossary, ground) = (Arc::clone(&focus.glossary), focus.ground.clone());
        let wants_counts = focus.history.wants_counts(focus.controls.now());
        drop(focus);

        let (last, tracer) = &mut *lock(&self.tracer);
        if last.replace(key) != Some(key) {
            *tracer = tracer.for_next_agent();
        }
        let before = wants_counts.then(|| Arc::new(tracer.summary()));
        let notices = changes.iter().map(|it| it.apply(subject.tree(), &glossary));
        let notices: Vec<_> = notices.collect();
        let mut trace = |action, forced: &[(usize, Status)]| {
            let epoch = tracer.epoch();
            let status = (tracer.profile).trace(subject, action, forced, on_event);
            let (names, ground) = (glossary.names.as_ref(), ground.as_deref());
            let (tree, mut frame) = tracer.capture_frame(subject.tree().__as_dyn(), names, ground);
            frame.clock = Some(tracer.profile.clock);
            if tree.epoch == epoch {
                frame.forced = forced.iter().map(|&(row, _)| row).collect();
            }
            (status, (tree, frame))
        };
        let abort = Action {
            dt: None,
            slept: 0.0,
        };
        let restarts = changes.iter().any(|it| matches!(it, Change::Restart));
        let aborted = restarts.then(|| trace(abort, &[]).1);
        let (status, ticked) = trace(action, &forced);

        let mut focus = self.focus();
        if !notices.is_empty() {
            focus.controls.notice = notices.join(". ");
        }
        // The page may have picked another agent during the tick.
        if self.is_traced(key) {
            let mut before = before;
            for (tree, mut frame) in aborted.into_iter().chain([ticked]) {
                focus.controls.pass(&mut frame, &tree);
                focus.history.add(tree, frame, before.take());
            }
        }
        status
    }

    /// Forgets all agents, and lets the game go on.
    #[cfg(feature = "reload")]
    pub fn clear(&self, ground: Arc<serde_json::Value>) {
        let mut registry = lock(&self.registry);
        *registry = Registry::default();
        self.seen.reset();
        lock(&self.tracer).0 = None;
        let mut focus = self.focus();
        (focus.is_picked, focus.ground) = (false, Some(ground));
        focus.controls.set_pace("go");
        self.trace(&mut focus, None);
    }

    /// The agents that have ticked lately, in order of arrival, and the tables of their trees.
    pub fn recent_agents(&self) -> (Vec<Arc<Agent>>, Vec<&'static [NodeInfo]>) {
        let mut registry = lock(&self.registry);
        if registry.next_round(self.started.elapsed()) {
            self.seen.reset();
            let mut focus = lock(&self.focus);
            let is_present = |agent: &Arc<Agent>| registry.get(agent.key).is_some();
            if !focus.is_picked && !focus.agent.as_ref().is_some_and(is_present) {
                self.trace(&mut focus, registry.first().cloned());
            }
        }
        let (mut agents, tables) = registry.list();
        drop(registry);
        agents.sort_unstable_by_key(|agent| agent.number);
        (agents, tables)
    }

    /// Traces this agent from now on. Returns false if there is none such.
    pub fn pick(&self, key: Key) -> bool {
        let registry = lock(&self.registry);
        let Some(agent) = registry.get(key).cloned() else {
            return false;
        };
        let mut focus = lock(&self.focus);
        focus.is_picked = true;
        if !self.is_traced(key) {
            self.trace(&mut focus, Some(agent));
        }
        true
    }

    fn trace(&self, focus: &mut Focus, agent: Option<Arc<Agent>>) {
        let key = agent.as_ref().map_or(0, |agent| agent.key.0.get());
        self.traced.store(key, Relaxed);
        focus.agent = agent;
        focus.history.clear();
        focus.controls.forget();
    }
}
