//! The interpreter that most games write: a tree of `Box<dyn Node>`.

use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{IntoStatus, Task};

use super::{LeafNode, Leaves, Shape};
use crate::workloads::agent::Move;

pub struct Boxed<G> {
    top: Child<G>,
    clock: f64,
}

#[derive(Clone, Copy)]
struct Time {
    clock: f64,
    dt: f32,
}

type Child<G> = Box<dyn Node<G>>;

trait Node<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status;

    /// Aborts the node. This is called only while the node runs.
    fn abort(&mut self, _game: &mut G) {}
}

impl<G: Leaves> Boxed<G> {
    pub fn new(shape: &Shape<G>) -> Self {
        Self {
            top: build(shape),
            clock: 0.0,
        }
    }
}

impl<G> Task<G> for Boxed<G> {
    fn tick(&mut self, game: &mut G, dt: f32) -> Status {
        self.clock += f64::from(dt);
        self.top.tick(
            game,
            Time {
                clock: self.clock,
                dt,
            },
        )
    }
}

fn build<G: Leaves>(shape: &Shape<G>) -> Child<G> {
    let all = |shapes: &[Shape<G>]| shapes.iter().map(build).collect();
    match shape {
        Shape::Sequence(children) => Box::new(InOrder {
            children: all(children),
            go_on: Success,
            at: 0,
        }),
        Shape::Selector(children) => Box::new(InOrder {
            children: all(children),
            go_on: Failure,
            at: 0,
        }),
        Shape::Priorities(branches) => {
            let branches = branches.iter().map(|(condition, body)| match condition {
                Some(condition) => {
                    let children = vec![G::specialize(*condition, AsNode), build(body)];
                    Box::new(Reactive {
                        children,
                        go_on: Success,
                        running: None,
                    })
                }
                None => build(body),
            });
            Box::new(Reactive {
                children: branches.collect(),
                go_on: Failure,
                running: None,
            })
        }
        Shape::Parallel(children) => Box::new(Parallel {
            children: all(children),
            running: 0,
        }),
        Shape::Timeout(seconds, child) => Box::new(Timeout {
            child: build(child),
            seconds: *seconds,
            elapsed: 0.0,
        }),
        Shape::Cooldown(seconds, child) => Box::new(Cooldown {
            child: build(child),
            seconds: *seconds,
            ready_at: 0.0,
        }),
        Shape::Repeat(times, child) => Box::new(Repeat {
            child: build(child),
            times: *times,
            count: 0,
            child_runs: false,
        }),
        Shape::Wait(seconds) => Box::new(Wait {
            seconds: *seconds,
            left: *seconds,
        }),
        Shape::Move(id) => Box::new(Walk {
            task: Move::new(*id),
            running: false,
        }),
        Shape::Leaf(leaf) => G::specialize(*leaf, AsNode),
    }
}

struct AsNode;
struct Leaf<F>(F);

impl<G> LeafNode<G, Child<G>> for AsNode {
    fn of<T: IntoStatus>(self, run: impl Fn(&mut G) -> T + 'static) -> Child<G> {
        Box::new(Leaf(run))
    }
}

impl<G, T: IntoStatus, F: Fn(&mut G) -> T> Node<G> for Leaf<F> {
    fn tick(&mut self, game: &mut G, _: Time) -> Status {
        self.0(game).into_status()
    }
}

struct InOrder<G> {
    children: Vec<Child<G>>,
    go_on: Status,
    at: usize,
}

impl<G> Node<G> for InOrder<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        let mut status = self.go_on;
        while let Some(child) = self
            .children
            .get_mut(self.at)
            .filter(|_| status == self.go_on)
        {
            status = child.tick(game, time);
            if status == Running {
                return Running;
            }
            self.at += 1;
        }
        self.at = 0;
        status
    }

    fn abort(&mut self, game: &mut G) {
        self.children[std::mem::take(&mut self.at)].abort(game);
    }
}

struct Reactive<G> {
    children: Vec<Child<G>>,
    go_on: Status,
    running: Option<usize>,
}

impl<G> Node<G> for Reactive<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        let before = self.running.take();
        for (at, child) in self.children.iter_mut().enumerate() {
            let status = child.tick(game, time);
            if status != self.go_on {
                if let Some(later) = before.filter(|&before| before > at) {
                    self.children[later].abort(game);
                }
                self.running = (status == Running).then_some(at);
                return status;
            }
        }
        self.go_on
    }

    fn abort(&mut self, game: &mut G) {
        if let Some(running) = self.running.take() {
            self.children[running].abort(game);
        }
    }
}

struct Parallel<G> {
    children: Vec<Child<G>>,
    /// One bit for each running child.
    running: u32,
}

impl<G> Node<G> for Parallel<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        let due = if self.running == 0 {
            u32::MAX
        } else {
            std::mem::take(&mut self.running)
        };
        let mut failed = false;
        for (at, child) in self
            .children
            .iter_mut()
            .enumerate()
            .filter(|(at, _)| due >> at & 1 != 0)
        {
            let status = child.tick(game, time);
            self.running |= u32::from(status == Running) << at;
            failed |= status == Failure;
        }
        if failed {
            self.abort(game);
            return Failure;
        }
        if self.running == 0 { Success } else { Running }
    }

    fn abort(&mut self, game: &mut G) {
        let running = std::mem::take(&mut self.running);
        for (_, child) in self
            .children
            .iter_mut()
            .enumerate()
            .filter(|(at, _)| running >> at & 1 != 0)
        {
            child.abort(game);
        }
    }
}

struct Timeout<G> {
    child: Child<G>,
    seconds: f32,
    elapsed: f32,
}

impl<G> Node<G> for Timeout<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        self.elapsed += time.dt;
        if self.elapsed > self.seconds {
            self.abort(game);
            return Failure;
        }
        let status = self.child.tick(game, time);
        if status != Running {
            self.elapsed = 0.0;
        }
        status
    }

    fn abort(&mut self, game: &mut G) {
        self.elapsed = 0.0;
        self.child.abort(game);
    }
}

struct Cooldown<G> {
    child: Child<G>,
    seconds: f32,
    ready_at: f64,
}

impl<G> Node<G> for Cooldown<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        if time.clock < self.ready_at {
            return Failure;
        }
        let status = self.child.tick(game, time);
        if status != Running {
            self.ready_at = time.clock + f64::from(self.seconds);
        }
        status
    }

    fn abort(&mut self, game: &mut G) {
        self.child.abort(game);
    }
}

struct Repeat<G> {
    child: Child<G>,
    times: u32,
    count: u32,
    child_runs: bool,
}

impl<G> Node<G> for Repeat<G> {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        let status = self.child.tick(game, time);
        self.child_runs = status == Running;
        self.count += u32::from(status == Success);
        if status != Failure && self.count < self.times {
            return Running;
        }
        self.count = 0;
        status
    }

    fn abort(&mut self, game: &mut G) {
        self.count = 0;
        if std::mem::take(&mut self.child_runs) {
            self.child.abort(game);
        }
    }
}

struct Wait {
    seconds: f32,
    left: f32,
}

impl<G> Node<G> for Wait {
    fn tick(&mut self, _: &mut G, time: Time) -> Status {
        self.left -= time.dt;
        if self.left > 0.0 {
            return Running;
        }
        self.left = self.seconds;
        Success
    }

    fn abort(&mut self, _: &mut G) {
        self.left = self.seconds;
    }
}

struct Walk {
    task: Move,
    running: bool,
}

impl<G: Leaves> Node<G> for Walk {
    fn tick(&mut self, game: &mut G, time: Time) -> Status {
        if !self.running {
            self.task.start(game.agent());
        }
        let status = self.task.tick(game.agent(), time.dt);
        self.running = status == Running;
        status
    }

    fn abort(&mut self, game: &mut G) {
        self.running = false;
        self.task.end(game.agent(), true);
    }
}
