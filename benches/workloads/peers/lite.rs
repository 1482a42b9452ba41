//! The trees in behavior-tree-lite.
//!
//! It does not reset a preempted child, so each node with state notices that it has missed a tick.
//! Leaves reach the game through a shared cell, which is faster than its blackboard or its callback.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use behavior_tree_lite::BehaviorResult::{self, Fail, Running, Success};
use behavior_tree_lite::{
    BehaviorCallback, BehaviorNode, BehaviorNodeContainer, Context, NumChildren,
};
use bt_core::{IntoStatus, Status, Task};

use super::{LeafNode, Leaves, Shape};

pub struct Lite<G> {
    top: BehaviorNodeContainer,
    context: Context,
    shared: Rc<Shared<G>>,
}

struct Shared<G> {
    game: RefCell<G>,
    ticks: Cell<u32>,
    clock: Cell<f64>,
    dt: Cell<f32>,
}

impl<G: Leaves> Lite<G> {
    pub fn new(shape: &Shape<G>) -> Self {
        let shared = Rc::new(Shared {
            game: RefCell::new(G::new(0)),
            ticks: Cell::new(0),
            clock: Cell::new(0.0),
            dt: Cell::new(0.0),
        });
        Self {
            top: build(shape, &shared),
            context: Context::default(),
            shared,
        }
    }
}

impl<G: Leaves> Task<G> for Lite<G> {
    fn tick(&mut self, game: &mut G, dt: f32) -> Status {
        let shared = &self.shared;
        shared.ticks.set(shared.ticks.get().wrapping_add(1));
        shared.clock.set(shared.clock.get() + f64::from(dt));
        shared.dt.set(dt);
        std::mem::swap(game, &mut shared.game.borrow_mut());
        let result = self.top.tick(&mut |_| None, &mut self.context);
        std::mem::swap(game, &mut shared.game.borrow_mut());
        match result {
            Success => Status::Success,
            Fail => Status::Failure,
            Running => Status::Running,
        }
    }
}

/// A node made of a closure, which is told whether the node starts.
struct Node<G, F> {
    shared: Rc<Shared<G>>,
    resumes_at: Option<u32>,
    tick: F,
}

/// The children of the node that is being ticked.
struct Children<'a, 'b> {
    callback: BehaviorCallback<'a>,
    context: &'b mut Context,
}

impl Children<'_, '_> {
    #[inline]
    fn tick(&mut self, child: usize) -> BehaviorResult {
        self.context
            .tick_child(child, self.callback)
            .unwrap_or(Fail)
    }
}

impl<G, F: FnMut(&Shared<G>, bool, Children<'_, '_>) -> BehaviorResult> BehaviorNode
    for Node<G, F>
{
    fn tick(&mut self, callback: BehaviorCallback<'_>, context: &mut Context) -> BehaviorResult {
        let now = self.shared.ticks.get();
        let result = (self.tick)(
            &self.shared,
            self.resumes_at != Some(now),
            Children { callback, context },
        );
        self.resumes_at = (result == Running).then_some(now.wrapping_add(1));
        result
    }

    fn max_children(&self) -> NumChildren {
        NumChildren::Infinite
    }
}

fn node<G: 'static>(
    shared: &Rc<Shared<G>>,
    children: impl IntoIterator<Item = BehaviorNodeContainer>,
    tick: impl FnMut(&Shared<G>, bool, Children<'_, '_>) -> BehaviorResult + 'static,
) -> BehaviorNodeContainer {
    let mut container = BehaviorNodeContainer::new_node(Node {
        shared: Rc::clone(shared),
        resumes_at: None,
        tick,
    });
    for child in children {
        container
            .add_child(child)
            .expect("it takes any number of children");
    }
    container
}

fn in_order<G: 'static>(
    shared: &Rc<Shared<G>>,
    children: Vec<BehaviorNodeContainer>,
    go_on: BehaviorResult,
    reactive: bool,
) -> BehaviorNodeContainer {
    let (count, mut at) = (children.len(), 0);
    node(shared, children, move |_, starts, mut children| {
        for child in if starts || reactive { 0 } else { at }..count {
            let result = children.tick(child);
            if result != go_on {
                at = child;
                return result;
            }
        }
        go_on
    })
}

fn build<G: Leaves>(shape: &Shape<G>, shared: &Rc<Shared<G>>) -> BehaviorNodeContainer {
    let all = |shapes: &[Shape<G>]| {
        shapes
            .iter()
            .map(|shape| build(shape, shared))
            .collect::<Vec<_>>()
    };
    let (mut stopwatch, mut count, mut ready_at) = (0.0, 0, 0.0);
    match *shape {
        Shape::Sequence(ref children) => in_order(shared, all(children), Success, false),
        Shape::Selector(ref children) => in_order(shared, all(children), Fail, false),
        Shape::Priorities(ref branches) => {
            let branches = branches.iter().map(|(condition, body)| match condition {
                Some(condition) => in_order(
                    shared,
                    vec![G::specialize(*condition, shared), build(body, shared)],
                    Success,
                    true,
                ),
                None => build(body, shared),
            });
            in_order(shared, branches.collect(), Fail, true)
        }
        Shape::Parallel(ref children) => {
            let mut results = vec![Running; children.len()];
            node(shared, all(children), move |_, starts, mut children| {
                for (child, result) in results
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, result)| starts || **result == Running)
                {
                    *result = children.tick(child);
                }
                [Fail, Running]
                    .into_iter()
                    .find(|result| results.contains(result))
                    .unwrap_or(Success)
            })
        }
        Shape::Timeout(seconds, ref child) => node(
            shared,
            [build(child, shared)],
            move |shared, starts, mut child| {
                stopwatch = if starts { 0.0 } else { stopwatch } + shared.dt.get();
                if stopwatch > seconds {
                    Fail
                } else {
                    child.tick(0)
                }
            },
        ),
        Shape::Cooldown(seconds, ref child) => node(
            shared,
            [build(child, shared)],
            move |shared, _, mut child| {
                if shared.clock.get() < ready_at {
                    return Fail;
                }
                let result = child.tick(0);
                if result != Running {
                    ready_at = shared.clock.get() + f64::from(seconds);
                }
                result
            },
        ),
        Shape::Repeat(times, ref child) => node(
            shared,
            [build(child, shared)],
            move |_, starts, mut child| {
                let result = child.tick(0);
                count = if starts { 0 } else { count } + u32::from(result == Success);
                if result == Success && count < times {
                    Running
                } else {
                    result
                }
            },
        ),
        Shape::Wait(seconds) => node(shared, [], move |shared, starts, _| {
            stopwatch = if starts { seconds } else { stopwatch } - shared.dt.get();
            if stopwatch <= 0.0 { Success } else { Running }
        }),
        Shape::Move(id) => node(shared, [], move |shared, starts, _| {
            let mut game = shared.game.borrow_mut();
            count = if starts {
                u32::from(game.agent().move_length())
            } else {
                count
            } - 1;
            game.agent().act(u32::from(id));
            if count == 0 { Success } else { Running }
        }),
        Shape::Leaf(leaf) => G::specialize(leaf, shared),
    }
}

impl<G: 'static> LeafNode<G, BehaviorNodeContainer> for &Rc<Shared<G>> {
    fn of<T: IntoStatus>(self, run: impl Fn(&mut G) -> T + 'static) -> BehaviorNodeContainer {
        node(self, [], move |shared, _, _| {
            match run(&mut shared.game.borrow_mut()).into_status() {
                Status::Success => Success,
                Status::Failure => Fail,
                Status::Running => Running,
            }
        })
    }
}
