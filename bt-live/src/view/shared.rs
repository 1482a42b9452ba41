//! What the game and the server both reach.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant, UNIX_EPOCH};

use bt_core::NodeInfo;

use super::history::{Frame, History, Tick};
use super::roster::{Agent, Key, Roll, Roster};

pub(super) struct Shared {
    /// Tells a page that stayed open that the game was started again.
    pub birth: u32,
    pub roll: Roll,
    pub ground: OnceLock<serde_json::Value>,
    /// The key of `focus.agent`, or 0, so that no other agent's tick takes a lock.
    traced: AtomicU64,
    started: Instant,
    /// Locked before `focus`, and for as long as it takes to change `traced`.
    roster: Mutex<Roster>,
    focus: Mutex<Focus>,
}

/// The traced agent. All pages share it.
#[derive(Default)]
struct Focus {
    agent: Option<Arc<Agent>>,
    /// One that somebody picked stays when it stops ticking, since its last moments are of interest.
    is_picked: bool,
    history: History,
    moment: Option<Arc<str>>,
}

/// What a page has yet to see.
pub(super) struct News {
    pub agent: Option<Arc<Agent>>,
    pub frames: Vec<Arc<Frame>>,
}

impl Shared {
    pub fn new() -> Self {
        Self {
            birth: UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos(),
            roll: Roll::new(),
            ground: OnceLock::new(),
            traced: AtomicU64::new(0),
            started: Instant::now(),
            roster: Mutex::new(Roster::default()),
            focus: Mutex::default(),
        }
    }

    /// The time since the view began.
    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    #[inline]
    pub fn is_traced(&self, key: Key) -> bool {
        self.traced.load(Relaxed) == key.0.get()
    }

    #[cold]
    pub fn sign_in(
        &self,
        key: Key,
        name: &dyn Display,
        tree: &'static str,
        nodes: &'static [NodeInfo],
    ) {
        let mut roster = lock(&self.roster);
        let agent = roster.sign_in(key, name, tree, nodes);
        if self.traced.load(Relaxed) == 0 {
            self.trace(&mut lock(&self.focus), agent.cloned());
        } else if self.is_traced(key) && agent.is_some() {
            lock(&self.focus).agent = agent.cloned();
        }
    }

    pub fn record(&self, key: Key, tick: Tick) {
        let mut focus = lock(&self.focus);
        // The page may have picked another agent during the tick.
        if self.is_traced(key) {
            let moment = focus.moment.take();
            focus.history.add(self.now(), tick, moment);
        }
    }

    #[cfg(feature = "reload")]
    pub fn set_moment(&self, moment: Arc<str>) {
        lock(&self.focus).moment = Some(moment);
    }

    /// The frames from this one on. The newest may have grown since it was last seen.
    pub fn news(&self, from: u64) -> News {
        let focus = lock(&self.focus);
        News {
            agent: focus.agent.clone(),
            frames: focus.history.since(from),
        }
    }

    /// The agents that have ticked lately, in order of arrival, and the tables of their trees.
    pub fn census(&self) -> (Vec<Arc<Agent>>, Vec<&'static [NodeInfo]>) {
        let mut roster = lock(&self.roster);
        if roster.next_round(self.now()) {
            self.roll.begin_again();
            let mut focus = lock(&self.focus);
            let is_present = |agent: &Arc<Agent>| roster.get(agent.key).is_some();
            if !focus.is_picked && !focus.agent.as_ref().is_some_and(is_present) {
                self.trace(&mut focus, roster.first().cloned());
            }
        }
        let (mut agents, tables) = roster.list();
        drop(roster);
        agents.sort_unstable_by_key(|agent| agent.number);
        (agents, tables)
    }

    /// Traces this agent from now on. Returns false if there is none such.
    pub fn pick(&self, key: Key) -> bool {
        let roster = lock(&self.roster);
        let Some(agent) = roster.get(key).cloned() else {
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
    }
}

/// The worst that a panic in a game's `Display` can leave behind is a missing name.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
