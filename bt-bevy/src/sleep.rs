//! Lets a frame skip the agents that sleep.
//!
//! A sleeper's tree is told of the time in one step when it wakes. Whether a frame visits or skips
//! it makes no difference to that step, so a copy or a save of it goes on exactly as it does.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bt_core::__private::versions_announced;
use bt_core::Tree;

use crate::Behavior;

/// Visiting a tree on this many frames costs about as much as skipping and waking it.
const SHORTEST_SLEEP: f64 = 16.0;

/// A loop over all agents beats looking them up once more than one in this many is awake.
const SPARSEST_LOOP: usize = 8;

/// The search for the awake tests this many agents at once.
const CHUNK: usize = 16;

/// What one plugin shares with its sleepers.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    /// The length of all frames that have been played.
    nanos: AtomicU64,
    /// The game has woken these agents, perhaps in a way that change detection misses.
    woken: Mutex<Vec<Entity>>,
}

impl Clock {
    fn now(&self) -> u64 {
        self.nanos.load(Ordering::Relaxed)
    }

    fn woken(&self) -> MutexGuard<'_, Vec<Entity>> {
        self.woken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The frame that the plugin is playing, in nanoseconds on its clock.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    clock: &'a Arc<Clock>,
    length: u64,
    end: u64,
}

/// The time that a tree has slept and has not been told of.
#[derive(Debug, Default)]
pub(crate) enum Sleep {
    #[default]
    Awake,
    /// It has slept this many nanoseconds, and the next frame must visit it.
    Light(u64),
    /// Frames skip it, so it reads the time from their clock.
    Deep {
        clock: Arc<Clock>,
        since: u64,
        entity: Entity,
    },
}

impl Sleep {
    /// Returns the state of a tree that has just been found quiet for this long.
    #[inline]
    pub(crate) fn begin(quiet: f64, dt: f32) -> Option<Self> {
        (quiet > SHORTEST_SLEEP * f64::from(dt)).then_some(Self::Light(0))
    }

    #[inline(always)]
    pub(crate) fn is_awake(&self) -> bool {
        matches!(self, Self::Awake)
    }

    pub(crate) fn nanos(&self) -> Option<u64> {
        match self {
            Self::Awake => None,
            Self::Light(nanos) => Some(*nanos),
            Self::Deep { clock, since, .. } => Some(clock.now().wrapping_sub(*since)),
        }
    }

    /// Sleeps through a frame if the tree is quiet for long enough, and returns when it wakes.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "the cast saturates"
    )]
    pub(crate) fn go_on(&mut self, quiet: f64, agent: Entity, frame: Frame<'_>) -> Option<u32> {
        let slept = self.nanos()?.saturating_add(frame.length);
        let left = ((quiet * 1e9) as u64).saturating_sub(slept);
        if left == 0 {
            return None;
        }
        if !matches!(self, Self::Deep { clock, entity, .. } if *entity == agent && Arc::ptr_eq(clock, frame.clock))
        {
            *self = Self::Deep {
                clock: Arc::clone(frame.clock),
                since: frame.end.wrapping_sub(slept),
                entity: agent,
            };
        }
        Some(coarse(frame.end.saturating_add(left)))
    }

    /// Has the next frame visit the agent.
    pub(crate) fn report_waking(&self) {
        if let Self::Deep { clock, entity, .. } = self {
            clock.woken().push(*entity);
        }
    }
}

impl From<Option<u64>> for Sleep {
    fn from(nanos: Option<u64>) -> Self {
        nanos.map_or(Self::Awake, Self::Light)
    }
}

/// Time stands still for a copy.
impl Clone for Sleep {
    fn clone(&self) -> Self {
        self.nanos().into()
    }
}

impl PartialEq for Sleep {
    fn eq(&self, other: &Self) -> bool {
        self.nanos() == other.nanos()
    }
}

/// Rounds a time down to steps of 4 ms. After 208 days these saturate, and no sleeper is skipped.
fn coarse(nanos: u64) -> u32 {
    u32::try_from(nanos >> 22).unwrap_or(u32::MAX)
}

/// Frames skip a `Behavior<T>` until this [`coarse`] time. It is a component of its own so that
/// the times lie side by side in memory.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub struct WakeTime<T: 'static>(pub(crate) u32, PhantomData<fn(T)>);

impl<T> Default for WakeTime<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

/// Knows which agents of one plugin the frame must visit.
#[derive(Resource)]
pub(crate) struct Sleepers<T: 'static> {
    clock: Arc<Clock>,
    awake: Vec<Entity>,
    /// The list is not complete, so the frame visits everyone.
    visits_all: bool,
    /// The last search led to no frame, since Bevy skipped the system for its parameters.
    is_unplayed: bool,
    versions_seen: usize,
    tree: PhantomData<fn(T)>,
}

impl<T> Default for Sleepers<T> {
    fn default() -> Self {
        Self {
            clock: Arc::default(),
            awake: Vec::new(),
            visits_all: true,
            is_unplayed: false,
            versions_seen: 0,
            tree: PhantomData,
        }
    }
}

/// All that the search for the awake reads of an agent is its time and when it last changed.
pub(crate) type Search<'w, 's, T> =
    Query<'w, 's, (Entity, Ref<'static, Behavior<T>>, &'static mut WakeTime<T>)>;

impl<T: Tree + Send + Sync + 'static> Sleepers<T> {
    fn frame(&self, length: Duration) -> Frame<'_> {
        let length = u64::try_from(length.as_nanos()).unwrap_or(u64::MAX);
        Frame {
            clock: &self.clock,
            length,
            end: self.clock.now().saturating_add(length),
        }
    }

    /// Finds the agents whose time has come, or that the game has touched.
    pub(crate) fn find_awake(&mut self, agents: &mut Search<T>, length: Duration) {
        for entity in self.clock.woken().drain(..) {
            if let Ok((.., mut wake_time)) = agents.get_mut(entity) {
                wake_time.0 = 0;
            }
        }
        let versions = versions_announced();
        let has_reloaded = std::mem::replace(&mut self.versions_seen, versions) != versions;
        let has_missed_changes = std::mem::replace(&mut self.is_unplayed, true);
        self.visits_all = has_reloaded || has_missed_changes || self.list(agents, length).is_none();
    }

    /// Lists them in the order of a loop over all, and gives up once that loop would be faster.
    fn list(&mut self, agents: &Search<T>, length: Duration) -> Option<()> {
        let (now, most) = (
            coarse(self.frame(length).end),
            agents.count() / SPARSEST_LOOP,
        );
        self.awake.clear();
        for (entities, behaviors, wake_times) in agents.contiguous_iter().ok()? {
            let (last_run, this_run) = (behaviors.last_run_tick(), behaviors.this_run_tick());
            let age = |tick: Tick| this_run.get().wrapping_sub(tick.get());
            let is_due = |(wake_time, &changed): (&WakeTime<T>, &Tick)| {
                (wake_time.0 <= now) | (age(changed) < age(last_run))
            };
            let (times, last_times) = wake_times.as_chunks::<CHUNK>();
            let (changes, last_changes) = behaviors.changed_ticks_slice().as_chunks::<CHUNK>();
            let masks = (times.iter().zip(changes))
                .map(|(times, changes)| mask(times.iter().zip(changes).map(is_due)))
                .chain([mask(last_times.iter().zip(last_changes).map(is_due))]);
            for (entities, mut mask) in entities.chunks(CHUNK).zip(masks) {
                while mask != 0 {
                    self.awake.push(entities[mask.trailing_zeros() as usize]);
                    mask &= mask - 1;
                    (self.awake.len() <= most).then_some(())?;
                }
            }
        }
        Some(())
    }

    /// Calls `visit` with the frame and the agents to visit, or `None` for all, and moves the clock.
    pub(crate) fn play(&mut self, length: Duration, visit: impl FnOnce(Frame, Option<&[Entity]>)) {
        let frame = self.frame(length);
        visit(frame, (!self.visits_all).then_some(&self.awake));
        self.clock.nanos.store(frame.end, Ordering::Relaxed);
        self.is_unplayed = false;
    }
}

/// Packs flags into bits, the first into the lowest. It has no branch, and so compiles to SIMD.
#[inline(always)]
fn mask(flags: impl Iterator<Item = bool>) -> u16 {
    (flags.enumerate()).fold(0, |mask, (bit, flag)| mask | u16::from(flag) << bit)
}
