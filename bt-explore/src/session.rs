//! What a thread knows of the frame that it runs. The frame ticks its trees as a game would, so
//! bt-core hands each tick and each random draw to the thread's observer.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::panic::Location;
use std::thread::LocalKey;
use std::{mem, ptr};

use bt_core::__private::{DynTree, Listener, OBSERVER, Observed, Observer, elapsed};
use bt_core::{NodeInfo, NodePath, Status};

use crate::choice::{Answer, Choice, Script, Site};
use crate::explorer::Frame;
use crate::story::{self, Narrator};
use crate::switch::{Branch, Switch, TickLog};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Something that happened in a frame, besides its change of state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Note {
    Choice(Site, Answer),
    Draw(Answer),
    Switch(Switch),
    EndOfFrame,
}

/// Which nodes of one type of tree have started.
pub(crate) struct Coverage {
    pub tree: &'static str,
    pub nodes: &'static [NodeInfo],
    pub has_started: Vec<bool>,
}

#[derive(Default)]
pub(crate) struct Session {
    pub script: Script,
    pub notes: Vec<Note>,
    pub coverage: Vec<Coverage>,
    pub narrator: Option<Narrator>,
    /// These are the addresses of the state that the frame changes.
    state: Range<usize>,
    /// The outermost tree that is acting is known by its offset in the state.
    agent: Option<usize>,
    dt: f32,
    /// Whether a branch was interrupted in the trees that the acting tree has run so far.
    is_interrupted: bool,
    spare_logs: Vec<TickLog>,
}

impl Session {
    /// Makes this the thread's session for a while.
    pub fn enter<R>(&mut self, work: impl FnOnce() -> R) -> R {
        struct Leave<'a>(&'a mut Session);

        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                with(|session| mem::swap(session, self.0));
            }
        }

        with(|session| mem::swap(session, self));
        let _leave = Leave(self);
        work()
    }

    /// Begins with a state's first combination of choices.
    pub fn start_over(&mut self) {
        self.script.clear();
        self.notes.clear();
    }

    /// Has the coverage of a type of tree, from its first tick on.
    pub fn coverage_of(&mut self, tree: &'static str, nodes: &'static [NodeInfo]) -> &mut [bool] {
        let known = (self.coverage.iter()).position(|known| ptr::eq(known.nodes, nodes));
        let index = known.unwrap_or_else(|| {
            self.coverage.push(Coverage {
                tree,
                nodes,
                has_started: vec![false; nodes.len()],
            });
            self.coverage.len() - 1
        });
        &mut self.coverage[index].has_started
    }

    fn draw(&mut self, count: u32) -> u32 {
        let answer = self.script.answer(count);
        self.notes.push(Note::Draw(answer));
        answer.value
    }

    fn note_tick(&mut self, tree: &dyn DynTree, mut log: TickLog) {
        let (table, agent) = (tree.table(), self.agent.unwrap_or_default());
        let has_started = self.coverage_of(tree.name(), table);
        for &node in &log.started {
            has_started[node] = true;
        }
        let mut interrupted = log.interrupted(table);
        if self.is_interrupted {
            interrupted.append(&mut log.hosts);
        }
        self.is_interrupted = !interrupted.is_empty();
        log.each_switch(tree, &interrupted, |nodes| {
            let [loser, winner] = nodes.map(|node| Branch {
                agent,
                node: &table[node],
            });
            self.notes.push(Note::Switch(Switch { loser, winner }));
        });
        log.clear();
        self.spare_logs.push(log);
    }
}

pub(crate) fn with<R>(work: impl FnOnce(&mut Session) -> R) -> R {
    SESSION.with_borrow_mut(work)
}

/// Gives a thread-local a value for a while, even if the work panics.
pub(crate) fn with_hook<H: Copy, R>(
    hook: &'static LocalKey<Cell<H>>,
    value: H,
    work: impl FnOnce() -> R,
) -> R {
    struct Restore<H: Copy + 'static>(&'static LocalKey<Cell<H>>, H);

    impl<H: Copy> Drop for Restore<H> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }

    let _restore = Restore(hook, hook.replace(value));
    work()
}

/// Runs one frame with the session's script.
pub(crate) fn run_frame<T, W>(state: &mut (T, W), frame: &Frame<'_, T, W>) {
    let start = ptr::from_ref(state).addr();
    with(|session| (session.state, session.agent) = (start..start + size_of_val(state), None));
    with_hook(&OBSERVER, Some(&Hooks), || {
        frame(&mut state.0, &mut state.1, Choice(()));
    });
}

#[track_caller]
pub(crate) fn choose(site: &'static Location<'static>, count: u32, is_flag: bool) -> u32 {
    assert!(
        OBSERVER.get().is_some(),
        "a choice can be made only within an explorer's frame, and on its thread"
    );
    with(|session| {
        let answer = session.script.answer(count);
        session.notes.push(Note::Choice(Site(site), answer));
        if let Some(narrator) = &mut session.narrator {
            narrator.chose(answer.value, is_flag);
        }
        answer.value
    })
}

struct Hooks;

impl Observer for Hooks {
    fn act(
        &self,
        tree: &mut dyn Observed,
        dt: Option<f32>,
        mut listener: Option<Listener<'_>>,
    ) -> Status {
        let address = ptr::from_ref(tree.__as_dyn()).addr();
        let (mut log, outer, is_narrated) = with(|session| {
            let outer = (
                session.agent,
                session.dt,
                mem::take(&mut session.is_interrupted),
            );
            // A tree on the heap has another address in each state.
            let is_inline = session.state.contains(&address);
            let offset = is_inline.then(|| address - session.state.start);
            session.agent.get_or_insert(offset.unwrap_or(usize::MAX));
            session.dt = elapsed(dt.unwrap_or_default());
            let log = session.spare_logs.pop().unwrap_or_default();
            (log, outer, session.narrator.is_some())
        });
        // The usual case has a closure of its own, which need not copy the path.
        let status = if listener.is_none() && !is_narrated {
            tree.act(&mut |path, event| log.note(path, event))
        } else {
            let mut listen = |path: NodePath<'_>, event| {
                log.note(path, event);
                if let Some(listener) = &mut listener {
                    listener(path, event);
                }
            };
            if is_narrated {
                story::narrate(tree, dt, outer.0.is_none(), &mut listen)
            } else {
                tree.act(&mut listen)
            }
        };
        with(|session| {
            session.note_tick(tree.__as_dyn(), log);
            (session.agent, session.dt) = (outer.0, outer.1);
            session.is_interrupted |= outer.2;
        });
        status
    }

    fn outcome(&self, count: usize) -> usize {
        with(|session| session.draw(u32::try_from(count).unwrap_or(u32::MAX))) as usize
    }

    /// Times that are less than a tick apart end on the same tick, so one of them stands for all.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_precision_loss,
        clippy::cast_sign_loss,
        reason = "the count saturates, and far fewer steps are tried than an `f32` can count"
    )]
    fn seconds(&self, least: f32, most: f32) -> f32 {
        with(|session| {
            let dt = session.dt;
            let steps = if dt > 0.0 { (most - least) / dt } else { 1.0 };
            let top = (steps.ceil() as u32).clamp(1, u32::MAX - 1);
            let seconds = match session.draw(top + 1) {
                0 => least,
                step if step == top => most,
                step => least + step as f32 * dt,
            };
            if let Some(narrator) = &mut session.narrator {
                narrator.drew(seconds);
            }
            seconds
        })
    }
}
