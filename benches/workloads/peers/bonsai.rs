//! The trees in bonsai-bt.
//!
//! Its memoryless composites rebuild their children on every tick, so they cannot keep a wait
//! running. The fastest form that matches is a `Select` of `Race(guard, body)`, which is reset
//! when an earlier branch's condition holds. Its actions have no state, so that is in the blackboard.

use bonsai_bt::{BT, Behavior, Event, UpdateArgs};
use bt_core::{Status, Task};

use super::{Leaves, Shape};

pub struct Bonsai<G: Leaves> {
    tree: BT<Action<G::Leaf>, Memory>,
    guards: Vec<Guard<G::Leaf>>,
}

#[derive(Clone, Copy)]
struct Guard<L> {
    condition: Option<L>,
    cools_down: bool,
}

#[derive(Clone, Copy)]
enum Action<L> {
    /// Runs while its branch's condition holds.
    Guard(u8),
    /// Runs until the time is up.
    Timeout(f32),
    CoolDown(f32),
    /// Runs for one tick, between two rounds of a repeat.
    Pause,
    Move {
        id: u8,
        lane: u8,
    },
    Leaf(L),
}

#[derive(Default)]
struct Memory {
    clock: f64,
    ready_at: f64,
    branch_state: BranchState,
}

/// This state belongs to the running branch, and is reset when the branch is left.
#[derive(Default)]
struct BranchState {
    branch: u8,
    elapsed: f32,
    paused: bool,
    steps: [u8; 2],
}

impl<G: Leaves> Bonsai<G> {
    pub fn new(shape: &Shape<G>) -> Self {
        let branches = if let Shape::Priorities(branches) = shape {
            &branches[..]
        } else {
            &[]
        };
        let guards = branches.iter().map(|(condition, body)| Guard {
            condition: *condition,
            cools_down: matches!(body, Shape::Cooldown(..)),
        });
        Self {
            tree: BT::new(build(shape, 0), Memory::default()),
            guards: guards.collect(),
        }
    }
}

fn build<G: Leaves>(shape: &Shape<G>, lane: u8) -> Behavior<Action<G::Leaf>> {
    let all = |shapes: &[Shape<G>]| shapes.iter().map(|shape| build(shape, lane)).collect();
    match shape {
        Shape::Sequence(children) => Behavior::Sequence(all(children)),
        Shape::Selector(children) => Behavior::Select(all(children)),
        Shape::Priorities(branches) => {
            let guarded = |(index, (_, body)): (u8, &(_, Shape<G>))| {
                Behavior::Race(vec![
                    Behavior::Action(Action::Guard(index)),
                    build(body, lane),
                ])
            };
            Behavior::Select((0..).zip(branches).map(guarded).collect())
        }
        Shape::Parallel(children) => Behavior::WhenAll(
            (0..)
                .zip(children)
                .map(|(lane, child)| build(child, lane))
                .collect(),
        ),
        // Bonsai's own `Timeout` ticks the child before it looks at the time.
        Shape::Timeout(seconds, child) => Behavior::Race(vec![
            Behavior::Action(Action::Timeout(*seconds)),
            build(child, lane),
        ]),
        Shape::Cooldown(seconds, child) => Behavior::Sequence(vec![
            build(child, lane),
            Behavior::Action(Action::CoolDown(*seconds)),
        ]),
        Shape::Repeat(times, child) => {
            let rounds =
                (0..*times).flat_map(|_| [Behavior::Action(Action::Pause), build(child, lane)]);
            Behavior::Sequence(rounds.skip(1).collect())
        }
        Shape::Wait(seconds) => Behavior::Wait(f64::from(*seconds)),
        Shape::Move(id) => Behavior::Action(Action::Move { id: *id, lane }),
        Shape::Leaf(leaf) => Behavior::Action(Action::Leaf(*leaf)),
    }
}

impl<L: Copy> Guard<L> {
    #[inline]
    fn holds<G: Leaves<Leaf = L>>(self, game: &mut G, memory: &Memory) -> bool {
        self.condition
            .is_none_or(|condition| game.run(condition) == Status::Success)
            && !(self.cools_down && memory.clock < memory.ready_at)
    }
}

impl<G: Leaves> Task<G> for Bonsai<G> {
    fn tick(&mut self, game: &mut G, dt: f32) -> Status {
        let Self { tree, guards } = self;
        tree.blackboard_mut().clock += f64::from(dt);
        let earlier = &guards[..usize::from(tree.blackboard().branch_state.branch)];
        if tree.is_finished()
            || earlier
                .iter()
                .any(|guard| guard.holds(game, tree.blackboard()))
        {
            tree.reset_bt();
            tree.blackboard_mut().branch_state = BranchState::default();
        }
        let event = Event::from(UpdateArgs { dt: f64::from(dt) });
        let answer = tree.tick(&event, &mut |arguments, memory| {
            let status = match act(*arguments.action, game, guards, memory, dt) {
                Status::Success => bonsai_bt::Status::Success,
                Status::Failure => bonsai_bt::Status::Failure,
                Status::Running => bonsai_bt::Status::Running,
            };
            (status, f64::from(dt))
        });
        match answer {
            Some((bonsai_bt::Status::Success, _)) => Status::Success,
            Some((bonsai_bt::Status::Running, _)) => Status::Running,
            _ => Status::Failure,
        }
    }
}

#[inline]
fn act<G: Leaves>(
    action: Action<G::Leaf>,
    game: &mut G,
    guards: &[Guard<G::Leaf>],
    memory: &mut Memory,
    dt: f32,
) -> Status {
    let running_while = |condition, otherwise| {
        if condition {
            Status::Running
        } else {
            otherwise
        }
    };
    match action {
        Action::Guard(branch) => {
            if memory.branch_state.branch != branch {
                memory.branch_state = BranchState {
                    branch,
                    ..BranchState::default()
                };
            }
            running_while(
                guards[usize::from(branch)].holds(game, memory),
                Status::Failure,
            )
        }
        Action::Timeout(seconds) => {
            memory.branch_state.elapsed += dt;
            running_while(memory.branch_state.elapsed <= seconds, Status::Failure)
        }
        Action::CoolDown(seconds) => {
            memory.ready_at = memory.clock + f64::from(seconds);
            Status::Success
        }
        Action::Pause => {
            memory.branch_state.paused = !memory.branch_state.paused;
            running_while(memory.branch_state.paused, Status::Success)
        }
        Action::Move { id, lane } => {
            let steps = &mut memory.branch_state.steps[usize::from(lane)];
            if *steps == 0 {
                *steps = game.agent().move_length();
            }
            game.agent().act(u32::from(id));
            *steps -= 1;
            running_while(*steps > 0, Status::Success)
        }
        Action::Leaf(leaf) => game.run(leaf),
    }
}
