//! What ticks a tree, and may leave ticks out.

use bt_core::{AgentId, Crowd, Runner, Status};
use serde::{Deserialize, Serialize};

use crate::code::Format;
use crate::nesting::Outermost;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ticking {
    Plain,
    Runner,
    UnlessQuiet,
    Crowd,
    RunnerInCrowd,
}

impl Ticking {
    pub const ASLEEP: [Self; 3] = [Self::UnlessQuiet, Self::Crowd, Self::RunnerInCrowd];
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "T: Outermost")]
pub enum Driver<T> {
    Plain(T),
    Runner(Runner<T>),
    UnlessQuiet(Runner<T>),
    Crowd(Crowd<T>, AgentId),
    RunnerInCrowd(Crowd<Runner<T>>, AgentId),
}

fn alone<A>(agent: A) -> (Crowd<A>, AgentId) {
    let mut crowd = Crowd::new();
    let id = crowd.insert(agent);
    (crowd, id)
}

impl<T: Outermost> Driver<T> {
    pub fn new(ticking: Ticking, interval: f32) -> Self {
        let runner = || Runner::new(T::spawn()).with_interval(interval);
        match ticking {
            Ticking::Plain => Self::Plain(T::spawn()),
            Ticking::Runner => Self::Runner(runner()),
            Ticking::UnlessQuiet => Self::UnlessQuiet(runner()),
            Ticking::Crowd => {
                let (crowd, id) = alone(T::spawn());
                Self::Crowd(crowd, id)
            }
            Ticking::RunnerInCrowd => {
                let (crowd, id) = alone(runner());
                Self::RunnerInCrowd(crowd, id)
            }
        }
    }

    pub fn frame(&mut self, dt: f32, tick: &mut dyn FnMut(&mut T, f32) -> Status) {
        match self {
            Self::Plain(tree) => _ = tick(tree, dt),
            Self::Runner(runner) => _ = runner.tick_with(dt, tick),
            Self::UnlessQuiet(runner) => _ = runner.tick_unless_quiet(dt, tick),
            Self::Crowd(crowd, _) => crowd.tick(dt, |_, tree, dt| tick(tree, dt)),
            Self::RunnerInCrowd(crowd, _) => {
                crowd.tick(dt, |_, runner, dt| runner.tick_with(dt, &mut *tick));
            }
        }
    }

    /// Tells a sleeper of the time that it has slept, and lets it sleep on.
    pub fn catch_up(&mut self) {
        match self {
            Self::Crowd(crowd, id) => _ = crowd.get(*id),
            Self::RunnerInCrowd(crowd, id) => _ = crowd.get(*id),
            Self::Plain(_) | Self::Runner(_) | Self::UnlessQuiet(_) => {}
        }
    }

    pub fn tree(&self) -> &T {
        match self {
            Self::Plain(tree) => tree,
            Self::Crowd(crowd, id) => crowd.peek(*id).unwrap(),
            _ => self.runner().unwrap().tree(),
        }
    }

    pub fn tree_mut(&mut self) -> &mut T {
        match self {
            Self::Plain(tree) => tree,
            Self::Crowd(crowd, id) => crowd.get_mut(*id).unwrap(),
            _ => self.runner_mut().unwrap().tree_mut(),
        }
    }

    fn runner(&self) -> Option<&Runner<T>> {
        match self {
            Self::Runner(runner) | Self::UnlessQuiet(runner) => Some(runner),
            Self::RunnerInCrowd(crowd, id) => crowd.peek(*id),
            Self::Plain(_) | Self::Crowd(..) => None,
        }
    }

    pub fn runner_mut(&mut self) -> Option<&mut Runner<T>> {
        match self {
            Self::Runner(runner) | Self::UnlessQuiet(runner) => Some(runner),
            Self::RunnerInCrowd(crowd, id) => crowd.get_mut(*id),
            Self::Plain(_) | Self::Crowd(..) => None,
        }
    }

    /// Goes on from a save of itself.
    pub fn save_and_load(&mut self, format: Format) {
        let loaded = format.round_trip(self);
        let [before, after] = [&*self, &loaded].map(Self::tree);
        assert!(
            !after.lost_on_load().run,
            "the load lost {}",
            before.explain()
        );
        assert!(
            before == after && self.runner() == loaded.runner(),
            "the save of {} loads as the unequal {}",
            before.explain(),
            after.explain()
        );
        *self = loaded;
    }
}
